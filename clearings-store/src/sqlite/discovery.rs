//! The full-text index of routines, and the record of offers.

use std::collections::HashMap;

use clearings_core::discovery::{DiscoveryStore, Moment, Offer, Pick, Shelf};
use clearings_core::json::to_text;
use clearings_core::{RoutineId, StoreError, Timestamp};
use sqlx::query;

use super::SqliteStore;
use super::db::{Db, column, json, word};
use super::open::BUSY_TIMEOUT;
use super::routines::routine;

/// Offers older than this are pruned.
const OFFER_DAYS: i64 = 90;
/// A person is waiting for the hook, so it waits for the write lock no longer than this.
const OFFER_WAIT_MS: u32 = 200;

macro_rules! index_where {
    ($condition:literal) => {
        concat!(
            "INSERT INTO search (rowid, words)
            SELECT r.rowid, r.name || ' ' || r.description || ' ' || coalesce((
                SELECT group_concat(key, ' ') FROM json_tree(c.terms) WHERE path LIKE '%.properties'), '')
            FROM routines r
            JOIN numbered_versions n ON n.routine = r.id AND n.number = r.version
            JOIN versions v ON v.digest = n.digest JOIN contracts c ON c.digest = v.contract
            WHERE NOT r.removed AND ",
            $condition
        )
    };
}

/// Brings the index up to date with one routine, within the caller's transaction.
pub(super) fn index(db: &mut Db, routine: &RoutineId) -> Result<(), StoreError> {
    let statement = query(concat!(
        "DELETE FROM search WHERE rowid = (SELECT rowid FROM routines WHERE id = ?1);",
        index_where!("r.id = ?1")
    ));
    db.run(statement.bind(&routine.0)).map(drop)
}

/// Fills an empty index, within the caller's transaction.
pub(super) fn index_all(db: &mut Db) -> Result<(), StoreError> {
    db.run(query(index_where!("TRUE"))).map(drop)
}

/// The rowids of the routines, of any project, that have any of the words: those with the most and
/// the rarest first. Adding up here is several times quicker than `bm25()`, which reads each row's size.
fn matching(db: &mut Db, words: &[Vec<&str>], prefixes: bool) -> Result<Vec<i64>, StoreError> {
    let expression = |spellings: &Vec<&str>| {
        let phrases = spellings.iter().enumerate().map(|(place, word)| {
            let star = if prefixes && place == 0 { "*" } else { "" };
            format!("\"{}\"{star}", word.replace('"', "\"\""))
        });
        phrases.collect::<Vec<_>>().join(" OR ")
    };
    let expressions: Vec<_> = words.iter().map(expression).collect();
    let statement = query(
        "SELECT (SELECT json_group_array(rowid) FROM search WHERE search MATCH value) FROM json_each(?)",
    );
    let mut scores = HashMap::<i64, f64>::new();
    for rows in db.all(statement.bind(to_text(&expressions)), |row| json::<Vec<i64>>(row, 0))? {
        let rarity = (1.0 + 1e5 / rows.len() as f64).ln();
        rows.into_iter().for_each(|row| *scores.entry(row).or_default() += rarity);
    }
    let mut scores: Vec<_> = scores.into_iter().collect();
    scores.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
    Ok(scores.into_iter().map(|(row, _)| row).collect())
}

fn reused(db: &mut Db, project: &str, limit: u32) -> Result<Vec<RoutineId>, StoreError> {
    let statement = query(
        "SELECT routine FROM counts WHERE project = ? AND purpose = 'reuse' AND status = 'completed'
        GROUP BY routine ORDER BY sum(calls) DESC LIMIT ?",
    );
    db.all(statement.bind(project).bind(limit.min(100)), |row| word(row, 0))
}

/// Whether project `?1` can call the routine `r` by its name. The `+` keeps the rows in the order given.
macro_rules! callable {
    () => {
        " NOT r.removed AND (+r.owner = ?1 OR (r.shared AND NOT EXISTS (
            SELECT 1 FROM routines WHERE owner = ?1 AND name = r.name AND NOT removed))) "
    };
}

/// The routines with the rowids that `$picked` selects, and then those named in `?4`. The row
/// without an id holds the project's pauses.
macro_rules! shelf_of {
    ($($picked:tt)*) => {
        query(concat!(
            "SELECT r.id, r.owner, r.name, r.description, r.version, r.removed, r.revision, r.shared,
                v.digest, v.contract,
                EXISTS (SELECT 1 FROM pauses WHERE project = r.owner AND routine = r.id), c.terms
            FROM (", $($picked)*, "
                UNION ALL SELECT r.rowid FROM json_each(?4) CROSS JOIN routines r
                    WHERE r.owner = ?1 AND r.name = value AND NOT r.removed
                UNION ALL SELECT r.rowid FROM json_each(?4) CROSS JOIN routines r
                    WHERE r.shared AND r.name = value AND", callable!(), ") picked
            CROSS JOIN routines r ON r.rowid = picked.row
            JOIN numbered_versions n ON n.routine = r.id AND n.number = r.version
            JOIN versions v ON v.digest = n.digest JOIN contracts c ON c.digest = v.contract
            UNION ALL SELECT NULL, (SELECT json_group_array(routine) FROM pauses WHERE project = ?1),
                0, 0, 0, 0, 0, 0, 0, 0, 0, 0"
        ))
    };
}

