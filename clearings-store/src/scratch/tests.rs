use clearings_core::check::{
    Finding, MigrationOptions, Report, SchemaFile, SchemaForm, compare_databases,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn compare(current: &str, target: &str) -> Report {
    compare_renaming(current, target, &[])
}

fn compare_renaming(current: &str, target: &str, renames: &[&str]) -> Report {
    let [current, target] = [current, target]
        .map(|sql| SchemaFile { path: Path::new("a.sql"), form: SchemaForm::Sql(sql) });
    let renames = renames.iter().map(|it| it.parse().unwrap()).collect();
    let options = MigrationOptions { allow_destructive: true, renames };
    compare_databases(&SqliteScratches, current, target, &options).unwrap()
}

fn database(sql: &str) -> Box<dyn Scratch> {
    let mut database = SqliteScratches.blank().unwrap();
    database.execute(sql).unwrap();
    database
}

/// Each of these can hold the numbers that the rows are given.
const COLUMNS: [&str; 7] = [
    "INTEGER",
    "TEXT",
    "INT NOT NULL DEFAULT -1",
    "TEXT DEFAULT 'it''s' COLLATE NOCASE",
    "INTEGER UNIQUE",
    "INTEGER DEFAULT (1 + 1)",
    "INTEGER REFERENCES parent (id) ON DELETE CASCADE",
];

/// A table with a child, a view and a trigger, whose own columns and index vary.
#[derive(Clone, Debug)]
struct Shape {
    columns: Vec<(&'static str, &'static str)>,
    indexed: bool,
    tail: &'static str,
}

impl Shape {
    fn sql(&self) -> String {
        let columns: String =
            self.columns.iter().map(|(name, rest)| format!(", [{name}] {rest}")).collect();
        let index = self.columns.first().filter(|_| self.indexed);
        let index =
            index.map_or(String::new(), |(name, _)| format!("CREATE INDEX i ON t ([{name}], id);"));
        format!(
            "CREATE TABLE parent (id INTEGER PRIMARY KEY);
            CREATE TABLE t (id INTEGER PRIMARY KEY {columns} {};
            CREATE TABLE child (t REFERENCES t ON DELETE CASCADE);
            CREATE VIEW v AS SELECT id FROM t;
            CREATE TRIGGER gone AFTER DELETE ON t BEGIN DELETE FROM parent; END; {index}",
            self.tail
        )
    }

    fn rows(&self) -> String {
        let row = |n: u8| {
            format!("INSERT INTO t VALUES ({n}{});", format!(", {n}").repeat(self.columns.len()))
        };
        format!(
            "INSERT INTO parent VALUES (3), (5); {} {} INSERT INTO child VALUES (3);",
            row(3),
            row(5)
        )
    }
}

fn shapes() -> impl Strategy<Value = Shape> {
    let names = prop::sample::subsequence(vec!["a", "order", "c \"d\"", "é"], 0..=4).prop_shuffle();
    let kinds = prop::collection::vec(prop::sample::select(&COLUMNS[..]), 4);
    let tail = prop::sample::select(&[")", ")", ", CHECK (id > 0))", ") WITHOUT ROWID"][..]);
    (names, kinds, any::<bool>(), tail).prop_map(|(names, kinds, indexed, tail)| Shape {
        columns: names.into_iter().zip(kinds).collect(),
        indexed,
        tail,
    })
}

/// The schema as SQLite's own pragmas give it.
const DESCRIPTION: &str = "SELECT json_array(
    (SELECT json_group_array(json_array(name, type, [notnull], dflt_value, pk)) FROM pragma_table_xinfo('t')),
    (SELECT json_group_array(name ORDER BY name) FROM sqlite_schema),
    (SELECT json_group_array(name) FROM pragma_index_info('i')),
    (SELECT json_group_array([from] ORDER BY [from]) FROM pragma_foreign_key_list('t')),
    (SELECT [table] FROM pragma_foreign_key_list('child')),
    (SELECT wr FROM pragma_table_list('t')))";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 150, ..Default::default() })]

    #[test]
    fn a_migration_reaches_the_target_and_keeps_the_data(old in shapes(), new in shapes()) {
        let current = old.sql() + &old.rows();
        let report = compare(&current, &new.sql());
        prop_assert!(report.ok, "{report:#?}");
        let mut migrated = database(&format!("PRAGMA foreign_keys = ON; {current}"));
        migrated.execute(report.details["migration"].as_str().unwrap()).unwrap();
        prop_assert_eq!(migrated.text(DESCRIPTION), database(&new.sql()).text(DESCRIPTION));
        for (name, _) in new.columns.iter().filter(|new| old.columns.iter().any(|old| old.0 == new.0)) {
            let values = migrated.text(&format!("SELECT group_concat([{name}] ORDER BY id) FROM t"));
            prop_assert_eq!(values.unwrap(), "3,5");
        }
        let others = "SELECT (SELECT count(*) FROM parent) || (SELECT count(*) FROM child) || (SELECT count(*) FROM v)";
        prop_assert_eq!(migrated.text(others).unwrap(), "212");
    }
}

