//! Each way for a routine to go wrong has its own error, and leaves the next call unharmed.

use clearings_tests::Sandbox;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use serde_json::json;

use crate::routines::{assert_mentions, code};

#[track_caller]
fn fails(source: &str, arguments: &[&str], expected: &str, words: &str) {
    let sandbox = Sandbox::default();
    let result = sandbox.try_source(1, source, arguments);
    assert_eq!(code(&result), expected, "{result}");
    assert_mentions(&result["error"], words);
    assert_eq!(sandbox.try_source(0, "export default () => 1;", &[])["output"], 1);
}

#[test]
fn an_endless_loop() {
    fails("export default () => { for (;;); };", &["--wall-ms", "300"], "timeout", "300 ms");
}

#[test]
fn a_catastrophic_regular_expression() {
    let source = r#"export default () => /^(a+)+\1$/.test("a".repeat(60) + "b");"#;
    fails(source, &["--wall-ms", "300"], "timeout", "regular expression");
}

#[test]
fn runaway_memory() {
    let source =
        "export default () => { const all = []; for (;;) all.push(new Array(100000).fill(1.5)); };";
    fails(source, &["--memory-mb", "32", "--wall-ms", "100000"], "memory", "32 MB");
}

#[test]
fn deep_recursion() {
    fails(
        "const f = (n) => f(n + 1) + 1;\nexport default () => f(0);",
        &["--wall-ms", "100000"],
        "exception",
        "line 1",
    );
}

#[test]
fn a_replacer_that_never_bottoms_out() {
    fails("export default () => JSON.stringify(1, Array);", &[], "exception", "RangeError");
}

#[test]
fn source_nested_too_deeply() {
    let source = format!("export default () => {}1{};", "[".repeat(400_000), "]".repeat(400_000));
    let result = Sandbox::default().try_source(1, &source, &["--wall-ms", "100000"]);
    assert_mentions(&result["error"], "deep");
}

#[test]
fn a_promise_that_never_settles() {
    fails(
        "export default () => new Promise(() => {});",
        &["--wall-ms", "100000"],
        "timeout",
        "never",
    );
}

#[test]
fn a_huge_output() {
    fails(r#"export default () => "x".repeat(5_000_000);"#, &[], "output_too_large", "4096 KB");
}

#[test]
fn a_cyclic_output() {
    fails(
        "export default () => { const a = { b: {} }; a.b.c = a; return a; };",
        &[],
        "invalid_output",
        "`output.b.c` is cyclic",
    );
}

#[test]
fn an_output_that_json_cannot_hold() {
    fails("export default () => {};", &[], "invalid_output", "undefined");
    fails("export default () => ({ mean: 0 / 0 });", &[], "invalid_output", "NaN");
}

#[test]
fn a_syntax_error() {
    fails("type A = 1;\n\nexport default () => { let = ; };", &[], "exception", "line 3");
}

#[test]
fn an_unknown_import() {
    fails(r#"import fs from "node:fs"; export default () => fs;"#, &[], "exception", "node:fs");
}

#[test]
fn an_exception_names_the_authors_own_line() {
    let source = "interface A {\n  b: 1;\n}\nexport default (a: A) => {\n  throw new Error(\"Broken.\");\n};";
    fails(source, &[], "exception", "line 5");
}

#[test]
fn source_and_input_past_their_limits() {
    let sandbox = Sandbox::default();
    assert_mentions(&sandbox.try_source(2, &"/".repeat((1 << 20) + 1), &[]), "source");
    sandbox.write("big.json", json!("x".repeat(17 << 20)).to_string());
    let result = sandbox.try_source(1, "export default () => 1;", &["--input", "@big.json"]);
    assert_eq!(code(&result), "invalid_input");
}

#[test]
fn a_worker_cannot_open_a_file_make_a_socket_or_start_a_program() {
    let report = Sandbox::default().json(0, &["doctor"]);
    let checks = report["checks"].as_array().unwrap();
    let isolation = checks.iter().find(|check| check["name"] == "isolation").unwrap();
    assert_mentions(
        isolation,
        "cannot make a socket, open a file, see the environment, start a program",
    );
}

#[test]
fn nothing_runs_where_a_worker_cannot_confine_itself() {
    let refuse = SeccompAction::Errno(libc::ENOSYS.cast_unsigned());
    let (rules, architecture) =
        ([(libc::SYS_seccomp, vec![])].into(), std::env::consts::ARCH.try_into().unwrap());
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, refuse, architecture).unwrap();
    let filter: BpfProgram = filter.try_into().unwrap();
    // The filter binds only this thread and what it starts, which then sees a kernel without seccomp.
    let without_seccomp = move || {
        seccompiler::apply_filter(&filter).unwrap();
        Sandbox::default().try_source(1, "export default () => 1;", &[])
    };
    let result = std::thread::spawn(without_seccomp).join().unwrap();
    assert_eq!(code(&result), "isolation_unavailable");
}
