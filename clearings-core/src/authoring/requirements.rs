//! What can be told of a contract without running anything, and so before a request is spent.

use std::collections::{BTreeSet, HashMap};

use super::quoted;
use crate::json::first_difference;
use crate::schema::Schema;
use crate::{Capability, Contract, Digest, Error, Example, ExampleName, Examples, Expected};

/// What a routine is given in an example: its input and its world.
pub(super) fn situation(example: &Example) -> Digest {
    Digest::of(&(&example.input, &example.fixtures))
}

/// Refuses a contract that no source could meet. `stored` tells which examples a person would have
/// to leave behind, rather than mend.
pub(super) fn require_satisfiable(contract: &Contract, stored: &Examples) -> Result<(), Error> {
    let input = Schema::new("input", &contract.terms.input)?;
    let output = Schema::new("output", &contract.terms.output)?;
    let mut faults = Vec::new();
    let mut seen: HashMap<_, (&ExampleName, &Example)> = HashMap::new();
    for (name, example) in &contract.examples {
        let mut filled = example.input.clone();
        input.fill_defaults(&mut filled);
        if let Err(fault) = input.check(&filled) {
            faults.push((name, format!("has an input that the input schema refuses: {fault}")));
        } else if let Expected::Completed { output: expected } = &example.expected
            && let Err(fault) = output.check(expected)
        {
            faults
                .push((name, format!("expects an output that the output schema refuses: {fault}")));
        }
        let (twin, earlier) = *seen.entry(situation(example)).or_insert((name, example));
        if contradict(&earlier.expected, &example.expected) {
            let (name, other) = if stored.contains_key(twin) { (twin, name) } else { (name, twin) };
            faults
                .push((name, format!("expects another result than `{other}` from the same input")));
        }
    }
    let Some((name, fault)) = faults.first() else { return contract.require_completed_example() };
    let all: BTreeSet<_> = faults.iter().map(|(name, _)| *name).collect();
    let more = match all.iter().filter(|other| *other != name).collect::<Vec<_>>() {
        others if others.is_empty() => String::new(),
        others => format!(" There are faults in {} too.", quoted(others)),
    };
    let drops: Vec<_> = (all.into_iter())
        .filter(|name| stored.get(name) == contract.examples.get(name))
        .map(|name| format!("--drop-example '{name}'"))
        .collect();
    let hint = (!drops.is_empty())
        .then(|| format!("If that is meant, leave it behind with `{}`.", drops.join(" ")));
    Err(Error::BadRequest { message: format!("Example `{name}` {fault}.{more}"), hint })
}

fn contradict(a: &Expected, b: &Expected) -> bool {
    match (a, b) {
        (Expected::Completed { output: a }, Expected::Completed { output: b })
        | (
            Expected::NeedsAgent { context: Some(a), .. },
            Expected::NeedsAgent { context: Some(b), .. },
        ) => first_difference(a, b).is_some(),
        (Expected::NeedsAgent { .. }, Expected::NeedsAgent { .. }) => false,
        _ => true,
    }
}

/// The imports that need a capability beyond those asked for.
pub(super) fn excess_imports<'a>(
    imports: &'a [String],
    asked: &BTreeSet<Capability>,
) -> Vec<&'a String> {
    let is_covered = |import: &str| match import {
        "file" | "glob" | "grep" => asked.contains(&Capability::Files),
        "git" => asked.contains(&Capability::Git),
        "piped" => asked.contains(&Capability::Piped),
        "http" => asked.iter().any(|capability| matches!(capability, Capability::Http(_))),
        _ => true,
    };
    imports.iter().filter(|import| !is_covered(import)).collect()
}