#[test]
fn spelling_is_no_change() {
    let report = compare(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, a text default null unique CHECK(a<>'')); CREATE INDEX i ON t(a ASC)",
        "create table if not exists \"t\" (\n  [id] integer NOT NULL, -- key\n  `a` TEXT,
        PRIMARY KEY (id), UNIQUE (a), check (a <> ''));\ncreate index i on t (A); -- end",
    );
    assert_eq!(report.findings, []);
}

#[test]
fn a_rebuild_keeps_row_ids_and_the_sequence() {
    let tables = |kind| {
        format!(
            "CREATE TABLE t (id INTEGER PRIMARY KEY AUTOINCREMENT, a {kind}); CREATE TABLE u (a {kind});"
        )
    };
    let current = tables("INT")
        + "INSERT INTO t VALUES (1, 1), (9, 9); DELETE FROM t WHERE id = 9; INSERT INTO u (rowid) VALUES (7);";
    let mut migrated = migrated(&current, &tables("TEXT"));
    migrated.execute("INSERT INTO t (a) VALUES ('new')").unwrap();
    assert_eq!(
        migrated.text("SELECT max(id) || ',' || (SELECT rowid FROM u) FROM t").unwrap(),
        "10,7"
    );
}

#[test]
fn what_the_rows_do_not_fit_fails_the_rehearsal() {
    let current = "CREATE TABLE p (id INTEGER PRIMARY KEY); CREATE TABLE t (a); INSERT INTO t VALUES (1), (1), (NULL);";
    for (definition, more, cause) in [
        ("a NOT NULL ON CONFLICT IGNORE", "", "NOT NULL constraint failed: t.a"),
        ("a UNIQUE ON CONFLICT REPLACE", "", "UNIQUE constraint failed: t.a"),
        ("a REFERENCES p", "", "break a foreign key"),
        ("a", "CREATE VIRTUAL TABLE f USING fts5(gone, content=t)", "gone"),
        ("a", "CREATE VIEW v AS SELECT gone FROM t", "view v"),
    ] {
        let report = compare(
            current,
            &format!(
                "CREATE TABLE p (id INTEGER PRIMARY KEY); CREATE TABLE t ({definition}); {more}"
            ),
        );
        assert!(!report.ok && report.details["migration"].is_null(), "{definition}");
        assert!(report.findings.last().unwrap().message.contains(cause), "{report:#?}");
    }
}

#[test]
fn a_type_change_that_alters_values_is_destructive() {
    for (from, value, to, label) in [
        ("TEXT", "'007'", "INTEGER", "destructive"),
        ("TEXT", "'7'", "REAL", "review"),
        ("TEXT", "'seven'", "INTEGER", "review"),
        ("INTEGER", "9007199254740993", "REAL", "destructive"),
        ("INTEGER", "9007199254740993", "TEXT", "review"),
        ("INTEGER", "7", "BIGINT", "safe"),
        ("REAL", "1700000000.123456", "TEXT", "destructive"),
        ("REAL", "0.1", "TEXT", "review"),
    ] {
        let current = format!("CREATE TABLE t (a {from}); INSERT INTO t VALUES ({value})");
        let report = compare(&current, &format!("CREATE TABLE t (a {to})"));
        assert_eq!(report.findings[0].safety.unwrap().as_str(), label, "{value} as {to}");
    }
}

/// The database `current`, once its migration to `target` has run.
fn migrated(current: &str, target: &str) -> Box<dyn Scratch> {
    let (report, mut database) = (compare(current, target), database(current));
    let migration = report.details["migration"].as_str();
    database.execute(migration.unwrap_or_else(|| panic!("{report:#?}"))).unwrap();
    database
}

