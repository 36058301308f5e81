//! `check schema`: tells contracts from SQLite schemas, and has the right comparison made.

use std::path::Path;

use serde_json::Value;

use super::{
    MigrationOptions, Report, SchemaFile, SchemaForm, Scratches, compare_databases, compare_terms,
};
use crate::{Error, Terms};

/// One side of `check schema`.
#[derive(Clone, Debug)]
pub enum Side {
    /// A routine's contract.
    Contract(Terms),
    /// A SQLite database file.
    Database,
    /// Statements that create a database.
    Sql(String),
    /// A JSON snapshot of a database's tables.
    Snapshot(String),
}

impl Side {
    /// Whichever the text of the file `name` is.
    pub fn from_text(name: &str, text: String) -> Result<Self, Error> {
        if !name.ends_with(".json") && !text.trim_start().starts_with('{') {
            return Ok(Self::Sql(text));
        }
        let fields: Value = serde_json::from_str(&text).unwrap_or_default();
        Ok(match fields.get("input").or(fields.get("output")) {
            Some(_) => Self::Contract(Terms::from_file(name, &text)?),
            None => Self::Snapshot(text),
        })
    }

    fn file<'a>(&'a self, path: &'a Path) -> Result<SchemaFile<'a>, Error> {
        let form = match self {
            Self::Database => SchemaForm::Database,
            Self::Sql(text) => SchemaForm::Sql(text),
            Self::Snapshot(text) => SchemaForm::Snapshot(text),
            Self::Contract(_) => {
                let path = path.display();
                let message = format!("{path} is a contract, and the other side is not.");
                return Err(Error::bad_request(message));
            }
        };
        Ok(SchemaFile { path, form })
    }
}

/// Labels every change between two contracts, or between two SQLite schemas.
pub fn compare_schemas(
    scratches: &dyn Scratches,
    (current, before): (&Path, &Side),
    (target, after): (&Path, &Side),
    options: &MigrationOptions,
) -> Result<Report, Error> {
    let (Side::Contract(before), Side::Contract(after)) = (before, after) else {
        return compare_databases(scratches, before.file(current)?, after.file(target)?, options);
    };
    if !options.renames.is_empty() || options.allow_destructive {
        return Err(Error::bad_request(
            "`--rename` and `--allow-destructive` are for SQLite schemas.",
        ));
    }
    compare_terms(before, after)
}
