//! Compares two contracts: what would break for callers of the first under the second.

mod fields;
mod focus;
#[cfg(test)]
mod tests;
mod witnesses;

use serde_json::Value;

use self::witnesses::{Side, Surplus, surplus};
use super::{Finding, Report, Safety};
use crate::json::{abridge, first_difference};
use crate::{Error, Terms};

/// Which of a contract's schemas is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Input,
    Output,
}

impl Role {
    fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Output => "output",
        }
    }
}

/// Labels every change from `current` to `target`.
///
/// A narrowed input or a weakened output is destructive, and has a `counterexample` where one can
/// be made. What cannot be decided needs review. Fails only if a schema is invalid.
pub fn compare_terms(current: &Terms, target: &Terms) -> Result<Report, Error> {
    let mut findings = compare_schemas(Role::Input, &current.input, &target.input)?;
    findings.extend(compare_schemas(Role::Output, &current.output, &target.output)?);
    for added in target.capabilities.difference(&current.capabilities) {
        let message = format!("The routine now asks for `{added}`.");
        findings.push(Finding::change(Safety::Review, "add-capability", message));
    }
    for dropped in current.capabilities.difference(&target.capabilities) {
        let message = format!("The routine no longer asks for `{dropped}`.");
        findings.push(Finding::change(Safety::Safe, "drop-capability", message));
    }
    let (old, new) = (current.limits, target.limits);
    for (name, old, new) in [
        ("wall_ms", old.wall_ms, new.wall_ms),
        ("memory_mb", old.memory_mb, new.memory_mb),
        ("output_kb", old.output_kb, new.output_kb),
    ] {
        if old != new {
            let safety = if new < old { Safety::Review } else { Safety::Safe };
            let message = format!("The limit `{name}` goes from {old} to {new}.");
            findings.push(Finding::change(safety, "change-limit", message));
        }
    }
    Ok(Report::new("schema", Safety::tally(&findings), findings))
}

fn compare_schemas(role: Role, current: &Value, target: &Value) -> Result<Vec<Finding>, Error> {
    if first_difference(current, target).is_none() {
        return Ok(Vec::new());
    }
    let (mut promised, mut offered) = (current.clone(), target.clone());
    let mut findings = fields::reconcile(role, &mut promised, &mut offered);
    let parts = focus::parts([promised.clone(), offered.clone()]);
    let (was, is) = parts.into_iter().map(|[was, is]| (was, is)).unzip();
    let old = Side::new(role, current, &promised, was)?;
    let new = Side::new(role, target, &offered, is)?;
    let (broken, harmless) = match role {
        Role::Input => (surplus(&old, &new), surplus(&new, &old)),
        Role::Output => (surplus(&new, &old), surplus(&old, &new)),
    };
    let broken = breaking(role, broken);
    // A place whose change has a label needs no second one for its harmless half.
    let labelled: Vec<_> =
        (findings.iter().chain(&broken)).filter_map(|it| it.details.get("path").cloned()).collect();
    findings.splice(0..0, broken);
    let Surplus::Shown(harmless) = harmless else { return Ok(or_reworded(role, findings)) };
    for witness in harmless.iter().filter(|it| !labelled.contains(&it.place.as_str().into())) {
        let (kind, change) = match role {
            Role::Input => ("widen-input", "The input accepts more. It used to be refused that"),
            Role::Output => {
                ("tighten-output", "The output promises more. It can no longer be that")
            }
        };
        let finding = Finding::change(Safety::Safe, kind, format!("{change} {}.", witness.fault));
        findings.push(finding.with("path", &witness.place));
    }
    Ok(or_reworded(role, findings))
}

fn or_reworded(role: Role, mut findings: Vec<Finding>) -> Vec<Finding> {
    if findings.is_empty() {
        let message = format!("The {} schema changes, and no caller is affected.", role.name());
        findings.push(Finding::change(Safety::Safe, "reword-schema", message));
    }
    findings
}

fn breaking(role: Role, surplus: Surplus) -> Vec<Finding> {
    let (kind, change, verb) = match role {
        Role::Input => ("narrow-input", "the input is narrowed", "is now refused"),
        Role::Output => ("weaken-output", "the output is weakened", "may now be returned"),
    };
    match surplus {
        Surplus::None => Vec::new(),
        Surplus::Shown(witnesses) => (witnesses.into_iter())
            .map(|witness| {
                let (value, fault) = (abridge(&witness.value.to_string(), 120), witness.fault);
                let message = format!("Breaking: {change}. {value} {verb}: {fault}.");
                let finding = Finding::change(Safety::Destructive, kind, message);
                finding.with("path", witness.place).with("counterexample", witness.value)
            })
            .collect(),
        Surplus::Proven => {
            vec![Finding::change(Safety::Destructive, kind, format!("Breaking: {change}."))]
        }
        Surplus::Undecided => {
            let message =
                format!("It cannot be decided whether {change}; no such value was found.");
            vec![Finding::change(Safety::Review, "undecided", message)]
        }
    }
}
