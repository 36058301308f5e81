//! Tables and columns that keep their data under another name.

use std::str::FromStr;

use super::layout::{Layout, key};
use super::{Scratch, sql};
use crate::check::{Finding, Safety};

/// `OLD=NEW` for a table, or `TABLE.OLD=NEW` for a column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rename {
    old: String,
    new: String,
}

impl FromStr for Rename {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('=').filter(|(old, new)| !old.is_empty() && !new.is_empty());
        let (old, new) =
            parts.ok_or("a rename is OLD=NEW for a table, or TABLE.OLD=NEW for a column")?;
        Ok(Self { old: old.to_owned(), new: new.to_owned() })
    }
}

/// One rename, as it is reported and made.
pub(super) struct Step {
    pub(super) finding: Finding,
    pub(super) sql: String,
}

/// Makes the renames that were asked for, and those that only change a letter's case.
/// Gives them, and the layout that they leave.
pub(super) fn apply(
    db: &mut dyn Scratch,
    before: Layout,
    target: &Layout,
    renames: &[Rename],
) -> Result<(Vec<Step>, Layout), String> {
    let (of_tables, of_columns): (Vec<_>, Vec<_>) =
        renames.iter().partition(|it| before.table_name(&key(&it.old)).is_some());
    let renamed = |table: &str| {
        key(of_tables.iter().find(|it| key(&it.old) == key(table)).map_or(table, |it| &it.new))
    };
    let mut steps = Vec::new();
    let virtual_tables = before.objects.values().filter(|it| it.is_virtual()).map(|it| &it.name);
    for table in before.tables.values().map(|it| &it.name).chain(virtual_tables) {
        let name = renamed(table);
        match target.table_name(&name) {
            Some(wanted) if wanted != table => steps.push(of_table(table, wanted)),
            None if name != key(table) => {
                return Err(format!("the target has no table `{name}`"));
            }
            _ => {}
        }
    }
    let layout = run(db, &steps, before)?;

    let mut asked = Vec::new();
    for Rename { old, new } in of_columns {
        let known = old.rsplit_once('.').map(|(table, column)| (renamed(table), key(column)));
        let has = |layout: &Layout, table, column| {
            layout.tables.get(table).is_some_and(|it| it.columns.contains_key(column))
        };
        let Some((table, column)) =
            known.as_ref().filter(|(table, column)| has(&layout, table, column))
        else {
            return Err(format!("there is no table or column `{old}` to rename"));
        };
        let new = key(new.rsplit_once('.').map_or(new.as_str(), |(_, column)| column));
        if !target.tables.get(table).is_some_and(|it| it.columns.contains_key(&new)) {
            return Err(format!("the target has no column `{table}.{new}`"));
        }
        asked.push(((table.clone(), column.clone()), new));
    }
    let first_of_columns = steps.len();
    for (name, table) in &layout.tables {
        let Some(wanted) = target.tables.get(name) else { continue };
        for (old, column) in &table.columns {
            let new = asked.iter().find(|((of, column), _)| of == name && column == old);
            let wanted = wanted.columns.get(new.map_or(old, |(_, new)| new));
            let wanted = wanted.filter(|wanted| wanted.name != column.name);
            steps.extend(wanted.map(|wanted| of_column(&table.name, &column.name, &wanted.name)));
        }
    }
    let layout = run(db, &steps[first_of_columns..], layout)?;
    Ok((steps, layout))
}

fn run(db: &mut dyn Scratch, steps: &[Step], layout: Layout) -> Result<Layout, String> {
    steps.iter().try_for_each(|step| db.execute(&step.sql))?;
    if steps.is_empty() { Ok(layout) } else { Layout::read(db) }
}

fn of_table(old: &str, new: &str) -> Step {
    let rename = |old, new| format!("ALTER TABLE {} RENAME TO {};", sql::name(old), sql::name(new));
    // SQLite takes a name in another case for a clash.
    let sql = match key(old) == key(new) {
        true => format!("{}\n{}", rename(old, "_renaming"), rename("_renaming", new)),
        false => rename(old, new),
    };
    let message = format!("Rename table `{old}` to `{new}`.");
    Step { finding: Finding::change(Safety::Safe, "rename-table", message).with("table", new), sql }
}

fn of_column(table: &str, old: &str, new: &str) -> Step {
    let message = format!("Rename column `{table}.{old}` to `{new}`.");
    let finding = Finding::change(Safety::Safe, "rename-column", message);
    let [quoted, old, name] = [table, old, new].map(sql::name);
    Step {
        finding: finding.with("table", table).with("name", new),
        sql: format!("ALTER TABLE {quoted} RENAME COLUMN {old} TO {name};"),
    }
}
