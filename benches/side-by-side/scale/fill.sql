-- Copies a library's one routine and its one run, up to 10,000 routines and a million runs.
-- Half of the runs are of that first routine, and they cover the last 29 days.
PRAGMA synchronous = OFF;
PRAGMA cache_size = -400000;
BEGIN;
CREATE TEMP TABLE numbers AS
    WITH RECURSIVE counted(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < 999999) SELECT n FROM counted;
CREATE TEMP TABLE copies AS SELECT printf('routine-%04d', n) AS copy FROM numbers LIMIT 9999;
CREATE TEMP TABLE first_run AS SELECT * FROM runs;

INSERT INTO routines SELECT copy, owner, copy, description, version, removed, revision, shared FROM routines, copies;
INSERT INTO numbered_versions SELECT copy, number, digest FROM numbered_versions, copies;
INSERT INTO operations (routine, revision, operation) SELECT copy, revision, operation FROM operations, copies;
INSERT INTO runs (id, project, at, routine, name, version, contract, purpose, status, elapsed_ms, written, detail)
    SELECT printf('run-%07d', n), project, at - (1000000 - n) * 2500,
        iif(n % 2, routine, printf('routine-%04d', 1 + n / 100 % 9999)), name, version, contract,
        iif(n % 7, 'reuse', 'test'), status, elapsed_ms, written * (n + 1), detail
    FROM first_run, numbers;
COMMIT;
