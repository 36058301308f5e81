-- The release that last migrated this file, so that an older one can refuse it by name.
CREATE TABLE written_by (release TEXT NOT NULL) STRICT;

-- Contracts and versions are immutable and keyed by digest. `examples` comes last, so that a call
-- can read the terms without it.
CREATE TABLE contracts (
    digest TEXT NOT NULL PRIMARY KEY,
    terms TEXT NOT NULL,
    examples TEXT NOT NULL
) STRICT;

CREATE TABLE versions (
    digest TEXT NOT NULL PRIMARY KEY,
    contract TEXT NOT NULL REFERENCES contracts,
    language TEXT NOT NULL,
    source TEXT NOT NULL
) STRICT;

-- Compiled source, also of built-in routines. It can always be made again.
CREATE TABLE builds (version TEXT NOT NULL PRIMARY KEY, build TEXT NOT NULL) STRICT;

-- Each routine as its last operation left it.
CREATE TABLE routines (
    id TEXT NOT NULL PRIMARY KEY,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    description TEXT NOT NULL,
    version INTEGER NOT NULL,
    removed INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    shared INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX routines_by_owner ON routines (owner, name);
CREATE UNIQUE INDEX own_names ON routines (owner, name) WHERE NOT removed;
CREATE UNIQUE INDEX shared_names ON routines (name) WHERE shared AND NOT removed;

CREATE TABLE numbered_versions (
    routine TEXT NOT NULL REFERENCES routines,
    number INTEGER NOT NULL,
    digest TEXT NOT NULL REFERENCES versions,
    PRIMARY KEY (routine, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE operations (
    seq INTEGER PRIMARY KEY,
    routine TEXT NOT NULL REFERENCES routines,
    revision INTEGER NOT NULL,
    operation TEXT NOT NULL,
    UNIQUE (routine, revision)
) STRICT;

CREATE TABLE pauses (
    project TEXT NOT NULL,
    routine TEXT NOT NULL,
    PRIMARY KEY (project, routine)
) STRICT, WITHOUT ROWID;

CREATE TABLE grants (project TEXT NOT NULL PRIMARY KEY, grants TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- `written` is the size of this run's detail and of all before it, so that pruning by size need
-- not add them up. Unsaved source has no routine.
CREATE TABLE runs (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    project TEXT NOT NULL,
    at INTEGER NOT NULL,
    routine TEXT,
    name TEXT,
    version INTEGER,
    contract TEXT,
    purpose TEXT NOT NULL ON CONFLICT REPLACE DEFAULT 'unclassified',
    status TEXT NOT NULL,
    elapsed_ms REAL NOT NULL,
    written INTEGER NOT NULL,
    detail TEXT NOT NULL
) STRICT;
CREATE INDEX runs_by_project ON runs (project);
CREATE INDEX runs_by_routine ON runs (project, routine);

-- Never pruned. `day` counts from 1970, in UTC.
CREATE TABLE counts (
    routine TEXT NOT NULL,
    contract TEXT NOT NULL,
    project TEXT NOT NULL,
    day INTEGER NOT NULL,
    purpose TEXT NOT NULL,
    status TEXT NOT NULL,
    calls INTEGER NOT NULL,
    PRIMARY KEY (routine, contract, project, day, purpose, status)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER count_run AFTER INSERT ON runs WHEN new.routine IS NOT NULL BEGIN
    INSERT INTO counts
    VALUES (new.routine, new.contract, new.project, new.at / 86400000, new.purpose, new.status, 1)
    ON CONFLICT DO UPDATE SET calls = calls + 1;
END;
