//! Reads nodes of Chromium's accessibility tree.

use clearings_core::check::Control;
use serde_json::Value;

/// The nodes of a reply that assistive technology is shown.
pub(super) fn shown(reply: &Value) -> impl Iterator<Item = &Value> {
    reply["nodes"].as_array().into_iter().flatten().filter(|node| node["ignored"] != true)
}

/// Whether a node is a heading, an announcement or something that a person can use.
pub(super) fn is_notable(node: &Value) -> bool {
    let role = node["role"]["value"].as_str().unwrap_or_default();
    let is_usable = property(node, "focusable") || property(node, "disabled");
    matches!(role, "heading" | "alert" | "status" | "dialog")
        || (is_usable && role != "RootWebArea")
}

pub(super) fn control(node: &Value) -> Control {
    let text =
        |field: &str| Some(node[field]["value"].as_str().unwrap_or_default().trim().to_owned());
    Control {
        role: text("role"),
        label: text("name"),
        checked: Some(property(node, "checked") || property(node, "pressed")),
        expanded: Some(property(node, "expanded")),
        disabled: Some(property(node, "disabled")),
        readonly: Some(property(node, "readonly")),
        invalid: Some(property(node, "invalid")),
        focused: Some(property(node, "focused")),
        value: None,
    }
}

/// Some states are booleans, and others are words such as `"true"` or `"spelling"`.
fn property(node: &Value, name: &str) -> bool {
    let mut properties = node["properties"].as_array().into_iter().flatten();
    properties.find(|property| property["name"] == name).is_some_and(|property| {
        let value = &property["value"]["value"];
        *value == true || value.as_str().is_some_and(|word| !matches!(word, "false" | "mixed"))
    })
}
