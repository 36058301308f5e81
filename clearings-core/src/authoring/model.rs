//! The port to a model.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Connection;
use crate::Cancel;

/// Carries requests to the model that a person chose. `Library::check_provider` tests an implementation.
pub trait Connector: Send + Sync {
    /// What this process lacks in order to use the connection, such as its key, in a sentence.
    /// Contacts nothing.
    fn missing(&self, connection: &Connection) -> Option<String>;

    /// The connection's key, so that core can keep it out of prompts, proposals and errors.
    fn key(&self, connection: &Connection) -> Option<String>;

    /// Makes one request and never repeats it: core counts, and so decides, every retry.
    /// Returns promptly once the request's time is up or it is cancelled.
    fn send(&self, connection: &Connection, request: &ModelRequest) -> ModelReply;

    /// Blocks for `time`, or until cancelled.
    fn wait(&self, time: Duration, cancel: &Cancel);

    /// How many requests the provider itself has counted, where it can be asked.
    fn observed_requests(&self, _connection: &Connection) -> Option<u64> {
        None
    }
}

/// One self-contained request. No request continues an earlier one.
#[derive(Clone, Debug)]
pub struct ModelRequest {
    /// The standing instructions.
    pub system: String,
    /// The task.
    pub prompt: String,
    /// The JSON Schema of the answer, in the subset that every provider takes.
    pub schema: Value,
    /// How long the whole exchange may take.
    pub timeout: Duration,
    /// Whether to leave the key out.
    pub anonymous: bool,
    /// Stops it early.
    pub cancel: Cancel,
}

/// What came of a request.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelReply {
    /// The whole answer, unparsed.
    pub answer: Result<String, ModelFailure>,
    /// What it used: zeros when it is known to have cost nothing, and none when that is unknown.
    pub usage: Option<TokenUsage>,
}

impl ModelReply {
    /// A failure whose cost is unknown.
    pub fn failed(fault: ModelFault, message: impl Into<String>) -> Self {
        Self { answer: Err(ModelFailure { fault, message: message.into() }), usage: None }
    }

    /// The same reply, known to have cost nothing.
    #[must_use]
    pub fn free(self) -> Self {
        Self { usage: Some(TokenUsage::default()), ..self }
    }
}

/// Why a request gave no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelFailure {
    /// What kind of failure it is.
    pub fault: ModelFault,
    /// The cause, in a sentence.
    pub message: String,
}

/// The failures that core treats differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelFault {
    /// The provider is busy, and may say for how long. The request can be repeated.
    Busy(Option<Duration>),
    /// The account's quota or credit is used up, which waiting does not mend.
    Quota,
    /// The key is missing or not accepted.
    Unauthorised,
    /// The answer stopped at the output limit.
    CutOff,
    /// The model answered, but not in the form that was asked for.
    Malformed,
    /// The model declined.
    Declined,
    /// The time ran out.
    TimedOut,
    /// The request was cancelled.
    Cancelled,
    /// Anything else, which a repeat would not mend.
    Other,
}

/// A provider's counters, brought to one meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TokenUsage {
    /// Every input token, cached ones included.
    pub input: u64,
    /// The part of `input` that was read from a cache.
    pub cached: u64,
    /// Every output token, reasoning included.
    pub output: u64,
    /// The cost, where the provider states one.
    pub usd: Option<f64>,
}
