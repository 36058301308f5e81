use serde_json::json;

use super::world::{World, read, refuses};
use crate::module::as_handoff;
use crate::protocol::{Note, Origin};

#[test]
fn only_handoff_makes_a_handoff() {
    let mut world = World::new();
    let (reason, context) = as_handoff(&world.value("handoff('Why.')").unwrap()).unwrap();
    assert_eq!((reason.as_str(), context.is_null()), ("Why.", true));
    assert_eq!(as_handoff(&world.value("handoff('', 1)").unwrap()).unwrap().1.as_i32(), Some(1));
    assert!(as_handoff(&world.value("({...handoff('Why.', 1)})").unwrap()).is_none());
}

#[test]
fn wrong_arguments_and_unknown_options_are_refused() {
    refuses("", "file(undefined)", &["`file` needs a string for `path`, not undefined"]);
    refuses("", "f.csv({delimeter: ';'})", &["no option `delimeter`", "`delimiter`"]);
    refuses("", "grep('x', '*')", &["a regex"]);
    refuses("", "f.csv().group([], {n: ['median', 'x']})", &["sumExact"]);
    refuses("", "f.csv().group(['n'], {n: 'count'})", &["`n`"]);
    refuses("", "(0, f.text)()", &["apart from its object"]);
}

#[test]
fn each_origin_is_asked_of_the_host_at_once() {
    let mut world = World::with("1");
    world.put("piped", "2");
    world.value("git.file('HEAD', 'f').size; http.get('f', {a: 1, b: undefined}); f").unwrap();
    let git = Origin::Git { rev: "HEAD".into(), path: "f".into() };
    let http = Origin::Http { name: "f".into(), query: [("a".into(), "1".into())].into() };
    assert_eq!(world.host.opened.take(), [git, http]);
    assert_eq!(world.get("[piped().exitCode, piped().json()]"), json!([3, 2]));
}

#[test]
fn console_is_bounded() {
    let mut world = World::new();
    world.value("console.warn('a', 1, [2n]); for (let i = 0; i < 999; i++) console.log('é'.repeat(9999))").unwrap();
    let notes = world.host.notes.take();
    assert!(matches!(&notes[0], Note::Console(line) if line == "a 1 [ 2n ]"), "{:?}", notes[0]);
    std::assert_matches!(&notes[1], Note::Console(line) if line.len() < 2010);
    assert_eq!(notes.len(), 201);
}

#[test]
fn grep_gives_lines_in_order_and_lists_binary_files() {
    let mut world = World::new();
    world.put("a", "x\r\nTODO one\r\n\r\nTODO two");
    world.put("b", b"\0\xff TODO two");
    world.put("c", b"\0\0\0\nTODO two\n");
    let hit = |path, line, text| json!({"path": path, "line": line, "text": text});
    let expected =
        json!([hit("a", 2, "TODO one"), hit("a", 4, "TODO two"), hit("c", 2, "TODO two")]);
    assert_eq!(world.get("grep(/^todo \\w+$/gi, '*')"), expected);
    assert_eq!(world.problems()[0]["samples"], json!(["b"]));
}

#[test]
fn grep_fails_on_one_unreadable_file_among_many() {
    let mut world = World::with("x");
    world.put("locked", "x");
    world.refuses("grep(/x/, '*')", &["`locked`"]);
}

#[test]
fn diff_of_strings_gives_hunks() {
    let found = read("", r"diff('a\nb\nc\nd\n', 'a\nB\nB2\nc\n')");
    let expected = json!([
        {"oldLine": 2, "newLine": 2, "removed": ["b"], "added": ["B", "B2"]},
        {"oldLine": 4, "newLine": 5, "removed": ["d"], "added": []}
    ]);
    assert_eq!(found, expected);
}

#[test]
fn diff_names_a_cause_that_does_not_show() {
    let causes =
        r"['x\r\n', 'x', 'x \n', 'x\n'].map((a) => diff(a, 'x\n').map((hunk) => hunk.cause))";
    assert_eq!(read("", causes), json!([["line endings"], ["final newline"], ["whitespace"], []]));
}

#[test]
fn diff_of_values_gives_pointers() {
    let found = read(
        "",
        "diff({'a/b': [1, 2], n: NaN, k: {}, constructor: 1}, {n: NaN, 'a/b': [3], k: [], z: null})",
    );
    let expected = json!([
        {"path": "/a~1b/0", "kind": "changed", "before": 1, "after": 3},
        {"path": "/a~1b/1", "kind": "removed", "before": 2},
        {"path": "/k", "kind": "changed", "before": {}, "after": []},
        {"path": "/constructor", "kind": "removed", "before": 1},
        {"path": "/z", "kind": "added", "after": null}
    ]);
    assert_eq!(found, expected);
    refuses("", "diff(new Map([[1, 2]]), new Map())", &["JSON values"]);
    refuses("", "var a = [], b = []; a[0] = a; b[0] = b; diff(a, b)", &["cycle"]);
}
