//! Runs a migration on a copy, and then looks for what SQLite lets break without a word.

use std::collections::{BTreeMap, HashSet};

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

/// Both databases are changed.
pub(super) fn rehearse(
    (copy, target): (&mut dyn Scratch, &mut dyn Scratch),
    migration: &str,
    lost_columns: &HashSet<String>,
) -> Result<(), String> {
    copy.execute("BEGIN")?;
    // A schema that is broken beforehand may be what the migration mends.
    let old_texts = resolve(copy).unwrap_or_default();
    copy.execute("ROLLBACK; PRAGMA foreign_keys = ON")?;
    copy.execute(migration)?;
    resolve(copy)?;
    let is_lost = |text: &&String| lost_columns.contains(*text) && !old_texts.contains(text);
    if let Some(text) = resolve(target)?.iter().find(is_lost) {
        return Err(format!("\"{text}\" names a column that is gone, and would become text"));
    }
    let (reached, wanted) = (Layout::read(copy)?, Layout::read(target)?);
    if let Some(left) = Plan::between(&reached, &wanted, copy)?.findings.first() {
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
    Ok(())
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

/// Renames a column, at which SQLite resolves every view and trigger and fails on a broken one. It
/// also gives single quotes to each double-quoted word that names nothing, and those are returned.
fn resolve(db: &mut dyn Scratch) -> Result<Vec<String>, String> {
    let mut counts = BTreeMap::<_, isize>::new();
    let mut count = |db: &mut dyn Scratch, step| {
        let words = sql::double_quoted(&db.text(STATEMENTS)?).into_iter();
        words.for_each(|word| *counts.entry(word).or_default() += step);
        Ok::<_, String>(())
    };
    count(db, 1)?;
    db.execute("CREATE TABLE _probe (_a); ALTER TABLE _probe RENAME _a TO _b; DROP TABLE _probe")?;
    count(db, -1)?;
    Ok(counts.into_iter().filter(|(_, fewer)| *fewer > 0).map(|(word, _)| word).collect())
}
