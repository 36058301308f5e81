//! A version becomes active only by passing every example.

use std::fs;
use std::io::ErrorKind;
use std::net::TcpListener;

use clearings_tests::{Sandbox, example};
use serde_json::json;

use crate::routines::{assert_mentions, code, double, with_double};

#[test]
fn a_failed_save_shows_the_difference_and_changes_nothing() {
    let sandbox = with_double();
    let before = sandbox.json(0, &["show", "double"]);
    let folder = double(&sandbox, 2);
    sandbox.write(format!("{folder}/routine.ts"), "export default ({ n }) => n + 1;");

    let saved = sandbox.json(1, &["save", &folder]);
    assert_eq!(
        saved["examples"][0]["difference"],
        json!({"path": "/output", "expected": 4, "actual": 3})
    );
    assert!(
        sandbox.run(&["save", &folder]).stdout.contains("FAIL two: at /output expected 4, got 3")
    );
    assert_eq!(sandbox.json(0, &["show", "double"]), before);
}

#[test]
fn stored_examples_hold_until_a_person_names_one() {
    let sandbox = with_double();
    let triple = |name: &str| {
        let examples = json!({name: example(&json!({"n": 3}), &json!(9))});
        sandbox.routine("double", &json!({}), "export default ({ n }) => n * 3;", &examples)
    };
    assert_mentions(&sandbox.json(1, &["save", &triple("three")])["examples"], "\"two\"");
    assert_mentions(&sandbox.json(2, &["save", &triple("two")]), "--drop-example two");
    assert_eq!(sandbox.json(0, &["save", &triple("two"), "--drop-example", "two"])["version"], 2);

    sandbox.json(0, &["undo", "double"]);
    assert_eq!(sandbox.json(0, &["show", "double"])["examples"][0]["expected"]["output"], 4);
}

#[test]
fn counts_belong_to_a_contract_and_come_back_with_it() {
    let sandbox = with_double();
    let counts = || sandbox.json(0, &["show", "double"])["counts"].clone();
    sandbox.json(0, &["run", "double", "n=1"]);
    sandbox.json(1, &["run", "double", "n=x"]);
    sandbox.json(0, &["run", "double", "n=1", "--test"]);
    sandbox.json(0, &["test", "double"]);
    let earlier = json!({"reuse": 2, "test": 1, "unclassified": 0});
    assert_eq!(counts(), earlier);
    let reuse = &sandbox.json(0, &["show", "double"])["outcomes"]["reuse"];
    assert_eq!(*reuse, json!({"completed": 1, "needs_agent": 0, "failed": 1}));

    let folder = double(&sandbox, 2);
    sandbox.json(0, &["save", &folder]);
    assert_eq!(counts(), earlier, "new source keeps the contract");
    sandbox.write(
        format!("{folder}/examples/zero.json"),
        example(&json!({"n": 0}), &json!(0)).to_string(),
    );
    sandbox.json(0, &["save", &folder]);
    assert_eq!(counts(), json!({"reuse": 0, "test": 0, "unclassified": 0}));
    sandbox.json(0, &["undo", "double"]);
    assert_eq!(counts(), earlier);
}

#[test]
fn a_save_from_a_stale_version_is_refused() {
    let sandbox = with_double();
    sandbox.json(0, &["save", &double(&sandbox, 2), "--base-version", "1"]);
    assert_eq!(
        code(&sandbox.json(2, &["save", &double(&sandbox, 3), "--base-version", "1"])),
        "stale"
    );
}

#[test]
fn a_folder_saved_on_windows_is_the_same_routine() {
    let sandbox = with_double();
    let folder = sandbox.root.join("windows");
    sandbox.json(0, &["export", "double", folder.to_str().unwrap()]);
    for name in ["contract.json", "routine.ts", "examples/two.json"] {
        let text = fs::read_to_string(folder.join(name)).unwrap();
        sandbox.write(folder.join(name), format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    assert_eq!(sandbox.json(0, &["save", folder.to_str().unwrap()])["changed"], false);
    sandbox.write("input.json", "\u{feff}{\r\n\"n\": 4}\r\n");
    assert_eq!(sandbox.json(0, &["run", "double", "--input", "@input.json"])["output"], 8);
}

#[test]
fn bad_contracts_are_refused_by_cause() {
    let sandbox = Sandbox::default();
    let refusal = |contract, examples| {
        sandbox.json(
            2,
            &["save", &sandbox.routine("bad", &contract, "export default () => 1;", &examples)],
        )
    };
    let one = || json!({"one": example(&json!({}), &json!(1))});
    assert_mentions(&refusal(json!({"input": {"type": "text"}}), one()), "input schema");
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let (address, file) = (server.local_addr().unwrap(), sandbox.write("schema.json", "{}"));
    for reference in [format!("http://{address}/x"), format!("file://{}", file.display())] {
        assert_mentions(&refusal(json!({"output": {"$ref": reference}}), one()), &reference);
    }
    assert_eq!(server.accept().unwrap_err().kind(), ErrorKind::WouldBlock, "it was fetched");
    assert_mentions(&refusal(json!({"limits": {"wall_ms": 9_000_000}}), one()), "wall_ms");
    assert_mentions(&refusal(json!({"capabilities": ["shell"]}), one()), "shell");
    assert_mentions(&refusal(json!({"inputs": {}}), one()), "inputs");
    assert_mentions(&refusal(json!({}), json!({})), "completed");
    assert_eq!(code(&sandbox.json(2, &["show", "bad"])), "not_found");
}

#[test]
fn routines_kept_in_git_are_checked_and_run_with_no_library() {
    let sandbox = with_double();
    sandbox.json(1, &["export", "--all", "--check"]);
    sandbox.json(0, &["export", "--all"]);
    sandbox.json(0, &["export", "--all", "--check"]);

    fs::remove_dir_all(&sandbox.state).unwrap();
    assert_eq!(
        code(&sandbox.json(2, &["run", "double", "n=1"])),
        "not_found",
        "never loaded unasked"
    );
    assert_eq!(sandbox.json(0, &["test", ".clearings/routines"])["routines"][0]["name"], "double");
    sandbox.json(0, &["save", ".clearings/routines"]);
    assert_eq!(sandbox.json(0, &["run", "double", "n=1"])["output"], 2);
}

#[test]
fn an_export_never_loses_an_unsaved_edit() {
    let sandbox = with_double();
    sandbox.json(0, &["export", "--all"]);
    sandbox.write(".clearings/routines/double/routine.ts", "// unsaved");
    assert_mentions(
        &sandbox.json(2, &["export", "double", ".clearings/routines/double"]),
        "--force",
    );
    let copy = sandbox.json(0, &["export", "--all"])["replaced"][0].as_str().unwrap().to_owned();
    assert_eq!(fs::read_to_string(format!("{copy}/routine.ts")).unwrap(), "// unsaved");
    sandbox.json(0, &["export", "--all", "--check"]);
}
