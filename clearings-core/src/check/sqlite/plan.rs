//! What has to be dropped, created and altered to get from one layout to another.

use std::collections::HashSet;

use super::layout::{Kind, Layout, Object, Table, key};
use super::tables::{self, Alteration};
use super::{Scratch, sql};
use crate::check::report::counted;
use crate::check::{Finding, Safety};

#[derive(Default)]
pub(super) struct Plan<'a> {
    pub(super) findings: Vec<Finding>,
    pub(super) dropped_objects: Vec<&'a Object>,
    pub(super) dropped_tables: Vec<&'a Table>,
    pub(super) created_tables: Vec<&'a Table>,
    pub(super) altered_tables: Vec<Alteration<'a>>,
    /// New and changed ones, and those that go with a rebuilt table.
    pub(super) created_objects: Vec<&'a Object>,
    /// The search tables to fill from their content.
    pub(super) refilled: Vec<&'a Object>,
    /// The rebuilt tables that had statistics.
    pub(super) analysed: Vec<&'a Table>,
    /// The tables whose foreign keys may break, and whether those can be checked beforehand.
    pub(super) children: Vec<(&'a Table, bool)>,
}

impl<'a> Plan<'a> {
    /// `db` has the layout `old`, and says how much data each change touches.
    pub(super) fn between(
        old: &'a Layout,
        new: &'a Layout,
        db: &mut dyn Scratch,
    ) -> Result<Self, String> {
        let mut plan = Self::default();
        for (name, table) in &new.tables {
            let Some(before) = old.tables.get(name) else {
                let message = format!("Create table `{}`.", table.name);
                plan.findings.push(
                    Finding::change(Safety::Safe, "create-table", message)
                        .with("table", &table.name),
                );
                plan.created_tables.push(table);
                continue;
            };
            let (findings, alteration) = tables::compare(before, table, db)?;
            plan.altered_tables.extend((!findings.is_empty()).then_some(alteration));
            plan.findings.extend(findings);
        }
        plan.compare_objects(old, new);
        for (_, table) in old.tables.iter().filter(|(name, _)| !new.tables.contains_key(*name)) {
            let rows = count(db, &sql::name(&table.name))?;
            let rows = if rows == 0 {
                "all its rows".to_owned()
            } else {
                format!("its {}", counted(rows, "row"))
            };
            let message = format!("Drop table `{}`, with {rows}.", table.name);
            plan.findings.push(
                Finding::change(Safety::Destructive, "drop-table", message)
                    .with("table", &table.name),
            );
            plan.dropped_tables.push(table);
        }
        plan.follow_up(new, db);
        Ok(plan)
    }

    /// Finds what else depends on the tables and views that change.
    fn follow_up(&mut self, new: &'a Layout, db: &mut dyn Scratch) {
        let defined = self.created_objects.iter().filter(|it| it.name == it.table);
        let mut made: HashSet<_> = defined.map(|it| key(&it.name)).collect();
        made.extend(self.created_tables.iter().map(|it| key(&it.name)));
        made.extend(self.rebuilds().filter(|it| it.disturbs_rows()).map(|it| key(&it.new.name)));

        for search in new.objects.values() {
            let Some(content) = search.content() else { continue };
            if made.contains(&key(&search.name)) || new.draws_on(&content, &|it| made.contains(it))
            {
                let message = format!(
                    "Fill search table `{}` with every row of `{content}`, whatever its triggers would leave out.",
                    search.name
                );
                let finding = Finding::change(Safety::Review, "fill-search", message);
                self.findings.push(finding.with("table", &search.name));
                self.refilled.push(search);
            }
        }

        made.extend(self.rebuilds().map(|it| key(&it.new.name)));
        let statistics =
            |it: &Table| format!("sqlite_stat1 WHERE tbl = {}", sql::literal(&it.name));
        let rebuilt = self.rebuilds().map(|it| it.new);
        self.analysed = rebuilt.filter(|it| count(db, &statistics(it)).unwrap_or(0) > 0).collect();

        let mut parents = made.clone();
        parents.extend(self.dropped_tables.iter().map(|it| key(&it.name)));
        let keys = self.dropped_objects.iter().filter(|it| it.is_unique());
        parents.extend(keys.map(|it| key(&it.table)));
        for (name, table) in new.tables.iter().filter(|(_, table)| !table.parents.is_empty()) {
            if made.contains(name) || table.parents.iter().any(|it| parents.contains(it)) {
                // SQLite prepares no check of a table that is missing, or whose key fits no parent.
                let check = format!("EXPLAIN PRAGMA foreign_key_check({})", sql::name(&table.name));
                self.children.push((table, db.execute(&check).is_ok()));
            }
        }
    }

