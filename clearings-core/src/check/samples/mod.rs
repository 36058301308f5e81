//! Values made from a JSON Schema. Everything here only proposes: a validator has the last word.

mod probes;
mod text;
mod values;

use jsonschema::Validator;
use serde_json::Value;

pub(super) use self::probes::probes;
pub(super) use self::values::{Fill, Maker};
use crate::schema::Node;

/// How many proposals are made before a value counts as not generated.
const ATTEMPTS: usize = 60;

/// Makes values that satisfy one schema, formats included.
pub(super) struct Sampler {
    /// The canonical form folds `allOf`, `not` and `if` into plain alternatives. The schema as
    /// written serves where there is no such form.
    forms: Vec<Value>,
    strict: Option<Validator>,
    maker: Maker,
}

impl Sampler {
    pub(super) fn new(schema: &Value, seed: u64) -> Self {
        let options = jsonschema::canonical::options().offline().should_validate_formats(true);
        let canonical = options.canonicalize(schema).map(|form| form.to_json_schema());
        let strict = jsonschema::options().offline().should_validate_formats(true).build(schema);
        let forms = [schema.clone()].into_iter().chain(canonical).collect();
        Self { forms, strict: strict.ok(), maker: Maker::new(seed) }
    }

    /// Whether `value` satisfies the schema and its formats.
    pub(super) fn accepts(&self, value: &Value) -> bool {
        self.strict.as_ref().is_some_and(|strict| strict.is_valid(value))
    }

    /// A valid value, if one can be made.
    pub(super) fn sample(&mut self, fill: Fill) -> Option<Value> {
        (0..ATTEMPTS).find_map(|attempt| {
            let form = &self.forms[attempt % self.forms.len()];
            let fill = if attempt < ATTEMPTS / 4 { fill } else { Fill::Random };
            self.maker.make(Node::root(form), fill).filter(|value| self.accepts(value))
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn hard_schemas_get_valid_values() {
        let formats = "date date-time time duration email hostname ipv4 ipv6 uri uri-reference \
            uuid regex json-pointer path";
        let formats = formats.split_whitespace().map(|it| json!({"type": "string", "format": it}));
        let schemas = [
            json!({"type": "string", "pattern": "^[A-Z]{3}-\\d{4}(\\.x)?$"}),
            json!({"type": "string", "pattern": "^(?!\\.)[a-z.]+$", "minLength": 40}),
            json!({"type": "string", "pattern": "\\.csv$", "minLength": 12, "maxLength": 12}),
            json!({"type": "integer", "maximum": 0}),
            json!({"type": "integer", "exclusiveMinimum": 10, "maximum": 14, "multipleOf": 7}),
            json!({"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 0.001}),
            json!({"type": "number", "minimum": 0.25, "multipleOf": 0.1}),
            json!({"type": "array", "minItems": 3, "uniqueItems": true, "items": {"enum": [1, 2, 3]}}),
            json!({"type": "array", "prefixItems": [{"const": 1}, {"type": "null"}], "minItems": 2}),
            json!({"type": "array", "contains": {"const": "x"}}),
            json!({"allOf": [{"type": "integer", "minimum": 5}, {"minimum": 900, "maximum": 900}]}),
            json!({"oneOf": [{"type": "integer"}, {"type": "number"}]}),
            json!({"type": "string", "not": {"maxLength": 30}}),
            json!({"type": "object", "minProperties": 2, "additionalProperties": {"type": "null"}}),
            json!({"type": "object", "minProperties": 1, "additionalProperties": false,
                "patternProperties": {"^x-\\d$": {"const": 1}}}),
            json!({"type": "object", "required": ["kind"], "properties": {"kind": {"const": "a"}},
                "if": {"properties": {"kind": {"const": "a"}}}, "then": {"required": ["more"]}}),
            json!({"$ref": "#/$defs/tree", "$defs": {"tree": {"type": "object", "required": ["kids"],
                "properties": {"kids": {"type": "array", "items": {"$ref": "#/$defs/tree"}}}}}}),
        ];
        for schema in schemas.into_iter().chain(formats) {
            for (seed, fill) in [(1, Fill::Least), (2, Fill::Most), (3, Fill::Random)] {
                assert!(Sampler::new(&schema, seed).sample(fill).is_some(), "{schema}");
            }
        }
    }

    #[test]
    fn an_impossible_or_enormous_value_is_not_made() {
        for schema in [
            json!({"type": "integer", "minimum": 2, "maximum": 1}),
            json!({"type": "string", "minLength": 4_000_000_000_u64}),
            json!({"type": "array", "minItems": 4_000_000_000_u64}),
            json!({"type": "object", "required": ["a"], "properties": {"a": {"$ref": "#"}}}),
        ] {
            assert_eq!(Sampler::new(&schema, 1).sample(Fill::Least), None, "{schema}");
        }
    }

    #[test]
    fn a_seed_fixes_the_values() {
        let schema = json!({"type": "string", "pattern": "^[a-z]{12}$"});
        let sample = |seed| Sampler::new(&schema, seed).sample(Fill::Random);
        assert_eq!(sample(7), sample(7));
        assert_ne!(sample(7), sample(8));
    }
}