fn shelf(
    db: &mut Db,
    project: &str,
    pick: Pick<'_>,
    limit: u32,
    also: &[&str],
) -> Result<Shelf, StoreError> {
    let mut shelf = Shelf::default();
    let (statement, first) = match pick {
        Pick::Matching { words, prefixes } => (
            shelf_of!(
                "SELECT * FROM (SELECT r.rowid AS row FROM json_each(?2) CROSS JOIN routines r
                    WHERE r.rowid = value AND",
                callable!(),
                "LIMIT ?3)"
            ),
            to_text(&matching(db, words, prefixes)?),
        ),
        Pick::MostUsed => {
            shelf.reused = reused(db, project, limit)?;
            let statement = shelf_of!(
                "SELECT * FROM (SELECT r.rowid AS row FROM json_each(?2) CROSS JOIN routines r
                    WHERE r.id = value AND",
                callable!(),
                "UNION ALL SELECT * FROM (SELECT r.rowid FROM routines r NOT INDEXED WHERE",
                callable!(),
                "ORDER BY r.rowid DESC LIMIT ?3))"
            );
            (statement, to_text(&shelf.reused))
        }
    };
    let mut seen = std::collections::HashSet::new();
    db.each(statement.bind(project).bind(first).bind(limit).bind(to_text(&also)), |row| {
        match column::<Option<String>>(&row, 0)? {
            Some(id) if seen.insert(id.clone()) => {
                shelf.routines.push((routine(RoutineId(id), &row)?, json(&row, 11)?));
            }
            Some(_) => {}
            None => shelf.paused = json(&row, 1)?,
        }
        Ok(())
    })?;
    Ok(shelf)
}

fn record_offers(db: &mut Db, project: &str, offers: &[Offer]) -> Result<(), StoreError> {
    let Some(Offer { at, moment, .. }) = offers.first() else { return Ok(()) };
    let insert = query(
        "INSERT INTO offers SELECT ?, value ->> 'conversation', value ->> 'routine', value ->> 'name',
            value ->> 'moment', ?, value ->> 'bytes', NULL FROM json_each(?)",
    );
    db.run(insert.bind(project).bind(at.0).bind(to_text(&offers)))?;
    if *moment == Moment::Start {
        // Rows are in the order of time, so this reads only those that it deletes.
        let prune = query(
            "DELETE FROM offers WHERE rowid < (SELECT rowid FROM offers WHERE at >= ? ORDER BY rowid LIMIT 1)",
        );
        db.run(prune.bind(at.0 - OFFER_DAYS * 86_400_000))?;
    }
    Ok(())
}

fn wait_for_locks(db: &mut Db, ms: u128) -> Result<(), StoreError> {
    db.run(query(sqlx::AssertSqlSafe(format!("PRAGMA busy_timeout = {ms}"))).persistent(false))
        .map(drop)
}

macro_rules! offers_where {
    ($condition:literal) => {
        query(concat!(
            "SELECT conversation, routine, name, moment, at, bytes, used_by FROM offers WHERE ",
            $condition,
            " ORDER BY rowid"
        ))
    };
}

impl DiscoveryStore for SqliteStore {
    fn shelf(
        &self,
        project: &str,
        pick: Pick<'_>,
        limit: u32,
        also: &[&str],
    ) -> Result<Shelf, StoreError> {
        self.with(|db| shelf(db, project, pick, limit, also))
    }

    fn record_offers(&self, project: &str, offers: &[Offer]) -> Result<(), StoreError> {
        self.with(|db| {
            wait_for_locks(db, OFFER_WAIT_MS.into())?;
            let recorded = record_offers(db, project, offers);
            wait_for_locks(db, BUSY_TIMEOUT.as_millis()).and(recorded)
        })
    }

    fn offers(&self, project: &str, conversation: Option<&str>) -> Result<Vec<Offer>, StoreError> {
        let statement = match conversation {
            Some(id) => offers_where!("+project = ? AND conversation = ?").bind(project).bind(id),
            None => offers_where!("project = ?").bind(project),
        };
        self.with(|db| {
            db.all(statement, |row| {
                Ok(Offer {
                    conversation: column(row, 0)?,
                    routine: word(row, 1)?,
                    name: word(row, 2)?,
                    moment: word(row, 3)?,
                    at: Timestamp(column(row, 4)?),
                    bytes: column(row, 5)?,
                    used_by: column(row, 6)?,
                })
            })
        })
    }
}
