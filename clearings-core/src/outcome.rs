//! How a call ends: with an output, a handoff to the agent, or a failure.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The end of one call, in the shape that a run's result publishes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Outcome {
    /// The routine returned a value.
    Completed {
        /// The value.
        output: Value,
    },
    /// The routine cannot decide, and the agent must take over.
    NeedsAgent {
        /// Why, in a sentence.
        reason: String,
        /// What the agent needs in order to go on; `null` when there is nothing.
        #[serde(default)]
        context: Value,
    },
    /// The call went wrong.
    Failed {
        /// What went wrong.
        error: Failure,
    },
}

impl Outcome {
    /// The name of this kind of outcome, as published.
    pub fn status(&self) -> &'static str {
        match self {
            Self::Completed { .. } => "completed",
            Self::NeedsAgent { .. } => "needs_agent",
            Self::Failed { .. } => "failed",
        }
    }

    /// Whether the output is an object with `"ok": false`.
    pub fn is_negative_verdict(&self) -> bool {
        matches!(self, Self::Completed { output } if output["ok"] == Value::Bool(false))
    }
}

impl From<Failure> for Outcome {
    fn from(error: Failure) -> Self {
        Self::Failed { error }
    }
}

/// Why a call failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// The kind of failure, for programs.
    pub code: FailureCode,
    /// The cause, naming the thing involved.
    pub message: String,
    /// The next step, where one is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

impl Failure {
    /// A failure with no hint.
    pub fn new(code: FailureCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: None }
    }

    /// Adds the next step.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }
}

/// The published kinds of failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureCode {
    /// The input does not fit the contract.
    InvalidInput,
    /// The output does not fit the contract, or is not JSON.
    InvalidOutput,
    /// The source does not compile, or threw.
    Exception,
    /// A permitted read went wrong.
    ReadFailed,
    /// A read was not both asked for and granted.
    Denied,
    /// The call passed its time limit, was cancelled, or can never finish.
    Timeout,
    /// The call passed its memory limit.
    Memory,
    /// The output passed its size limit.
    OutputTooLarge,
    /// The worker died.
    Crashed,
    /// No confined worker could be had, so nothing ran.
    IsolationUnavailable,
}
