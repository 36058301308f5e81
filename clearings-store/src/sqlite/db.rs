//! One connection, used without an async runtime, and what its errors mean.

use clearings_core::StoreError;
use futures_lite::StreamExt;
use futures_lite::future::block_on;
use serde::de::DeserializeOwned;
use sqlx::query::Query;
use sqlx::sqlite::{SqliteArguments, SqliteConnectOptions, SqliteRow};
use sqlx::{ConnectOptions, Connection, Row, Sqlite, SqliteConnection, query};

pub(super) type Statement<'a> = Query<'a, Sqlite, SqliteArguments>;

/// How many busy timeouts a change waits for the write lock.
const LOCK_ATTEMPTS: usize = 5;

/// sqlx runs each connection on a thread of its own, so waiting for it needs no runtime.
#[derive(Debug)]
pub(super) struct Db(SqliteConnection);

impl Db {
    pub(super) fn open(options: &SqliteConnectOptions) -> Result<Self, StoreError> {
        block_on(options.connect()).map(Self).map_err(classify)
    }

    pub(super) fn close(self) -> Result<(), StoreError> {
        block_on(self.0.close()).map_err(classify)
    }

    /// Runs statements, and gives the number of rows that they changed.
    pub(super) fn run(&mut self, statement: Statement<'_>) -> Result<u64, StoreError> {
        block_on(statement.execute(&mut self.0)).map(|done| done.rows_affected()).map_err(classify)
    }

    /// Hands over each row as it arrives.
    pub(super) fn each(
        &mut self,
        statement: Statement<'_>,
        mut take: impl FnMut(SqliteRow) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let mut rows = statement.fetch(&mut self.0);
        while let Some(row) = block_on(rows.next()) {
            take(row.map_err(classify)?)?;
        }
        Ok(())
    }

    /// Every row, converted.
    pub(super) fn all<T>(
        &mut self,
        statement: Statement<'_>,
        convert: impl Fn(&SqliteRow) -> Result<T, StoreError>,
    ) -> Result<Vec<T>, StoreError> {
        let mut all = Vec::new();
        self.each(statement, |row| convert(&row).map(|value| all.push(value)))?;
        Ok(all)
    }

    /// The first column of the only row, if there is one.
    pub(super) fn scalar<T>(&mut self, statement: Statement<'_>) -> Result<Option<T>, StoreError>
    where
        T: for<'r> sqlx::Decode<'r, Sqlite> + sqlx::Type<Sqlite>,
    {
        Ok(self.all(statement, |row| column(row, 0))?.pop())
    }

    /// Like [`Db::scalar`], for a column of JSON text.
    pub(super) fn json<T: DeserializeOwned>(
        &mut self,
        statement: Statement<'_>,
    ) -> Result<Option<T>, StoreError> {
        Ok(self.all(statement, |row| json(row, 0))?.pop())
    }

    /// Makes a change whole or not at all, and syncs it to disk before returning.
    pub(super) fn change<T>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.run(query("PRAGMA synchronous = FULL"))?;
        let mut attempts = (0..LOCK_ATTEMPTS).map(|_| self.run(query("BEGIN IMMEDIATE")));
        let begun = attempts.find(|begun| !matches!(begun, Err(StoreError::Locked)));
        let result = begun.unwrap_or(Err(StoreError::Locked)).and_then(|_| self.finish(body));
        self.run(query("PRAGMA synchronous = NORMAL"))?;
        result
    }

    /// Reads the database as it stands at one moment.
    pub(super) fn snapshot<T>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.run(query("BEGIN"))?;
        self.finish(body)
    }

    fn finish<T>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let result = body(self).and_then(|value| self.run(query("COMMIT")).map(|_| value));
        if result.is_err() {
            // Some errors, such as a full disk, have rolled back already.
            let _ = self.run(query("ROLLBACK"));
        }
        result
    }
}

pub(super) fn column<'r, T>(row: &'r SqliteRow, index: usize) -> Result<T, StoreError>
where
    T: sqlx::Decode<'r, Sqlite> + sqlx::Type<Sqlite>,
{
    row.try_get(index).map_err(damaged)
}

/// A column of JSON text.
pub(super) fn json<T: DeserializeOwned>(row: &SqliteRow, index: usize) -> Result<T, StoreError> {
    serde_json::from_str(column(row, index)?).map_err(damaged)
}

/// A column of plain text, as a type that JSON spells as a string.
pub(super) fn word<T: DeserializeOwned>(row: &SqliteRow, index: usize) -> Result<T, StoreError> {
    serde_json::from_value(column::<String>(row, index)?.into()).map_err(damaged)
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> StoreError {
    StoreError::Damaged(cause.to_string())
}

fn classify(error: sqlx::Error) -> StoreError {
    const BUSY: i32 = 5;
    const READONLY: i32 = 8;
    const CORRUPT: i32 = 11;
    const CANTOPEN: i32 = 14;
    const NOTADB: i32 = 26;

    let Some(cause) = error.as_database_error() else { return StoreError::Other(error.into()) };
    // The low byte of an extended result code is its primary code.
    match cause.code().and_then(|code| code.parse::<i32>().ok()).map(|code| code & 0xff) {
        Some(BUSY) => StoreError::Locked,
        Some(READONLY | CANTOPEN) => StoreError::ReadOnly,
        Some(CORRUPT | NOTADB) => damaged(cause.message()),
        _ if cause.is_unique_violation() && cause.message().contains("routines.name") => {
            StoreError::NameTaken
        }
        _ => StoreError::Other(cause.message().into()),
    }
}
