//! What came of running source against a contract's examples.

use serde::{Deserialize, Serialize};

use crate::json::{Difference, abridge};
use crate::{ExampleName, Expected, Failure, Outcome};

/// The result of checking source against every example.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// Whether the source compiled and passed every example.
    pub ok: bool,
    /// Why no example could run, such as a syntax error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
    /// Each example's result, by name.
    pub examples: Vec<ExampleResult>,
    /// Advice on source that works but will be slow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Evidence {
    /// The first thing that went wrong, in a sentence.
    pub fn first_failure(&self) -> Option<String> {
        let failed = self.examples.iter().find_map(|it| Some((&it.name, it.explanation()?)));
        let example = failed.map(|(name, why)| format!("example `{name}`: {why}"));
        self.error.as_ref().map(Failure::to_string).or(example)
    }
}

/// The result of one example.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExampleResult {
    /// The example.
    pub name: ExampleName,
    /// Whether it passed.
    pub ok: bool,
    /// What it requires.
    pub expected: Expected,
    /// What happened.
    pub actual: Outcome,
    /// Where the two first differ.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difference: Option<Difference>,
    /// What the routine logged.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub console: Vec<String>,
}

impl ExampleResult {
    pub(crate) fn judge(
        name: ExampleName,
        expected: Expected,
        actual: Outcome,
        console: Vec<String>,
    ) -> Self {
        let difference = expected.difference(&actual);
        Self { name, ok: difference.is_none(), expected, actual, difference, console }
    }

    /// Expected against actual at the first differing path; none when it passed.
    pub fn explanation(&self) -> Option<String> {
        let Difference { path, expected, actual } = self.difference.as_ref()?;
        let [expected, actual] = [expected, actual].map(|value| {
            value.as_ref().map_or("nothing".to_owned(), |value| abridge(&value.to_string(), 200))
        });
        let cause = match &self.actual {
            Outcome::Failed { error } => format!(": {error}"),
            Outcome::NeedsAgent { reason, .. } if path == "/status" => format!(": {reason}"),
            _ => String::new(),
        };
        Some(format!("at {path} expected {expected}, got {actual}{cause}"))
    }
}
