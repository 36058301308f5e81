//! `check parity`: will the routines of one machine work on another?

mod snapshot;

use std::collections::{BTreeMap, BTreeSet};

pub use self::snapshot::{Installation, Machine};
use super::report::counted;
use super::{Finding, Report, Severity};
use crate::Capability;

/// How many entries of a list a message spells out.
const MAX_SHOWN: usize = 12;

/// Lists what differs between `a`, where the routines work, and `b`.
pub fn compare_machines(a: &Machine, b: &Machine) -> Report {
    let pair = Pair { a, b };
    let (error, warning) = (Severity::Error, Severity::Warning);
    // Without isolation no routine runs at all.
    let isolation = if b.isolation == snapshot::NO_ISOLATION { error } else { warning };
    let regions = a.region.is_some() && b.region.is_some();
    let mut findings: Vec<_> = [
        pair.value(error, "runtime", |it| it.runtime.clone()),
        pair.value(error, "nodeMajor", |it| it.node_major.map(|major| major.to_string())),
        pair.value(error, "database", |it| Some(it.database.clone())),
        pair.value(isolation, "isolation", |it| Some(it.isolation.clone())),
        pair.value(warning, "region", |it| it.region.clone().filter(|_| regions)),
        pair.set(warning, "environmentNames", |it| &it.environment_names),
        pair.set(error, "migrations", |it| &it.migrations).or_else(|| pair.migration_order()),
        pair.set(warning, "services", |it| &it.services),
        pair.set(warning, "grants", |it| &it.grants),
        pair.set(warning, "connections", |it| &it.connections),
    ]
    .into_iter()
    .flatten()
    .collect();
    findings.extend(pair.routines());
    let summary = match findings.len() {
        0 => format!("{} and {} do not differ.", a.name, b.name),
        count => format!("{} between {} and {}.", counted(count, "difference"), a.name, b.name),
    };
    Report::new("parity", summary, findings)
}

struct Pair<'a> {
    a: &'a Machine,
    b: &'a Machine,
}

impl Pair<'_> {
    fn value(
        &self,
        severity: Severity,
        field: &str,
        get: impl Fn(&Machine) -> Option<String>,
    ) -> Option<Finding> {
        let (a, b) = (get(self.a), get(self.b));
        let shown = |value: &Option<String>, machine: &Machine| {
            format!("{} in {}", value.as_deref().unwrap_or("not given"), machine.name)
        };
        let message = format!("`{field}` is {} and {}.", shown(&a, self.a), shown(&b, self.b));
        (a != b).then(|| {
            Finding::new(severity, "differs", message)
                .with("field", field)
                .with("a", a)
                .with("b", b)
        })
    }

    fn set(
        &self,
        severity: Severity,
        field: &str,
        get: impl Fn(&Machine) -> &Vec<String>,
    ) -> Option<Finding> {
        let [a, b] = [self.a, self.b].map(|machine| get(machine).iter().collect::<BTreeSet<_>>());
        let (only_a, only_b): (Vec<_>, Vec<_>) =
            (a.difference(&b).collect(), b.difference(&a).collect());
        let sides =
            [(&only_a, self.a), (&only_b, self.b)].into_iter().filter(|(only, _)| !only.is_empty());
        let sides: Vec<_> = sides
            .map(|(only, machine)| format!("only {} has {}", machine.name, listed(only)))
            .collect();
        let finding =
            Finding::new(severity, "differs", format!("`{field}`: {}.", sides.join("; ")));
        (a != b).then(|| finding.with("field", field).with("only_a", only_a).with("only_b", only_b))
    }

    fn migration_order(&self) -> Option<Finding> {
        let (a, b) = (&self.a.migrations, &self.b.migrations);
        let at = (0..a.len().max(b.len())).find(|at| a.get(*at) != b.get(*at))?;
        let [a, b] = [self.a, self.b].map(|machine| {
            format!(
                "{} in {}",
                machine.migrations.get(at).map_or("none", String::as_str),
                machine.name
            )
        });
        let message =
            format!("The migrations are in another order: number {} is {a} and {b}.", at + 1);
        Some(Finding::error("differs", message).with("field", "migrations"))
    }

    fn routines(&self) -> Vec<Finding> {
        let (a, b) = (self.a, self.b);
        let mut findings = Vec::new();
        let all: BTreeMap<_, _> = b.routines.iter().chain(&a.routines).collect();
        for (name, routine) in all {
            let mut note = |kind, fault: String| {
                let message = format!("Routine `{name}` {fault}.");
                findings.push(Finding::warning(kind, message).with("routine", name));
            };
            match (a.routines.get(name), b.routines.get(name)) {
                (Some(_), None) => note("routine-missing", format!("is not in {}", b.name)),
                (None, _) => note("routine-missing", format!("is not in {}", a.name)),
                (Some(a), Some(b)) if a.digest != b.digest => {
                    note("routine-differs", "has another source or contract".to_owned());
                }
                (Some(here), Some(there)) if here.paused != there.paused => {
                    let paused = if here.paused { a } else { b };
                    note("routine-differs", format!("is paused in {}", paused.name));
                }
                _ => {}
            }
            for capability in routine.capabilities.iter().filter(|it| !b.grants_to(it)) {
                note("grant-missing", format!("would lack the grant `{capability}` in {}", b.name));
            }
            for grant in routine.relies_on.iter().filter(|it| !b.grants.contains(it)) {
                note("grant-missing", format!("would lack the grant `{grant}` in {}", b.name));
            }
        }
        findings
    }
}

impl Machine {
    fn grants_to(&self, capability: &Capability) -> bool {
        let Capability::Http(name) = capability else { return true };
        self.grants.iter().any(|grant| grant.starts_with(&format!("http {name} ")))
    }
}

fn listed(entries: &[&&String]) -> String {
    let shown: Vec<_> = entries.iter().take(MAX_SHOWN).map(|entry| entry.as_str()).collect();
    match entries.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
