//! What a routine may read, and which project it reads for.

use std::fs;
use std::os::unix::fs::symlink;

use clearings_tests::{Ran, Sandbox};
use rustix::fs::{CWD, Mode, mkfifoat};
use serde_json::json;

use crate::routines::{READER, assert_mentions, code, other_project, with_reader};

#[track_caller]
fn assert_denied(sandbox: &Sandbox, path: &str) {
    let result = sandbox.try_source(1, READER, &[&format!("path={path}")]);
    assert_eq!(code(&result), "denied", "{result}");
}

#[track_caller]
fn assert_reads(sandbox: &Sandbox, path: &str, text: &str) {
    assert_eq!(sandbox.try_source(0, READER, &[&format!("path={path}")])["output"], text);
}

#[test]
fn secrets_are_refused_by_whatever_name_until_a_grant_lifts_them() {
    let sandbox = Sandbox::default();
    sandbox.git(&["init", "-q"]);
    let env = sandbox.write(".env", "KEY=1");
    for name in [".env.local", "deploy/id_rsa", ".aws/credentials", ".npmrc"] {
        sandbox.write(name, "x");
        assert_denied(&sandbox, name);
    }
    sandbox.write("plain.txt", "-----BEGIN OPENSSH PRIVATE KEY-----\nAAAA\n");
    symlink(".env", sandbox.project.join("soft.txt")).unwrap();
    fs::hard_link(&env, sandbox.project.join("hard.txt")).unwrap();
    symlink(sandbox.write("config/live", "KEY=2"), sandbox.project.join(".env.live")).unwrap();
    for name in [
        "config/live",
        ".env",
        "./.env",
        env.to_str().unwrap(),
        "soft.txt",
        "hard.txt",
        "plain.txt",
        ".git/config",
    ] {
        assert_denied(&sandbox, name);
    }
    sandbox.write(".env.example", "KEY=");
    assert_reads(&sandbox, ".env.example", "KEY=");

    sandbox.json(0, &["grant", "secret", ".env"]);
    assert_reads(&sandbox, ".env", "KEY=1");
    assert!(!sandbox.json(0, &["runs"]).to_string().contains("KEY=1"));
    assert_denied(&sandbox, ".env.local");
    sandbox.json(0, &["revoke", "secret", ".env"]);
    assert_denied(&sandbox, ".env");
}

#[test]
fn another_folder_needs_a_grant_and_the_library_is_never_readable() {
    let sandbox = Sandbox::default();
    let other = other_project(&sandbox);
    let outside = format!("{other}/a");
    symlink(&outside, sandbox.project.join("link")).unwrap();
    for path in [&outside, "link", "../other/a", &format!("{other}/missing")] {
        assert_denied(&sandbox, path);
    }
    assert_eq!(sandbox.json(0, &["grant", "dir", "../other"])["dirs"], json!([other]));
    assert_reads(&sandbox, &outside, "other");
    assert_reads(&sandbox, "link", "other");

    sandbox.json(0, &["grant", "dir", ".."]);
    sandbox.json(0, &["grant", "secret", "**"]);
    assert_denied(&sandbox, sandbox.state.join("library.db").to_str().unwrap());
}

#[test]
fn pipes_and_devices_are_refused_without_blocking() {
    let sandbox = Sandbox::default();
    mkfifoat(CWD, sandbox.project.join("fifo"), Mode::RWXU).unwrap();
    sandbox.json(0, &["grant", "dir", "/dev"]);
    assert_denied(&sandbox, "fifo");
    assert_denied(&sandbox, "/dev/zero");
}

#[test]
fn a_caught_failed_read_is_a_handoff_and_a_probe_is_not() {
    let sandbox = Sandbox::default();
    let caught = r#"import { file } from "clearings";
        export default () => { try { return file("gone.txt").text(); } catch { return "fine"; } };"#;
    assert_mentions(&sandbox.try_source(3, caught, &[])["reason"], "gone.txt");
    let probe =
        r#"import { file } from "clearings"; export default () => file("gone.txt").exists();"#;
    assert_eq!(sandbox.try_source(0, probe, &[])["output"], false);
}

#[test]
fn a_glob_is_sorted_and_says_what_it_left_out() {
    let sandbox = Sandbox::default();
    for name in ["b.txt", "a/c.txt", ".env"] {
        sandbox.write(name, "");
    }
    let source =
        r#"import { glob } from "clearings"; export default () => [glob("**"), glob("*.md")];"#;
    let result = sandbox.try_source(0, source, &[]);
    assert_eq!(result["output"], json!([["a/c.txt", "b.txt"], []]));
    let problems = &result["receipt"]["problems"];
    assert_eq!([&problems[0]["samples"][0], &problems[1]["kind"]], [".env", "empty_glob"]);
}

#[test]
fn a_glob_fails_when_a_file_that_it_asks_for_lies_outside() {
    let sandbox = Sandbox::default();
    sandbox.write("a.xml", "");
    symlink(sandbox.write("../b.xml", ""), sandbox.project.join("b.xml")).unwrap();
    let source = r#"import { glob } from "clearings"; export default ({ p }) => glob(p);"#;
    assert_eq!(code(&sandbox.try_source(1, source, &["p=**/*.xml"])), "denied");
    let swept = sandbox.try_source(0, source, &["p=**"]);
    assert_eq!(swept["receipt"]["problems"][0]["samples"], json!(["b.xml"]));
}

#[test]
fn worktrees_share_a_library_and_read_their_own_files() {
    let sandbox = with_reader();
    sandbox.write("a.txt", "A");
    sandbox.git(&["init", "-q"]);
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-qm", "First"]);
    sandbox.git(&["worktree", "add", "-q", "../branch"]);
    sandbox.write("../branch/a.txt", "B");
    symlink(&sandbox.project, sandbox.root.join("link")).unwrap();

    for (folder, text, root) in [("branch", "B", "branch"), ("link", "A", "project")] {
        let mut command = sandbox.command(&["run", "read", "path=a.txt", "--json"]);
        let result = Ran::of(command.current_dir(sandbox.root.join(folder))).json(0);
        assert_eq!(
            json!([result["output"], result["receipt"]["root"]]),
            json!([text, sandbox.root.join(root)])
        );
    }
}

#[test]
fn the_home_folder_and_those_above_it_are_no_project() {
    let sandbox = Sandbox::default();
    for folder in ["../home", "..", "/", "/tmp"] {
        assert_mentions(&sandbox.json(2, &["list", "--project", folder]), "cannot be a project");
    }
}
