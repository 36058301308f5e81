//! The changes to one table that both layouts have.

use super::layout::{Column, Table};
use super::plan::count;
use super::{Scratch, sql};
use crate::check::report::counted;
use crate::check::{Finding, Safety};

pub(super) struct Alteration<'a> {
    pub(super) old: &'a Table,
    pub(super) new: &'a Table,
    /// Whether adding and dropping columns is not enough.
    pub(super) needs_rebuild: bool,
}

impl Alteration<'_> {
    /// Whether a row that is kept may get another id or value.
    pub(super) fn disturbs_rows(&self) -> bool {
        let (old, new) = (self.old, self.new);
        let differs = |name: &String| {
            let (before, after) = (&old.columns[name], &new.columns[name]);
            old.affinity(before) != new.affinity(after) || !before.is_generated_like(after)
        };
        replaced_row_id(old, new).is_some() || shared(old, new).any(differs)
    }
}

/// The column whose values become the row ids.
fn replaced_row_id<'a>(old: &Table, new: &'a Table) -> Option<&'a Column> {
    new.copied_row_id(old).filter(|_| old.row_id != new.row_id).map(|it| &new.columns[it])
}

/// The columns of `table` that `other` lacks.
pub(super) fn only_in<'a>(table: &'a Table, other: &'a Table) -> impl Iterator<Item = &'a Column> {
    let columns = table.columns.iter().filter(|(name, _)| !other.columns.contains_key(*name));
    columns.map(|(_, column)| column)
}

/// The names of the columns of `table` that `other` has too, in the order of `table`.
fn shared<'a>(table: &'a Table, other: &'a Table) -> impl Iterator<Item = &'a String> {
    table.columns.keys().filter(|name| other.columns.contains_key(*name))
}

pub(super) fn compare<'a>(
    old: &'a Table,
    new: &'a Table,
    db: &mut dyn Scratch,
) -> Result<(Vec<Finding>, Alteration<'a>), String> {
    let table = &new.name;
    let mut findings = Vec::new();
    for name in shared(new, old) {
        let (before, after) = (&old.columns[name], &new.columns[name]);
        let retyped = compare_types((old, before), (new, after), db)?;
        for (safety, change) in retyped.into_iter().chain(compare_columns(before, after)) {
            let message = format!("Column `{table}.{}` {change}.", after.name);
            findings
                .push(Finding::change(safety, "alter-column", message).with("name", &after.name));
        }
    }
    for (from, to, kind, verb, remark) in [
        (old, new, "drop-constraint", "loses", ""),
        (new, old, "add-constraint", "gains", ", which its rows must fit"),
    ] {
        for rule in from.rules.values().filter(|rule| !to.has_rule(rule)) {
            let message = format!("Table `{table}` {verb} {rule}{remark}.");
            findings.push(Finding::change(Safety::Review, kind, message));
        }
    }
    if let Some(Column { name, .. }) = replaced_row_id(old, new) {
        let message = format!("The values of `{table}.{name}` replace the table's row ids.");
        findings.push(Finding::change(Safety::Review, "replace-row-ids", message));
    }
    if !shared(old, new).eq(shared(new, old)) {
        let message = format!("The columns of `{table}` change their order.");
        findings.push(Finding::change(Safety::Review, "reorder-columns", message));
    }
    let is_appended = new.columns.keys().zip(shared(new, old)).all(|(a, b)| a == b);
    let needs_rebuild = !(findings.is_empty() && is_appended && only_in(new, old).all(is_addable));

    findings.extend(only_in(new, old).map(|column| adding(new, column)));
    for column in only_in(old, new) {
        findings.push(dropping(old, column, db)?);
    }
    let findings =
        findings.into_iter().map(|it| it.with("table", table).with("rebuild", needs_rebuild));
    Ok((findings.collect(), Alteration { old, new, needs_rebuild }))
}

fn shown(text: Option<&str>) -> &str {
    text.filter(|it| !it.is_empty()).unwrap_or("none")
}

fn compare_types(
    (old_table, old): (&Table, &Column),
    (table, new): (&Table, &Column),
    db: &mut dyn Scratch,
) -> Result<Option<(Safety, String)>, String> {
    let is_stored_alike = old_table.affinity(old) == table.affinity(new);
    let [from, to] = [old, new].map(|column| shown(Some(&column.declared)));
    let change = match sql::words(&old.declared) == sql::words(&new.declared) {
        true if is_stored_alike => return Ok(None),
        true => format!("changes what {to} means, along with STRICT"),
        false => format!("changes its type from {from} to {to}"),
    };
    if is_stored_alike {
        return Ok(Some((Safety::Safe, format!("{change}, which SQLite stores alike"))));
    }
    Ok(Some(match altered_values(table, new, db)? {
        0 => (Safety::Review, format!("{change}, which converts its values")),
        lost => (Safety::Destructive, format!("{change}, which alters {}", counted(lost, "value"))),
    }))
}

