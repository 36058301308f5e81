//! Projects' mining schedules, and routines' earlier versions.

use clearings_core::json::to_text;
use clearings_core::learn::{LearnStore, Schedule};
use clearings_core::{Digest, RoutineId, StoreError};
use sqlx::query;

use super::SqliteStore;
use super::db::{Db, damaged, word};

impl LearnStore for SqliteStore {
    fn schedule(&self, project: &str) -> Result<Schedule, StoreError> {
        self.with(|db| schedule(db, project))
    }

    fn edit_schedule(
        &self,
        project: &str,
        edit: &mut dyn FnMut(&mut Schedule),
    ) -> Result<Schedule, StoreError> {
        self.change(|db| {
            let mut schedule = schedule(db, project)?;
            edit(&mut schedule);
            db.run(
                query("REPLACE INTO schedules VALUES (?, ?)")
                    .bind(project)
                    .bind(to_text(&schedule)),
            )?;
            Ok(schedule)
        })
    }

    fn version_digest(&self, routine: &RoutineId, number: u32) -> Result<Digest, StoreError> {
        let statement =
            query("SELECT digest FROM numbered_versions WHERE routine = ? AND number = ?");
        let found =
            self.with(|db| db.all(statement.bind(&routine.0).bind(number), |row| word(row, 0)));
        found?.pop().ok_or_else(|| damaged(format!("version {number} of a routine is missing")))
    }
}

fn schedule(db: &mut Db, project: &str) -> Result<Schedule, StoreError> {
    let statement = query("SELECT schedule FROM schedules WHERE project = ?").bind(project);
    Ok(db.json(statement)?.unwrap_or_default())
}
