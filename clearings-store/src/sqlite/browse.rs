//! Pages of routines, summaries of runs and the change marker.

use clearings_core::browse::{BrowseStore, CallSummary, Day, Search};
use clearings_core::{Counts, Digest, Listing, Origin, RoutineId, StoreError, Timestamp};
use sqlx::query;
use sqlx::sqlite::SqliteRow;

use super::SqliteStore;
use super::db::{column, word};

/// Whether a row holds every word, of which ?4 to ?11 are the patterns.
macro_rules! holds_words {
    ($($number:literal)*) => {
        concat!($(
            " AND (?", $number, " IS NULL OR lower(name || ' ' || description) GLOB ?", $number, ")"
        ),*)
    };
}

/// Only names are sorted, and only the page's rows are read in full.
const LISTINGS: &str = concat!(
    "SELECT r.name, r.description, r.version, nullif(r.owner, ?1), r.shared,
        EXISTS (SELECT 1 FROM pauses WHERE project IN (?1, r.owner) AND routine = r.id)
    FROM (
        SELECT rowid AS place, NOT name GLOB ?4 AS later, 0 AS theirs, name FROM routines
        WHERE owner = ?1 AND NOT removed",
    holds_words!(4 5 6 7 8 9 10 11),
    " UNION ALL SELECT rowid, NOT name GLOB ?4, 1, name FROM routines other
        WHERE shared AND NOT removed AND NOT EXISTS
            (SELECT 1 FROM routines WHERE owner = ?1 AND name = other.name AND NOT removed)",
    holds_words!(4 5 6 7 8 9 10 11),
    " ORDER BY later, theirs, name LIMIT ?2 OFFSET ?3
    ) page JOIN routines r ON r.rowid = page.place
    ORDER BY page.later, page.theirs, page.name"
);

impl BrowseStore for SqliteStore {
    fn listings(&self, project: &str, search: &Search) -> Result<Vec<Listing>, StoreError> {
        let patterns = (0..Search::MAX_WORDS).map(|at| search.words.get(at).map(|it| glob(it)));
        let statement = query(LISTINGS).bind(project).bind(search.limit).bind(search.offset);
        let statement = patterns.fold(statement, |statement, pattern| statement.bind(pattern));
        self.with(|db| db.all(statement, listing))
    }

    fn calls(
        &self,
        project: &str,
        routine: &RoutineId,
        limit: u32,
    ) -> Result<Vec<CallSummary>, StoreError> {
        let statement = query(
            "SELECT id, at, version, purpose, status, elapsed_ms,
                CASE WHEN octet_length(detail) < 200000 THEN substr(detail -> 'input', 1, 200) END
            FROM runs WHERE project = ? AND routine = ? ORDER BY seq DESC LIMIT ?",
        );
        self.with(|db| db.all(statement.bind(project).bind(&routine.0).bind(limit), call))
    }

    fn days(
        &self,
        routine: &RoutineId,
        contract: &Digest,
        project: Option<&str>,
        since: Timestamp,
    ) -> Result<Vec<Day>, StoreError> {
        let statement = query(
            "SELECT day * 86400000, sum(calls * (purpose = 'reuse')), sum(calls * (purpose = 'test')),
                sum(calls * (purpose = 'unclassified'))
            FROM counts WHERE routine = ?1 AND contract = ?2 AND (?3 IS NULL OR project = ?3)
                AND day >= ?4 / 86400000
            GROUP BY day",
        );
        let statement = statement.bind(&routine.0).bind(contract.as_str()).bind(project);
        self.with(|db| db.all(statement.bind(since.0), day))
    }

    fn marker(&self, project: &str) -> Result<String, StoreError> {
        // Pausing, sharing and relinking leave no operation, so they are read from what they set.
        let statement = query(
            "SELECT json_array(
                (SELECT seq || operation FROM operations ORDER BY seq DESC LIMIT 1),
                (SELECT id FROM runs ORDER BY seq DESC LIMIT 1),
                (SELECT group_concat(project || routine) FROM pauses),
                (SELECT group_concat(rowid) FROM routines WHERE shared AND NOT removed),
                (SELECT count(*) FROM routines WHERE owner = ?1),
                (SELECT group_concat(seq) FROM proposals WHERE project = ?1 AND state = 'staged'))",
        );
        Ok(self.with(|db| db.scalar(statement.bind(project)))?.unwrap_or_default())
    }
}

/// The `GLOB` pattern of text that holds `word`. SQLite's `lower` knows only ASCII, so other
/// letters are given in both cases.
fn glob(word: &str) -> String {
    let pieces = word.chars().map(|letter| match letter {
        '*' | '?' | '[' => format!("[{letter}]"),
        _ if letter.is_ascii() => letter.to_string(),
        _ => format!("[{letter}{}]", letter.to_uppercase()),
    });
    format!("*{}*", pieces.collect::<String>())
}

fn listing(row: &SqliteRow) -> Result<Listing, StoreError> {
    let owner: Option<String> = column(row, 3)?;
    Ok(Listing {
        name: word(row, 0)?,
        description: column(row, 1)?,
        version: column(row, 2)?,
        origin: if owner.is_some() { Origin::Shared } else { Origin::Own },
        owner,
        shared: column(row, 4)?,
        paused: column(row, 5)?,
    })
}

fn call(row: &SqliteRow) -> Result<CallSummary, StoreError> {
    Ok(CallSummary {
        run: column(row, 0)?,
        at: Timestamp(column(row, 1)?),
        version: column(row, 2)?,
        purpose: word(row, 3)?,
        status: column(row, 4)?,
        elapsed_ms: column(row, 5)?,
        input: column(row, 6)?,
    })
}

fn day(row: &SqliteRow) -> Result<Day, StoreError> {
    let counts =
        Counts { reuse: column(row, 1)?, test: column(row, 2)?, unclassified: column(row, 3)? };
    Ok(Day { day: Timestamp(column(row, 0)?), counts })
}
