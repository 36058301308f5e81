//! A schema as SQLite describes it, in a form that two can be compared in.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{Scratch, sql};

const OBJECTS: &str = r"
    SELECT json_group_array(json_object('kind', type, 'name', name, 'table', tbl_name, 'sql', sql))
    FROM sqlite_schema WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite\_%' ESCAPE '\'";

/// The tables that are named as parts of a virtual table.
const SHADOWS: &str =
    "SELECT json_group_array(lower(name)) FROM pragma_table_list WHERE type = 'shadow'";

const PARENTS: &str = r#"SELECT json_group_array(lower("table")) FROM pragma_foreign_key_list(?)"#;

const COLUMNS: &str = r#"
    SELECT json_group_array(json_object('name', name, 'declared', type, 'default', dflt_value,
        'not_null', json(iif("notnull", 'true', 'false')), 'in_key', json(iif(pk, 'true', 'false'))))
    FROM pragma_table_xinfo(?)"#;

/// Keys come from SQLite, so that it makes no difference whether a column or the table states one.
const KEYS: &str = r#"
    SELECT json_group_array(rule) FROM (
        SELECT iif(origin = 'pk', 'PRIMARY KEY (', 'UNIQUE (') || (
            SELECT group_concat(name || iif("desc", ' DESC', '') || iif(coll LIKE 'binary', '', ' COLLATE ' || coll), ', ')
            FROM pragma_index_xinfo(list.name) WHERE key) || ')' AS rule
        FROM pragma_index_list(?) AS list WHERE origin <> 'c'
        UNION ALL
        SELECT 'FOREIGN KEY (' || group_concat("from", ', ') || ') REFERENCES ' || "table"
            || coalesce(' (' || group_concat("to", ', ') || ')', '')
            || iif(on_delete = 'NO ACTION', '', ' ON DELETE ' || on_delete)
            || iif(on_update = 'NO ACTION', '', ' ON UPDATE ' || on_update)
        FROM pragma_foreign_key_list(?) GROUP BY id)"#;

/// Things by their names in lower case, as SQLite tells them apart.
pub(super) type Named<T> = IndexMap<String, T>;

pub(super) fn key(name: &str) -> String {
    name.to_ascii_lowercase()
}

#[derive(Debug, Default)]
pub(super) struct Layout {
    pub(super) tables: Named<Table>,
    /// Everything else, in an order in which it can be created.
    pub(super) objects: IndexMap<(Kind, String), Object>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    /// Among objects, a virtual table.
    Table,
    Index,
    View,
    Trigger,
}

impl Kind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Index => "index",
            Self::View => "view",
            Self::Trigger => "trigger",
        }
    }
}

#[derive(Debug, Deserialize)]
pub(super) struct Object {
    pub(super) kind: Kind,
    pub(super) name: String,
    pub(super) table: String,
    pub(super) sql: String,
}

impl Object {
    pub(super) fn is_virtual(&self) -> bool {
        self.sql.starts_with("CREATE VIRTUAL")
    }

    pub(super) fn is_unique(&self) -> bool {
        self.sql.starts_with("CREATE UNIQUE")
    }

    pub(super) fn means_the_same_as(&self, other: &Self) -> bool {
        sql::are_alike(&self.sql, &other.sql)
    }
}

#[derive(Debug)]
pub(super) struct Table {
    pub(super) name: String,
    pub(super) sql: String,
    pub(super) columns: Named<Column>,
    /// The definitions that follow the columns, and the words after the last of them.
    pub(super) constraints: Vec<String>,
    pub(super) options: String,
    /// Keys, checks, collations and options: what each means, and how it is shown.
    pub(super) rules: BTreeMap<Vec<String>, String>,
    /// The column that is the row id.
    pub(super) row_id: Option<String>,
    /// The tables that its foreign keys refer to.
    pub(super) parents: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Column {
    pub(super) name: String,
    pub(super) declared: String,
    pub(super) not_null: bool,
    pub(super) default: Option<String>,
    in_key: bool,
    /// What a generated column is computed by.
    #[serde(skip)]
    pub(super) expression: Option<String>,
    #[serde(skip)]
    pub(super) definition: String,
}

impl Column {
    pub(super) fn is_generated_like(&self, other: &Self) -> bool {
        let [one, other] = [self, other].map(|it| it.expression.as_deref().unwrap_or_default());
        sql::are_alike(one, other)
    }
}

/// How SQLite stores the values of a column with this declared type.
pub(super) fn affinity(declared: &str) -> &'static str {
    let declared = declared.to_ascii_uppercase();
    let has = |parts: &[&str]| parts.iter().any(|part| declared.contains(part));
    match () {
        () if has(&["INT"]) => "INTEGER",
        () if has(&["CHAR", "CLOB", "TEXT"]) => "TEXT",
        () if has(&["BLOB"]) || declared.is_empty() => "BLOB",
        () if has(&["REAL", "FLOA", "DOUB"]) => "REAL",
        () => "NUMERIC",
    }
}

fn ask<T: DeserializeOwned>(db: &mut dyn Scratch, query: &str, table: &str) -> Result<T, String> {
    let text = db.text(&query.replace('?', &sql::literal(table)))?;
    serde_json::from_str(&text).map_err(|error| error.to_string())
}

