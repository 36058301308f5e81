//! Backups, moved projects and stores that cannot be used as usual.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;

use clearings_tests::{Ran, Sandbox, binary};
use serde_json::{Value, json};

use crate::routines::{assert_mentions, code, double, with_double};

fn everything(sandbox: &Sandbox) -> [Value; 4] {
    [&["show", "double"][..], &["history", "double"], &["runs"], &["grant"]]
        .map(|it| sandbox.json(0, it))
}

fn with_backup() -> Sandbox {
    let sandbox = with_double();
    sandbox.json(0, &["save", &double(&sandbox, 2)]);
    for arguments in [
        &["run", "double", "n=1"][..],
        &["share", "double"],
        &["pause", "double"],
        &["grant", "secret", "x"],
    ] {
        sandbox.json(0, arguments);
    }
    sandbox.json(0, &["backup", "backup.jsonl"]);
    sandbox
}

#[test]
fn a_backup_replaces_only_another() {
    let sandbox = with_backup();
    sandbox.json(0, &["backup", "backup.jsonl"]);
    sandbox.write("notes.txt", "mine");
    assert_mentions(&sandbox.json(2, &["backup", "notes.txt"]), "not a backup");
    assert_eq!(fs::read_to_string(sandbox.project.join("notes.txt")).unwrap(), "mine");
}

#[test]
fn a_backup_brings_everything_back() {
    let sandbox = with_backup();
    let before = everything(&sandbox);
    fs::remove_dir_all(&sandbox.state).unwrap();
    sandbox.json(0, &["restore", "backup.jsonl"]);
    assert_eq!(everything(&sandbox), before);
    assert_eq!(fs::metadata(&sandbox.state).unwrap().permissions().mode() & 0o777, 0o700);

    sandbox.json(0, &["remove", "double"]);
    let earlier = sandbox.json(0, &["restore", "backup.jsonl"])["earlier_library"].clone();
    assert_eq!(everything(&sandbox), before);
    sandbox.json(0, &["restore", earlier.as_str().unwrap()]);
    assert_eq!(code(&sandbox.json(2, &["show", "double"])), "not_found");
}

#[test]
fn a_restored_run_without_a_purpose_is_unclassified() {
    let sandbox = with_backup();
    let text = fs::read_to_string(sandbox.project.join("backup.jsonl")).unwrap();
    sandbox.write("backup.jsonl", text.replace(r#""purpose":"reuse","#, ""));
    sandbox.json(0, &["restore", "backup.jsonl"]);
    assert_eq!(
        sandbox.json(0, &["show", "double"])["counts"],
        json!({"reuse": 0, "test": 0, "unclassified": 1})
    );
}

#[test]
fn a_cut_backup_changes_nothing() {
    let sandbox = with_backup();
    let (before, text) =
        (everything(&sandbox), fs::read_to_string(sandbox.project.join("backup.jsonl")).unwrap());
    let whole_lines = text.trim_end().rfind('\n').unwrap();
    for cut in [0, 10, text.len() / 2, whole_lines] {
        sandbox.write("cut.jsonl", &text[..cut]);
        assert_mentions(&sandbox.json(2, &["restore", "cut.jsonl"]), "not a whole backup");
    }
    let padded = fs::File::options().write(true).open(sandbox.project.join("cut.jsonl")).unwrap();
    padded.set_len(3 << 30).unwrap();
    let capped = r#"ulimit -v 1000000; exec "$0" restore cut.jsonl --json"#;
    let refusal = Ran::of(&mut sandbox.program("sh", &["-c", capped, binary().to_str().unwrap()]));
    assert_mentions(&refusal.json(2), "not a whole backup");
    assert_eq!(everything(&sandbox), before);
}

#[test]
fn a_damaged_store_says_so_and_can_be_restored() {
    let sandbox = with_backup();
    let before = everything(&sandbox);
    let _ = fs::remove_file(sandbox.state.join("library.db-wal"));
    sandbox.write(sandbox.state.join("library.db"), "not a database ".repeat(500));
    assert_eq!(code(&sandbox.json(2, &["list"])), "store_damaged");
    assert_mentions(&sandbox.json(1, &["doctor"]), "clearings restore");
    sandbox.json(0, &["restore", "backup.jsonl"]);
    assert_eq!(everything(&sandbox), before);
}

#[test]
fn a_moved_project_can_be_relinked() {
    let mut sandbox = with_backup();
    let (before, former) = (everything(&sandbox), sandbox.project.clone());
    sandbox.project = sandbox.root.join("moved");
    fs::rename(&former, &sandbox.project).unwrap();
    assert_mentions(&sandbox.json(0, &["doctor"]), "clearings relink");
    sandbox.json(0, &["relink", "../project"]);
    assert_eq!(everything(&sandbox), before);
}

#[test]
fn a_read_only_store_still_answers_and_says_so_once() {
    let sandbox = with_double();
    let program = sandbox.root.join("clearings");
    fs::copy(binary(), &program).unwrap();
    let set_mode = |path: &std::path::Path, mode| {
        fs::set_permissions(path, Permissions::from_mode(mode)).unwrap()
    };
    fs::read_dir(&sandbox.state).unwrap().for_each(|file| set_mode(&file.unwrap().path(), 0o444));
    set_mode(&sandbox.state, 0o555);
    set_mode(&sandbox.root, 0o755);

    // The shell outlasts any handle to the new file that another test's fork may hold for a moment.
    let mut command = sandbox.program("sh", &["-c", "until ../clearings -V > /dev/null 2>&1; do :; done; ../clearings run double n=4 --json"]);
    if rustix::process::geteuid().is_root() {
        command.uid(65534).gid(65534);
    }
    let result = Ran::of(&mut command).json(0);
    set_mode(&sandbox.state, 0o700);
    assert_eq!(json!([result["output"], result["recorded"]]), json!([8, false]));
    assert_eq!(
        result["warnings"],
        json!(["This call was not recorded. The library is read-only."])
    );
}

#[test]
fn a_store_that_cannot_grow_refuses_a_save_and_stays_whole() {
    let sandbox = with_double();
    let folder = double(&sandbox, 2);
    sandbox.write(
        format!("{folder}/routine.ts"),
        format!("export default ({{ n }}) => n * 2; //{}", "x".repeat(900_000)),
    );
    let script = r#"trap '' XFSZ; ulimit -f 1000; exec "$0" save "$1" --json"#;
    let refusal =
        Ran::of(&mut sandbox.program("sh", &["-c", script, binary().to_str().unwrap(), &folder]))
            .json(2);
    assert_eq!(code(&refusal), "store_failed");
    assert_eq!(sandbox.json(0, &["run", "double", "n=1"])["version"], 1);
    assert_eq!(sandbox.json(0, &["save", &folder])["version"], 2);
}
