-- When a project's transcripts are mined, and what last came of that. No row means never.
CREATE TABLE schedules (project TEXT NOT NULL PRIMARY KEY, schedule TEXT NOT NULL) STRICT, WITHOUT ROWID;
