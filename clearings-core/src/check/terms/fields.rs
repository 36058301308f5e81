//! What two schemas mean to callers beyond the values that they accept: declared fields, defaults
//! and formats.

use serde_json::{Map, Value};

use super::Role;
use crate::check::{Finding, Safety};
use crate::json::{abridge, first_difference};

/// Labels those changes, and rewrites both schemas to describe what callers really send.
pub(super) fn reconcile(role: Role, current: &mut Value, target: &mut Value) -> Vec<Finding> {
    let mut findings = Vec::new();
    walk(role, "", current, target, &mut findings);
    if role == Role::Input {
        excuse_defaults(current);
        excuse_defaults(target);
    }
    findings
}

fn walk(role: Role, place: &str, old: &mut Value, new: &mut Value, findings: &mut Vec<Finding>) {
    let (Some(old), Some(new)) = (old.as_object_mut(), new.as_object_mut()) else { return };
    for keyword in ["default", "format"].into_iter().filter(|_| role == Role::Input) {
        let [was, is] = [&old, &new].map(|schema| schema.get(keyword).cloned().unwrap_or_default());
        if first_difference(&was, &is).is_some() {
            let [was, is] = [was, is].map(|value| match value {
                Value::Null => "none".to_owned(),
                value => abridge(&value.to_string(), 80),
            });
            let message = format!("The {keyword} of input `{place}` goes from {was} to {is}.");
            findings.push(Finding::change(Safety::Review, &format!("change-{keyword}"), message));
        }
    }
    for keyword in ["properties", "$defs", "definitions"] {
        let fields = old.get_mut(keyword).and_then(Value::as_object_mut);
        for (name, old) in fields.into_iter().flatten() {
            let Some(new) = new.get_mut(keyword).and_then(|it| it.get_mut(name)) else { continue };
            let parent =
                if keyword == "properties" { place.to_owned() } else { format!("#/{keyword}") };
            walk(role, &format!("{parent}/{name}"), old, new, findings);
        }
    }
    if let (Some(old), Some(new)) = (old.get_mut("items"), new.get_mut("items")) {
        walk(role, &format!("{place}/0"), old, new, findings);
    }
    compare_declared(role, place, old, new, findings);
}

fn compare_declared(
    role: Role,
    place: &str,
    old: &mut Map<String, Value>,
    new: &Map<String, Value>,
    findings: &mut Vec<Finding>,
) {
    let (was, is) = (declared(old), declared(new));
    let mut note = |safety, kind, name: &str, change: &str| {
        let message = format!("The {} {change} `{place}/{name}`.", role.name());
        findings
            .push(Finding::change(safety, kind, message).with("path", format!("{place}/{name}")));
    };
    for name in was.iter().filter(|name| !is.contains(name)) {
        if role == Role::Input && is_plainly_open(new) {
            note(Safety::Review, "drop-field", name, "still accepts but no longer declares");
        }
    }
    for name in is.iter().filter(|name| !was.contains(name)) {
        if !is_plainly_open(old) || (role == Role::Input && requires(old, name)) {
            continue;
        }
        let defaulted = new["properties"][name].get("default").is_some();
        if role == Role::Output || defaulted || !requires(new, name) {
            note(Safety::Safe, "add-field", name, "gains");
        }
        if role == Role::Input {
            // No caller sends a field that was never declared.
            old.entry("properties").or_insert(Value::Null)[name] = Value::Bool(false);
        }
    }
}

fn declared(schema: &Map<String, Value>) -> Vec<String> {
    let fields = schema.get("properties").and_then(Value::as_object);
    fields.into_iter().flat_map(Map::keys).cloned().collect()
}

fn requires(schema: &Map<String, Value>, name: &str) -> bool {
    schema.get("required").and_then(Value::as_array).is_some_and(|all| all.contains(&name.into()))
}

/// Whether `properties` is all that the schema says of an object's fields.
fn is_plainly_open(schema: &Map<String, Value>) -> bool {
    let others = "additionalProperties patternProperties unevaluatedProperties propertyNames \
        minProperties dependentRequired dependentSchemas dependencies $ref allOf anyOf oneOf if \
        enum const";
    !others.split_whitespace().any(|keyword| schema.contains_key(keyword))
}

/// A default is filled in before validation, so a caller may leave its field out.
fn excuse_defaults(schema: &mut Value) {
    let Some(schema) = schema.as_object_mut() else { return };
    let mut defaulted = declared(schema);
    defaulted.retain(|name| schema["properties"][name].get("default").is_some());
    if let Some(required) = schema.get_mut("required").and_then(Value::as_array_mut) {
        required.retain(|name| !defaulted.iter().any(|it| name == it));
    }
    let fields = schema.get_mut("properties").and_then(Value::as_object_mut);
    fields.into_iter().flat_map(Map::values_mut).for_each(excuse_defaults);
    schema.get_mut("items").into_iter().for_each(excuse_defaults);
}
