//! Loose terms for source that came without a contract. They must not refuse tomorrow's data.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Map, Value, json};

use crate::{Capability, Example, Examples, Expected, Fixtures};

/// The capabilities that a source's imports need. No import says which endpoint `http` would read.
pub(super) fn capabilities(imports: &[String]) -> BTreeSet<Capability> {
    let needed = |import: &String| match import.as_str() {
        "file" | "glob" | "grep" => Some(Capability::Files),
        "git" => Some(Capability::Git),
        "piped" => Some(Capability::Piped),
        _ => None,
    };
    imports.iter().filter_map(needed).collect()
}

/// The type of each field. Those that every example gives are required.
pub(super) fn input(examples: &Examples) -> Value {
    let mut schema = of_kind(examples.values().map(|example| &example.input));
    if schema["type"] != "object" {
        return schema;
    }
    let (mut properties, mut required) = (Map::new(), Vec::new());
    let fields = examples.values().filter_map(|example| example.input.as_object());
    for name in fields.flat_map(Map::keys) {
        if !properties.contains_key(name) {
            properties.insert(name.clone(), field(examples, name));
            if examples.values().all(|example| example.input.get(name).is_some()) {
                required.push(name);
            }
        }
    }
    schema["properties"] = properties.into();
    schema["required"] = json!(required);
    schema
}

fn field(examples: &Examples, name: &str) -> Value {
    let values = || examples.values().filter_map(|example| example.input.get(name));
    let mut schema = of_kind(values());
    let names_a_file = |example: &Example| {
        let Fixtures { root, files, .. } = &example.fixtures;
        let whole = |path: &str| root.as_deref().unwrap_or(Path::new("/")).join(path);
        let given = example.input[name].as_str().map(whole);
        given.is_some_and(|given| files.keys().any(|file| whole(file) == given))
    };
    if examples.values().any(names_a_file) {
        schema["format"] = "path".into();
    }
    schema
}

/// Only the outermost kind: keys may be data, and any value may be null another day.
pub(super) fn output(examples: &Examples) -> Value {
    let outputs = examples.values().filter_map(|example| match &example.expected {
        Expected::Completed { output } => Some(output),
        Expected::NeedsAgent { .. } => None,
    });
    of_kind(outputs)
}

/// A schema for the one kind that all the values are of, or for anything.
fn of_kind<'a>(values: impl Iterator<Item = &'a Value>) -> Value {
    let kind = |value: &Value| match value {
        Value::Null => None,
        Value::Bool(_) => Some("boolean"),
        Value::Number(_) => Some("number"),
        Value::String(_) => Some("string"),
        Value::Array(_) => Some("array"),
        Value::Object(_) => Some("object"),
    };
    match Vec::from_iter(values.map(kind).collect::<BTreeSet<_>>())[..] {
        [Some(kind)] => json!({"type": kind}),
        _ => json!({}),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_admit_every_example_and_more() {
        let expected = json!({"status": "completed", "output": {"ERROR": 2}});
        let examples = serde_json::from_value(json!({
            "a": {"input": {"path": "a.log", "top": 3, "tag": null}, "files": {"a.log": ""}, "expected": expected},
            "b": {"input": {"path": "b.log", "tag": "x"}, "expected": expected},
        }));
        let examples = examples.unwrap();
        let properties = json!({"path": {"type": "string", "format": "path"}, "top": {"type": "number"}, "tag": {}});
        assert_eq!(
            input(&examples),
            json!({"type": "object", "properties": properties, "required": ["path", "tag"]})
        );
        assert_eq!(output(&examples), json!({"type": "object"}));
    }
}
