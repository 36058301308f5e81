//! Cases made from the input schema, each run in an example's world.

use std::collections::HashSet;

use serde_json::Value;

use super::trial::{Kind, Passed, Trials};
use crate::check::report::counted;
use crate::check::samples::{Fill, Maker, Sampler, probes};
use crate::check::{Finding, Severity};
use crate::json::canonical;
use crate::schema::Node;
use crate::{Contract, Fixtures, Outcome};

const RANDOM_CASES: usize = 12;
/// How many inputs are tried in each other example's world before they count as ignored.
const SECOND_OPINIONS: usize = 24;

pub(super) fn try_inputs(
    trials: &mut Trials<'_>,
    contract: &Contract,
    passed: &[Passed<'_>],
    seed: u64,
) {
    let schema = &contract.terms.input;
    let mut sampler = Sampler::new(schema, seed);
    let mut cases = generated(&mut sampler);
    if cases.is_empty() {
        let message =
            "No valid input could be generated, so only changes to an example's were tried.";
        trials.findings.push(Finding::warning("not-generated", message));
    }
    let base = passed.first().map(|it| &it.example.input).or(cases.first().map(|case| &case.1));
    let probes = base.map(|base| probes(schema, base, &mut Maker::new(seed))).unwrap_or_default();
    cases.extend(probes.into_iter().map(|probe| (probe.name, probe.value)));
    let written = contract.examples.iter();
    cases.extend(written.map(|(name, it)| (format!("the input of `{name}`"), it.input.clone())));

    let nothing = Fixtures::default();
    let world = passed.first().map_or(&nothing, |it| &it.example.fixtures);
    let mut seen: HashSet<_> =
        passed.iter().take(1).map(|it| canonical(&it.example.input)).collect();
    cases.retain(|(_, it)| {
        seen.insert(canonical(it)) && (!trials.admits(it) || sampler.accepts(it))
    });
    trials.prepare(cases.iter().map(|(_, input)| (input, world)));
    let mut answers = Vec::new();
    for (name, input) in cases {
        if !trials.admits(&input) {
            trials.run((Kind::Invalid, &name), &input, world);
        } else {
            let outcome = trials.run((Kind::Valid, &name), &input, world);
            answers.extend(outcome.map(|outcome| (input, outcome)));
        }
    }
    report_ungenerated_fields(trials, schema, contract, &answers);
    report_ignored_input(trials, Node::root(schema), passed, &answers);
}

fn generated(sampler: &mut Sampler) -> Vec<(String, Value)> {
    let fixed = [("only what is required", Fill::Least), ("every field", Fill::Most)];
    let random = (1..=RANDOM_CASES).map(|n| (format!("random input {n}"), Fill::Random));
    let wanted = fixed.map(|(name, fill)| (name.to_owned(), fill)).into_iter().chain(random);
    wanted.filter_map(|(name, fill)| Some((name, sampler.sample(fill)?))).collect()
}

fn report_ungenerated_fields(
    trials: &mut Trials<'_>,
    schema: &Value,
    contract: &Contract,
    answers: &[(Value, Outcome)],
) {
    for (name, field) in Node::root(schema).properties() {
        let written = contract.examples.values().map(|example| &example.input);
        let mut inputs = answers.iter().map(|(input, _)| input).chain(written);
        if field.schema != &Value::Bool(false) && inputs.all(|input| input.get(name).is_none()) {
            let message =
                format!("No valid value of `{name}` could be generated, so none was tried.");
            trials.findings.push(Finding::warning("not-generated", message).with("field", name));
        }
    }
}

fn report_ignored_input(
    trials: &mut Trials<'_>,
    schema: Node<'_>,
    passed: &[Passed<'_>],
    answers: &[(Value, Outcome)],
) {
    let Some((first, others)) = passed.split_first() else { return };
    let fields = schema.properties();
    let is_object = first.example.input.is_object();
    if (is_object && fields.is_empty()) || answers.iter().any(|(_, it)| *it != first.outcome) {
        return;
    }
    // An undeclared field is rightly ignored.
    let declared = |input: &Value| -> Vec<_> {
        fields.iter().map(|(name, _)| input.get(name).map(canonical)).collect()
    };
    let differs = |input: &Value| !is_object || declared(input) != declared(&first.example.input);
    let inputs: Vec<_> = answers.iter().map(|(input, _)| input).filter(|it| differs(it)).collect();
    let same_elsewhere = others.iter().all(|other| {
        let mut some = inputs.iter().take(SECOND_OPINIONS);
        some.all(|input| {
            trials.call(input, &other.example.fixtures).as_ref() == Some(&other.outcome)
        })
    });
    if inputs.is_empty() || !same_elsewhere {
        return;
    }
    // An optional field, such as a limit, may rightly make no difference in a small world.
    let required = !is_object || fields.iter().any(|(name, _)| schema.requires(name));
    let severity = if required { Severity::Error } else { Severity::Warning };
    let message = format!(
        "It ignores its input: {} gave the same answer as example `{}`.",
        counted(inputs.len(), "other input"),
        first.name
    );
    let hint = "Use the input, or add an example that shows its effect in the same world.";
    trials.findings.push(Finding::new(severity, "ignores-input", message).with_hint(hint));
}
