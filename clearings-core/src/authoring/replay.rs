//! Replay: what a proposal would have answered in the routine's recent captured tests.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::Difference;
use crate::library::Checker;
use crate::{
    Cancel, Capture, Code, Digest, Draft, Error, Expected, Failure, Fixtures, Library, Outcome,
    Program, Project, Routine, Terms, Timestamp, World,
};

/// How many of the latest runs are looked through, and how many tests among them are rerun.
const RUNS_SEARCHED: u32 = 500;
const MAX_REPLAYED: usize = 20;

/// Recent captured tests, rerun on the active version and on a proposal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    /// How many distinct tests were rerun.
    pub runs: usize,
    /// Those whose answer the proposal changes, newest first.
    pub changed: Vec<ChangedAnswer>,
}

/// One test that the two versions answer differently.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChangedAnswer {
    /// The run that was captured.
    pub run: String,
    /// Its input.
    pub input: Value,
    /// The active version's answer.
    pub before: Outcome,
    /// The proposal's.
    pub after: Outcome,
    /// Where they first differ: `expected` is before, and `actual` after.
    pub difference: Difference,
}

/// Source that is ready to be called on fixtures.
pub(super) struct Candidate<'a> {
    library: &'a Library,
    checker: Checker,
    program: Result<Program, Failure>,
}

impl<'a> Candidate<'a> {
    pub(super) fn new(library: &'a Library, terms: &Terms, source: &str) -> Result<Self, Error> {
        let (checker, program) = (Checker::new(terms.clone())?, library.executor.compile(source));
        Ok(Self { library, checker, program })
    }

    pub(super) fn answer(&self, input: &Value, fixtures: &Fixtures, now: Timestamp) -> Outcome {
        let code = match &self.program {
            Ok(program) => Code::Program(program),
            Err(failure) => return failure.clone().into(),
        };
        let world = (World::Fixtures(fixtures), fixtures.now.unwrap_or(now));
        self.library.execute(&self.checker, code, input, world, &Cancel::default()).outcome
    }
}

/// How two answers differ. The wording of a handoff or a failure is free, and is not compared.
fn change(before: &Outcome, after: &Outcome) -> Option<Difference> {
    let expected = match before {
        Outcome::Completed { output } => Expected::Completed { output: output.clone() },
        Outcome::NeedsAgent { context, .. } => {
            Expected::NeedsAgent { reason: None, context: Some(context.clone()) }
        }
        Outcome::Failed { .. } => {
            let [before, after] = [before, after].map(|outcome| Value::from(outcome.status()));
            return Some(crate::json::first_difference(&before, &after)?.under("status"));
        }
    };
    expected.difference(after)
}

impl Library {
    /// Both versions are run, because a test may have been recorded under an earlier one.
    pub(super) fn replay(
        &self,
        project: &Project,
        routine: &Routine,
        draft: &Draft,
    ) -> Result<Replay, Error> {
        let records = self.store.runs(&project.id, Some(&routine.id), RUNS_SEARCHED)?;
        let mut seen = HashSet::new();
        let tests: Vec<_> = (records.iter())
            .filter_map(|record| match &record.detail.capture {
                Some(Capture::Fixtures(fixtures)) => Some((record, fixtures.as_ref())),
                _ => None,
            })
            .filter(|(record, fixtures)| {
                let world = Fixtures { now: None, ..(*fixtures).clone() };
                seen.insert(Digest::of(&(&record.detail.input, world)))
            })
            .take(MAX_REPLAYED)
            .collect();
        if tests.is_empty() {
            return Ok(Replay::default());
        }
        let proposed = Candidate::new(self, &draft.contract.terms, &draft.source)?;
        if proposed.program.is_err() {
            return Ok(Replay::default());
        }
        let version = self.store.version(&routine.digest)?;
        let active = Candidate::new(self, &version.terms, &version.source)?;
        let changed = tests.iter().filter_map(|(record, fixtures)| {
            let input = record.detail.input.clone();
            let [before, after] =
                [&active, &proposed].map(|it| it.answer(&input, fixtures, record.at));
            let difference = change(&before, &after)?;
            Some(ChangedAnswer { run: record.run.clone(), input, before, after, difference })
        });
        Ok(Replay { runs: tests.len(), changed: changed.collect() })
    }
}