fn last_message(current: &str, target: &str) -> String {
    compare(current, target).findings.pop().unwrap().message
}

#[test]
fn any_converts_values_once_its_table_is_not_strict() {
    let current = "CREATE TABLE t (a ANY) STRICT; INSERT INTO t VALUES ('007')";
    let report = compare(current, "CREATE TABLE t (a ANY)");
    assert_eq!(report.findings[0].safety.unwrap().as_str(), "destructive");
}

#[test]
fn no_row_id_is_made_up_for_a_null() {
    let current = "CREATE TABLE t (id INTEGER); INSERT INTO t VALUES (NULL)";
    let message = last_message(current, "CREATE TABLE t (id INTEGER PRIMARY KEY)");
    assert!(message.contains("t.id must not be NULL"), "{message}");
}

#[test]
fn the_case_of_double_quoted_text_counts() {
    let schema = |word| {
        format!(
            "CREATE TABLE t (a CHECK (a IN (\"{word}\")), b AS (\"{word}\"));
            CREATE VIEW v AS SELECT a FROM t WHERE a = \"{word}\""
        )
    };
    let findings = compare(&schema("new"), &schema("NEW")).findings;
    let kinds: Vec<_> = findings.iter().map(|it| it.kind.as_str()).collect();
    let expected =
        ["alter-column", "drop-constraint", "add-constraint", "drop-view", "create-view"];
    assert_eq!(kinds, expected);
}

#[test]
fn each_foreign_key_is_judged_by_itself() {
    let schema =
        |child| format!("CREATE TABLE p (id INTEGER PRIMARY KEY); CREATE TABLE c ({child});");
    let current = schema("a REFERENCES p, b") + "INSERT INTO c VALUES (9, 9)";
    assert!(last_message(&current, &schema("a, b REFERENCES p")).contains("break a foreign key"));
    assert!(compare(&current, &schema("a REFERENCES p, b NOT NULL")).ok);

    let linked = schema("a REFERENCES p") + "INSERT INTO p VALUES (1); INSERT INTO c VALUES (1)";
    assert!(last_message(&linked, "CREATE TABLE c (a REFERENCES p)").contains("break a foreign"));
}

#[test]
fn a_key_that_fits_no_parent_bars_neither_its_repair_nor_other_changes() {
    let schema = |parent, other| {
        format!(
            "CREATE TABLE p (a {parent}); CREATE TABLE c (a REFERENCES p (a)); CREATE TABLE u ({other})"
        )
    };
    assert!(compare(&schema("", "a"), &schema("", "a, b")).ok);
    assert!(compare(&schema("", "a"), &schema("UNIQUE", "a")).ok);
}

#[test]
fn a_rebuilt_table_has_statistics_if_it_had() {
    let schema = |kind| format!("CREATE TABLE t (a {kind}); CREATE INDEX i ON t (a);");
    let current = schema("INT") + "INSERT INTO t VALUES (1), (2); ANALYZE";
    let mut database = migrated(&current, &schema("TEXT"));
    assert_eq!(database.text("SELECT stat FROM sqlite_stat1 WHERE idx = 'i'").unwrap(), "2 1");
}

#[test]
fn a_search_table_stays_in_step_with_its_content() {
    // SQLite takes a table of this name for a part of `post`.
    let table = |id| {
        format!(
            "CREATE TABLE post_content (id {id}, a); CREATE VIEW v AS SELECT rowid AS n, a FROM post_content;"
        )
    };
    let rows = "INSERT INTO post_content VALUES (2, 'apple'), (1, 'pear');";
    for module in [
        "fts5(a, content=post_content)",
        "fts4(a, content=\"post_content\")",
        "fts5(a, content = 'v', content_rowid = n)",
    ] {
        let search = format!("CREATE VIRTUAL TABLE post USING {module};");
        let filled = table("INT") + rows + &search + "INSERT INTO post (post) VALUES ('rebuild');";
        for (current, target) in [
            (table("INT") + rows, table("INT") + &search),
            (filled.clone(), table("INTEGER PRIMARY KEY") + &search),
        ] {
            let found = "SELECT group_concat(a) FROM post WHERE post MATCH 'apple'";
            assert_eq!(migrated(&current, &target).text(found).unwrap(), "apple", "{target}");
        }
        let mut unindexed = migrated(&filled, &table("INT"));
        assert_eq!(unindexed.text("SELECT group_concat(a) FROM v").unwrap(), "apple,pear");
    }
}