    pub(super) fn rebuilds(&self) -> impl Iterator<Item = &Alteration<'a>> {
        self.altered_tables.iter().filter(|alteration| alteration.needs_rebuild)
    }

    fn compare_objects(&mut self, old: &'a Layout, new: &'a Layout) {
        let mut replaced: HashSet<_> = self.rebuilds().map(|it| key(&it.new.name)).collect();
        for (name, object) in &old.objects {
            let after = new.objects.get(name);
            let is_same = after.is_some_and(|after| after.means_the_same_as(object));
            if !is_same {
                self.findings.push(dropping(object, after));
                // A view's triggers go with it.
                replaced.extend((object.kind == Kind::View).then(|| key(&object.name)));
            }
            if !is_same || replaced.contains(&key(&object.table)) {
                self.dropped_objects.insert(0, object);
            }
        }
        for (name, object) in &new.objects {
            let is_same = old.objects.get(name).is_some_and(|it| it.means_the_same_as(object));
            if !is_same {
                self.findings.push(creating(object, old.tables.contains_key(&key(&object.table))));
            }
            if !is_same || replaced.contains(&key(&object.table)) {
                self.created_objects.push(object);
            }
        }
    }
}

/// The number of rows in `source`, which is what follows `FROM`.
pub(super) fn count(db: &mut dyn Scratch, source: &str) -> Result<usize, String> {
    let text = db.text(&format!("SELECT CAST(count(*) AS TEXT) FROM {source}"))?;
    text.parse().map_err(|_| format!("{text} is no count"))
}

fn dropping(object: &Object, successor: Option<&Object>) -> Finding {
    let is_refilled = successor.is_none_or(|it| it.content().is_some());
    let (safety, remark) = match object.kind {
        Kind::Table if object.content().is_some() && is_refilled => {
            (Safety::Review, ", which is only an index")
        }
        Kind::Table => (Safety::Destructive, ", with all its rows"),
        Kind::Index if object.is_unique() => (Safety::Review, ", which kept its values unique"),
        Kind::Index => (Safety::Safe, ""),
        Kind::View | Kind::Trigger => (Safety::Review, ""),
    };
    let purpose = if successor.is_some() { ", to define it anew" } else { "" };
    change(object, safety, "Drop", &format!("{remark}{purpose}"))
}

fn creating(object: &Object, has_rows: bool) -> Finding {
    let (safety, remark) = match object.kind {
        Kind::Index if has_rows && object.is_unique() => {
            (Safety::Review, ". It is unique, which fails if two rows agree")
        }
        Kind::Trigger if has_rows => (Safety::Review, ", which changes what writes do"),
        _ => (Safety::Safe, ""),
    };
    change(object, safety, "Create", remark)
}

fn change(object: &Object, safety: Safety, verb: &str, remark: &str) -> Finding {
    let Object { kind, name, table, .. } = object;
    let on = if name == table { String::new() } else { format!(" on `{table}`") };
    let message = format!("{verb} {} `{name}`{on}{remark}.", kind.name());
    let kind = format!("{}-{}", key(verb), kind.name());
    Finding::change(safety, &kind, message).with("table", table).with("name", name)
}
