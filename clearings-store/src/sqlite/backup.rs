//! The whole library as JSON Lines: a header, one line a row, and a line that marks the end.
//!
//! Rows are written and read by their tables' own columns, and an older backup is loaded into its
//! own format and then migrated. So a migration needs no code here.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use clearings_core::StoreError;
use serde::Deserialize;
use serde_json::json;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, query};

use super::db::{Db, column, damaged};
use super::format::{FORMAT, MIGRATIONS, migrate};
use super::open::{keepsake, private_file};

/// The longest line that a backup can hold.
const MAX_LINE_BYTES: u64 = 1 << 30;

/// Restoring a run counts it again, so only the counts of pruned runs are written. Sorting every run
/// by its whole key is slow, so that is done only for the days from which some have been pruned.
const PRUNED_COUNTS: &str = "(
    WITH days AS (
        SELECT day FROM (
            SELECT day, calls FROM counts UNION ALL
            SELECT at / 86400000, -1 FROM runs WHERE routine IS NOT NULL)
        GROUP BY day HAVING sum(calls) <> 0)
    SELECT routine, contract, project, day, purpose, status, sum(calls) AS calls FROM (
        SELECT * FROM counts WHERE day IN days UNION ALL
        SELECT routine, contract, project, at / 86400000, purpose, status, -1 FROM runs
        WHERE routine IS NOT NULL AND at / 86400000 IN days)
    GROUP BY 1, 2, 3, 4, 5, 6 HAVING sum(calls) > 0)";

#[derive(Deserialize)]
struct Header {
    clearings_backup: usize,
    release: String,
}

#[derive(Deserialize)]
struct Line {
    table: Option<String>,
    end_of_rows: Option<u64>,
}

/// The tables that hold the user's data, with their columns. Builds are made again when needed, so
/// restored source passes its examples here before it runs.
fn tables(db: &mut Db) -> Result<Vec<(String, Vec<String>)>, StoreError> {
    let statement = query(
        "SELECT t.name, (SELECT json_group_array(name) FROM pragma_table_info(t.name))
        FROM pragma_table_list t
        WHERE t.schema = 'main' AND t.type = 'table' AND t.name NOT LIKE 'sqlite%'
            AND t.name NOT IN ('builds', 'written_by')
        ORDER BY t.name",
    );
    db.all(statement, |row| Ok((column(row, 0)?, super::db::json(row, 1)?)))
}

fn list(columns: &[String], each: impl Fn(&str) -> String) -> String {
    columns.iter().map(|column| each(column)).collect::<Vec<_>>().join(", ")
}

/// Hands over the text that `line` makes of each row of `source`, some lines at a time. Gives the
/// number of rows.
fn read_lines(
    db: &mut Db,
    source: &str,
    line: &str,
    mut take: impl FnMut(&str) -> Result<(), StoreError>,
) -> Result<u64, StoreError> {
    let mut rows = 0;
    let mut take = |row: SqliteRow| {
        rows += column::<u64>(&row, 0)?;
        column::<Option<&str>>(&row, 1)?.map_or(Ok(()), &mut take)
    };
    if source != "runs" {
        db.each(query(AssertSqlSafe(format!("SELECT 1, {line} FROM {source}"))), take)?;
        return Ok(rows);
    }
    // Each row of a result crosses threads, so runs come joined, to about 128 KiB of detail.
    let starts = query(
        "SELECT seq FROM runs WHERE written >> 17 <> (written - octet_length(detail)) >> 17 ORDER BY seq",
    );
    let starts = db.all(starts, |row| column::<i64>(row, 0))?;
    let lasts = starts.iter().map(|start| start.saturating_sub(1)).chain([i64::MAX]);
    let select = format!(
        "SELECT count(*), group_concat({line}, char(10)) FROM runs WHERE seq BETWEEN ? AND ?"
    );
    for (first, last) in [i64::MIN].iter().chain(&starts).zip(lasts) {
        db.each(query(AssertSqlSafe(select.as_str())).bind(first).bind(last), &mut take)?;
    }
    Ok(rows)
}

/// Gives the number of rows.
pub(super) fn write(db: &mut Db, to: &mut dyn Write) -> Result<u64, StoreError> {
    let mut to = BufWriter::new(to);
    writeln!(to, "{}", json!({"clearings_backup": FORMAT, "release": env!("CARGO_PKG_VERSION")}))?;
    let mut rows = 0;
    for (table, columns) in tables(db)? {
        let fields = list(&columns, |column| format!("'{column}', \"{column}\""));
        let source = if table == "counts" { PRUNED_COUNTS } else { &table };
        let line = format!("json_object('table', '{table}', {fields})");
        rows += read_lines(db, source, &line, |lines| Ok(writeln!(to, "{lines}")?))?;
    }
    writeln!(to, "{}", json!({ "end_of_rows": rows }))?;
    to.flush()?;
    Ok(rows)
}

/// Fails if a page, table or index is malformed.
pub(super) fn check(db: &mut Db) -> Result<(), StoreError> {
    match db.scalar::<String>(query("PRAGMA quick_check(1)"))? {
        Some(verdict) if verdict != "ok" => Err(damaged(verdict)),
        _ => Ok(()),
    }
}

/// Fails if the library cannot be read whole: if it is malformed, or some text is not UTF-8.
pub(super) fn verify(db: &mut Db) -> Result<(), StoreError> {
    check(db)?;
    for (table, columns) in tables(db)? {
        // Numbers hold nothing that could be invalid, and are slow to spell.
        let texts = list(&columns, |it| format!("iif(typeof(\"{it}\") = 'text', \"{it}\", NULL)"));
        read_lines(db, &table, &format!("concat_ws(' ', {texts})"), |_| Ok(()))?;
    }
    Ok(())
}

