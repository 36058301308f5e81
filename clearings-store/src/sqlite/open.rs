//! Creating and opening the library's file.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use clearings_core::StoreError;
use sqlx::query;
use sqlx::sqlite::{SqliteConnectOptions, SqliteSynchronous};

use super::db::Db;
use super::format::{FORMAT, MIGRATIONS, format_of, migrate, update};

pub(super) const FILE: &str = "library.db";
const LOG: &str = "library.db-wal";

/// How long a run waits to be recorded before it answers unrecorded.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(2);

/// A short-lived process exits without a checkpoint, which costs more than its whole call, and the
/// next one reads the log again. Whoever finds the log longer than this folds it in.
const LONG_LOG_BYTES: u64 = 512 << 10;

/// A connection, and whether it can write.
pub(super) enum Opened {
    Writable(Db),
    /// Sees the library as it was when opened, so it must not be kept.
    ReadOnly(Db),
}

/// Opens the library in `home`, creating or migrating it first if need be.
pub(super) fn open(home: &Path) -> Result<Opened, StoreError> {
    match open_writable(home) {
        Err(StoreError::ReadOnly) => open_read_only(home).map(Opened::ReadOnly),
        other => other.map(Opened::Writable),
    }
}

fn options(path: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new().filename(path).busy_timeout(BUSY_TIMEOUT)
}

fn open_writable(home: &Path) -> Result<Db, StoreError> {
    let path = home.join(FILE);
    if !path.exists() {
        create(home)?;
    }
    let options =
        options(&path).synchronous(SqliteSynchronous::Normal).pragma("journal_size_limit", "0");
    let mut db = Db::open(&options)?;
    update(&mut db, home, MIGRATIONS)?;
    if fs::metadata(home.join(LOG)).is_ok_and(|log| log.len() > LONG_LOG_BYTES) {
        // The next write then starts the log afresh. A failure here only leaves it long.
        let _ = db.run(query("PRAGMA wal_checkpoint(PASSIVE)"));
    }
    Ok(db)
}

fn open_read_only(home: &Path) -> Result<Db, StoreError> {
    let path = home.join(FILE);
    if !path.try_exists()? {
        // Built-in routines and unsaved source still run, against an empty library.
        let mut db = Db::open(&options(Path::new(":memory:")))?;
        migrate(&mut db, 0, MIGRATIONS)?;
        db.run(query("PRAGMA query_only = ON"))?;
        return Ok(db);
    }
    // With no log SQLite would have to create one; with a log, `immutable` would ignore it.
    let mut db = Db::open(&options(&path).read_only(true).immutable(!home.join(LOG).exists()))?;
    if format_of(&mut db, MIGRATIONS)? < FORMAT {
        return Err(StoreError::ReadOnly);
    }
    Ok(db)
}

/// Builds the file under another name and then moves it into place: switching to WAL ignores the
/// busy timeout, so nobody else may have the file open meanwhile.
fn create(home: &Path) -> Result<(), StoreError> {
    private_folder(home)?;
    if fs::read_dir(home).map_err(writing)?.next().is_none() {
        fs::set_permissions(home, Permissions::from_mode(0o700)).map_err(writing)?;
    }
    let _lock = lock(home)?;
    if home.join(FILE).exists() {
        return Ok(());
    }
    let new = home.join("library.new");
    private_file(&new)?.set_len(0)?;
    let mut db = Db::open(&options(&new).pragma("journal_mode", "MEMORY"))?;
    db.change(|db| migrate(db, 0, MIGRATIONS))?;
    db.run(query("PRAGMA journal_mode = WAL"))?;
    db.close()?;
    // The log of a deleted library would be replayed into this one.
    set_aside(home)?;
    fs::rename(new, home.join(FILE))?;
    Ok(File::open(home)?.sync_all()?)
}

/// Moves the library's files into `backups`, and gives the new path of the main one.
pub(super) fn set_aside(home: &Path) -> Result<Option<PathBuf>, StoreError> {
    let mut kept = None;
    for suffix in ["", "-wal", "-shm"] {
        let file = home.join(format!("{FILE}{suffix}"));
        if file.exists() {
            let main = kept.map_or_else(|| keepsake(home, "damaged", "db"), Ok)?;
            fs::rename(file, main.with_extension(format!("db{suffix}")))?;
            kept = Some(main);
        }
    }
    Ok(kept)
}

/// A new path in `backups` for something that is about to be replaced.
pub(crate) fn keepsake(home: &Path, label: &str, extension: &str) -> Result<PathBuf, StoreError> {
    let folder = home.join("backups");
    private_folder(&folder)?;
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
    Ok(folder.join(format!("{label}-{now}.{extension}")))
}

pub(super) fn lock(home: &Path) -> Result<File, StoreError> {
    let file = private_file(&home.join("library.lock"))?;
    file.lock()?;
    Ok(file)
}

fn private_folder(path: &Path) -> Result<(), StoreError> {
    crate::create_private_folder(path).map_err(writing)
}

pub(super) fn private_file(path: &Path) -> Result<File, StoreError> {
    File::options().create(true).truncate(false).write(true).mode(0o600).open(path).map_err(writing)
}

fn writing(error: io::Error) -> StoreError {
    match error.kind() {
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => StoreError::ReadOnly,
        _ => error.into(),
    }
}
