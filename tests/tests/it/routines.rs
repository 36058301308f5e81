//! Small routines that many tests use.

use clearings_tests::{Sandbox, example};
use serde_json::{Value, json};

pub(crate) const READER: &str = r#"import { file } from "clearings";
export default ({ path }: { path: string }) => file(path).text();"#;

/// The folder of `double`, whose source differs with `mark`.
pub(crate) fn double(sandbox: &Sandbox, mark: u32) -> String {
    let contract = json!({
        "description": "Doubles a number.",
        "input": {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]},
        "output": {"type": "integer"},
    });
    let source = format!("export default ({{ n }}: {{ n: number }}) => n * 2; // {mark}");
    sandbox.routine(
        "double",
        &contract,
        &source,
        &json!({"two": example(&json!({"n": 2}), &json!(4))}),
    )
}

/// A sandbox in which `double` has been saved.
pub(crate) fn with_double() -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.json(0, &["save", &double(&sandbox, 1)]);
    sandbox
}

/// A sandbox in which `read`, which returns a file's text, has been saved.
pub(crate) fn with_reader() -> Sandbox {
    let sandbox = Sandbox::default();
    let input =
        json!({"type": "object", "properties": {"path": {"type": "string", "format": "path"}}});
    let mut one = example(&json!({"path": "a"}), &json!("the owner's text"));
    one["files"] = json!({"a": "the owner's text"});
    let folder = sandbox.routine("read", &json!({"input": input}), READER, &json!({"one": one}));
    sandbox.json(0, &["save", &folder]);
    sandbox
}

/// A second project beside the first.
pub(crate) fn other_project(sandbox: &Sandbox) -> String {
    let file = sandbox.write(sandbox.root.join("other/a"), "other");
    file.parent().unwrap().to_str().unwrap().to_owned()
}

pub(crate) fn code(answer: &Value) -> &str {
    answer["error"]["code"].as_str().unwrap_or_else(|| panic!("no error in {answer}"))
}

#[track_caller]
pub(crate) fn assert_mentions(value: &Value, words: &str) {
    assert!(value.to_string().contains(words), "{words:?} is not in {value}");
}