/// Reads the first line, and gives the backup's format.
pub(super) fn read_header(from: &mut dyn BufRead) -> Result<usize, StoreError> {
    let mut line = Vec::new();
    from.take(4096).read_until(b'\n', &mut line)?;
    match serde_json::from_slice(&line) {
        Ok(Header { clearings_backup: format @ 1..=FORMAT, .. }) => Ok(format),
        Ok(Header { clearings_backup: format @ 1.., release }) => {
            Err(StoreError::Newer { found: format.try_into().unwrap_or(i64::MAX), release })
        }
        _ => Err(StoreError::BadBackup("its first line is not a backup's header.".to_owned())),
    }
}

/// Replaces everything in one transaction, after copying out what was there.
pub(super) fn restore(
    db: &mut Db,
    home: &Path,
    format: usize,
    from: &mut dyn BufRead,
) -> Result<Option<PathBuf>, StoreError> {
    // Foreign keys are checked once, at the end. Enforced as rows arrive, each row that others
    // refer to has SQLite search their whole table.
    db.run(query("PRAGMA foreign_keys = OFF; PRAGMA cache_size = -65536"))?;
    let replaced = db.change(|db| replace(db, home, format, from));
    db.run(query("PRAGMA foreign_keys = ON; PRAGMA cache_size = -2000"))?;
    replaced
}

fn replace(
    db: &mut Db,
    home: &Path,
    format: usize,
    from: &mut dyn BufRead,
) -> Result<Option<PathBuf>, StoreError> {
    let copy = keepsake(home, "before-restore", "jsonl")?;
    let mut file = private_file(&copy)?;
    let replaced = write(db, &mut file).and_then(|rows| {
        file.sync_all()?;
        load(db, format, from).map(|()| rows)
    });
    if matches!(replaced, Ok(1..)) {
        return Ok(Some(copy));
    }
    fs::remove_file(&copy)?;
    replaced.map(|_| None)
}

fn load(db: &mut Db, format: usize, from: &mut dyn BufRead) -> Result<(), StoreError> {
    let existing = query(
        "SELECT name FROM pragma_table_list
        WHERE schema = 'main' AND type IN ('table', 'virtual') AND name NOT LIKE 'sqlite%'",
    );
    for table in db.all(existing, |row| column::<String>(row, 0))? {
        db.run(query(AssertSqlSafe(format!("DROP TABLE \"{table}\""))).persistent(false))?;
    }
    migrate(db, 0, &MIGRATIONS[..format])?;
    load_rows(db, from)?;
    migrate(db, format, MIGRATIONS)?;
    if db.scalar::<String>(query("PRAGMA foreign_key_check"))?.is_some() {
        return Err(StoreError::BadBackup("some rows refer to rows that it lacks.".to_owned()));
    }
    super::discovery::index_all(db)
}

/// A row can be very long, so this gives up early on the zeros that an interrupted copy leaves.
fn read_row(from: &mut dyn BufRead) -> std::io::Result<String> {
    let (mut from, mut row) = (from.take(MAX_LINE_BYTES), Vec::new());
    while from.by_ref().take(1 << 20).read_until(b'\n', &mut row)? > 0 {
        if matches!(row.last(), Some(b'\n' | 0)) {
            break;
        }
    }
    String::from_utf8(row).map_err(std::io::Error::other)
}

fn load_rows(db: &mut Db, from: &mut dyn BufRead) -> Result<(), StoreError> {
    /// Rows go in many to a statement, because each statement crosses threads.
    const BATCH_BYTES: usize = 1 << 20;

    let inserts: HashMap<_, _> = (tables(db)?.into_iter())
        .map(|(table, columns)| {
            let values = list(&columns, |column| format!("value ->> '{column}'"));
            // Unless it is materialised, a row is cut out of the batch again for every column.
            let rows = "WITH rows AS MATERIALIZED (SELECT value FROM jsonb_each(?))";
            let insert = format!("{rows} INSERT INTO \"{table}\" SELECT {values} FROM rows");
            (table, insert)
        })
        .collect();
    let (mut batch, mut batch_table) = (String::new(), None::<String>);
    for rows in 0.. {
        let bad = |cause: &dyn std::fmt::Display| {
            StoreError::BadBackup(format!("by line {}, {cause}.", rows + 2))
        };
        let text = read_row(from).map_err(|error| bad(&error))?;
        if text.is_empty() {
            return Err(bad(&"it is cut short"));
        }
        let line: Line = serde_json::from_str(&text).map_err(|error| bad(&error))?;
        if let Some(table) = batch_table
            .take_if(|table| line.table.as_ref() != Some(table) || batch.len() > BATCH_BYTES)
        {
            let insert =
                inserts.get(&table).ok_or_else(|| bad(&format!("there is no table `{table}`")))?;
            let inserted =
                db.run(query(AssertSqlSafe(insert.clone())).bind(format!("[{}]", &batch[1..])));
            inserted.map_err(|error| bad(&error))?;
            batch.clear();
        }
        match line {
            Line { table: Some(table), .. } => {
                batch_table = Some(table);
                batch.extend([",", &text]);
            }
            Line { end_of_rows: Some(stated), .. } if stated == rows => break,
            _ => return Err(bad(&"rows are missing")),
        }
    }
    Ok(())
}
