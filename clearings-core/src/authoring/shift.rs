//! What a proposal changes, worked out from the very content that its digest binds.

use std::collections::BTreeSet;
use std::time::Duration;

use similar::TextDiff;

use super::quoted;
use crate::check::{Finding, compare_terms};
use crate::{Capability, Digest, Draft, Error, ExampleName, Limits, RoutineFiles};

/// After this long a diff stops looking for its shortest form, and is still correct.
const DIFF_TIME: Duration = Duration::from_secs(1);

/// A routine before and after a proposal.
pub(super) struct Shift<'a> {
    /// None for a new routine.
    pub(super) before: Option<&'a Draft>,
    pub(super) after: &'a Draft,
}

impl Shift<'_> {
    pub(super) fn source_diff(&self) -> String {
        let before = self.before.map_or("", |before| &before.source);
        unified(self.after.language.file_name(), before, &self.after.source)
    }

    pub(super) fn contract_diff(&self) -> String {
        let files = |draft: &Draft| {
            let mut files = draft.to_files();
            files.remove(draft.language.file_name());
            files
        };
        let (before, after) =
            (self.before.map_or_else(RoutineFiles::new, files), files(self.after));
        let paths: BTreeSet<_> = before.keys().chain(after.keys()).collect();
        let diff = |path: &String| {
            let [old, new] =
                [&before, &after].map(|files| files.get(path).map_or("", String::as_str));
            unified(path, old, new)
        };
        paths.into_iter().map(diff).collect()
    }

    pub(super) fn findings(&self) -> Result<Vec<Finding>, Error> {
        let Some(before) = self.before else { return Ok(Vec::new()) };
        Ok(compare_terms(&before.contract.terms, &self.after.contract.terms)?.findings)
    }

    /// Whether the example of this name is added, replaced or left behind.
    pub(super) fn changes_example(&self, name: &ExampleName) -> bool {
        let of = |draft: &Draft| draft.contract.examples.get(name).map(Digest::of);
        self.before.and_then(of) != of(self.after)
    }

    pub(super) fn dropped_examples(&self) -> Vec<ExampleName> {
        let stored = self.before.into_iter().flat_map(|before| before.contract.examples.keys());
        stored.filter(|name| self.changes_example(name)).cloned().collect()
    }

    pub(super) fn added_capabilities(&self) -> Vec<Capability> {
        let had = |it: &Capability| {
            self.before.is_some_and(|before| before.contract.terms.capabilities.contains(it))
        };
        self.after.contract.terms.capabilities.iter().filter(|it| !had(it)).cloned().collect()
    }

    /// Every way in which the routine gains reach or sheds a requirement.
    pub(super) fn notices(&self) -> Vec<String> {
        let mut notices = Vec::new();
        let (added, dropped) = (self.added_capabilities(), self.dropped_examples());
        if !added.is_empty() {
            let verb = if self.before.is_some() { "adds" } else { "asks for" };
            notices.push(format!("It {verb} the capability to read {}.", quoted(added)));
        }
        for name in dropped {
            notices.push(match self.after.contract.examples.contains_key(&name) {
                true => format!("It replaces the stored example `{name}` with a different one."),
                false => format!("It leaves the stored example `{name}` behind."),
            });
        }
        let old = self.before.map_or_else(Limits::default, |before| before.contract.terms.limits);
        let new = self.after.contract.terms.limits;
        let limits = [
            ("wall_ms", old.wall_ms, new.wall_ms),
            ("memory_mb", old.memory_mb, new.memory_mb),
            ("output_kb", old.output_kb, new.output_kb),
        ];
        let raised = limits.into_iter().filter(|(_, old, new)| new > old);
        notices.extend(
            raised.map(|(name, old, new)| format!("It raises `{name}` from {old} to {new}.")),
        );
        notices
    }
}

/// A unified diff; empty when the texts are equal.
fn unified(path: &str, before: &str, after: &str) -> String {
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(before, after);
    let (old, new) = (format!("a/{path}"), format!("b/{path}"));
    diff.unified_diff().missing_newline_hint(false).header(&old, &new).to_string()
}
