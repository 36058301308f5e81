//! Input as it is typed on a command line.

use serde_json::{Map, Value};

use super::Node;
use crate::Error;

/// Builds an input object from `KEY=VALUE` words, each typed by the schema.
///
/// Text stays text where the schema allows a string, so `id=007` keeps its zeros. A repeated key
/// fills an array. A value that fits no allowed type is left as text for validation to name.
pub fn from_pairs(schema: &Value, pairs: &[String]) -> Result<Value, Error> {
    let mut input = Map::new();
    for pair in pairs {
        let Some((key, text)) = pair.split_once('=').filter(|(key, _)| !key.is_empty()) else {
            return Err(Error::with_hint(
                format!("`{pair}` is not KEY=VALUE."),
                "Give the input as KEY=VALUE words, or as JSON with `--input`.",
            ));
        };
        let node = Node::root(schema).property(key);
        let value = typed(node, text);
        match (input.get_mut(key), value) {
            (None, value) => drop(input.insert(key.to_owned(), value)),
            (Some(Value::Array(items)), Value::Array(more)) => items.extend(more),
            (Some(Value::String(first)), Value::String(second)) if array_of(node).is_some() => {
                input[key] = vec![std::mem::take(first), second].into();
            }
            (Some(Value::Array(items)), value) if array_of(node).is_some() => items.push(value),
            _ => return Err(Error::bad_request(format!("`{key}` is given more than once."))),
        }
    }
    Ok(input.into())
}

/// The node and its branches.
fn choices(node: Option<Node<'_>>) -> impl Iterator<Item = Node<'_>> {
    node.into_iter().flat_map(|node| [node].into_iter().chain(node.branches()))
}

fn array_of(node: Option<Node<'_>>) -> Option<Node<'_>> {
    choices(node).find(|choice| choice.types().contains(&"array"))
}

fn typed(node: Option<Node<'_>>, text: &str) -> Value {
    let types: Vec<_> = choices(node).flat_map(Node::types).collect();
    let listed = |choice: Node<'_>| {
        let options = choice.get("enum").and_then(Value::as_array).into_iter().flatten();
        options.chain(choice.get("const")).any(|option| option == text)
    };
    let parsed = serde_json::from_str::<Value>(text).ok();
    match (parsed, array_of(node)) {
        (Some(array @ Value::Array(_)), Some(_)) => array,
        _ if types.contains(&"string") || choices(node).any(listed) => text.into(),
        (_, Some(array)) => vec![typed(array.items(), text)].into(),
        (parsed, None) => parsed.unwrap_or_else(|| text.into()),
    }
}

/// Passes every string with `"format": "path"` through `rewrite`.
pub fn rewrite_paths(schema: &Value, input: &mut Value, rewrite: &dyn Fn(&str) -> String) {
    let is_path = |node: Node<'_>| node.get("format").is_some_and(|format| format == "path");
    Node::root(schema).walk(input, &mut |node, value| match value {
        Value::String(path) if choices(Some(node)).any(is_path) => *path = rewrite(path),
        // The walk follows only what always applies, so a list in a branch is met here.
        Value::Array(items) if node.branches().into_iter().filter_map(Node::items).any(is_path) => {
            for item in items {
                if let Value::String(path) = item {
                    *path = rewrite(path);
                }
            }
        }
        _ => {}
    });
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn input(words: &str) -> Result<Value, Error> {
        let schema = json!({"properties": {
            "id": {"type": "string"}, "top": {"type": "integer"}, "all": {"type": "boolean"},
            "seeds": {"type": "array", "items": {"type": "integer"}}, "mode": {"enum": ["1", "x"]},
            "paths": {"type": ["string", "array"]},
        }});
        from_pairs(&schema, &words.split(' ').map(String::from).collect::<Vec<_>>())
    }

    #[test]
    fn words_are_typed_by_the_schema() {
        assert_eq!(
            input("id=123 top=3 all=true seeds=1 seeds=[2,3] mode=1 other=a=b paths=a paths=b")
                .unwrap(),
            json!({"id": "123", "top": 3, "all": true, "seeds": [1, 2, 3], "mode": "1", "other": "a=b", "paths": ["a", "b"]})
        );
    }

    #[test]
    fn a_stray_or_repeated_word_is_refused() {
        assert!(input("app.log").is_err());
        assert!(input("top=1 top=2").is_err());
    }

    #[test]
    fn only_paths_are_rewritten() {
        let path = json!({"type": "string", "format": "path"});
        let schema = json!({"properties": {"a": path, "b": {"items": path}, "c": {"anyOf": [path, {"items": path}]}}});
        let mut value = json!({"a": "x", "b": ["y"], "c": ["z"], "d": "w"});
        rewrite_paths(&schema, &mut value, &|path| format!("sub/{path}"));
        assert_eq!(value, json!({"a": "sub/x", "b": ["sub/y"], "c": ["sub/z"], "d": "w"}));
    }
}
