//! Runs a migration on a copy, and then looks for what SQLite lets break without a word.

use std::collections::HashSet;

use super::layout::{Kind, Layout, Object, key};
use super::plan::Plan;
use super::{Scratch, sql};

const STATEMENTS: &str =
    "SELECT coalesce(group_concat(sql, char(10) || ';'), '') FROM sqlite_schema";

/// The names of the columns that `wanted` no longer has where `before` had them.
pub(super) fn lost_columns(before: &Layout, wanted: &Layout) -> HashSet<String> {
    let lost = before.tables.iter().flat_map(|(name, table)| {
        let kept = wanted.tables.get(name);
        table
            .columns
            .keys()
            .filter(move |it| !kept.is_some_and(|kept| kept.columns.contains_key(*it)))
    });
    lost.cloned().collect()
}

pub(super) fn rehearse(
    copy: &mut dyn Scratch,
    migration: &str,
    wanted: &Layout,
    lost_columns: &HashSet<String>,
) -> Result<(), String> {
    copy.execute("PRAGMA foreign_keys = ON")?;
    let texts_before = texts_like(copy, lost_columns)?;
    copy.execute(migration)?;
    let reached = Layout::read(copy)?;
    if let Some(left) = Plan::between(&reached, wanted, copy)?.findings.first() {
        return Err(format!("one change is not made ({})", left.message));
    }
    copy.execute("PRAGMA foreign_keys = OFF")?;
    for object in wanted.objects.values() {
        let Some(statement) = use_of(object, copy)? else { continue };
        // An application's own functions are not here.
        let cause = copy.execute(&statement).err().filter(|it| !it.starts_with("no such function"));
        if let Some(cause) = cause {
            return Err(format!(
                "{} `{}` no longer works ({cause})",
                object.kind.name(),
                object.name
            ));
        }
    }
    // Any rename has SQLite resolve every view and trigger, and name one that no longer works.
    copy.execute("CREATE TABLE _rehearsal (a); ALTER TABLE _rehearsal RENAME TO _rehearsed")?;
    let mut texts = texts_like(copy, lost_columns)?.into_iter();
    match texts.find(|text| !texts_before.contains(text)) {
        Some(text) => Err(format!("\"{text}\" names a column that is gone, and would become text")),
        None => Ok(()),
    }
}

/// A statement that changes nothing, and fails if a search table or a trigger is broken.
fn use_of(object: &Object, db: &mut dyn Scratch) -> Result<Option<String>, String> {
    let table = sql::name(&object.table);
    if object.kind != Kind::Trigger {
        return Ok(object.content().map(|_| format!("SELECT * FROM {table} LIMIT 1")));
    }
    let events = ["insert", "update", "delete"];
    let event = sql::terms(&object.sql).into_iter().map(key).find(|it| events.contains(&&**it));
    Ok(Some(match event.as_deref() {
        Some("insert") => format!("EXPLAIN INSERT INTO {table} DEFAULT VALUES"),
        Some("delete") => format!("EXPLAIN DELETE FROM {table}"),
        _ => {
            let settings = db.text(&format!(
                "SELECT group_concat(printf('\"%w\" = NULL', name)) FROM pragma_table_info({})",
                sql::literal(&object.table)
            ))?;
            format!("EXPLAIN UPDATE {table} SET {settings}")
        }
    }))
}

/// Those of `names` that the schema has in double quotes where they name nothing, so that SQLite
/// takes them for text. It gives such text single quotes whenever a column is renamed.
fn texts_like(db: &mut dyn Scratch, names: &HashSet<String>) -> Result<Vec<String>, String> {
    let quoted = |db: &mut dyn Scratch| {
        let mut found = sql::double_quoted(&db.text(STATEMENTS)?);
        found.retain(|name| names.contains(name));
        Ok::<_, String>(found)
    };
    let mut texts = quoted(db)?;
    if texts.is_empty() {
        return Ok(texts);
    }
    db.execute("BEGIN; CREATE TABLE _quotes (_a)")?;
    // A broken view bars this, and is for the caller to report.
    let _ = db.execute("ALTER TABLE _quotes RENAME COLUMN _a TO _b");
    for name in quoted(db)? {
        texts.iter().position(|text| *text == name).map(|at| texts.swap_remove(at));
    }
    db.execute("ROLLBACK").map(|()| texts)
}
