//! The library as one SQLite file.

mod backup;
mod browse;
mod db;
mod discovery;
mod format;
mod learning;
mod ledger;
mod open;
mod projects;
mod proposals;
mod routines;
mod runs;

use std::io::{BufRead, Write};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use clearings_core::{
    Build, Catalogue, Change, Counts, Digest, Examples, Grants, Operation, RoutineId, RoutineName,
    RunRecord, Store, StoreError, Version,
};

use self::db::Db;
use self::open::Opened;
pub(crate) use self::open::keepsake;
pub use self::runs::Retention;

/// How many connections are kept between uses.
const MAX_IDLE: usize = 8;

/// A [`Store`] in one SQLite file, which any number of processes may share.
#[derive(Debug)]
pub struct SqliteStore {
    home: PathBuf,
    retention: Retention,
    idle: Mutex<Vec<Db>>,
}

impl SqliteStore {
    /// The names of the migrations that an opened library has had, in order.
    pub fn migrations() -> Vec<String> {
        (1..=format::FORMAT).map(|format| format!("format-{format}")).collect()
    }

    /// The library in the folder `home`. Nothing is opened or created before its first use.
    pub fn new(home: impl Into<PathBuf>) -> Self {
        Self { home: home.into(), retention: Retention::default(), idle: Mutex::default() }
    }

    /// Changes how long run details are kept.
    #[must_use]
    pub fn with_retention(self, retention: Retention) -> Self {
        Self { retention, ..self }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Db>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lends a connection. Each caller has its own, so one that waits for a lock holds up no other.
    fn with<T>(
        &self,
        work: impl FnOnce(&mut Db) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let kept = self.idle().pop();
        let mut db =
            match kept.map_or_else(|| open::open(&self.home), |db| Ok(Opened::Writable(db)))? {
                Opened::Writable(db) => db,
                Opened::ReadOnly(mut db) => return work(&mut db),
            };
        let result = work(&mut db);
        let mut idle = self.idle();
        if idle.len() < MAX_IDLE {
            idle.push(db);
        }
        result
    }

    fn change<T>(
        &self,
        body: impl FnOnce(&mut Db) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.with(|db| db.change(body))
    }
}

impl Store for SqliteStore {
    fn catalogue(
        &self,
        project: &str,
        name: Option<&RoutineName>,
    ) -> Result<Catalogue, StoreError> {
        self.with(|db| routines::catalogue(db, project, name))
    }

    fn versions(&self, digests: &[&Digest]) -> Result<Vec<Version>, StoreError> {
        self.with(|db| routines::versions(db, digests))
    }

    fn examples(&self, contract: &Digest) -> Result<Examples, StoreError> {
        self.with(|db| routines::examples(db, contract))
    }

    fn build(&self, version: &Digest) -> Result<Option<Build>, StoreError> {
        self.with(|db| routines::build(db, version))
    }

    fn keep_build(&self, version: &Digest, build: &Build) -> Result<(), StoreError> {
        self.with(|db| routines::keep_build(db, version, build))
    }

    fn operations(&self, routine: &RoutineId) -> Result<Vec<Operation>, StoreError> {
        self.with(|db| routines::operations(db, routine))
    }

    fn commit(&self, change: &Change<'_>) -> Result<(), StoreError> {
        self.change(|db| routines::commit(db, change))
    }

    fn set_paused(
        &self,
        routine: &RoutineId,
        project: &str,
        paused: bool,
    ) -> Result<(), StoreError> {
        self.change(|db| projects::set_paused(db, routine, project, paused))
    }

    fn set_shared(&self, routine: &RoutineId, shared: bool) -> Result<(), StoreError> {
        self.change(|db| routines::set_shared(db, routine, shared))
    }

    fn grants(&self, project: &str) -> Result<Grants, StoreError> {
        self.with(|db| projects::grants(db, project))
    }

    fn replace_grants(&self, project: &str, seen: &Grants, new: &Grants) -> Result<(), StoreError> {
        self.change(|db| projects::replace_grants(db, project, seen, new))
    }

    fn record(&self, project: &str, run: &RunRecord) -> Result<(), StoreError> {
        self.with(|db| runs::record(db, project, run, self.retention))
    }

    fn runs(
        &self,
        project: &str,
        routine: Option<&RoutineId>,
        limit: u32,
    ) -> Result<Vec<RunRecord>, StoreError> {
        self.with(|db| runs::latest(db, project, routine, limit))
    }

    fn run(&self, project: &str, id: &str) -> Result<Option<RunRecord>, StoreError> {
        self.with(|db| runs::by_id(db, project, id))
    }

    fn counts(
        &self,
        routine: &RoutineId,
        contract: &Digest,
        project: Option<&str>,
    ) -> Result<Counts, StoreError> {
        self.with(|db| runs::counts(db, routine, contract, project))
    }

    fn projects(&self) -> Result<Vec<String>, StoreError> {
        self.with(projects::all)
    }

    fn relink(&self, from: &str, to: &str) -> Result<(), StoreError> {
        self.change(|db| projects::relink(db, from, to))
    }

    fn verify(&self) -> Result<(), StoreError> {
        self.with(|db| db.snapshot(backup::verify))
    }

    fn backup(&self, to: &mut dyn Write) -> Result<(), StoreError> {
        self.with(|db| db.snapshot(|db| backup::write(db, to).map(drop)))
    }

    fn restore(&self, from: &mut dyn BufRead) -> Result<Option<String>, StoreError> {
        let format = backup::read_header(from)?;
        let mut kept = None;
        if let Err(StoreError::Damaged(_)) = self.with(backup::check) {
            self.idle().clear();
            kept = open::set_aside(&self.home)?;
        }
        let copy = self.with(|db| backup::restore(db, &self.home, format, from))?;
        Ok(kept.or(copy).map(|path| path.display().to_string()))
    }
}
