//! Routines, their versions and their operation logs.

use clearings_core::json::{to_text, to_word};
use clearings_core::{
    Build, Catalogue, Change, Digest, Examples, Head, Operation, Routine, RoutineId, RoutineName,
    StoreError, Version,
};
use sqlx::query;
use sqlx::sqlite::SqliteRow;

use super::db::{Db, column, damaged, json, word};

/// One statement, because each crosses threads and every call makes this one. The row without an
/// id holds the project's grants and pauses.
macro_rules! catalogue_where {
    ($condition:literal) => {
        concat!(
            "SELECT r.id, r.owner, r.name, r.description, r.version, r.removed, r.revision, r.shared,
                v.digest, v.contract,
                EXISTS (SELECT 1 FROM pauses WHERE project = r.owner AND routine = r.id),
                (SELECT seq FROM operations WHERE routine = r.id AND revision = r.revision)
            FROM routines r
            JOIN numbered_versions n ON n.routine = r.id AND n.number = r.version
            JOIN versions v ON v.digest = n.digest
            WHERE r.rowid IN (
                SELECT rowid FROM routines WHERE owner = ?1 AND ",
            $condition,
            " UNION ALL SELECT rowid FROM routines WHERE shared AND NOT removed AND ",
            $condition,
            ") UNION ALL SELECT NULL,
                coalesce((SELECT grants FROM grants WHERE project = ?1), '{}'),
                (SELECT json_group_array(routine) FROM pauses WHERE project = ?1),
                0, 0, 0, 0, 0, 0, 0, 0, 0"
        )
    };
}

pub(super) fn catalogue(
    db: &mut Db,
    project: &str,
    name: Option<&RoutineName>,
) -> Result<Catalogue, StoreError> {
    let statement = match name {
        Some(name) => query(catalogue_where!("name = ?2")).bind(project).bind(name.as_str()),
        None => query(catalogue_where!("TRUE")).bind(project),
    };
    let (mut catalogue, mut routines) = (Catalogue::default(), Vec::new());
    db.each(statement, |row| {
        match column::<Option<String>>(&row, 0)? {
            Some(id) => routines.push((column::<i64>(&row, 11)?, routine(RoutineId(id), &row)?)),
            None => (catalogue.grants, catalogue.paused) = (json(&row, 1)?, json(&row, 2)?),
        }
        Ok(())
    })?;
    routines.sort_unstable_by_key(|(changed, _)| -changed);
    Ok(Catalogue {
        routines: routines.into_iter().map(|(_, routine)| routine).collect(),
        ..catalogue
    })
}

pub(super) fn routine(id: RoutineId, row: &SqliteRow) -> Result<Routine, StoreError> {
    Ok(Routine {
        id,
        owner: column(row, 1)?,
        head: Head {
            name: word(row, 2)?,
            description: column(row, 3)?,
            version: column(row, 4)?,
            removed: column(row, 5)?,
        },
        revision: column(row, 6)?,
        shared: column(row, 7)?,
        digest: word(row, 8)?,
        contract: word(row, 9)?,
        paused_by_owner: column(row, 10)?,
    })
}

pub(super) fn versions(db: &mut Db, digests: &[&Digest]) -> Result<Vec<Version>, StoreError> {
    let statement = query(
        "SELECT value, c.digest, c.terms, v.source, v.language,
            coalesce((SELECT build FROM builds WHERE version = v.digest), 'null')
        FROM json_each(?) LEFT JOIN versions v ON v.digest = value
        LEFT JOIN contracts c ON c.digest = v.contract",
    );
    db.all(statement.bind(to_text(&digests)), |row| {
        let digest = word(row, 0)?;
        if column::<Option<&str>>(row, 1)?.is_none() {
            return Err(damaged(format!("version {digest} is missing.")));
        }
        Ok(Version {
            digest,
            contract: word(row, 1)?,
            terms: json(row, 2)?,
            source: column(row, 3)?,
            language: word(row, 4)?,
            build: json(row, 5)?,
        })
    })
}

pub(super) fn examples(db: &mut Db, contract: &Digest) -> Result<Examples, StoreError> {
    db.json(query("SELECT examples FROM contracts WHERE digest = ?").bind(contract.as_str()))?
        .ok_or_else(|| damaged(format!("contract {contract} is missing.")))
}

pub(super) fn build(db: &mut Db, version: &Digest) -> Result<Option<Build>, StoreError> {
    db.json(query("SELECT build FROM builds WHERE version = ?").bind(version.as_str()))
}

pub(super) fn keep_build(db: &mut Db, version: &Digest, build: &Build) -> Result<(), StoreError> {
    db.run(query("REPLACE INTO builds VALUES (?, ?)").bind(version.as_str()).bind(to_text(build)))
        .map(drop)
}

pub(super) fn operations(db: &mut Db, routine: &RoutineId) -> Result<Vec<Operation>, StoreError> {
    let statement = query("SELECT operation FROM operations WHERE routine = ? ORDER BY revision");
    db.all(statement.bind(&routine.0), |row| json(row, 0))
}

pub(super) fn set_shared(db: &mut Db, routine: &RoutineId, shared: bool) -> Result<(), StoreError> {
    db.run(query("UPDATE routines SET shared = ? WHERE id = ?").bind(shared).bind(&routine.0))
        .map(drop)
}

/// Applies a change within the caller's transaction.
pub(super) fn commit(db: &mut Db, change: &Change<'_>) -> Result<(), StoreError> {
    let (id, Operation { revision, head, .. }) = (&change.routine.0, &change.operation);
    let current = db.scalar::<u32>(query("SELECT revision FROM routines WHERE id = ?").bind(id))?;
    if current.unwrap_or(0) + 1 != *revision {
        return Err(StoreError::Stale);
    }
    db.run(
        query(
            "INSERT INTO routines (id, owner, name, description, version, removed, revision)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
            ON CONFLICT (id) DO UPDATE SET name = ?3, description = ?4, version = ?5, removed = ?6, revision = ?7;
            INSERT INTO operations (routine, revision, operation) VALUES (?1, ?7, ?8)",
        )
        .bind(id)
        .bind(change.owner)
        .bind(head.name.as_str())
        .bind(&head.description)
        .bind(head.version)
        .bind(head.removed)
        .bind(revision)
        .bind(to_text(&change.operation)),
    )?;
    if let Some((version, examples)) = change.version {
        add_version(db, (id, head.version), version, examples)?;
    }
    super::discovery::index(db, change.routine)
}

fn add_version(
    db: &mut Db,
    (id, number): (&str, u32),
    version: &Version,
    examples: &Examples,
) -> Result<(), StoreError> {
    db.run(
        query(
            "INSERT OR IGNORE INTO contracts VALUES (?1, ?2, ?3);
            INSERT OR IGNORE INTO versions VALUES (?4, ?1, ?5, ?6);
            INSERT INTO numbered_versions VALUES (?7, ?8, ?4)",
        )
        .bind(version.contract.as_str())
        .bind(to_text(&version.terms))
        .bind(to_text(examples))
        .bind(version.digest.as_str())
        .bind(to_word(&version.language))
        .bind(&version.source)
        .bind(id)
        .bind(number),
    )?;
    version.build.iter().try_for_each(|build| keep_build(db, &version.digest, build))
}
