//! `check schema` for SQLite: labels the changes, writes the migration and rehearses it.
//!
//! SQLite itself reads every schema, in a scratch database. The user's own is only ever copied.

mod layout;
mod plan;
mod rehearsal;
mod rename;
mod script;
mod search;
mod snapshot;
mod sql;
mod tables;

use std::path::Path;

use self::layout::Layout;
use self::plan::Plan;
use self::rehearsal::{lost_columns, rehearse};
pub use self::rename::Rename;
use self::snapshot::Snapshot;
use super::{Finding, Report, Safety, Severity};
use crate::Error;

/// Makes databases that are thrown away afterwards. Errors are SQLite's own words.
pub trait Scratches {
    /// An empty one.
    fn blank(&self) -> Result<Box<dyn Scratch>, String>;

    /// A copy of a database as it stands, which is not written to.
    fn copy_of(&self, path: &Path) -> Result<Box<dyn Scratch>, String>;
}

/// A throwaway SQLite database, with foreign keys not enforced.
pub trait Scratch {
    /// Runs statements, up to the first that fails.
    fn execute(&mut self, sql: &str) -> Result<(), String>;

    /// The text that a query of one row and one column gives.
    fn text(&mut self, sql: &str) -> Result<String, String>;
}

/// One side of a comparison.
#[derive(Clone, Copy, Debug)]
pub struct SchemaFile<'a> {
    /// Where it is.
    pub path: &'a Path,
    /// What it holds.
    pub form: SchemaForm<'a>,
}

/// The forms in which a SQLite schema is given.
#[derive(Clone, Copy, Debug)]
pub enum SchemaForm<'a> {
    /// A database file.
    Database,
    /// Statements that create it, and perhaps fill it.
    Sql(&'a str),
    /// A JSON snapshot of tables, columns and indexes.
    Snapshot(&'a str),
}

/// What a person has said about a migration.
#[derive(Clone, Debug, Default)]
pub struct MigrationOptions {
    /// Tables and columns that keep their data under another name.
    pub renames: Vec<Rename>,
    /// Whether dropping data is only a warning.
    pub allow_destructive: bool,
}

impl SchemaFile<'_> {
    fn snapshot(&self) -> Result<Option<Snapshot>, Error> {
        let SchemaForm::Snapshot(text) = self.form else { return Ok(None) };
        crate::draft::parse(&self.path.to_string_lossy(), text).map(Some)
    }

    /// A snapshot takes from `known` what it has no words for, such as keys and triggers.
    fn load(
        &self,
        scratches: &dyn Scratches,
        known: &Layout,
    ) -> Result<(Box<dyn Scratch>, Layout), Error> {
        let snapshot = self.snapshot()?;
        let load = || {
            let statements = match (self.form, snapshot) {
                (_, Some(snapshot)) => Some(snapshot.to_sql(known)?),
                (SchemaForm::Sql(text), _) => Some(sql::self_contained(text)?),
                _ => None,
            };
            let mut scratch = match statements {
                Some(statements) => filled(scratches.blank()?, &statements)?,
                None => scratches.copy_of(self.path)?,
            };
            Layout::read(scratch.as_mut()).map(|layout| (scratch, layout))
        };
        load().map_err(|cause: String| {
            Error::bad_request(format!(
                "Cannot read the schema of {}: {cause}.",
                self.path.display()
            ))
        })
    }
}

fn filled(mut scratch: Box<dyn Scratch>, statements: &str) -> Result<Box<dyn Scratch>, String> {
    scratch.execute(statements)?;
    // This fails unless the file left a transaction open.
    let _ = scratch.execute("COMMIT");
    scratch.execute("PRAGMA writable_schema = RESET").map(|()| scratch)
}

/// Labels every change from `current` to `target`.
///
/// The report has a `migration` only if that reached the target on a copy of `current`.
pub fn compare_databases(
    scratches: &dyn Scratches,
    current: SchemaFile<'_>,
    target: SchemaFile<'_>,
    options: &MigrationOptions,
) -> Result<Report, Error> {
    let failed = |cause| Error::bad_request(format!("Cannot plan the migration: {cause}."));
    let (mut copy, before) = current.load(scratches, &Layout::default())?;
    let (mut model, mut wanted) = target.load(scratches, &Layout::default())?;

    let lost = lost_columns(&before, &wanted);

    // SQLite carries a new name into every index, trigger, view and foreign key, so the rest is
    // planned from the schema as the renames leave it.
    copy.execute("BEGIN").map_err(failed)?;
    let (renames, renamed) =
        rename::apply(copy.as_mut(), before, &wanted, &options.renames).map_err(failed)?;
    if matches!(target.form, SchemaForm::Snapshot(_)) {
        (model, wanted) = target.load(scratches, &renamed)?;
    }
    let plan = Plan::between(&renamed, &wanted, copy.as_mut()).map_err(failed)?;
    copy.execute("ROLLBACK").map_err(failed)?;

    let migration = script::write(&renames, &plan, &wanted);
    let mut findings: Vec<_> = renames.into_iter().map(|step| step.finding).collect();
    findings.extend(plan.findings.iter().cloned().map(|finding| allow(finding, options)));
    if matches!(current.form, SchemaForm::Snapshot(_)) && plan.rebuilds().next().is_some() {
        let message =
            "A rebuilt table keeps only what the snapshot describes, which is no key or trigger.";
        let hint = "Give the database itself as the current schema.";
        findings.push(Finding::warning("snapshot-rebuild", message).with_hint(hint));
    }
    let rehearsal = rehearse((copy.as_mut(), model.as_mut()), &migration, &lost);
    let migration = rehearsal.is_ok().then_some(migration);
    findings.extend(rehearsal.unwrap_or_else(|cause| {
        let message = format!("The migration fails on a copy, so there is none: {cause}.");
        vec![Finding::error("rehearsal-failed", message)]
    }));
    let report = Report::new("schema", Safety::tally(&findings), findings);
    Ok(report.with("migration", migration))
}

fn allow(finding: Finding, options: &MigrationOptions) -> Finding {
    match finding.severity {
        Severity::Error if options.allow_destructive => {
            Finding { severity: Severity::Warning, ..finding }
        }
        Severity::Error => finding.with_hint(
            "If it only has a new name, say `--rename OLD=NEW` or `--rename TABLE.OLD=NEW`. If the loss is meant, say `--allow-destructive`.",
        ),
        _ => finding,
    }
}
