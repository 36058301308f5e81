//! Undo, pauses and sharing.

use serde_json::json;

use crate::routines::{assert_mentions, code, double, other_project, with_double, with_reader};

#[test]
fn undo_and_redo_walk_through_saves_renames_and_removals() {
    let sandbox = with_double();
    sandbox.json(0, &["save", &double(&sandbox, 2)]);
    sandbox.json(0, &["rename", "double", "twice"]);
    sandbox.json(0, &["remove", "twice"]);
    let step = |verb, name| {
        let after = sandbox.json(0, &[verb, name]);
        json!([after["name"], after["version"], after["removed"]])
    };
    assert_eq!(step("undo", "twice"), json!(["twice", 2, false]));
    assert_eq!(step("undo", "twice"), json!(["double", 2, false]));
    assert_eq!(step("undo", "double"), json!(["double", 1, false]));
    assert_eq!(step("undo", "double"), json!(["double", 1, true]));
    sandbox.json(2, &["undo", "double"]);
    assert_eq!(step("redo", "double"), json!(["double", 1, false]));
    assert_eq!(step("redo", "double"), json!(["double", 2, false]));
    assert_eq!(step("redo", "double"), json!(["twice", 2, false]));
    assert_eq!(sandbox.json(0, &["history", "twice"])["operations"].as_array().unwrap().len(), 11);
}

#[test]
fn a_pause_survives_update_and_undo_and_still_allows_a_test() {
    let sandbox = with_double();
    sandbox.json(0, &["pause", "double"]);
    sandbox.json(0, &["save", &double(&sandbox, 2)]);
    sandbox.json(0, &["undo", "double"]);
    assert_eq!(code(&sandbox.json(2, &["run", "double", "n=1"])), "paused");
    sandbox.json(0, &["run", "double", "n=1", "--test"]);
    sandbox.json(0, &["resume", "double"]);
    sandbox.json(0, &["run", "double", "n=1"]);
}

#[test]
fn a_shared_routine_runs_under_the_callers_grants_and_keeps_its_fixtures() {
    let sandbox = with_reader();
    let other = other_project(&sandbox);
    let there = |code, arguments: &[&str]| {
        sandbox.json(code, &[&["--project", &other], arguments].concat())
    };
    let (theirs, mine) =
        (format!("path={other}/a"), format!("path={}", sandbox.write("a", "mine").display()));
    assert_eq!(code(&there(2, &["run", "read", &theirs])), "not_found");

    sandbox.json(0, &["share", "read"]);
    assert_eq!(there(0, &["run", "read", &theirs])["output"], "other");
    assert_eq!(code(&there(1, &["run", "read", &mine])), "denied");
    assert!(!there(0, &["show", "read"]).to_string().contains("the owner's text"));
    for change in
        [&["remove", "read"][..], &["undo", "read"], &["export", "read", "copy"], &["test", "read"]]
    {
        assert_eq!(code(&there(2, change)), "not_owner");
    }

    there(0, &["pause", "read"]);
    sandbox.json(0, &["run", "read", &mine]);
    there(0, &["resume", "read"]);
    sandbox.json(0, &["pause", "read"]);
    assert_mentions(&there(2, &["run", "read", &theirs]), "paused by its owner");
    there(2, &["resume", "read"]);
}

#[test]
fn no_shared_routine_takes_a_starters_place() {
    let sandbox = with_double();
    sandbox.json(0, &["rename", "double", "release-check"]);
    assert_mentions(&sandbox.json(2, &["share", "release-check"]), "built-in");
    sandbox.json(0, &["rename", "release-check", "double"]);
    sandbox.json(0, &["share", "double"]);
    for change in [&["undo", "double"][..], &["rename", "double", "log-summary"]] {
        assert_mentions(&sandbox.json(2, change), "built-in");
    }
}
