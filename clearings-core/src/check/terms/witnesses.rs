//! The values that one schema accepts and another refuses.

use jsonschema::Validator;
use jsonschema::canonical::{CanonicalSchema, Containment, Satisfiability};
use jsonschema::error::ValidationErrorKind;
use serde_json::Value;

use super::Role;
use super::focus::has_default;
use crate::Error;
use crate::check::samples::{Fill, Maker, Sampler, probes};
use crate::schema::{Schema, describe};

/// One contract's schema.
pub(super) struct Side {
    /// As calls are validated against it.
    schema: Schema,
    /// As [`super::fields::reconcile`] left it.
    validator: Validator,
    /// Its side of each of [`super::focus::parts`]. Proofs and values come from these.
    parts: Vec<Part>,
    /// Whether a call may have defaults filled in.
    has_default: bool,
}

struct Part {
    schema: Value,
    canonical: Option<CanonicalSchema>,
}

impl Side {
    pub(super) fn new(
        role: Role,
        written: &Value,
        meaning: &Value,
        parts: Vec<Value>,
    ) -> Result<Self, Error> {
        let schema = Schema::new(role.name(), written)?;
        let validator = (jsonschema::options().offline().build(meaning))
            .map_err(|error| Error::bad_request(describe(&error)))?;
        let parts = parts.into_iter().map(|schema| Part {
            canonical: jsonschema::canonical::options().offline().canonicalize(&schema).ok(),
            schema,
        });
        let has_default = role == Role::Input && has_default(meaning);
        Ok(Self { schema, validator, parts: parts.collect(), has_default })
    }

    /// The value as a call would validate it.
    fn filled(&self, value: &Value) -> Value {
        let mut value = value.clone();
        if self.has_default {
            self.schema.fill_defaults(&mut value);
        }
        value
    }
}

/// What one schema accepts beyond another.
pub(super) enum Surplus {
    /// Provably nothing.
    None,
    /// These values, one for each rule that differs.
    Shown(Vec<Witness>),
    /// Something, though no value could be made.
    Proven,
    Undecided,
}

pub(super) struct Witness {
    pub(super) value: Value,
    /// Where the other schema refuses it, and why.
    pub(super) place: String,
    pub(super) fault: String,
    rule: String,
}

/// What `wide` accepts and `narrow` refuses.
pub(super) fn surplus(wide: &Side, narrow: &Side) -> Surplus {
    let (mut values, mut proofs) = (Vec::new(), Vec::new());
    for (wide, narrow) in wide.parts.iter().zip(&narrow.parts) {
        let forms = wide.canonical.as_ref().zip(narrow.canonical.as_ref());
        let difference = forms.and_then(|(wide, narrow)| wide.subtract(narrow).ok());
        let covered = forms.and_then(|(wide, narrow)| narrow.covers(wide).ok());
        proofs.push(match (covered, difference.as_ref().map(CanonicalSchema::satisfiability)) {
            (Some(Containment::Yes), _) | (_, Some(Satisfiability::No)) => Surplus::None,
            (Some(Containment::No), _) | (_, Some(Satisfiability::Yes)) => Surplus::Proven,
            _ => Surplus::Undecided,
        });
        // Values are tried even after a proof, which knows nothing of a default that does not fit.
        let difference = difference.map(|it| it.to_json_schema());
        values.extend(candidates(&wide.schema, &narrow.schema, difference));
    }
    match witnesses(wide, narrow, values) {
        witnesses if !witnesses.is_empty() => Surplus::Shown(witnesses),
        _ if proofs.iter().all(|proof| matches!(proof, Surplus::None)) => Surplus::None,
        // The proof is of the schemas alone, and a default may make up for it.
        _ if narrow.has_default => Surplus::Undecided,
        _ if proofs.iter().any(|proof| matches!(proof, Surplus::Proven)) => Surplus::Proven,
        _ => Surplus::Undecided,
    }
}

/// Values that `wide` may accept and `narrow` refuse.
fn candidates(wide: &Value, narrow: &Value, difference: Option<Value>) -> Vec<Value> {
    let mut candidates = Vec::new();
    if let Some(base) = Sampler::new(wide, 1).sample(Fill::Least) {
        for schema in [wide, narrow] {
            let probes = probes(schema, &base, &mut Maker::new(1));
            candidates.extend(probes.into_iter().map(|probe| probe.value));
        }
    }
    for (schema, count) in difference.iter().map(|it| (it, 8)).chain([(wide, 24)]) {
        let mut sampler = Sampler::new(schema, 1);
        let fills = [Fill::Least, Fill::Most].into_iter().chain(vec![Fill::Random; count]);
        candidates.extend(fills.map_while(|fill| sampler.sample(fill)));
    }
    candidates
}

fn witnesses(wide: &Side, narrow: &Side, mut candidates: Vec<Value>) -> Vec<Witness> {
    candidates
        .retain(|it| wide.validator.is_valid(it) && wide.schema.check(&wide.filled(it)).is_ok());
    // The plainest value that shows a rule stands for it.
    candidates.sort_by_cached_key(|value| {
        (narrow.validator.iter_errors(value).count(), value.to_string().len())
    });
    let mut found: Vec<Witness> = Vec::new();
    for value in candidates {
        let filled = narrow.filled(&value);
        for error in narrow.validator.iter_errors(&filled) {
            let mut place = error.instance_path().to_string();
            let mut rule = error.schema_path().to_string();
            if let ValidationErrorKind::Required { property } = error.kind() {
                let name = property.as_str().unwrap_or_default();
                (place, rule) = (format!("{place}/{name}"), format!("{rule}/{name}"));
            }
            if found.iter().all(|seen| seen.rule != rule) {
                found.push(Witness { value: value.clone(), place, fault: describe(&error), rule });
            }
        }
    }
    found
}
