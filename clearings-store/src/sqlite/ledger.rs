//! The authoring settings, and the ledger of model requests.

use clearings_core::authoring::{Charge, LedgerStore, Settings, TokenUsage};
use clearings_core::json::{to_text, to_word};
use clearings_core::{RoutineId, StoreError, Timestamp};
use sqlx::query;

use super::SqliteStore;
use super::db::{Db, column, json, word};

impl LedgerStore for SqliteStore {
    fn authoring_settings(&self) -> Result<Option<Settings>, StoreError> {
        self.with(|db| db.json(query("SELECT settings FROM authoring_settings")))
    }

    fn set_authoring_settings(&self, settings: &Settings) -> Result<(), StoreError> {
        let statement = query("REPLACE INTO authoring_settings VALUES (1, ?)");
        self.change(|db| db.run(statement.bind(to_text(settings))).map(drop))
    }

    fn reserve(
        &self,
        charge: &Charge,
        since: Timestamp,
        admit: &mut dyn FnMut(&[Charge]) -> bool,
    ) -> Result<(), StoreError> {
        self.change(|db| {
            if !admit(&charges(db, None, since)?) {
                return Ok(());
            }
            let statement =
                query("INSERT OR IGNORE INTO charges VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")
                    .bind(&charge.id)
                    .bind(&charge.project)
                    .bind(&charge.job)
                    .bind(charge.routine.as_ref().map(|routine| &routine.0))
                    .bind(charge.at.0)
                    .bind(to_word(&charge.task))
                    .bind(to_word(&charge.share))
                    .bind(to_text(&charge.usage))
                    .bind(charge.usd);
            if db.run(statement)? == 0 { Err(StoreError::Stale) } else { Ok(()) }
        })
    }

    fn settle(&self, id: &str, usage: &TokenUsage, usd: Option<f64>) -> Result<(), StoreError> {
        let statement = query("UPDATE charges SET usage = ?, usd = ? WHERE id = ?");
        self.change(|db| db.run(statement.bind(to_text(usage)).bind(usd).bind(id)).map(drop))
    }

    fn charges(&self, project: Option<&str>, since: Timestamp) -> Result<Vec<Charge>, StoreError> {
        self.with(|db| charges(db, project, since))
    }
}

fn charges(
    db: &mut Db,
    project: Option<&str>,
    since: Timestamp,
) -> Result<Vec<Charge>, StoreError> {
    let statement = query(
        "SELECT id, project, job, routine, at, task, share, usage, usd FROM charges
        WHERE at >= ?1 AND project = coalesce(?2, project) ORDER BY at",
    );
    db.all(statement.bind(since.0).bind(project), |row| {
        Ok(Charge {
            id: column(row, 0)?,
            project: column(row, 1)?,
            job: column(row, 2)?,
            routine: column::<Option<String>>(row, 3)?.map(RoutineId),
            at: Timestamp(column(row, 4)?),
            task: word(row, 5)?,
            share: word(row, 6)?,
            usage: json(row, 7)?,
            usd: column(row, 8)?,
        })
    })
}
