//! Runs cases through the validator and the worker, and keeps the score.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use crate::check::report::counted;
use crate::check::{Finding, Report};
use crate::json::abridge;
use crate::library::Checker;
use crate::{
    Digest, Example, ExampleName, ExampleResult, Examples, Expected, FailureCode, Fixtures,
    Library, Outcome, Program, RoutineName, parallel,
};

/// An example that passes, and completes.
pub(super) struct Passed<'a> {
    pub(super) name: &'a ExampleName,
    pub(super) example: &'a Example,
    pub(super) outcome: Outcome,
}

/// What a case puts to the test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Example,
    Valid,
    Invalid,
    Damaged,
}

#[derive(Serialize)]
struct Case {
    name: String,
    kind: Kind,
    outcome: &'static str,
}

/// One routine under test.
pub(super) struct Trials<'a> {
    library: &'a Library,
    checker: &'a Checker,
    program: &'a Program,
    /// After this long, the cases that are left are counted and not run.
    time: Duration,
    deadline: Duration,
    /// The examples' outcomes, by input and world. Other cases often come to the same call.
    answered: HashMap<Digest, Outcome>,
    /// Likewise, those of the cases that come next.
    prepared: HashMap<Digest, Outcome>,
    cases: Vec<Case>,
    not_run: usize,
    crashes: HashSet<String>,
    pub(super) findings: Vec<Finding>,
}

impl<'a> Trials<'a> {
    pub(super) fn new(
        library: &'a Library,
        checker: &'a Checker,
        program: &'a Program,
        time: Duration,
    ) -> Self {
        let deadline = library.clock.uptime() + time;
        let (answered, prepared, cases, not_run, crashes, findings) = Default::default();
        Self {
            library,
            checker,
            program,
            time,
            deadline,
            answered,
            prepared,
            cases,
            not_run,
            crashes,
            findings,
        }
    }

    /// Whether the validator lets this input through.
    pub(super) fn admits(&self, input: &Value) -> bool {
        self.checker.admit(input).is_ok()
    }

    /// Makes a call that is no case of its own. There is none once the time is up.
    pub(super) fn call(&mut self, input: &Value, fixtures: &Fixtures) -> Option<Outcome> {
        let outcome = self.answer(input, fixtures);
        self.not_run += usize::from(outcome.is_none());
        outcome
    }

    fn answer(&self, input: &Value, fixtures: &Fixtures) -> Option<Outcome> {
        let call = Digest::of(&(input, fixtures));
        if let Some(outcome) = self.answered.get(&call).or_else(|| self.prepared.get(&call)) {
            return Some(outcome.clone());
        }
        let has_time = self.library.clock.uptime() <= self.deadline;
        has_time
            .then(|| self.library.execute_on(self.checker, self.program, input, fixtures).outcome)
    }

