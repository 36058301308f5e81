//! What is kept per project: pauses and grants, and moving all of it to a new path.

use clearings_core::json::to_text;
use clearings_core::{Grants, RoutineId, StoreError};
use sqlx::query;

use super::db::{Db, column};

pub(super) fn set_paused(
    db: &mut Db,
    routine: &RoutineId,
    project: &str,
    paused: bool,
) -> Result<(), StoreError> {
    let statement = match paused {
        true => query("INSERT OR IGNORE INTO pauses VALUES (?, ?)"),
        false => query("DELETE FROM pauses WHERE project = ? AND routine = ?"),
    };
    db.run(statement.bind(project).bind(&routine.0)).map(drop)
}

pub(super) fn grants(db: &mut Db, project: &str) -> Result<Grants, StoreError> {
    Ok(db
        .json(query("SELECT grants FROM grants WHERE project = ?").bind(project))?
        .unwrap_or_default())
}

pub(super) fn replace_grants(
    db: &mut Db,
    project: &str,
    seen: &Grants,
    new: &Grants,
) -> Result<(), StoreError> {
    if grants(db, project)? != *seen {
        return Err(StoreError::Stale);
    }
    db.run(query("REPLACE INTO grants VALUES (?, ?)").bind(project).bind(to_text(new))).map(drop)
}

pub(super) fn all(db: &mut Db) -> Result<Vec<String>, StoreError> {
    // Stepping from one owner to the next through the index keeps this quick with many routines.
    let statement = query(
        "WITH RECURSIVE owners (id) AS (
            SELECT min(owner) FROM routines
            UNION ALL SELECT (SELECT min(owner) FROM routines WHERE owner > owners.id)
            FROM owners WHERE id IS NOT NULL)
        SELECT id FROM owners WHERE id IS NOT NULL UNION SELECT project FROM grants",
    );
    db.all(statement, |row| column(row, 0))
}

/// Where both projects have grants or counts, they are joined.
pub(super) fn relink(db: &mut Db, from: &str, to: &str) -> Result<(), StoreError> {
    let (former, seen) = (grants(db, from)?, grants(db, to)?);
    let mut joined = former;
    joined.dirs.extend(seen.dirs.clone());
    joined.secrets.extend(seen.secrets.clone());
    joined.http.extend(seen.http.clone());
    replace_grants(db, to, &seen, &joined)?;
    let statement = query(
        "DELETE FROM grants WHERE project = ?1;
        UPDATE routines SET owner = ?2 WHERE owner = ?1;
        UPDATE OR REPLACE pauses SET project = ?2 WHERE project = ?1;
        UPDATE charges SET project = ?2 WHERE project = ?1;
        UPDATE proposals SET project = ?2 WHERE project = ?1;
        UPDATE OR REPLACE schedules SET project = ?2 WHERE project = ?1;
        UPDATE offers SET project = ?2 WHERE project = ?1;
        UPDATE runs SET project = ?2 WHERE project = ?1;
        INSERT INTO counts SELECT routine, contract, ?2, day, purpose, status, calls FROM counts
            WHERE project = ?1 ON CONFLICT DO UPDATE SET calls = calls + excluded.calls;
        DELETE FROM counts WHERE project = ?1",
    );
    db.run(statement.bind(from).bind(to)).map(drop)
}
