//! Throwaway databases, in which `check schema` reads schemas and rehearses migrations.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use clearings_core::check::{Scratch, Scratches};
use futures_lite::future::block_on;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection, SqliteConnection, query, query_scalar, raw_sql,
};
use tempfile::TempDir;

/// How long the statements of a file may take. One of them may never end.
const FILE_TIME: Duration = Duration::from_secs(30);

/// Makes scratch databases in private temporary folders.
#[derive(Debug)]
pub struct SqliteScratches;

struct Temporary {
    connection: SqliteConnection,
    _folder: TempDir,
}

impl Scratches for SqliteScratches {
    fn blank(&self) -> Result<Box<dyn Scratch>, String> {
        let mut blank = Temporary::new(|_| Ok(()))?;
        let deadline = Instant::now() + FILE_TIME;
        let mut handle = block_on(blank.connection.lock_handle()).map_err(cause)?;
        handle.set_progress_handler(100_000, move || Instant::now() < deadline);
        drop(handle);
        Ok(Box::new(blank))
    }

    fn copy_of(&self, path: &Path) -> Result<Box<dyn Scratch>, String> {
        let path = path.canonicalize().map_err(|error| error.to_string())?;
        let options = SqliteConnectOptions::new().filename(&path).read_only(true);
        let options = options.immutable(is_at_rest(&path));
        let copy = |to: &Path| {
            let mut original = block_on(options.connect())?;
            block_on(query("VACUUM INTO ?").bind(to.to_string_lossy()).execute(&mut original))?;
            block_on(original.close())
        };
        Ok(Box::new(Temporary::new(copy)?))
    }
}

/// Whether a database is in WAL mode and has no log, which even a reader would create beside it.
fn is_at_rest(path: &Path) -> bool {
    let (mut header, mut log) = ([0; 19], path.as_os_str().to_owned());
    log.push("-wal");
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut header));
    read.is_ok() && header[18] == 2 && !Path::new(&log).exists()
}

impl Temporary {
    fn new(fill: impl FnOnce(&Path) -> sqlx::Result<()>) -> Result<Self, String> {
        let mut builder = tempfile::Builder::new();
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let folder = builder.permissions(private).tempdir().map_err(|error| error.to_string())?;
        let path = folder.path().join("scratch.db");
        fill(&path).map_err(cause)?;
        let options = SqliteConnectOptions::new().filename(path).create_if_missing(true);
        let options = options.foreign_keys(false).pragma("synchronous", "OFF");
        Ok(Self { connection: block_on(options.connect()).map_err(cause)?, _folder: folder })
    }
}

impl Scratch for Temporary {
    fn execute(&mut self, sql: &str) -> Result<(), String> {
        block_on(raw_sql(AssertSqlSafe(sql)).execute(&mut self.connection)).map(drop).map_err(cause)
    }

    fn text(&mut self, sql: &str) -> Result<String, String> {
        let statement = query_scalar(AssertSqlSafe(sql)).persistent(false);
        block_on(statement.fetch_one(&mut self.connection)).map_err(cause)
    }
}

fn cause(error: sqlx::Error) -> String {
    match error.as_database_error().map(|it| it.message()) {
        Some("interrupted") => format!("it took more than {} s", FILE_TIME.as_secs()),
        Some(message) => message.to_owned(),
        None => error.to_string(),
    }
}

#[cfg(test)]
mod tests;
