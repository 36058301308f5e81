//! Authoring connections: two HTTP APIs, and two coding clients run headless.
//!
//! Each call makes one request. Counting, retrying and judging answers are core's work.

mod anthropic;
mod claude;
mod client;
mod codex;
mod endpoint;
mod openai;

use std::time::Duration;

use clearings_core::Cancel;
use clearings_core::authoring::{
    Connection, ConnectionKind, Connector, ModelFailure, ModelFault, ModelReply, ModelRequest,
};
use serde_json::Value;

use crate::deadline::Deadline;

/// The most that is read of a reply.
const MAX_REPLY_BYTES: u64 = 8 << 20;

/// The real [`Connector`]. Keys come from this process's environment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Connections;

impl Connector for Connections {
    fn missing(&self, connection: &Connection) -> Option<String> {
        match (connection.kind, &connection.key_env) {
            (ConnectionKind::Claude, _) => client::missing(claude::PROGRAM),
            (ConnectionKind::Codex, _) => client::missing(codex::PROGRAM),
            (ConnectionKind::Custom, _) => Some(NOT_OURS.to_owned()),
            (_, Some(name)) if self.key(connection).is_none() => Some(format!(
                "The key's variable {name} is not set here. Set it where Clearings is started."
            )),
            _ => None,
        }
    }

    fn key(&self, connection: &Connection) -> Option<String> {
        let key = std::env::var(connection.key_env.as_ref()?).ok()?;
        Some(key.trim().to_owned()).filter(|key| !key.is_empty())
    }

    fn send(&self, connection: &Connection, request: &ModelRequest) -> ModelReply {
        let deadline = Deadline::after(milliseconds(request.timeout), &request.cancel);
        let key = self.key(connection).filter(|_| !request.anonymous);
        let exchange = Exchange { connection, request, deadline, key };
        if deadline.remaining().is_none() {
            return exchange.interrupted().free();
        }
        let reply = match connection.kind {
            ConnectionKind::Claude => claude::send(&exchange),
            ConnectionKind::Codex => codex::send(&exchange),
            ConnectionKind::OpenAi => openai::send(&exchange),
            ConnectionKind::Anthropic => anthropic::send(&exchange),
            ConnectionKind::Custom => Err(unsent(NOT_OURS)),
        };
        reply.unwrap_or_else(|failed| failed)
    }

    fn wait(&self, time: Duration, cancel: &Cancel) {
        let deadline = Deadline::after(milliseconds(time), cancel);
        while let Some(step) = deadline.next_wait() {
            std::thread::sleep(step);
        }
    }
}

const NOT_OURS: &str =
    "The connection belongs to another program. Choose one with `clearings connect`.";

/// One request under way.
struct Exchange<'a> {
    connection: &'a Connection,
    request: &'a ModelRequest,
    deadline: Deadline<'a>,
    key: Option<String>,
}

impl Exchange<'_> {
    /// The reply once the deadline has passed.
    fn interrupted(&self) -> ModelReply {
        if self.request.cancel.is_cancelled() {
            return ModelReply::failed(ModelFault::Cancelled, "The request was cancelled.");
        }
        let seconds = self.request.timeout.as_secs_f64();
        ModelReply::failed(ModelFault::TimedOut, format!("It did not answer within {seconds} s."))
    }
}

fn milliseconds(time: Duration) -> u32 {
    time.as_millis().try_into().unwrap_or(u32::MAX)
}

/// The reply for a request that never left this machine.
fn unsent(cause: impl std::fmt::Display) -> ModelReply {
    ModelReply::failed(ModelFault::Other, cause.to_string()).free()
}

fn failure(fault: ModelFault, message: impl Into<String>) -> ModelFailure {
    ModelFailure { fault, message: message.into() }
}

fn cut_off() -> ModelFailure {
    failure(ModelFault::CutOff, "The answer was cut off at the output limit, and must be shorter.")
}

fn declined(reason: Option<&str>) -> ModelFailure {
    failure(ModelFault::Declined, format!("The model declined. {}", reason.unwrap_or_default()))
}

/// A counter that a provider may leave out, or give as null.
fn count(counter: &Value) -> u64 {
    counter.as_u64().unwrap_or(0)
}
