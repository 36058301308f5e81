use clearings_core::{Failure, FailureCode};

use super::testing::{NOW_MS, run, value};
use super::{Returned, compile};

fn output(source: &str, input: &str) -> String {
    match run(source, input).unwrap() {
        Returned::Output(text) => text,
        handoff => panic!("{handoff:?}"),
    }
}

#[track_caller]
fn fails(source: &str, code: FailureCode, parts: &[&str]) -> Failure {
    let failure = run(source, "{}").unwrap_err();
    assert_eq!(failure.code, code, "{failure:?}");
    assert!(parts.iter().all(|part| failure.message.contains(part)), "{failure:?}");
    failure
}

#[test]
fn typescript_runs_with_a_byte_order_mark_and_crlf() {
    let source = "\u{feff}enum Kind { A, B }\r\ninterface In { n: number }\r\n\
        class Box { constructor(public n: number) {} }\r\n\
        export default ({ n }: In): number => new Box(n).n + Kind.B as number;\r\n";
    assert_eq!(output(source, r#"{"n":2}"#), "3");
}

#[test]
fn angle_brackets_mean_what_the_author_meant() {
    assert_eq!(value("new Set<string>(['a']).size"), "1");
    assert_eq!(value("((a, b, c) => [a < b, c > (a)])(1, 2, 3)"), "[true,true]");
}

#[test]
fn every_form_of_default_export_is_called() {
    for source in [
        "export default function () { return 1 }",
        "export default async function main() { return await 1 }",
        "export const one = 1; const f = () => one; export { f as default }",
        "const n = await Promise.resolve(1); export default () => n",
        "#!/usr/bin/env node\nexport default () => 1 // no line end",
    ] {
        assert_eq!(output(source, "null"), "1", "{source}");
    }
}

#[test]
fn imports_list_what_is_used() {
    let imports =
        |source: &str| compile(&format!("{source}; export default () => 1")).unwrap().imports;
    assert_eq!(imports("import { handoff as h } from 'clearings'"), ["handoff"]);
    assert_eq!(imports("import * as c from 'clearings'; c.handoff; (c) => c.other"), ["handoff"]);
    assert_eq!(imports("import * as c from 'clearings'; const { handoff } = c"), ["handoff"]);
    assert!(imports("import { type Rows, Source } from 'clearings'; let s: Source").is_empty());
}

#[test]
fn source_that_cannot_run_is_refused_with_its_line() {
    for (source, message) in [
        ("let a = (1;", "SyntaxError"),
        ("let a; let a;", "already been declared"),
        ("/(/;", "SyntaxError"),
        ("import fs from 'node:fs'; let a: number;", "Cannot import \"node:fs\""),
        ("import { read } from 'clearings';", "no export named `read`"),
        ("import * as c from 'clearings'; c.read();", "no export named `read`"),
        ("import('clearings');", "cannot import while it runs"),
        ("try { new Function('1') } catch {}", "`eval` or `Function`"),
        ("using a = null;", "`using`"),
    ] {
        let source = format!("export default () => 1;\r\n\r\n{source}");
        fails(&source, FailureCode::Exception, &[message, "(line 3)"]);
    }
    fails("function main() {}", FailureCode::Exception, &["no default export"]);
    fails("export default 1", FailureCode::Exception, &["not a function"]);
}

#[test]
fn clock_is_fixed_and_in_utc() {
    assert_eq!(value("[Date.now(), new Date().getHours()]"), format!("[{NOW_MS},14]"));
}

#[test]
fn large_integers_arrive_as_bigints_and_leave_as_strings() {
    let source = "export default (n) => [typeof n, n]";
    assert_eq!(output(source, "9007199254740993"), r#"["bigint","9007199254740993"]"#);
}

#[test]
fn handoff_is_recognised() {
    let source =
        "import { handoff } from 'clearings'; export default async () => handoff('Why', [1])";
    let handoff = Returned::Handoff { reason: "Why".into(), context: "[1]".into() };
    assert_eq!(run(source, "null"), Ok(handoff));
}

#[test]
fn output_is_written_as_json_stringify_would() {
    assert_eq!(
        value(
            "{ a: undefined, b: new Date(0), 1: -0, c: [, 1e21, '\"\\n'], get d() { return 0.5 } }"
        ),
        r#"{"1":0,"b":"1970-01-01T00:00:00.000Z","c":[null,1e+21,"\"\n"],"d":0.5}"#
    );
}

#[test]
fn output_that_json_would_lose_is_refused_by_path() {
    for (expression, message) in [
        ("undefined", "`output` is `undefined`"),
        ("{ a: [1, NaN] }", "`output.a[1]` is NaN"),
        ("[undefined]", "`output[0]` is `undefined`"),
        ("{ m: new Map() }", "`output.m` is of type Map"),
        ("{ f() {} }", "`output.f` is a function"),
        ("[Promise.resolve()]", "Promise"),
        ("new Date(NaN)", "invalid date"),
        ("(a => (a.self = a))({})", "`output.self` is cyclic"),
        ("Array(101).fill().reduce(a => [a], 1)", "nested more than 100 deep"),
    ] {
        fails(
            &format!("export default () => ({expression})"),
            FailureCode::InvalidOutput,
            &[message],
        );
    }
    fails("export default () => Array(4e9)", FailureCode::OutputTooLarge, &["1024 KB"]);
}

#[test]
fn promise_that_never_settles_times_out_at_once() {
    fails("export default () => new Promise(() => {})", FailureCode::Timeout, &["never settle"]);
}

#[test]
fn rejection_fails_the_call_unless_it_is_handled() {
    let source =
        "export default () => { [1].forEach(async () => { throw Error('lost') }); return 1 }";
    fails(source, FailureCode::Exception, &["Error: lost"]);
    assert_eq!(value("Promise.reject(1).catch(() => 2)"), "2");
}

#[test]
fn thrown_error_names_the_authors_line() {
    let source = "type A = {\n a: 1 };\n\nexport default async () => {\n await 1;\n throw new RangeError('no');\n}";
    fails(source, FailureCode::Exception, &["RangeError: no (line 6)"]);
    fails(
        "export default () => {\n throw 'text' }",
        FailureCode::Exception,
        &["\"text\" (line 2)"],
    );
}

#[test]
fn endless_recursion_has_its_own_message() {
    for body in ["f()", "[1].map(f)"] {
        let source = format!("const f = () => {body};\nexport default f");
        fails(&source, FailureCode::Exception, &["Maximum call stack", "(line 1)"]);
    }
}

#[test]
fn code_cannot_be_made_at_run_time() {
    for route in [
        "eval('1')",
        "(0, eval)('1')",
        "new Function('return 1')",
        "(() => {}).constructor('')",
        "(async function* () {}).constructor('')",
    ] {
        assert!(value(route).contains("`eval` or `Function` is not supported"), "{route}");
    }
}

#[test]
fn refusal_cannot_be_swallowed() {
    let source =
        "export default () => { try { return (1).toLocaleString('hi-IN') } catch { return '?' } }";
    fails(source, FailureCode::Exception, &["caught", "\"hi-IN\" is not supported"]);
}

#[test]
fn engine_error_names_its_culprit_and_line() {
    for (statement, message) in [
        ("o.list.flatten();", "o.list.flatten is not a function"),
        ("const n = o.list.map(String).sum();", "o.list.map(...).sum is not a function"),
        ("new o.list();", "o.list is not a constructor"),
        ("o.none.push(1);", "o.none is undefined or null in o.none.push"),
        ("return o.none.id;", "o.none is undefined or null in o.none.id"),
        ("o.none[0] = 1;", "o.none is undefined or null in o.none[0]"),
        ("o.none.n++;", "o.none is undefined or null in o.none.n"),
        ("o.none[o.list[0]] -= 1;", "o.none is undefined or null in o.none[o.list[0]]"),
        ("o?.none.id;", "undefined or null in o.none.id"),
        ("Object.keys(o.none);", "Object.keys was given undefined or null"),
        ("const { id } = o.none;", "o.none is undefined or null"),
        ("for (const x of o) {}", "o is not iterable"),
        ("return [...o];", "not iterable"),
        ("return totl;", "totl is not defined"),
        ("return o.list[0] * 2n;", "BigInt"),
        ("return 2n + Number(o);", "BigInt"),
        ("const a = late; const late = 1;", "late is used before its declaration"),
        ("throw new Mine();", "Error: mine"),
    ] {
        let source = format!(
            "class Mine extends Error {{ constructor() {{ super('mine') }} }}
            export default function () {{
                const o = {{ list: [1], text: '😀' }};
                for (const once of [1]) {{
                    {statement}
                }}
            }}"
        );
        fails(&source, FailureCode::Exception, &[message, "(line 5)"]);
    }
}

#[test]
fn name_from_node_gets_a_hint() {
    for name in ["require", "fs", "process", "fetch", "file"] {
        let failure =
            fails(&format!("export default () => {name}"), FailureCode::Exception, &[name]);
        assert!(failure.hint.unwrap().contains("\"clearings\""));
    }
    let failure = fails("export default () => Temporal", FailureCode::Exception, &["Temporal"]);
    assert!(failure.hint.unwrap().contains("`Date`"));
}

#[test]
fn stack_has_the_message_and_the_authors_lines() {
    let source = "\nconst make = () => new Error('boom');\n\nexport default () => make().stack";
    let stack = r#""Error: boom\n    at make (line 2)\n    at <anonymous> (line 4)""#;
    assert_eq!(output(source, "null"), stack);
}
