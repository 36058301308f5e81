//! How input goes in and answers come out.

use std::fs::{self, File};
use std::process::Stdio;

use clearings_tests::{Ran, Sandbox, example};
use serde_json::json;

use crate::routines::{READER, assert_mentions, code, with_double, with_reader};

#[test]
fn a_result_has_the_published_shape() {
    let sandbox = with_reader();
    sandbox.write("a.txt", "hello");
    let mut result = sandbox.json(0, &["run", "read", "path=a.txt"]);
    assert!(result["run"].take().is_string() && result["elapsed_ms"].take().is_number());
    let receipt = json!({"root": sandbox.project, "files": 1, "bytes": 5, "paths": ["a.txt"], "problems": []});
    let expected = json!({
        "status": "completed", "output": "hello", "run": null, "routine": "read", "version": 1,
        "purpose": "reuse", "elapsed_ms": null, "receipt": receipt, "recorded": true,
    });
    assert_eq!(result, expected);
}

#[test]
fn each_ending_has_its_exit_status() {
    let sandbox = with_double();
    sandbox.try_source(1, "export default () => ({ ok: false });", &[]);
    let handoff = r#"import { handoff } from "clearings"; export default async () => handoff("Unsure.", [1]);"#;
    let result = sandbox.try_source(3, handoff, &[]);
    assert_eq!([&result["reason"], &result["context"]], [&json!("Unsure."), &json!([1])]);
    assert_eq!(code(&sandbox.json(1, &["run", "double"])), "invalid_input");
    assert_mentions(&sandbox.json(2, &["run", "doubel"]), "Did you mean `double`?");
    assert_eq!(code(&sandbox.json(2, &["run", "double", "--nonsense"])), "bad_request");
    assert_mentions(&sandbox.json(2, &["run", "double", "--input", "{"]), "not valid JSON");
}

#[test]
fn words_are_typed_by_the_schema_and_defaults_filled_in() {
    let sandbox = Sandbox::default();
    let properties = json!({
        "id": {"type": "string"}, "top": {"type": "integer", "default": 5},
        "all": {"type": "boolean"}, "sizes": {"type": "array", "items": {"type": "number"}},
    });
    let examples = json!({"none": example(&json!({}), &json!({"top": 5}))});
    let contract = json!({"input": {"type": "object", "properties": properties}});
    sandbox.json(
        0,
        &["save", &sandbox.routine("echo", &contract, "export default (it) => it;", &examples)],
    );
    let output =
        &sandbox.json(0, &["run", "echo", "id=007", "all=true", "sizes=1", "sizes=2.5"])["output"];
    assert_eq!(*output, json!({"id": "007", "all": true, "sizes": [1, 2.5], "top": 5}));
}

#[test]
fn a_path_is_relative_to_the_working_directory() {
    let sandbox = with_reader();
    sandbox.write("a.txt", "top");
    let below = sandbox.write("below/a.txt", "below");
    let from_below = |path| {
        let mut command = sandbox.command(&["run", "read", path, "--json"]);
        Ran::of(command.current_dir(below.parent().unwrap())).json(0)["output"].clone()
    };
    assert_eq!([from_below("path=a.txt"), from_below("path=../a.txt")], ["below", "top"]);
}

#[test]
fn a_wrapped_command_feeds_both_streams_in_order() {
    let sandbox = Sandbox::default();
    let source = r#"import { piped } from "clearings"; export default () => [piped().text(), piped().exitCode];"#;
    let result = sandbox.try_source(
        0,
        source,
        &["--", "sh", "-c", "echo a; echo b > /dev/stderr; echo c; exit 7"],
    );
    assert_eq!(result["output"], json!(["a\nb\nc\n", 7]));
    assert_mentions(&sandbox.try_source(2, source, &["--", "no-such-program"]), "no-such-program");
    assert_mentions(&sandbox.try_source(1, source, &[]), "-- COMMAND");

    let mut command = sandbox.command(&["try", "../tried.ts", "--stdin", "--json"]);
    command.stdin(File::open(sandbox.write("in", "fed")).unwrap());
    assert_eq!(Ran::of(&mut command).json(0)["output"], json!(["fed", null]));
}