#[test]
fn a_rename_may_not_leave_a_search_table_without_its_content() {
    let schema =
        |name| format!("CREATE TABLE {name} (a); CREATE VIRTUAL TABLE f USING fts5(a, content=p)");
    let report = compare_renaming(&schema("p"), &schema("q"), &["p=q"]);
    assert!(
        !report.ok && report.findings[1].message.contains("`f` no longer works"),
        "{report:#?}"
    );
}

#[test]
fn a_search_table_is_left_as_it_is_while_its_rows_are() {
    let schema = |name, more| {
        format!("CREATE TABLE d (a {more}); CREATE VIRTUAL TABLE {name} USING fts5(a, content=d);")
    };
    let current = schema("f", "") + "INSERT INTO d VALUES ('private')";
    let mut rebuilt = migrated(&current, &schema("f", "NOT NULL"));
    assert_eq!(rebuilt.text("SELECT count(*) || '' FROM f('private')").unwrap(), "0");
    assert_eq!(compare_renaming(&current, &schema("g", ""), &["f=g"]).summary, "1 change: 1 safe.");
    let emptied = compare(&current, "CREATE TABLE d (a); CREATE VIRTUAL TABLE f USING fts5(a)");
    assert_eq!(emptied.findings[0].safety.unwrap().as_str(), "destructive");
}

#[test]
fn a_rebuild_does_not_lose_what_the_current_schema_left_out() {
    let report = compare("CREATE TABLE t (a)", "CREATE TABLE t (a NOT NULL)");
    for more in ["UNIQUE INDEX i ON t (a)", "TRIGGER r AFTER DELETE ON T BEGIN SELECT 1; END"] {
        let mut real = database(&format!("CREATE TABLE t (a); CREATE {more}"));
        let refusal = real.execute(report.details["migration"].as_str().unwrap()).unwrap_err();
        assert!(refusal.contains("no index or trigger"), "{refusal}");
    }
}

#[test]
fn a_quoted_name_may_not_turn_into_text() {
    for user in [r#"VIEW v AS SELECT "mail" FROM u"#, r#"INDEX i ON u ("mail")"#] {
        let schema = |column| format!("CREATE TABLE u (id, {column}); CREATE {user}");
        let mut report = compare_renaming(&schema("mail"), &schema("email"), &["u.mail=email"]);
        let Finding { kind, message, .. } = report.findings.pop().unwrap();
        assert!(kind == "rehearsal-failed" && message.contains("mail"), "{user}: {message}");
    }
    let other =
        r#"CREATE TABLE w ("mail", kind); CREATE VIEW v AS SELECT "mail" FROM w WHERE kind = "x""#;
    let schema = |columns| format!("CREATE TABLE u ({columns}); {other}");
    assert!(compare(&schema("id, mail, x"), &schema("id")).ok);
}

#[test]
fn quoted_text_that_a_new_column_takes_over_needs_review() {
    let kinds = |added| {
        let view = r#"CREATE VIEW v AS SELECT "id" FROM u WHERE state = "active""#;
        let schema = |more| format!("CREATE TABLE u (id, state{more}); {view}");
        let findings = compare(&schema(""), &schema(added)).findings.into_iter();
        findings
            .map(|it| format!("{} {}", it.kind, it.safety.unwrap().as_str()))
            .collect::<Vec<_>>()
    };
    assert_eq!(kinds(", Active"), ["add-column safe", "text-becomes-name review"]);
    assert_eq!(kinds(", other"), ["add-column safe"]);
}

#[test]
fn a_trigger_must_still_be_able_to_write() {
    for event in ["INSERT", "UPDATE OF a", "DELETE"] {
        let schema = |more| {
            format!(
                "CREATE TABLE t (a, b AS (a)); CREATE TABLE log (a {more});
                CREATE TRIGGER r AFTER {event} ON t BEGIN INSERT INTO log VALUES (1); END"
            )
        };
        assert!(
            last_message(&schema(""), &schema(", z")).contains("`r` no longer works"),
            "{event}"
        );
        assert!(compare(&schema(""), &schema("NOT NULL")).ok, "{event}");
    }
}
