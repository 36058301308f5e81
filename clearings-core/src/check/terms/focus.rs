//! Cuts the comparison of two schemas into small ones. Proofs about whole schemas take time that is
//! cubic in the number of changes, and the values that are tried would miss most of them.

use std::collections::HashSet;

use serde_json::{Map, Value};

/// Among these keywords, an optional field has no bearing on anything but itself.
const PLAIN: &str = "type properties required additionalProperties items title description $schema";

/// An old schema and a new one.
type Pair = [Value; 2];

/// One schema accepts all that the other does just when that holds in each of these pairs.
pub(super) fn parts(mut pair: Pair) -> Vec<Pair> {
    // A reference may lead into any field.
    let refers = |schema: &Value| {
        let text = schema.to_string();
        ["$ref", "$dynamicRef", "$recursiveRef"].iter().any(|keyword| text.contains(keyword))
    };
    if pair.iter().any(refers) {
        return vec![pair];
    }
    let [old, new] = &mut pair;
    let changed = take_optional(&[], old, new);
    let with = |(path, field): &(Vec<String>, Pair)| {
        let inner = parts(field.clone()).into_iter().map(|inner| {
            let mut part = pair.clone();
            for (schema, field) in part.iter_mut().zip(inner) {
                *path.iter().fold(schema, |inside, key| &mut inside[key]) = field;
            }
            part
        });
        inner.collect::<Vec<_>>()
    };
    let rest = (changed.is_empty() || pair[0] != pair[1]).then(|| pair.clone());
    rest.into_iter().chain(changed.iter().flat_map(with)).collect()
}

/// Takes out the optional fields that both schemas declare, and gives those that differ, each with
/// the keys that lead to it.
fn take_optional(path: &[String], old: &mut Value, new: &mut Value) -> Vec<(Vec<String>, Pair)> {
    let under = |keys: &[&str]| -> Vec<_> {
        path.iter().cloned().chain(keys.iter().map(ToString::to_string)).collect()
    };
    let (Some(old), Some(new)) = (old.as_object_mut(), new.as_object_mut()) else {
        return Vec::new();
    };
    let is_plain = |keyword: &String| PLAIN.split(' ').any(|plain| plain == keyword);
    // A field that is taken out falls under `additionalProperties`, so that must be alike.
    if !old.keys().chain(new.keys()).all(is_plain)
        || old.get("additionalProperties") != new.get("additionalProperties")
    {
        return Vec::new();
    }
    let items = old.get_mut("items").zip(new.get_mut("items"));
    let mut changed =
        items.map_or_default(|(old, new)| take_optional(&under(&["items"]), old, new));
    let required: HashSet<_> = required(old).chain(required(new)).collect();
    let (Some(Value::Object(old)), Some(Value::Object(new))) =
        (old.get_mut("properties"), new.get_mut("properties"))
    else {
        return changed;
    };
    let mut taken = HashSet::new();
    for (name, was) in old.iter_mut() {
        let Some(is) = new.get_mut(name) else { continue };
        // A default makes a field part of every call.
        if required.contains(name) || [&was, &is].iter().any(|it| has_default(it)) {
            changed.extend(take_optional(&under(&["properties", name]), was, is));
            continue;
        }
        taken.insert(name.clone());
        changed
            .extend((was != is).then(|| (under(&["properties", name]), [was.take(), is.take()])));
    }
    for fields in [old, new] {
        fields.retain(|name, _| !taken.contains(name));
    }
    changed
}

/// Whether the schema, or one inside it, may have a default.
pub(super) fn has_default(schema: &Value) -> bool {
    schema.to_string().contains("\"default\"")
}

fn required(schema: &Map<String, Value>) -> impl Iterator<Item = String> {
    let names = schema.get("required").and_then(Value::as_array).into_iter().flatten();
    names.filter_map(Value::as_str).map(str::to_owned)
}
