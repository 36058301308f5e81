//! What the run history teaches: calls that keep going wrong, and versions that made things worse.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use serde_json::Value;

use super::sequence::without_numbers;
use crate::library::{Checker, Found};
use crate::operation::Steps;
use crate::{
    Action, Cancel, Capture, Code, Error, Example, Expected, FailureCode, Fixtures, Library,
    Operation, Origin, Outcome, Project, RoutineName, RunRecord, Version, World,
};

/// How many of a project's latest runs are looked at.
const MAX_RUNS: u32 = 5000;
/// How many captured calls are tried on two versions.
const MAX_REPLAYS: usize = 20;

/// A handoff or failure that recurs, offered as a new example.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ExampleOffer {
    /// The routine.
    pub routine: RoutineName,
    /// `needs_agent` or `failed`.
    pub status: &'static str,
    /// The latest reason or error.
    pub cause: String,
    /// How often the active version has ended so.
    pub count: usize,
    /// One such run.
    pub run: String,
    /// Its input and, if a test captured them, its reads. It expects a handoff until a person
    /// says what the answer should be.
    pub example: Example,
}

/// A version that fails where the one before it passes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Regression {
    /// The routine.
    pub routine: RoutineName,
    /// The active version.
    pub version: u32,
    /// The version that passes.
    pub previous: u32,
    /// The run whose captured input and reads both were given.
    pub run: String,
    /// How the active version ends.
    pub cause: String,
    /// How many undos bring the previous version back. A rename since then takes one more.
    pub undos: usize,
}

impl Library {
    pub(super) fn troubles(
        &self,
        project: &Project,
    ) -> Result<(Vec<ExampleOffer>, Vec<Regression>), Error> {
        let (mut offers, mut regressions) = (Vec::new(), Vec::new());
        let mut by_routine = HashMap::<_, Vec<_>>::new();
        for run in self.store.runs(&project.id, None, MAX_RUNS)? {
            by_routine.entry(run.subject.as_ref().map(|it| it.id.0.clone())).or_default().push(run);
        }
        for found in self.visible(project)?.iter().filter(|found| found.origin == Origin::Own) {
            let runs = by_routine.remove(&Some(found.routine.id.0.clone())).unwrap_or_default();
            offers.extend(recurring(found, &runs));
            regressions.extend(self.regression(found, &runs)?);
        }
        Ok((offers, regressions))
    }

    fn regression(&self, found: &Found, runs: &[RunRecord]) -> Result<Option<Regression>, Error> {
        let captured = runs.iter().filter_map(|run| Some((run, fixtures(run)?)));
        let captured: Vec<_> = captured.take(MAX_REPLAYS).collect();
        if captured.is_empty() {
            return Ok(None);
        }
        let Some((previous, undos)) = self.previous_version(found)? else { return Ok(None) };
        let before =
            self.store.version(&self.store.version_digest(&found.routine.id, previous)?)?;
        let active = self.version_of(found)?;
        for (run, fixtures) in captured {
            let Some(cause) = cause(&self.rerun(&active, run, fixtures)?).cloned() else {
                continue;
            };
            if matches!(self.rerun(&before, run, fixtures)?, Outcome::Completed { .. }) {
                let (routine, version) = (found.name().clone(), found.routine.head.version);
                let (run, cause) = (run.run.clone(), self.redactor.text(&cause).into_owned());
                return Ok(Some(Regression { routine, version, previous, run, cause, undos }));
            }
        }
        Ok(None)
    }

    /// The other version that undoing leads to first, and in how many steps.
    fn previous_version(&self, found: &Found) -> Result<Option<(u32, usize)>, Error> {
        let mut log = self.store.operations(&found.routine.id)?;
        let length = log.len();
        while let (Some(head), Some(last)) =
            (Steps::after(&log).undo.filter(|it| !it.removed), log.last())
        {
            if head.version != found.routine.head.version {
                return Ok(Some((head.version, log.len() - length + 1)));
            }
            log.push(Operation { action: Action::Undo, head, ..last.clone() });
        }
        Ok(None)
    }

    /// Runs a version in a captured world. Nothing real is read, and nothing is recorded.
    fn rerun(
        &self,
        version: &Version,
        run: &RunRecord,
        fixtures: &Fixtures,
    ) -> Result<Outcome, Error> {
        let checker = Checker::new(version.terms.clone())?;
        let world = (World::Fixtures(fixtures), fixtures.now.unwrap_or(run.at));
        let code = Code::Source(&version.source);
        Ok(self.execute(&checker, code, &run.detail.input, world, &Cancel::default()).outcome)
    }
}

fn fixtures(run: &RunRecord) -> Option<&Fixtures> {
    match &run.detail.capture {
        Some(Capture::Fixtures(fixtures)) => Some(fixtures),
        _ => None,
    }
}

/// Why a call gave no output.
fn cause(outcome: &Outcome) -> Option<&String> {
    match outcome {
        Outcome::Completed { .. } => None,
        Outcome::NeedsAgent { reason, .. } => Some(reason),
        Outcome::Failed { error } => Some(&error.message),
    }
}

fn recurring(found: &Found, runs: &[RunRecord]) -> Vec<ExampleOffer> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for run in runs {
        let is_active =
            run.subject.as_ref().is_some_and(|it| it.version == found.routine.head.version);
        // An example needs a valid input, so a caller's slip cannot become one.
        let is_slip = matches!(&run.detail.outcome, Outcome::Failed { error } if error.code == FailureCode::InvalidInput);
        if let Some(cause) = cause(&run.detail.outcome).filter(|_| is_active && !is_slip) {
            let key = (
                run.detail.outcome.status(),
                without_numbers(&without_input(cause, &run.detail.input)),
            );
            groups.entry(key).or_default().push((run, cause));
        }
    }
    let offers =
        groups.into_iter().filter(|(_, runs)| runs.len() > 1).map(|((status, _), runs)| {
            let (run, cause) =
                *runs.iter().find(|(run, _)| fixtures(run).is_some()).unwrap_or(&runs[0]);
            let example = Example {
                input: run.detail.input.clone(),
                fixtures: fixtures(run).cloned().unwrap_or_default(),
                expected: Expected::NeedsAgent { reason: None, context: None },
                captured: false,
            };
            let (routine, cause) = (found.name().clone(), cause.clone());
            ExampleOffer {
                routine,
                status,
                cause,
                count: runs.len(),
                run: run.run.clone(),
                example,
            }
        });
    offers.collect()
}

/// A cause without the input's texts, such as paths, which differ from call to call.
fn without_input(cause: &str, input: &Value) -> String {
    let texts =
        input.as_object().into_iter().flat_map(|fields| fields.values().filter_map(Value::as_str));
    texts
        .filter(|text| text.len() > 2)
        .fold(cause.to_owned(), |cause, text| cause.replace(text, ""))
}
