
-- The words of each routine in the library, under its rowid in `routines`. It can always be made again.
CREATE VIRTUAL TABLE search USING fts5 (words, tokenize = 'porter unicode61', content = '', contentless_delete = 1);

-- What the hook put before an agent, and the run that took it up.
CREATE TABLE offers (
    project TEXT NOT NULL,
    conversation TEXT NOT NULL,
    routine TEXT NOT NULL,
    name TEXT NOT NULL,
    moment TEXT NOT NULL,
    at INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    used_by TEXT
) STRICT;
CREATE INDEX offers_by_conversation ON offers (conversation);
CREATE INDEX offers_by_routine ON offers (project, routine, at);

-- A reuse is put down to the conversation that was last offered the routine, within the hour.
CREATE TRIGGER use_offer AFTER INSERT ON runs WHEN new.purpose = 'reuse' BEGIN
    UPDATE offers SET used_by = new.id
    WHERE project = new.project AND routine = new.routine AND used_by IS NULL
        AND at BETWEEN new.at - 3600000 AND new.at AND conversation = (
            SELECT conversation FROM offers
            WHERE project = new.project AND routine = new.routine AND at <= new.at
            ORDER BY at DESC LIMIT 1);
END;
