//! A contract in one line of TypeScript, complete enough to call the routine.

use serde_json::Value;

use super::Node;
use crate::{Capability, RoutineName, Terms};

/// Deeper than this a type is written as `unknown`, which also ends recursive schemas.
const MAX_DEPTH: usize = 5;

/// How to call a routine and what it gives.
pub fn signature(name: &RoutineName, terms: &Terms) -> String {
    spell(name, terms, &format!(" -> {}", type_of(&terms.output)))
}

/// The same for a list, where what a routine gives is left out if it is long.
pub(crate) fn brief_signature(name: &RoutineName, terms: &Terms) -> String {
    let output = format!(" -> {}", type_of(&terms.output));
    spell(name, terms, if output.len() <= 120 { &output } else { "" })
}

fn spell(name: &RoutineName, terms: &Terms, output: &str) -> String {
    let mut text = format!("{name}({}){output}", type_of(&terms.input));
    if terms.capabilities.contains(&Capability::Piped) {
        text += &format!(" // for a command's output, in a shell: clearings run {name} -- COMMAND");
    }
    text
}

/// A schema as a TypeScript type, with defaults.
pub fn type_of(schema: &Value) -> String {
    render(Node::root(schema), 0)
}

fn render(node: Node<'_>, depth: usize) -> String {
    let (types, branches) = (node.types(), node.branches());
    let options: Vec<String> = if depth > MAX_DEPTH {
        Vec::new()
    } else if let Some(constant) = node.get("const") {
        vec![constant.to_string()]
    } else if let Some(Value::Array(values)) = node.get("enum") {
        values.iter().map(Value::to_string).collect()
    } else if !types.is_empty() {
        types.iter().map(|name| render_type(node, name, depth)).collect()
    } else if !node.properties().is_empty() {
        vec![render_type(node, "object", depth)]
    } else {
        branches.into_iter().map(|branch| render(branch, depth + 1)).collect()
    };
    if options.is_empty() { "unknown".to_owned() } else { options.join(" | ") }
}

fn render_type(node: Node<'_>, name: &str, depth: usize) -> String {
    match name {
        "array" => {
            let item = node.items().map_or("unknown".to_owned(), |item| render(item, depth + 1));
            let is_union = item.contains(" | ") && !(item.starts_with('{') && item.ends_with('}'));
            if is_union { format!("({item})[]") } else { format!("{item}[]") }
        }
        "object" => {
            let mut fields: Vec<_> = (node.properties().into_iter())
                .map(|(key, property)| render_field(key, node.requires(key), property, depth))
                .collect();
            if let Some(rest) = node.get("additionalProperties").filter(|rest| rest.is_object()) {
                fields.push(format!("[key: string]: {}", render(node.at(rest), depth + 1)));
            }
            format!("{{{}}}", fields.join(", "))
        }
        other => other.to_owned(),
    }
}

fn render_field(key: &str, required: bool, property: Node<'_>, depth: usize) -> String {
    let is_word = key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let key = if is_word { key.to_owned() } else { Value::from(key).to_string() };
    let kind = render(property, depth + 1);
    match property.get("default") {
        Some(default) => format!("{key}?: {kind} = {default}"),
        None if required => format!("{key}: {kind}"),
        None => format!("{key}?: {kind}"),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_schema_reads_as_typescript() {
        let schema = json!({"type": "object", "required": ["path"], "properties": {
            "path": {"type": "string"},
            "top": {"type": "integer", "default": 5},
            "by-level": {"type": "array", "items": {"enum": ["a", "b"]}},
            "totals": {"type": "object", "additionalProperties": {"type": ["number", "null"]}},
        }});
        assert_eq!(
            type_of(&schema),
            r#"{path: string, top?: integer = 5, "by-level"?: ("a" | "b")[], totals?: {[key: string]: number | null}}"#
        );
    }

    #[test]
    fn a_recursive_schema_ends() {
        assert!(
            type_of(&json!({"type": "array", "items": {"$ref": "#"}})).starts_with("unknown[]")
        );
    }
}
