//! Runs a migration on a copy, and then looks for what SQLite lets break without a word.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::layout::{Kind, Layout, Object, key};
use super::plan::Plan;
use super::{Scratch, sql};
use crate::check::{Finding, Safety};

const STATEMENTS: &str =
    "SELECT json_group_array(json_array(name, sql)) FROM sqlite_schema WHERE instr(sql, '\"')";

/// A word in double quotes, after the name of the table, view or trigger that holds it.
type Word = (String, String);

/// SQLite takes a word in double quotes for a name where there is one, and otherwise for text.
#[derive(Default)]
struct Quoted {
    names: BTreeSet<Word>,
    texts: BTreeSet<Word>,
}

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

/// Gives what only the rehearsal shows to need review. Both databases are changed.
pub(super) fn rehearse(
    (copy, target): (&mut dyn Scratch, &mut dyn Scratch),
    migration: &str,
    lost_columns: &HashSet<String>,
) -> Result<Vec<Finding>, String> {
    copy.execute("BEGIN")?;
    // A schema that is broken beforehand may be what the migration mends.
    let old = resolve(copy).unwrap_or_default();
    copy.execute("ROLLBACK; PRAGMA foreign_keys = ON")?;
    copy.execute(migration)?;
    resolve(copy)?;
    let new = resolve(target)?;
    let was_text = |text: &String| old.texts.iter().any(|(_, it)| it == text);
    let mut texts = new.texts.iter().map(|(_, text)| text);
    if let Some(text) = texts.find(|it| lost_columns.contains(*it) && !was_text(it)) {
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
    let turned = old.texts.intersection(&new.names).filter(|word| !new.texts.contains(word));
    Ok(turned.map(now_a_name).collect())
}

fn now_a_name((holder, word): &Word) -> Finding {
    let message = format!("In `{holder}`, \"{word}\" is text now and would name a column.");
    Finding::change(Safety::Review, "text-becomes-name", message)
        .with_hint("If it is meant as text, give it single quotes.")
        .with("name", holder)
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
/// also gives single quotes to each double-quoted word that names nothing.
fn resolve(db: &mut dyn Scratch) -> Result<Quoted, String> {
    let before = count_quoted(db)?;
    db.execute("CREATE TABLE _probe (_a); ALTER TABLE _probe RENAME _a TO _b; DROP TABLE _probe")?;
    let after = count_quoted(db)?;
    let texts = before.into_iter().filter(|(word, count)| after.get(word) < Some(count));
    Ok(Quoted { texts: texts.map(|(word, _)| word).collect(), names: after.into_keys().collect() })
}

fn count_quoted(db: &mut dyn Scratch) -> Result<BTreeMap<Word, usize>, String> {
    let statements: Vec<(String, String)> =
        serde_json::from_str(&db.text(STATEMENTS)?).map_err(|error| error.to_string())?;
    let mut counts = BTreeMap::new();
    for (holder, statement) in statements {
        for word in sql::double_quoted(&statement) {
            *counts.entry((key(&holder), word)).or_default() += 1;
        }
    }
    Ok(counts)
}
