//! JSON values compared and written by meaning: key order and `1` against `1.0` do not matter.

use std::fmt::Write;

use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

/// The first place where two values differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// The place, as a JSON Pointer.
    pub path: String,
    /// The expected value there; left out when nothing was expected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<Value>,
    /// The actual value there; left out when it is missing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actual: Option<Value>,
}

impl Difference {
    /// The same difference, seen from the object or array that holds it under `key`.
    #[must_use]
    pub fn under(mut self, key: &str) -> Self {
        self.path = format!("/{}{}", key.replace('~', "~0").replace('/', "~1"), self.path);
        self
    }
}

/// Finds the first difference, in the order of `expected`.
pub fn first_difference(expected: &Value, actual: &Value) -> Option<Difference> {
    differ(Some(expected), Some(actual))
}

fn differ(expected: Option<&Value>, actual: Option<&Value>) -> Option<Difference> {
    match (expected, actual) {
        (Some(Value::Object(a)), Some(Value::Object(b))) => {
            let mut keys = a.keys().chain(b.keys().filter(|key| !a.contains_key(*key)));
            keys.find_map(|key| Some(differ(a.get(key), b.get(key))?.under(key)))
        }
        (Some(Value::Array(a)), Some(Value::Array(b))) => (0..a.len().max(b.len()))
            .find_map(|index| Some(differ(a.get(index), b.get(index))?.under(&index.to_string()))),
        (Some(Value::Number(a)), Some(Value::Number(b))) if spell(a) == spell(b) => None,
        _ if expected == actual => None,
        _ => Some(Difference {
            path: String::new(),
            expected: expected.cloned(),
            actual: actual.cloned(),
        }),
    }
}

/// One spelling per number. Integers keep every digit, as a routine sees them.
fn spell(number: &Number) -> String {
    let text = number.as_str();
    match number.as_f64() {
        Some(0.0) => "0".to_owned(),
        Some(float) if text.contains(['.', 'e', 'E']) => float.to_string(),
        _ => text.to_owned(),
    }
}

/// Writes a value so that equal values give equal text.
pub fn canonical(value: &Value) -> String {
    let mut text = String::new();
    write_canonical(value, &mut text);
    text
}

fn write_canonical(value: &Value, text: &mut String) {
    match value {
        Value::Object(object) => {
            let mut entries: Vec<_> = object.iter().collect();
            entries.sort_unstable_by_key(|(key, _)| *key);
            text.push('{');
            for (index, (key, value)) in entries.into_iter().enumerate() {
                let comma = if index == 0 { "" } else { "," };
                let _ = write!(text, "{comma}{}:", Value::from(key.as_str()));
                write_canonical(value, text);
            }
            text.push('}');
        }
        Value::Array(items) => {
            text.push('[');
            for (index, item) in items.iter().enumerate() {
                text.push_str(if index == 0 { "" } else { "," });
                write_canonical(item, text);
            }
            text.push(']');
        }
        Value::Number(number) => text.push_str(&spell(number)),
        other => text.push_str(&other.to_string()),
    }
}

/// The JSON value of one of this project's own types, none of which can fail to serialise.
pub fn to_value(value: &impl Serialize) -> Value {
    serde_json::to_value(value).expect("every map in these types has string keys")
}

/// The published name of a plain enum's variant.
pub fn to_word(value: &impl Serialize) -> String {
    to_value(value).as_str().unwrap_or_default().to_owned()
}

/// The JSON text of one of this project's own types.
pub fn to_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every map in these types has string keys")
}

/// Indented JSON text with a final newline, for a file that people read.
pub fn to_file_text(value: &impl Serialize) -> String {
    format!("{:#}\n", to_value(value))
}

/// Cuts text to at most `max_chars` characters, marking the cut.
pub fn abridge(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    fn parse(text: &str) -> Value {
        serde_json::from_str(text).unwrap()
    }

    #[test]
    fn key_order_and_number_spelling_do_not_matter() {
        let a = parse(r#"{"a":1,"b":[1e2,-0.0,0.50]}"#);
        let b = parse(r#"{"b":[100,0,0.5],"a":1.0}"#);
        assert_eq!(first_difference(&a, &b), None);
        assert_eq!(canonical(&a), canonical(&b));
    }

    #[test]
    fn large_integers_differ_by_their_last_digit() {
        let (a, b) = (parse("123456789012345678901234"), parse("123456789012345678901235"));
        assert!(first_difference(&a, &b).is_some());
    }

    #[test]
    fn a_missing_value_is_not_null() {
        let difference = first_difference(&json!({"a/b": [1, null]}), &json!({"a/b": [1]}));
        assert_eq!(to_value(&difference), json!({"path": "/a~1b/1", "expected": null}));
    }

    fn values() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            Just(Value::Null),
            (0..3).prop_map(Value::from),
            (0..3).prop_map(|n| Value::from(f64::from(n))),
            "[a\"]?".prop_map(Value::from),
        ];
        leaf.prop_recursive(3, 8, 2, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
                prop::collection::vec(("[a/~]", inner), 0..3).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

        #[test]
        fn differences_agree_with_canonical_text(a in values(), b in values()) {
            let difference = first_difference(&a, &b);
            prop_assert_eq!(difference.is_none(), canonical(&a) == canonical(&b));
            prop_assert_eq!(first_difference(&a, &parse(&canonical(&a))), None);
            if let Some(difference) = difference {
                prop_assert_eq!(a.pointer(&difference.path), difference.expected.as_ref());
                prop_assert_eq!(b.pointer(&difference.path), difference.actual.as_ref());
            }
        }
    }
}
