-- Copies a library's one run, up to a million that cover the last 29 days.
-- Half are of that run's routine, and the rest of all the routines in turn.
PRAGMA synchronous = OFF;
PRAGMA cache_size = -400000;
BEGIN;
CREATE TEMP TABLE first_run AS SELECT *, (SELECT max(rowid) FROM routines) AS routines FROM runs;
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 999999)
INSERT INTO runs (id, project, at, routine, name, version, contract, purpose, status, elapsed_ms, written, detail)
    SELECT printf('run-%07d', n), project, at - (1000000 - n) * 2500,
        iif(n % 2, routine, (SELECT id FROM routines WHERE rowid = 1 + n / 100 % first_run.routines)), name, version,
        contract, iif(n % 7, 'reuse', 'test'), status, elapsed_ms, written * (n + 1), detail
    FROM first_run, numbers;
COMMIT;