    /// Makes calls side by side, so that their cases find them answered.
    pub(super) fn prepare<'c>(&mut self, calls: impl Iterator<Item = (&'c Value, &'c Fixtures)>) {
        let answers = parallel::map(calls.collect(), |call| {
            Some((Digest::of(&call), self.answer(call.0, call.1)?))
        });
        self.prepared = answers.into_iter().flatten().collect();
    }

    /// Adds a case to the score, and gives the class of its outcome.
    fn note(&mut self, (kind, name): (Kind, &str), outcome: &Outcome) -> &'static str {
        let class = classify(outcome);
        self.cases.push(Case { name: name.to_owned(), kind, outcome: class });
        class
    }

    /// Runs one case, and reports a crash on a valid input or a damaged fixture.
    pub(super) fn run(
        &mut self,
        (kind, name): (Kind, &str),
        input: &Value,
        fixtures: &Fixtures,
    ) -> Option<Outcome> {
        let outcome = self.call(input, fixtures)?;
        let class = self.note((kind, name), &outcome);
        if let (Kind::Valid | Kind::Damaged, "crashed", Outcome::Failed { error }) =
            (kind, class, &outcome)
            && self.crashes.insert(cause_of(&error.message))
        {
            let finding = if kind == Kind::Valid {
                let shown = abridge(&input.to_string(), 120);
                let message = format!("It crashes on a valid input, {shown} ({name}): {error}");
                let hint = "Hand off in this case, or narrow the input schema.";
                with_example(Finding::error("crash", message).with_hint(hint), input, fixtures)
            } else {
                // An error is a fair answer to a damaged source.
                Finding::info("fails-on-damage", format!("Example {name} fails: {error}"))
            };
            self.findings.push(finding.with("code", error.code));
        }
        Some(outcome)
    }

    /// Runs the examples as they are, and gives those that the other cases can start from.
    /// `known` holds the results of those that have been run already.
    pub(super) fn examples<'e>(
        &mut self,
        examples: &'e Examples,
        known: &[ExampleResult],
    ) -> Vec<Passed<'e>> {
        for ExampleResult { name, actual, .. } in known {
            let call = examples.get(name).map(|it| Digest::of(&(&it.input, &it.fixtures)));
            self.answered.extend(call.map(|call| (call, actual.clone())));
        }
        self.prepare(examples.values().map(|it| (&it.input, &it.fixtures)));
        self.answered.extend(self.prepared.drain());
        let mut passed = Vec::new();
        for (name, example) in examples {
            let Some(outcome) = self.call(&example.input, &example.fixtures) else { continue };
            self.note((Kind::Example, name.as_str()), &outcome);
            let result =
                ExampleResult::judge(name.clone(), example.expected.clone(), outcome, Vec::new());
            if let Some(why) = result.explanation() {
                let message = format!("Example `{name}` fails: {why}");
                self.findings.push(Finding::error("example-fails", message));
            } else if matches!(result.actual, Outcome::Completed { .. }) {
                passed.push(Passed { name, example, outcome: result.actual });
            }
        }
        passed
    }

    pub(super) fn into_report(mut self, routine: &RoutineName) -> Report {
        if self.not_run > 0 {
            let (left, seconds) = (counted(self.not_run, "case"), self.time.as_secs());
            let message = format!("The check stopped after {seconds} s, with {left} not run.");
            self.findings.push(Finding::warning("not-run", message));
        }
        let mut outcomes = BTreeMap::<_, usize>::new();
        for case in &self.cases {
            *outcomes.entry(case.outcome).or_default() += 1;
        }
        let parts: Vec<_> = outcomes
            .iter()
            .map(|(name, count)| format!("{count} {}", name.replace('_', " ")))
            .collect();
        let cases = counted(self.cases.len(), "case");
        let summary = format!("`{routine}`, {cases}: {}.", parts.join(", "));
        Report::new("contract", summary, self.findings)
            .with("outcomes", outcomes)
            .with("cases", self.cases)
    }
}

/// A made-up path leads nowhere, and saying so is no crash.
fn classify(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Completed { .. } => "completed",
        Outcome::NeedsAgent { .. } => "handed_off",
        Outcome::Failed { error } => match error.code {
            FailureCode::InvalidInput => "rejected",
            FailureCode::ReadFailed | FailureCode::Denied => "read_refused",
            _ => "crashed",
        },
    }
}

/// Messages quote the input, so one fault is known by its kind of error and its line, if it has one.
fn cause_of(message: &str) -> String {
    let kind = message.split_once("Error: ").map_or("", |(kind, _)| kind);
    message.rfind("(line ").map_or(message.to_owned(), |at| format!("{kind}{}", &message[at..]))
}

/// Adds the example that would require a handoff in this case.
pub(super) fn with_example(finding: Finding, input: &Value, fixtures: &Fixtures) -> Finding {
    let expected = Expected::NeedsAgent { reason: None, context: None };
    let example =
        Example { input: input.clone(), fixtures: fixtures.clone(), expected, captured: false };
    finding.with("example", example)
}
