//! The values that one schema accepts and another refuses.

use jsonschema::Validator;
use jsonschema::canonical::{CanonicalSchema, Containment, Satisfiability};
use jsonschema::error::ValidationErrorKind;
use serde_json::Value;

use super::Role;
use crate::Error;
use crate::check::samples::{Fill, Maker, Sampler, probes};
use crate::schema::{Schema, describe};

/// One contract's schema.
pub(super) struct Side {
    role: Role,
    /// As calls are validated against it.
    schema: Schema,
    /// As [`super::fields::reconcile`] left it.
    meaning: Value,
    validator: Validator,
    canonical: Option<CanonicalSchema>,
}

impl Side {
    pub(super) fn new(role: Role, written: &Value, meaning: Value) -> Result<Self, Error> {
        let schema = Schema::new(role.name(), written)?;
        let validator = (jsonschema::options().offline().build(&meaning))
            .map_err(|error| Error::bad_request(describe(&error)))?;
        let canonical = jsonschema::canonical::options().offline().canonicalize(&meaning).ok();
        Ok(Self { role, schema, meaning, validator, canonical })
    }

    /// The value as a call would validate it.
    fn filled(&self, value: &Value) -> Value {
        let mut value = value.clone();
        if self.role == Role::Input {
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
    let forms = wide.canonical.as_ref().zip(narrow.canonical.as_ref());
    let difference = forms.and_then(|(wide, narrow)| wide.subtract(narrow).ok());
    let covered = forms.and_then(|(wide, narrow)| narrow.covers(wide).ok());
    let satisfiable = difference.as_ref().map(CanonicalSchema::satisfiability);
    // Values are tried even after a proof, which knows nothing of a default that does not fit.
    let witnesses = witnesses(wide, narrow, difference.map(|it| it.to_json_schema()));
    match (covered, satisfiable) {
        _ if !witnesses.is_empty() => Surplus::Shown(witnesses),
        (Some(Containment::Yes), _) | (_, Some(Satisfiability::No)) => Surplus::None,
        // The proof is of the schemas alone, and a default may make up for it.
        _ if narrow.role == Role::Input && narrow.meaning.to_string().contains("\"default\"") => {
            Surplus::Undecided
        }
        (Some(Containment::No), _) | (_, Some(Satisfiability::Yes)) => Surplus::Proven,
        _ => Surplus::Undecided,
    }
}

fn witnesses(wide: &Side, narrow: &Side, difference: Option<Value>) -> Vec<Witness> {
    let mut candidates = Vec::new();
    if let Some(base) = Sampler::new(&wide.meaning, 1).sample(Fill::Least) {
        for schema in [&wide.meaning, &narrow.meaning] {
            let probes = probes(schema, &base, &mut Maker::new(1));
            candidates.extend(probes.into_iter().map(|probe| probe.value));
        }
    }
    for (schema, count) in difference.iter().map(|it| (it, 8)).chain([(&wide.meaning, 24)]) {
        let mut sampler = Sampler::new(schema, 1);
        let fills = [Fill::Least, Fill::Most].into_iter().chain(vec![Fill::Random; count]);
        candidates.extend(fills.map_while(|fill| sampler.sample(fill)));
    }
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
