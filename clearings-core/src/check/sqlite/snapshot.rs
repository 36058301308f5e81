//! A JSON snapshot: tables, columns and indexes, with no words for keys, views or triggers.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::layout::{self, Kind, Layout, Object, affinity, key};
use super::sql;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Snapshot {
    tables: IndexMap<String, Table>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    columns: IndexMap<String, Column>,
    #[serde(default)]
    indexes: IndexMap<String, Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Column {
    r#type: Type,
    #[serde(default)]
    nullable: bool,
    #[serde(default)]
    default: Value,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Type {
    Text,
    Json,
    Integer,
    Boolean,
    Real,
    Blob,
}

impl Snapshot {
    /// Statements that create this schema, keeping from `known` all that it cannot describe.
    pub(super) fn to_sql(&self, known: &Layout) -> Result<String, String> {
        let mut statements = Vec::new();
        for (name, table) in &self.tables {
            statements.push(table.create(name, known.tables.get(&key(name)))?);
            for (index, columns) in &table.indexes {
                statements.push(table.create_index(name, (index, columns), known)?);
            }
        }
        let kept = known.objects.values().filter(|object| self.keeps(object, known));
        statements.extend(kept.map(|object| object.sql.clone()));
        Ok(statements.iter().map(|statement| sql::ended(statement)).collect())
    }

    fn keeps(&self, object: &Object, known: &Layout) -> bool {
        let Some(before) = known.tables.get(&key(&object.table)) else { return true };
        let table = self.tables.iter().find(|(name, _)| name.eq_ignore_ascii_case(&object.table));
        let Some((_, table)) = table else { return false };
        let is_listed = || {
            self.tables
                .values()
                .flat_map(|it| it.indexes.keys())
                .any(|it| key(it) == key(&object.name))
        };
        let is_plain = !object.is_unique() && indexed_columns(object).is_some();
        object.kind != Kind::Index || !(is_plain || is_listed() || table.loses(before, &object.sql))
    }
}

/// The columns of an index that has no expression, order, collation or condition.
fn indexed_columns(index: &Object) -> Option<Vec<String>> {
    let words = sql::words(sql::inside(sql::terms(&index.sql).last()?)?);
    let is_partial = sql::words(&index.sql).iter().any(|word| word == "where");
    let single = |part: &[String]| (part.len() == 1 && !is_partial).then(|| part[0].clone());
    words.split(|word| word == ",").map(single).collect()
}

impl Table {
    fn has(&self, column: &str) -> bool {
        self.columns.keys().any(|name| name.eq_ignore_ascii_case(column))
    }

    /// Whether `statement` names a column of `before` that this table no longer has.
    fn loses(&self, before: &layout::Table, statement: &str) -> bool {
        // The columns after `REFERENCES` are another table's.
        let mut own = sql::words(statement).into_iter().take_while(|word| word != "references");
        own.any(|word| before.columns.contains_key(&word) && !self.has(&word))
    }

    fn create(&self, name: &str, before: Option<&layout::Table>) -> Result<String, String> {
        if self.columns.is_empty() {
            return Err(format!("table `{name}` has no columns"));
        }
        let known = |column: &str| before.and_then(|table| table.columns.get_full(&key(column)));
        // The order of a JSON object's keys means nothing, so columns stay where they are.
        let mut columns: Vec<_> = self.columns.iter().collect();
        columns.sort_by_key(|(column, _)| known(column).map_or(usize::MAX, |it| it.0));
        let define = |(column, wanted): (&String, &Column)| {
            wanted
                .define(column, known(column).map(|it| it.2))
                .ok_or_else(|| format!("the default of `{name}.{column}` does not fit its type"))
        };
        let mut definitions = columns.into_iter().map(define).collect::<Result<Vec<_>, _>>()?;
        if let Some(before) = before {
            definitions
                .extend(before.constraints.iter().filter(|it| !self.loses(before, it)).cloned());
        }
        let options = before.map_or("", |table| &table.options);
        Ok(format!(
            "CREATE TABLE {} (\n  {}\n) {options}",
            sql::name(name),
            definitions.join(",\n  ")
        ))
    }

    fn create_index(
        &self,
        table: &str,
        (name, columns): (&str, &[String]),
        known: &Layout,
    ) -> Result<String, String> {
        if columns.is_empty() || !columns.iter().all(|column| self.has(column)) {
            return Err(format!("index `{name}` must list columns of `{table}`"));
        }
        let before =
            known.objects.get(&(Kind::Index, key(name))).filter(|it| key(&it.table) == key(table));
        let leading = |index: &Object| -> Option<Vec<String>> {
            let list = sql::terms(&index.sql).into_iter().find_map(sql::inside)?;
            sql::words(list).split(|word| word == ",").map(|part| part.first().cloned()).collect()
        };
        if let Some(same) =
            before.filter(|it| leading(it) == Some(columns.iter().map(|it| key(it)).collect()))
        {
            return Ok(same.sql.clone());
        }
        let unique = if before.is_some_and(Object::is_unique) { "UNIQUE " } else { "" };
        let columns: Vec<_> = columns.iter().map(|column| sql::name(column)).collect();
        Ok(format!(
            "CREATE {unique}INDEX {} ON {} ({})",
            sql::name(name),
            sql::name(table),
            columns.join(", ")
        ))
    }
}

impl Column {
    /// The column's definition; none if its default is not of its type.
    fn define(&self, name: &str, before: Option<&layout::Column>) -> Option<String> {
        let stored = match self.r#type {
            Type::Text | Type::Json => "TEXT",
            Type::Integer | Type::Boolean => "INTEGER",
            Type::Real => "REAL",
            Type::Blob => "BLOB",
        };
        let default = match (self.r#type, &self.default) {
            (_, Value::Null) => None,
            (Type::Text | Type::Json | Type::Blob, Value::String(text)) => Some(sql::literal(text)),
            (Type::Boolean, Value::Bool(flag)) => Some(u8::from(*flag).to_string()),
            (Type::Integer, Value::Number(number)) => Some(number.as_i64()?.to_string()),
            (Type::Real, Value::Number(number)) => Some(number.to_string()),
            _ => return None,
        };
        let word = format!("{:?}", self.r#type);
        let declared = before.map(|column| column.declared.as_str());
        let declared =
            declared.filter(|it| affinity(it) == stored || it.eq_ignore_ascii_case(&word));
        let mut parts = vec![sql::name(name), declared.unwrap_or(stored).to_owned()];
        parts.extend((!self.nullable).then(|| "NOT NULL".to_owned()));
        parts.extend(default.map(|default| format!("DEFAULT {default}")));
        parts.extend(before.into_iter().flat_map(other_constraints).map(str::to_owned));
        Some(parts.join(" "))
    }
}

/// A column's definition without its name, type, nullability and default.
fn other_constraints(column: &layout::Column) -> Vec<&str> {
    let terms = sql::terms(&column.definition);
    let lower: Vec<_> = terms.iter().map(|term| key(term)).collect();
    let lower: Vec<_> = lower.iter().map(String::as_str).collect();
    let (mut kept, mut at) = (Vec::new(), 1 + sql::terms(&column.declared).len());
    while at < terms.len() {
        let (length, keep) = match lower[at..] {
            ["set", _, ..] => (2, true),
            ["not", "null", "on", "conflict", _, ..] => (5, false),
            ["default", "-" | "+", _, ..] => (3, false),
            ["not", "null", ..] | ["default", _, ..] => (2, false),
            [word, ..] => (1, word != "null"),
            [] => break,
        };
        kept.extend(terms[at..at + length].iter().filter(|_| keep));
        at += length;
    }
    kept
}
