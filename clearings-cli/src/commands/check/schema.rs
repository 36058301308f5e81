//! `check schema`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use clearings_core::check::{MigrationOptions, Rename, Report, Side, compare_schemas};
use clearings_core::{Draft, RoutineName};
use clearings_store::{folder, read_text};
use serde_json::Value;

use crate::context::Context;
use crate::files;
use crate::wiring;

#[derive(Debug, Args)]
pub(super) struct Schema {
    /// A SQLite database, a .sql file or a JSON snapshot; or a contract.json, routine folder or routine
    current: PathBuf,
    /// What it is to become
    target: PathBuf,
    /// Write the migration to this new file
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep the data of a table (OLD=NEW) or column (TABLE.OLD=NEW) under its new name; may be repeated
    #[arg(long, value_name = "OLD=NEW")]
    rename: Vec<Rename>,
    /// Pass although the migration drops data
    #[arg(long)]
    allow_destructive: bool,
}

impl Schema {
    pub(super) fn report(self, context: &Context) -> Result<Report> {
        let Self { current, target, output, rename, allow_destructive } = self;
        let (before, after) = (read(&current, context)?, read(&target, context)?);
        let has_migration = !matches!(before, Side::Contract(_));
        ensure!(has_migration || output.is_none(), "`--output` is for SQLite schemas.");
        let options = MigrationOptions { renames: rename, allow_destructive };
        let (before, after) = ((&*current, &before), (&*target, &after));
        let report = compare_schemas(&wiring::scratches(), before, after, &options)?;
        let migration = report.details.get("migration").and_then(Value::as_str);
        let Some((path, migration)) = output.zip(migration) else { return Ok(report) };
        files::create(&path, migration.as_bytes())?;
        Ok(report.with("written", [path.to_string_lossy()]))
    }
}

fn read(path: &Path, context: &Context) -> Result<Side> {
    const SQLITE: &[u8] = b"SQLite format 3\0";
    let name = path.to_string_lossy();
    if !path.exists() && name.parse::<RoutineName>().is_ok() {
        let (library, project) = context.open()?;
        return Ok(Side::Contract(library.show(&project, &name)?.terms));
    }
    if folder::is_routine(path) {
        return read(&path.join(Draft::CONTRACT_FILE), context);
    }
    // A pipe can be read only once, and is no database.
    if path.is_file() && files::head(path, SQLITE.len() as u64)? == SQLITE {
        return Ok(Side::Database);
    }
    Ok(Side::from_text(&name, read_text(path)?)?)
}
