//! JSON Schema as contracts use it: validation, defaults, typed arguments and signatures.

mod arguments;
mod node;
mod signature;

use jsonschema::error::ValidationErrorKind;
use serde_json::Value;

pub use self::arguments::{from_pairs, rewrite_paths};
pub(crate) use self::node::Node;
pub(crate) use self::signature::brief_signature;
pub use self::signature::{signature, type_of};
use crate::Error;
use crate::json::abridge;

/// A schema that is known to be valid and self-contained.
#[derive(Debug)]
pub struct Schema {
    document: Value,
    validator: jsonschema::Validator,
}

impl Schema {
    /// Compiles a schema. `role` names it in errors: "input" or "output".
    pub fn new(role: &str, document: &Value) -> Result<Self, Error> {
        match jsonschema::options().offline().build(document) {
            Ok(validator) => Ok(Self { document: document.clone(), validator }),
            Err(error) if matches!(error.kind(), ValidationErrorKind::Referencing(_)) => {
                Err(Error::with_hint(
                    format!("The {role} schema has a reference that it cannot resolve: {error}"),
                    "A `$ref` never leaves the document. Put the definition under `$defs` and refer to `#/$defs/NAME`.",
                ))
            }
            Err(error) => Err(Error::bad_request(format!(
                "The {role} schema is invalid: {}",
                describe(&error)
            ))),
        }
    }

    /// Says how `value` breaks the schema: its first few faults, each with its place.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        if self.validator.is_valid(value) {
            return Ok(());
        }
        let faults: Vec<_> =
            self.validator.iter_errors(value).take(5).map(|it| describe(&it)).collect();
        Err(faults.join("; "))
    }

    /// Fills in the `default` of every property that `value` leaves out.
    pub fn fill_defaults(&self, value: &mut Value) {
        Node::root(&self.document).walk(value, &mut |node, value| {
            let Value::Object(fields) = value else { return };
            for (name, property) in node.properties() {
                if let Some(default) = property.get("default") {
                    fields.entry(name).or_insert_with(|| default.clone());
                }
            }
        });
    }
}

pub(crate) fn describe(error: &jsonschema::ValidationError<'_>) -> String {
    // The value is cut by itself, so that a large one cannot push out what is wrong with it.
    let fault = error.masked_with(abridge(&error.instance().to_string(), 80)).to_string();
    match error.instance_path().as_str() {
        "" => abridge(&fault, 400),
        path => format!("at {}, {}", abridge(path, 200), abridge(&fault, 400)),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_reference_never_leaves_the_document() {
        for target in ["https://example.invalid/a.json", "file:///etc/hostname", "other.json"] {
            let error = Schema::new("input", &json!({"$ref": target})).unwrap_err();
            assert!(error.refusal().hint.unwrap().contains("never leaves"), "{error}");
        }
    }

    #[test]
    fn an_invalid_schema_names_the_place() {
        let error = Schema::new("input", &json!({"properties": {"a": {"type": "strng"}}}));
        assert!(error.unwrap_err().to_string().contains("/properties/a/type"));
    }

    #[test]
    fn defaults_are_filled_through_references_and_arrays() {
        let document = json!({
            "$defs": {"row": {"properties": {"n": {"default": 1}}}},
            "allOf": [{"properties": {"top": {"default": 5}}}],
            "properties": {"rows": {"items": {"$ref": "#/$defs/row"}}, "kept": {"default": 1}},
        });
        let mut value = json!({"rows": [{}, {"n": 2}], "kept": null});
        Schema::new("input", &document).unwrap().fill_defaults(&mut value);
        assert_eq!(value, json!({"rows": [{"n": 1}, {"n": 2}], "kept": null, "top": 5}));
    }

    #[test]
    fn a_default_that_contains_itself_ends() {
        let document =
            json!({"default": {}, "properties": {"a": {"$ref": "#"}, "b": {"$ref": "#"}}});
        let mut value = json!({});
        Schema::new("input", &document).unwrap().fill_defaults(&mut value);
        assert!(value["a"]["b"].is_object());
    }
}