fn compare_columns(old: &Column, new: &Column) -> Vec<(Safety, String)> {
    let mut changes = Vec::new();
    if old.not_null != new.not_null {
        let change = if new.not_null {
            "becomes required, which fails if a row has NULL"
        } else {
            "may now be NULL"
        };
        changes.push((Safety::Review, change.to_owned()));
    }
    // Here SQLite takes a double-quoted word for text, whose case matters.
    let default = |it: &Column| it.default.as_ref().map(|it| sql::words(&it.replace('"', "'")));
    if default(old) != default(new) {
        let [old, new] = [old, new].map(|column| shown(column.default.as_deref()));
        changes.push((Safety::Review, format!("changes its default from {old} to {new}")));
    }
    if !old.is_generated_like(new) {
        changes.push(match (&old.expression, &new.expression) {
            (None, _) => {
                (Safety::Destructive, "becomes generated, which replaces its values".to_owned())
            }
            (_, None) => (Safety::Review, "is no longer generated".to_owned()),
            (_, Some(expression)) => (Safety::Review, format!("is now generated by {expression}")),
        });
    }
    changes
}

/// How many values would not come back the same from the new type, as `'007'` from `INTEGER`.
/// The SQLite that runs the migration may be one that writes only 15 digits of a real.
fn altered_values(table: &Table, column: &Column, db: &mut dyn Scratch) -> Result<usize, String> {
    let stored = table.affinity(column);
    let (table, column) = (sql::name(&table.name), sql::name(&column.name));
    db.execute(&format!(
        "CREATE TEMP TABLE _converted (before, after {stored});
        INSERT INTO _converted SELECT {column}, {column} FROM {table}"
    ))?;
    let altered = "_converted WHERE CASE typeof(before)
        WHEN 'text' THEN CAST(after AS TEXT) NOT IN (before, before || '.0')
        WHEN 'integer' THEN +before <> iif(typeof(after) = 'text', after + 0, +after)
        WHEN 'real' THEN +before <> iif(typeof(after) = 'text', printf('%!.15g', before), after) + 0
        END";
    let count = count(db, altered)?;
    db.execute("DROP TABLE _converted").map(|()| count)
}

/// Whether `ADD COLUMN` takes it: rows that exist can be given only a constant.
fn is_addable(column: &Column) -> bool {
    let is_constant = |default: &String| match sql::terms(default)[..] {
        [value] | ["-" | "+", value] => {
            !value.starts_with('(') && !value.to_ascii_lowercase().starts_with("current_")
        }
        _ => false,
    };
    column.expression.is_none() && column.default.as_ref().map_or(!column.not_null, is_constant)
}

fn adding(table: &Table, column: &Column) -> Finding {
    let name = format!("`{}.{}`", table.name, column.name);
    let is_row_id = table.row_id.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(&column.name));
    let is_filled = column.default.is_some() || column.expression.is_some() || is_row_id;
    let finding = match column.not_null && !is_filled {
        true => {
            let message = format!(
                "Add required column {name} with no default, which fails if the table has rows."
            );
            Finding::change(Safety::Review, "add-column", message)
                .with_hint("Give it a default, or let it be NULL until it is filled.")
        }
        false => Finding::change(Safety::Safe, "add-column", format!("Add column {name}.")),
    };
    finding.with("name", &column.name)
}

fn dropping(table: &Table, column: &Column, db: &mut dyn Scratch) -> Result<Finding, String> {
    let filled =
        format!("{} WHERE {} IS NOT NULL", sql::name(&table.name), sql::name(&column.name));
    let (safety, loss) = match (&column.expression, count(db, &filled)?) {
        (Some(_), _) => (Safety::Review, "which is generated".to_owned()),
        (None, 0) => (Safety::Destructive, "with all its values".to_owned()),
        (None, values) => (Safety::Destructive, format!("with its {}", counted(values, "value"))),
    };
    let message = format!("Drop column `{}.{}`, {loss}.", table.name, column.name);
    Ok(Finding::change(safety, "drop-column", message).with("name", &column.name))
}