impl Layout {
    /// How a table or a virtual table is spelt.
    pub(super) fn table_name(&self, key: &str) -> Option<&String> {
        let virtual_table = || self.objects.get(&(Kind::Table, key.to_owned())).map(|it| &it.name);
        self.tables.get(key).map(|it| &it.name).or_else(virtual_table)
    }

    pub(super) fn read(db: &mut dyn Scratch) -> Result<Self, String> {
        let mut objects: Vec<Object> = ask(db, OBJECTS, "")?;
        let mut shadows: HashSet<String> = ask(db, SHADOWS, "")?;
        shadows.retain(|table| objects.iter().any(|object| object.owns(table)));
        objects.retain(|it| it.kind != Kind::Table || !shadows.contains(&key(&it.name)));
        objects.sort_by_key(|object| object.kind);
        let mut layout = Self::default();
        for object in objects {
            if object.kind == Kind::Table && !object.is_virtual() {
                layout.tables.insert(key(&object.name), Table::read(db, object)?);
            } else {
                layout.objects.insert((object.kind, key(&object.name)), object);
            }
        }
        Ok(layout)
    }
}

impl Table {
    fn read(
        db: &mut dyn Scratch,
        Object { name, sql: statement, .. }: Object,
    ) -> Result<Self, String> {
        let mut columns: Vec<Column> = ask(db, COLUMNS, &name)?;
        let mut rules: Vec<String> = ask(db, KEYS, &name)?;
        let has_parents = rules.iter().any(|rule| rule.starts_with("FOREIGN KEY"));
        let parents = if has_parents { ask(db, PARENTS, &name)? } else { Vec::new() };
        let has_key_index = rules.iter().any(|rule| rule.starts_with("PRIMARY KEY"));
        let row_id = columns.iter_mut().find(|it| it.in_key && !has_key_index).map(|column| {
            column.not_null = true;
            rules.push(format!("INTEGER PRIMARY KEY ({})", column.name));
            key(&column.name)
        });

        let terms = sql::terms(&statement);
        let body =
            terms.iter().position(|term| term.starts_with('(')).ok_or("a table has no columns")?;
        let definitions = sql::terms(sql::inside(terms[body]).unwrap_or_default());
        let mut constraints = Vec::new();
        for (index, definition) in definitions.split(|term| *term == ",").enumerate() {
            let Some(column) = columns.get_mut(index) else {
                rules.extend(stated_rules("a key", definition));
                constraints.push(definition.join(" "));
                continue;
            };
            rules.extend(stated_rules(&column.name, definition));
            column.definition = definition.join(" ");
            column.default.take_if(|default| default.eq_ignore_ascii_case("null"));
            column.expression = expression(definition);
        }
        let options = &terms[body + 1..];
        rules.extend(
            options.split(|term| *term == ",").filter(|it| !it.is_empty()).map(|it| it.join(" ")),
        );
        if sql::words(&statement).iter().any(|word| word == "autoincrement") && row_id.is_some() {
            rules.push("AUTOINCREMENT".to_owned());
        }
        Ok(Self {
            name,
            columns: columns.into_iter().map(|column| (key(&column.name), column)).collect(),
            constraints,
            options: options.join(" "),
            rules: rules.into_iter().map(|rule| (sql::words(&rule), rule)).collect(),
            row_id,
            parents,
            sql: statement,
        })
    }

    pub(super) fn has_rule(&self, rule: &str) -> bool {
        self.rules.get(&sql::words(rule)).is_some_and(|own| sql::are_alike(own, rule))
    }

    /// The column that is the row id, if its values come from `old`.
    pub(super) fn copied_row_id(&self, old: &Self) -> Option<&String> {
        self.row_id.as_ref().filter(|column| old.columns.contains_key(*column))
    }

    /// How SQLite stores the values of one of its columns.
    pub(super) fn affinity(&self, column: &Column) -> &'static str {
        let keeps_any = column.declared.eq_ignore_ascii_case("any") && self.has_rule("STRICT");
        if keeps_any { "BLOB" } else { affinity(&column.declared) }
    }
}

/// The rules in one definition that SQLite has no pragma for.
fn stated_rules(subject: &str, definition: &[&str]) -> Vec<String> {
    let rules = definition.windows(2).filter_map(|pair| {
        match (key(pair[0]).as_str(), key(pair[1]).as_str()) {
            ("check", _) => Some(format!("CHECK {}", pair[1])),
            ("collate", "binary") => None,
            ("collate", _) => Some(format!("COLLATE {} on {subject}", pair[1])),
            ("conflict", "rollback" | "fail" | "ignore" | "replace") => {
                Some(format!("ON CONFLICT {} on {subject}", pair[1]))
            }
            ("initially", "deferred") => Some(format!("INITIALLY DEFERRED on {subject}")),
            _ => None,
        }
    });
    rules.collect()
}

fn expression(definition: &[&str]) -> Option<String> {
    let at = definition.iter().position(|term| term.eq_ignore_ascii_case("as"))?;
    let stored = definition.get(at + 2).is_some_and(|term| term.eq_ignore_ascii_case("stored"));
    Some(format!("{}{}", definition.get(at + 1)?, if stored { " STORED" } else { "" }))
}
