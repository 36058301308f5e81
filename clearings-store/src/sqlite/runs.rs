//! Run history and counts.

use clearings_core::json::{to_text, to_word};
use clearings_core::{Counts, Digest, RoutineId, RunRecord, StoreError, Subject, Timestamp};
use sqlx::query;
use sqlx::sqlite::SqliteRow;

use super::db::{Db, column, json, word};

/// How much run history is kept. Counts are never pruned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Retention {
    /// Older runs are pruned.
    pub days: u32,
    /// When the details of all runs pass this size, the oldest tenth is pruned.
    pub bytes: u32,
}

impl Default for Retention {
    fn default() -> Self {
        Self { days: 30, bytes: 512 << 20 }
    }
}

pub(super) fn record(
    db: &mut Db,
    project: &str,
    run: &RunRecord,
    retention: Retention,
) -> Result<(), StoreError> {
    let subject = run.subject.as_ref();
    let oldest_kept = run.at.0 - i64::from(retention.days) * 86_400_000;
    // The one statement also says whether pruning is due, which it seldom is.
    let statement = query(
        "INSERT INTO runs (id, project, at, routine, name, version, contract, purpose, status, elapsed_ms, detail, written)
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11,
            octet_length(?11) + coalesce((SELECT written FROM runs ORDER BY seq DESC LIMIT 1), 0))
        RETURNING (SELECT oldest.at < ?12 OR runs.written - oldest.written > ?13
            FROM runs oldest ORDER BY seq LIMIT 1)",
    );
    let due = db.scalar::<Option<bool>>(
        statement
            .bind(&run.run)
            .bind(project)
            .bind(run.at.0)
            .bind(subject.map(|it| &it.id.0))
            .bind(subject.map(|it| it.name.as_str()))
            .bind(subject.map(|it| it.version))
            .bind(subject.map(|it| it.contract.as_str()))
            .bind(to_word(&run.purpose))
            .bind(run.detail.outcome.status())
            .bind(run.elapsed_ms)
            .bind(to_text(&run.detail))
            .bind(oldest_kept)
            .bind(retention.bytes),
    )?;
    if due == Some(Some(true)) {
        let prune = query(
            "DELETE FROM runs WHERE seq < (
                SELECT seq FROM runs WHERE at >= ?
                AND written >= (SELECT written FROM runs ORDER BY seq DESC LIMIT 1) - ?
                ORDER BY seq LIMIT 1)",
        );
        // The run is recorded whatever comes of this, and the next one will prune if this cannot.
        let _ = db.run(prune.bind(oldest_kept).bind(retention.bytes / 10 * 9));
    }
    Ok(())
}

macro_rules! runs_where {
    ($condition:literal) => {
        query(concat!(
            "SELECT id, at, routine, name, version, contract, purpose, elapsed_ms, detail
            FROM runs WHERE project = ? AND ",
            $condition
        ))
    };
}

pub(super) fn latest(
    db: &mut Db,
    project: &str,
    routine: Option<&RoutineId>,
    limit: u32,
) -> Result<Vec<RunRecord>, StoreError> {
    let statement = match routine {
        Some(id) => runs_where!("routine = ? ORDER BY seq DESC LIMIT ?").bind(project).bind(&id.0),
        None => runs_where!("TRUE ORDER BY seq DESC LIMIT ?").bind(project),
    };
    db.all(statement.bind(limit), run)
}

pub(super) fn by_id(db: &mut Db, project: &str, id: &str) -> Result<Option<RunRecord>, StoreError> {
    Ok(db.all(runs_where!("id = ?").bind(project).bind(id), run)?.pop())
}

fn run(row: &SqliteRow) -> Result<RunRecord, StoreError> {
    let subject = match column::<Option<String>>(row, 2)? {
        Some(id) => Some(Subject {
            id: RoutineId(id),
            name: word(row, 3)?,
            version: column(row, 4)?,
            contract: word(row, 5)?,
        }),
        None => None,
    };
    Ok(RunRecord {
        run: column(row, 0)?,
        at: Timestamp(column(row, 1)?),
        subject,
        purpose: word(row, 6)?,
        elapsed_ms: column(row, 7)?,
        detail: json(row, 8)?,
    })
}

pub(super) fn counts(
    db: &mut Db,
    routine: &RoutineId,
    contract: &Digest,
    project: Option<&str>,
) -> Result<Counts, StoreError> {
    let statement = query(
        "SELECT json_group_object(purpose, json(tally)) FROM (
            SELECT purpose, json_group_object(status, calls) AS tally FROM (
                SELECT purpose, status, sum(calls) AS calls FROM counts
                WHERE routine = ?1 AND contract = ?2 AND (?3 IS NULL OR project = ?3)
                GROUP BY purpose, status)
            GROUP BY purpose)",
    );
    Ok(db
        .json(statement.bind(&routine.0).bind(contract.as_str()).bind(project))?
        .unwrap_or_default())
}
