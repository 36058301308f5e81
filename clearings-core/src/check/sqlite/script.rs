//! Writes a plan as SQL: one transaction, which checks its own work before it commits.
//!
//! The `sqlite3` shell goes on after a failed statement, and would drop a table whose rows it had
//! failed to copy. So each step earns a mark, and a missing mark rolls everything back.

use super::layout::{Layout, Table};
use super::plan::Plan;
use super::rename::Step;
use super::sql::{ended, literal, name};
use super::tables::{Alteration, only_in};

/// What a table is called while it is rebuilt.
const OLD: &str = "_rebuilding";

#[derive(Default)]
struct Script {
    text: String,
    marks: usize,
    /// What the rows must fit, in words. The first has the mark -1.
    demands: Vec<String>,
}

pub(super) fn write(renames: &[Step], plan: &Plan<'_>, target: &Layout) -> String {
    if renames.is_empty() && plan.findings.is_empty() {
        return "-- No changes.\n".to_owned();
    }
    let mut script = Script::default();
    for finding in renames.iter().map(|step| &step.finding).chain(&plan.findings) {
        let label = finding.safety.map_or("", |safety| safety.as_str());
        script.line(&format!("-- {label}: {}", finding.message.replace(char::is_control, " ")));
    }
    script.line("\nPRAGMA foreign_keys = OFF;\nPRAGMA legacy_alter_table = OFF;\nBEGIN;");
    script.line("CREATE TEMP TABLE _marks (mark);");
    script.require("NOT (SELECT foreign_keys FROM pragma_foreign_keys)");
    for step in renames {
        script.line(&step.sql);
    }
    script.keeping_keys(plan, |script| script.changes(plan));
    for table in renames.iter().filter_map(|step| step.finding.details.get("table")?.as_str()) {
        target
            .tables
            .get(&table.to_ascii_lowercase())
            .into_iter()
            .for_each(|it| script.require_columns(it));
    }
    script.finish()
}

impl Script {
    fn line(&mut self, text: &str) {
        self.text.extend([text, "\n"]);
    }

    fn require(&mut self, condition: &str) {
        self.marks += 1;
        self.line(&format!("INSERT INTO _marks SELECT {} WHERE {condition};", self.marks));
    }

    /// A requirement of the rows, which a failed migration gives as its cause.
    fn demand(&mut self, words: String, condition: &str) {
        self.demands.push(words);
        self.line(&format!("INSERT INTO _marks SELECT -{} WHERE {condition};", self.demands.len()));
    }

