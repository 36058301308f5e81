-- At most one row. It names the variable that holds a key, and never holds the key.
CREATE TABLE authoring_settings (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    settings TEXT NOT NULL
) STRICT;

-- One row for each model request, written before it is sent. Never pruned. Until `usage` is known,
-- `usd` is the most that the request could cost.
CREATE TABLE charges (
    id TEXT NOT NULL PRIMARY KEY,
    project TEXT NOT NULL,
    job TEXT NOT NULL,
    routine TEXT,
    at INTEGER NOT NULL,
    task TEXT NOT NULL,
    share TEXT NOT NULL,
    usage TEXT NOT NULL,
    usd REAL
) STRICT;
CREATE INDEX charges_by_time ON charges (at);

CREATE TABLE proposals (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    project TEXT NOT NULL,
    digest TEXT NOT NULL,
    state TEXT NOT NULL,
    proposal TEXT NOT NULL
) STRICT;
CREATE INDEX proposals_by_project ON proposals (project, state);
