//! The one shape in which every check answers.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::json::to_value;

/// What a check found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// Which check it was: `contract`, `schema`, ..
    pub check: String,
    /// Whether no finding is an error.
    pub ok: bool,
    /// What was checked and how it came out, in a sentence.
    pub summary: String,
    /// The findings, in the check's own order.
    pub findings: Vec<Finding>,
    /// The fields that only this check has.
    #[serde(flatten)]
    pub details: Map<String, Value>,
}

impl Report {
    /// A report whose verdict follows from its findings.
    pub fn new(check: &str, summary: impl Into<String>, findings: Vec<Finding>) -> Self {
        Self {
            check: check.to_owned(),
            ok: findings.iter().all(|finding| finding.severity != Severity::Error),
            summary: summary.into(),
            findings,
            details: Map::new(),
        }
    }

    /// Adds a field of this check's own.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Serialize) -> Self {
        self.details.insert(key.to_owned(), to_value(&value));
        self
    }
}

/// One thing that a check has to say.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// How much it matters.
    pub severity: Severity,
    /// A stable word for programs, such as `drop-column`.
    pub kind: String,
    /// The finding, for people. It stands by itself.
    pub message: String,
    /// The next step, where one is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The label of a change between two schemas.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub safety: Option<Safety>,
    /// The fields that only this kind has.
    #[serde(flatten)]
    pub details: Map<String, Value>,
}

impl Finding {
    /// A finding with no hint or details.
    pub fn new(severity: Severity, kind: &str, message: impl Into<String>) -> Self {
        let (kind, message) = (kind.to_owned(), message.into());
        Self { severity, kind, message, hint: None, safety: None, details: Map::new() }
    }

    /// A finding that fails the check.
    pub fn error(kind: &str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, kind, message)
    }

    /// A finding that a person should look at.
    pub fn warning(kind: &str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, kind, message)
    }

    /// A finding that asks for nothing.
    pub fn info(kind: &str, message: impl Into<String>) -> Self {
        Self::new(Severity::Info, kind, message)
    }

    /// A change between two schemas, as severe as its label.
    pub fn change(safety: Safety, kind: &str, message: impl Into<String>) -> Self {
        let severity = match safety {
            Safety::Safe => Severity::Info,
            Safety::Review => Severity::Warning,
            Safety::Destructive => Severity::Error,
        };
        Self { safety: Some(safety), ..Self::new(severity, kind, message) }
    }

    /// Adds the next step.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Adds a field of this kind's own.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Serialize) -> Self {
        self.details.insert(key.to_owned(), to_value(&value));
        self
    }
}

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Good to know.
    Info,
    /// A person should look.
    Warning,
    /// The check fails.
    Error,
}

/// What a change between two schemas may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    /// Nothing.
    Safe,
    /// It depends on the data or the callers, or could not be decided.
    Review,
    /// Data is dropped, or callers break.
    Destructive,
}

impl Safety {
    /// The label as reports spell it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Review => "review",
            Self::Destructive => "destructive",
        }
    }

    /// Counts labelled findings: "3 changes: 2 safe, 1 destructive."
    pub(super) fn tally(findings: &[Finding]) -> String {
        let count = |safety| findings.iter().filter(|it| it.safety == Some(safety)).count();
        let counts = [Self::Safe, Self::Review, Self::Destructive].map(|it| (count(it), it));
        let parts = counts.iter().filter(|(count, _)| *count > 0);
        let parts: Vec<_> = parts.map(|(count, it)| format!("{count} {}", it.as_str())).collect();
        match counts.iter().map(|(count, _)| count).sum() {
            0 => "No changes.".to_owned(),
            total => format!("{}: {}.", counted(total, "change"), parts.join(", ")),
        }
    }
}

/// "1 row" or "2 rows".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