    /// Demands that no foreign key is broken by more rows after `changes` than before.
    fn keeping_keys(&mut self, plan: &Plan<'_>, changes: impl FnOnce(&mut Self)) {
        if plan.children.is_empty() {
            return changes(self);
        }
        self.line("CREATE TEMP TABLE _orphans (child, parent, columns, total);");
        let count = |script: &mut Self, table: &Table, sign: &str| {
            let table = literal(&table.name);
            script.line(&format!(
                "INSERT INTO _orphans SELECT {table}, lower(parent),
  (SELECT group_concat(lower(\"from\")) FROM pragma_foreign_key_list({table}) WHERE id = fkid), {sign}count(*)
  FROM pragma_foreign_key_check({table}) GROUP BY fkid UNION ALL SELECT {table}, '', '{sign}', 0;"
            ));
        };
        for (table, _) in plan.children.iter().filter(|(_, is_checkable)| *is_checkable) {
            count(self, table, "-");
        }
        changes(self);
        self.line("");
        for (table, _) in &plan.children {
            count(self, table, "+");
        }
        // A count that failed has left no row of its sign.
        self.require(&format!(
            "(SELECT count(*) FROM _orphans WHERE parent = '' AND columns = '+') = {}",
            plan.children.len()
        ));
        self.demand(
            "no row may newly break a foreign key".to_owned(),
            "NOT EXISTS (SELECT 1 FROM _orphans GROUP BY child, parent, columns HAVING sum(total) > 0)",
        );
        self.line("DROP TABLE temp._orphans;");
    }

    fn require_presence(&mut self, present: bool, kind: &str, object: &str) {
        let not = if present { "" } else { "NOT " };
        let object = literal(object);
        self.require(&format!(
            "{not}EXISTS (SELECT 1 FROM sqlite_master WHERE type = '{kind}' AND name = {object})"
        ));
    }

    /// The table has these columns and no others.
    fn require_columns(&mut self, table: &Table) {
        let names: Vec<_> = table.columns.keys().map(|column| literal(column)).collect();
        self.require(&format!(
            "(SELECT count(*) = {} AND min(lower(name) IN ({})) FROM pragma_table_xinfo({}))",
            names.len(),
            names.join(", "),
            literal(&table.name)
        ));
    }

    fn changes(&mut self, plan: &Plan<'_>) {
        let dropped = plan.dropped_objects.iter().map(|it| (it.kind.name(), &it.name));
        for (kind, object) in
            dropped.chain(plan.dropped_tables.iter().map(|it| ("table", &it.name)))
        {
            self.line(&format!("\nDROP {} {};", kind.to_ascii_uppercase(), name(object)));
            self.require_presence(false, kind, object);
        }
        for table in &plan.created_tables {
            self.line("");
            self.require_presence(false, "table", &table.name);
            self.line(&ended(&table.sql));
            self.require_columns(table);
        }
        for alteration in &plan.altered_tables {
            self.line("");
            if alteration.needs_rebuild {
                self.rebuild(alteration)
            } else {
                self.alter(alteration)
            }
            self.require_columns(alteration.new);
        }
        for object in &plan.created_objects {
            self.line(&format!("\n{}", ended(&object.sql)));
            self.require_presence(true, object.kind.name(), &object.name);
        }
        for search in plan.refilled.iter().map(|it| name(&it.name)) {
            // The empty deletion sets `changes()` to 0, where a failed insertion leaves it.
            self.line("\nDELETE FROM _marks WHERE 0;");
            self.line(&format!("INSERT INTO {search} ({search}) VALUES ('rebuild');"));
            self.require("changes()");
        }
        for table in &plan.analysed {
            self.line(&format!("ANALYZE {};", name(&table.name)));
        }
    }

    /// In legacy mode SQLite leaves other tables, views and triggers as they are, and does not mind
    /// that one of them is broken for a moment.
    fn in_legacy_mode(&mut self, statement: &str) {
        self.line(&format!(
            "PRAGMA legacy_alter_table = ON;\n{statement}\nPRAGMA legacy_alter_table = OFF;"
        ));
    }

    fn alter(&mut self, &Alteration { old, new, .. }: &Alteration<'_>) {
        let table = name(&new.name);
        for column in only_in(new, old) {
            self.line(&format!("ALTER TABLE {table} ADD COLUMN {};", column.definition));
        }
        for column in only_in(old, new) {
            self.in_legacy_mode(&format!(
                "ALTER TABLE {table} DROP COLUMN {};",
                name(&column.name)
            ));
        }
    }

    fn rebuild(&mut self, &Alteration { old, new, .. }: &Alteration<'_>) {
        let table = name(&new.name);
        self.require_columns(old);
        // Those that the plan knows of are dropped by now, and any other would be lost.
        self.demand(
            format!("{} must have no index or trigger that the current schema lacks", new.name),
            &format!(
                "NOT EXISTS (SELECT 1 FROM sqlite_master WHERE type IN ('index', 'trigger') AND sql NOTNULL AND tbl_name = {} COLLATE NOCASE)",
                literal(&new.name)
            ),
        );
        self.in_legacy_mode(&format!("ALTER TABLE {table} RENAME TO {OLD};"));
        self.line(&ended(&new.sql));
        let kept = new
            .columns
            .iter()
            .filter(|(key, it)| old.columns.contains_key(*key) && it.expression.is_none());
        let mut columns: Vec<_> = kept.map(|(_, column)| name(&column.name)).collect();
        let has_row_ids =
            |it: &Table| !it.has_rule("WITHOUT ROWID") && !it.columns.contains_key("_rowid_");
        match new.copied_row_id(old).map(|column| &old.columns[column]) {
            None if has_row_ids(old) && has_row_ids(new) => columns.insert(0, "_rowid_".to_owned()),
            // SQLite would make up a number for a NULL.
            Some(column) if !column.not_null => self.demand(
                format!("{}.{} must not be NULL", new.name, column.name),
                &format!("NOT EXISTS (SELECT 1 FROM {OLD} WHERE {} IS NULL)", name(&column.name)),
            ),
            _ => {}
        }
        if old.has_rule("AUTOINCREMENT") && new.has_rule("AUTOINCREMENT") {
            self.line(&format!(
                "UPDATE sqlite_sequence SET name = {} WHERE name = '{OLD}';",
                literal(&new.name)
            ));
        }
        if !columns.is_empty() {
            // `OR ABORT` overrules a conflict clause that would drop rows without a word.
            let columns = columns.join(", ");
            self.line(&format!(
                "INSERT OR ABORT INTO {table} ({columns}) SELECT {columns} FROM {OLD};"
            ));
        }
        self.require(&format!("(SELECT count(*) FROM {table}) = (SELECT count(*) FROM {OLD})"));
        self.line(&format!("DROP TABLE {OLD};"));
    }

    fn finish(mut self) -> String {
        let mut columns =
            "steps CONSTRAINT \"every step must take effect\" CHECK (steps)".to_owned();
        let mut values = format!("count(*) FILTER (WHERE mark > 0) = {}", self.marks);
        for (n, words) in (1..).zip(&self.demands) {
            columns += &format!(",\n  rule{n} CONSTRAINT {} CHECK (rule{n})", name(words));
            values += &format!(", count(*) FILTER (WHERE mark = -{n})");
        }
        self.line(&format!(
            "
CREATE TEMP TABLE _verdict (
  {columns}
);
INSERT OR ROLLBACK INTO _verdict SELECT {values} FROM _marks;
DROP TABLE temp._verdict;
DROP TABLE temp._marks;
COMMIT;
PRAGMA foreign_keys = ON;"
        ));
        self.text
    }
}
