//! Single changes to a value, aimed at the edges of its schema.

use serde_json::{Value, json};

use super::values::{Fill, Maker, number};
use crate::json::abridge;
use crate::schema::Node;

const MAX_DEPTH: usize = 5;
/// The most probes of one value. Outer places come first.
const MAX_PROBES: usize = 2000;

/// A value that differs from a base in one place. It may or may not be valid.
#[derive(Clone, Debug)]
pub(crate) struct Probe {
    /// The change, for people: "`/top` at its minimum".
    pub(crate) name: String,
    pub(crate) value: Value,
}

/// Each field left out, each wrong type, each boundary and each listed value.
pub(crate) fn probes(schema: &Value, base: &Value, maker: &mut Maker) -> Vec<Probe> {
    let mut found = Vec::new();
    let mut places = vec![(String::new(), Node::root(schema), base.clone())];
    let mut next = 0;
    while let Some((place, node, whole)) = places.get(next).cloned() {
        next += 1;
        if found.len() >= MAX_PROBES {
            break;
        }
        let subject = if place.is_empty() { "the input".to_owned() } else { format!("`{place}`") };
        let mut propose = |what: &str, value| {
            found.push(Probe { name: format!("{subject} {what}"), value });
        };
        if let Some(value) = without(&whole, &place) {
            propose("left out", value);
        }
        for node in [node].into_iter().chain(node.branches()) {
            for (what, value) in replacements(node, maker) {
                propose(&what, with(&whole, &place, value));
            }
            if place.matches('/').count() < MAX_DEPTH && places.len() < MAX_PROBES {
                places.extend(inner_places(node, &place, &whole, maker));
            }
        }
    }
    found
}

/// The places inside `place`, each with a whole value that has something there.
fn inner_places<'a>(
    node: Node<'a>,
    place: &str,
    whole: &Value,
    maker: &mut Maker,
) -> Vec<(String, Node<'a>, Value)> {
    let here = whole.pointer(place).cloned().unwrap_or_default();
    let inner: Vec<_> = match &here {
        Value::Object(_) => node.properties(),
        Value::Array(_) => node.items().map(|items| ("0", items)).into_iter().collect(),
        _ => Vec::new(),
    };
    let filled = inner.into_iter().filter_map(|(key, node)| {
        let mut here = here.clone();
        match &mut here {
            Value::Object(fields) if !fields.contains_key(key) => {
                fields.insert(key.to_owned(), maker.make(node, Fill::Least)?);
            }
            Value::Array(items) if items.is_empty() => items.push(maker.make(node, Fill::Least)?),
            _ => {}
        }
        let inner = format!("{place}/{}", key.replace('~', "~0").replace('/', "~1"));
        Some((inner, node, with(whole, place, here)))
    });
    filled.collect()
}

fn replacements(node: Node<'_>, maker: &mut Maker) -> Vec<(String, Value)> {
    let is = |value: Value| (format!("as {}", abridge(&value.to_string(), 40)), value);
    let listed = node.get("enum").and_then(Value::as_array).into_iter().flatten().cloned();
    let made = maker.make(node, Fill::Random);
    let kinds = [json!(null), json!(true), json!(1), json!(0.5), json!("a"), json!([]), json!({})];
    let mut all: Vec<_> = listed.chain(made).chain(kinds).map(is).collect();
    for (keyword, outward) in
        [("minimum", -1.0), ("maximum", 1.0), ("exclusiveMinimum", 1.0), ("exclusiveMaximum", -1.0)]
    {
        let Some(bound) = node.get(keyword).filter(|bound| bound.is_number()) else { continue };
        all.push(is(bound.clone()));
        all.extend(bound.as_f64().map(|bound| is(number(bound + outward))));
    }
    for (keyword, kind, unit) in [
        ("minLength", "string", "characters"),
        ("maxLength", "string", "characters"),
        ("minItems", "array", "items"),
        ("maxItems", "array", "items"),
    ] {
        let bound = node.get(keyword).and_then(Value::as_u64);
        let Some(bound) = bound.and_then(|it| usize::try_from(it).ok()) else { continue };
        let beyond =
            if keyword.starts_with("min") { bound.checked_sub(1) } else { bound.checked_add(1) };
        for length in [bound].into_iter().chain(beyond) {
            let value = maker.sized(node, kind, length);
            all.extend(value.map(|value| (format!("with {length} {unit}"), value)));
        }
    }
    for kind in node.types() {
        match kind {
            "string" => all.extend([json!(""), json!("é \"😀\" (")].map(is)),
            "integer" | "number" => all.extend([json!(0), json!(-1)].map(is)),
            "boolean" => all.push(is(json!(false))),
            _ => {}
        }
    }
    if let Some(Value::Object(mut fields)) = maker.make(node, Fill::Least) {
        fields.insert("unexpected".to_owned(), json!(1));
        all.push(("with an undeclared field".to_owned(), fields.into()));
    }
    all
}

fn with(whole: &Value, place: &str, value: Value) -> Value {
    let mut whole = whole.clone();
    if let Some(there) = whole.pointer_mut(place) {
        *there = value;
    }
    whole
}

fn without(whole: &Value, place: &str) -> Option<Value> {
    let (parent, key) = place.rsplit_once('/')?;
    let mut whole = whole.clone();
    let fields = whole.pointer_mut(parent)?.as_object_mut()?;
    fields.shift_remove(&key.replace("~1", "/").replace("~0", "~"))?;
    Some(whole)
}
