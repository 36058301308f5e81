//! The messages between a host and a worker. Bulky JSON text travels as a frame's body.
//!
//! A worker says `Ready`, takes one `Order`, makes any number of requests and ends with one answer.

use std::borrow::Cow;

use clearings_core::check::ExportUse;
use clearings_core::{Failure, Limits, Program};
use serde::{Deserialize, Serialize};

use crate::protocol::{Note, Opened, Origin, Query};

/// The one thing that a worker is to do.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Order<'a> {
    pub(crate) task: Task<'a>,
    pub(crate) limits: Limits,
    pub(crate) now_ms: i64,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Task<'a> {
    /// Answered by `Compiled`.
    Compile(Cow<'a, str>),
    /// The body is the input.
    Call(Cow<'a, Program>),
    /// Compiles and calls in one go. The body is the input.
    Try(Cow<'a, str>),
    /// Answered by `Uses`.
    Uses(Vec<Cow<'a, str>>),
    /// Answered by `Probed`.
    Probe,
}

/// Whatever a worker says. The host trusts none of it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Report<'a> {
    /// It has confined itself.
    Ready {
        landlock: bool,
    },
    /// No more sources than a frame has descriptors. Answered by a
    /// `Result<Vec<OpenReply>, Failure>` with those.
    Open(Cow<'a, [Origin]>),
    /// Answered by a `Result<Value, Failure>`.
    Query(Cow<'a, Query>),
    Note(Cow<'a, Note>),
    /// The compiler's advice on source that is being tried.
    Warnings(Vec<String>),
    Compiled(Program),
    Uses(Vec<Vec<ExportUse>>),
    /// The body is the output.
    Output,
    /// The body is the context.
    Handoff {
        reason: String,
    },
    /// Each thing that it tried, and whether that was refused.
    Probed(Vec<(String, bool)>),
    Failed(Failure),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct OpenReply {
    pub(crate) size: u64,
    pub(crate) exit_code: Option<i32>,
}

impl OpenReply {
    pub(crate) fn of(opened: &Opened) -> Self {
        Self { size: opened.size, exit_code: opened.exit_code }
    }
}
