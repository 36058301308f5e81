//! A run: one call, as its caller gets it and as history keeps it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::to_value;
use crate::{
    Digest, Example, Expected, Failure, Fixtures, Outcome, Problem, Receipt, Redactor, RoutineId,
    RoutineName, Timestamp,
};

/// Why a call was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// For real work.
    #[default]
    Reuse,
    /// To try a routine out.
    Test,
    /// An imported call that recorded no purpose.
    Unclassified,
}

/// Who makes a call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Actor {
    /// A person, or a program of theirs.
    #[default]
    Person,
    /// A coding agent, which can neither test a paused routine nor give unsaved source `http`.
    Agent,
}

/// What a caller gets back. It is never redacted.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RunResult {
    /// How the call ended.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The run's id.
    pub run: String,
    /// The routine; none for unsaved source.
    pub routine: Option<RoutineName>,
    /// Its version.
    pub version: Option<u32>,
    /// Why the call was made.
    pub purpose: Purpose,
    /// From the request to the validated answer.
    pub elapsed_ms: f64,
    /// What the call read.
    pub receipt: Receipt,
    /// What the routine logged.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub console: Vec<String>,
    /// Whether the call is in the history and the counts. If not, a warning says why.
    pub recorded: bool,
    /// What the caller should know that does not affect the answer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// What a test read, as fixtures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capture: Option<Capture>,
}

/// What a test run read, kept so that it can become an example.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Capture {
    /// The very bytes that were read.
    Fixtures(Box<Fixtures>),
    /// Why there are no fixtures.
    Unavailable(String),
}

impl Capture {
    /// The most that a capture holds.
    pub const MAX_BYTES: u64 = 128 * 1024;

    /// The example that repeats the captured run, or why there can be none.
    pub fn example(&self, input: &Value, outcome: &Outcome) -> Result<Example, String> {
        match (self, Expected::of(outcome)) {
            (Self::Unavailable(reason), _) => Err(reason.clone()),
            (_, None) => Err("The run failed, so there is no outcome to expect.".to_owned()),
            (Self::Fixtures(fixtures), Some(expected)) => Ok(Example {
                input: input.clone(),
                fixtures: *fixtures.clone(),
                expected,
                captured: true,
            }),
        }
    }
}

/// The routine that a run called.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subject {
    /// Its identity.
    #[serde(rename = "routine_id")]
    pub id: RoutineId,
    /// Its name at the time.
    #[serde(rename = "routine")]
    pub name: RoutineName,
    /// The version that ran.
    pub version: u32,
    /// The contract that the run counts toward.
    pub contract: Digest,
}

/// A run as history keeps it, with secrets hidden.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RunRecord {
    /// The run's id.
    pub run: String,
    /// When it started.
    pub at: Timestamp,
    /// What it called; none for unsaved source.
    #[serde(flatten)]
    pub subject: Option<Subject>,
    /// Why the call was made.
    pub purpose: Purpose,
    /// From the request to the validated answer.
    pub elapsed_ms: f64,
    /// What went in and came out.
    #[serde(flatten)]
    pub detail: RunDetail,
}

/// The bulky part of a run's record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunDetail {
    /// The input.
    pub input: Value,
    /// How the call ended.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// What the call read.
    pub receipt: Receipt,
    /// What the routine logged.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub console: Vec<String>,
    /// The source, when it was unsaved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// What a test read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub capture: Option<Capture>,
}

impl RunDetail {
    /// What history may keep of a result. When the call `read_secret` files, anything it said could
    /// be a secret under any name, so none of its words are kept.
    pub(crate) fn redacted(
        input: &Value,
        result: &RunResult,
        source: Option<&str>,
        read_secret: bool,
        mut redactor: Redactor,
    ) -> Self {
        const WITHHELD: &str = "[not kept: the call read a secret file]";
        redactor.learn_from(input);
        if let Outcome::Completed { output: value } | Outcome::NeedsAgent { context: value, .. } =
            &result.outcome
        {
            redactor.learn_from(value);
        }
        let text = |text: &String| match read_secret {
            true => WITHHELD.to_owned(),
            false => redactor.text(text).into_owned(),
        };
        let value = |value| if read_secret { WITHHELD.into() } else { redactor.value(value) };
        let outcome = match &result.outcome {
            Outcome::Completed { output } => Outcome::Completed { output: value(output) },
            Outcome::NeedsAgent { reason, context } => {
                Outcome::NeedsAgent { reason: text(reason), context: value(context) }
            }
            Outcome::Failed { error: Failure { code, message, hint } } => {
                Failure { code: *code, message: text(message), hint: hint.as_ref().map(text) }
                    .into()
            }
        };
        let name = |path: &String| redactor.known_values(path).into_owned();
        let problems = result.receipt.problems.iter().map(|problem| Problem {
            path: name(&problem.path),
            message: text(&problem.message),
            samples: problem.samples.iter().map(text).collect(),
            ..*problem
        });
        let receipt = Receipt {
            root: result.receipt.root.clone(),
            paths: result.receipt.paths.iter().map(name).collect(),
            unlisted: Vec::new(),
            problems: problems.collect(),
            ..result.receipt
        };
        let kept_input = redactor.value(input);
        // An example must hold the very bytes that were read, so a capture is kept whole or not at all.
        let capture = result.capture.as_ref().map(|capture| match capture {
            Capture::Unavailable(reason) => Capture::Unavailable(name(reason)),
            Capture::Fixtures(fixtures)
                if kept_input == *input
                    && outcome == result.outcome
                    && !holds_secret(&to_value(fixtures), &redactor) =>
            {
                capture.clone()
            }
            Capture::Fixtures(_) => Capture::Unavailable(
                "The input, the reads or the answer hold something that looks like a secret."
                    .to_owned(),
            ),
        });
        Self {
            input: kept_input,
            outcome,
            receipt,
            console: result.console.iter().map(text).collect(),
            source: source.map(|source| redactor.known_values(source).into_owned()),
            capture,
        }
    }
}

/// Looks at text alone: the keys of fixtures are paths, and `token.rs` is no secret.
fn holds_secret(fixtures: &Value, redactor: &Redactor) -> bool {
    match fixtures {
        Value::String(text) => redactor.finds_secret(text),
        Value::Array(items) => items.iter().any(|item| holds_secret(item, redactor)),
        Value::Object(fields) => fields.values().any(|value| holds_secret(value, redactor)),
        _ => false,
    }
}