#[test]
fn an_output_replaces_no_file_that_was_read_however_many_were() {
    let sandbox = Sandbox::default();
    let files: Vec<_> = (10..30).map(|n| sandbox.write(format!("{n}.txt"), "kept")).collect();
    let source = r#"import { file, glob } from "clearings";
        export default () => glob("*.txt").map((it) => file(it).text());"#;
    assert_mentions(&sandbox.try_source(1, source, &["--out", "29.txt"]), "The run read");
    assert_eq!(fs::read_to_string(&files[19]).unwrap(), "kept");
}

#[test]
fn an_output_and_a_capture_go_to_files() {
    let sandbox = with_reader();
    sandbox.write("b.txt", "fresh");
    sandbox.json(
        0,
        &[
            "run",
            "read",
            "path=b.txt",
            "--out",
            "out.json",
            "--capture",
            "../routines/read/examples/b.json",
        ],
    );
    assert_eq!(fs::read_to_string(sandbox.project.join("out.json")).unwrap(), "\"fresh\"\n");
    assert_mentions(
        &sandbox.json(1, &["run", "read", "path=b.txt", "--out", "b.txt"]),
        "The run read",
    );
    assert_eq!(fs::read_to_string(sandbox.project.join("b.txt")).unwrap(), "fresh");
    fs::remove_file(sandbox.project.join("b.txt")).unwrap();
    assert_eq!(sandbox.json(0, &["test", "../routines/read"])["examples"][0]["name"], "b");

    sandbox.write("b.txt", "kept");
    assert_eq!(
        sandbox.json(1, &["run", "read", "path=b.txt", "--out", "no/folder"])["output"],
        "kept"
    );
}

#[test]
fn terminal_escapes_stay_text() {
    let sandbox = Sandbox::default();
    let source = r#"import { handoff } from "clearings";
        export default ({ how }) => {
            const text = "\x1b]0;title\x07\x9b2J\r\u202e";
            console.log(text);
            if (how === "throw") throw new Error(text);
            return how === "handoff" ? handoff(text, text) : { [text]: text };
        };"#;
    sandbox.write("escape.js", source);
    for arguments in [&["how=throw"][..], &["how=handoff"], &[], &["--json"]] {
        let ran = sandbox.run(&[&["try", "escape.js"], arguments].concat());
        let shown = ran.stdout + &ran.stderr;
        assert!(
            shown.contains("title")
                && !shown.contains(['\x1b', '\x07', '\u{9b}', '\r', '\u{202e}']),
            "{shown:?}"
        );
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let sandbox = Sandbox::default();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = Ran::of(sandbox.command(&["sdk"]).stdout(Stdio::from(writer)));
    assert_eq!((ran.code, ran.stderr.as_str()), (0, ""));
}

#[test]
fn history_hides_secrets_and_the_caller_still_gets_them() {
    let sandbox = Sandbox::default();
    sandbox.write("a", "known-secret-value");
    sandbox.write("echo.js", "export default (it) => ({ ...it, input_tokens: 7 });");
    sandbox.write("read.ts", READER);
    let attempt = |arguments: &[&str]| {
        let mut command = sandbox.command(&[&["--json", "try"], arguments].concat());
        Ran::of(command.env("SERVICE_TOKEN", "known-secret-value")).json(0)["output"].clone()
    };
    assert_eq!(attempt(&["echo.js", "dbPassword=hunter2-long"])["dbPassword"], "hunter2-long");
    assert_eq!(attempt(&["read.ts", "path=a"]), "known-secret-value");

    sandbox.json(0, &["backup", "all.jsonl"]);
    let kept = fs::read_to_string(sandbox.project.join("all.jsonl")).unwrap();
    assert!(!kept.contains("hunter2") && !kept.contains("known-secret-value"), "{kept}");
    assert_eq!(sandbox.json(0, &["runs"])["runs"][1]["output"]["input_tokens"], 7);
}

#[test]
fn completions_and_help_need_no_library() {
    let sandbox = Sandbox::default();
    assert!(sandbox.run(&["completions", "bash"]).stdout.contains("--drop-example"));
    assert!(sandbox.run(&["run", "--help"]).stdout.starts_with("Run a routine's active version"));
    assert!(sandbox.run(&["sdk"]).stdout.contains("declare module \"clearings\""));
    assert!(!sandbox.state.exists());
}
