//! `check schema`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;
use clearings_core::check::{
    MigrationOptions, Rename, Report, SchemaFile, SchemaForm, compare_databases, compare_terms,
};
use clearings_core::{Draft, RoutineName, Terms};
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

enum Side {
    Contract(Terms),
    Database,
    Sql(String),
    Snapshot(String),
}

impl Schema {
    pub(super) fn report(self, context: &Context) -> Result<Report> {
        let Self { current, target, output, rename, allow_destructive } = self;
        let (before, after) = (Side::read(&current, context)?, Side::read(&target, context)?);
        if let (Side::Contract(before), Side::Contract(after)) = (&before, &after) {
            let is_plain = output.is_none() && rename.is_empty() && !allow_destructive;
            ensure!(
                is_plain,
                "`--output`, `--rename` and `--allow-destructive` are for SQLite schemas."
            );
            return Ok(compare_terms(before, after)?);
        }
        let options = MigrationOptions { renames: rename, allow_destructive };
        let (before, after) = (before.schema(&current)?, after.schema(&target)?);
        let report = compare_databases(&wiring::scratches(), before, after, &options)?;
        let Some((path, migration)) = output.zip(report.details["migration"].as_str()) else {
            return Ok(report);
        };
        files::create(&path, migration.as_bytes())?;
        Ok(report.with("written", [path.to_string_lossy()]))
    }
}

impl Side {
    fn read(path: &Path, context: &Context) -> Result<Self> {
        const SQLITE: &[u8] = b"SQLite format 3\0";
        let name = path.to_string_lossy();
        if !path.exists() && name.parse::<RoutineName>().is_ok() {
            let (library, project) = context.open()?;
            return Ok(Self::Contract(library.show(&project, &name)?.terms));
        }
        if folder::is_routine(path) {
            return Self::read(&path.join(Draft::CONTRACT_FILE), context);
        }
        // A pipe can be read only once, and is no database.
        if path.is_file() && files::head(path, SQLITE.len() as u64)? == SQLITE {
            return Ok(Self::Database);
        }
        let text = read_text(path)?;
        if !name.ends_with(".json") && !text.trim_start().starts_with('{') {
            return Ok(Self::Sql(text));
        }
        let fields: Value = serde_json::from_str(&text).unwrap_or_default();
        Ok(match fields.get("input").or(fields.get("output")) {
            Some(_) => Self::Contract(Terms::from_file(&name, &text)?),
            None => Self::Snapshot(text),
        })
    }

    fn schema<'a>(&'a self, path: &'a Path) -> Result<SchemaFile<'a>> {
        let form = match self {
            Self::Database => SchemaForm::Database,
            Self::Sql(text) => SchemaForm::Sql(text),
            Self::Snapshot(text) => SchemaForm::Snapshot(text),
            Self::Contract(_) => {
                bail!("{} is a contract, and the other side is not.", path.display())
            }
        };
        Ok(SchemaFile { path, form })
    }
}
