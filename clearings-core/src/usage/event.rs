//! What happens in a conversation, in words that suit both clients.

use serde_json::Value;

use super::Counters;

/// How much of a transcript is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Counters, clocks and calls of Clearings. No text is kept.
    Books,
    /// Also every prompt and tool call.
    Steps,
}

/// One thing that a transcript records. Times are milliseconds since 1970.
#[derive(Debug)]
pub enum Event<'a> {
    /// The conversation's identity, and that of the one it was forked from.
    Lineage {
        /// Its own.
        thread: u64,
        /// Its parent's.
        parent: Option<u64>,
    },
    /// The working folder from here on.
    Folder(&'a str),
    /// The model from here on.
    Model(&'a str),
    /// A request for work arrived.
    Started(Option<i64>),
    /// The words of that request.
    Prompt(&'a str),
    /// The context is ready for the model.
    Sent(Option<i64>),
    /// The tools of Clearings are in the context.
    Tools,
    /// A hint of this many bytes joined the context.
    Hint(usize),
    /// The model wrote part of a response whose counters follow.
    Wrote(Option<i64>),
    /// A response's counters, which may be repeated.
    Response {
        /// Which response.
        id: ResponseId,
        /// What it spent.
        counters: Counters,
        /// Whether this is a subagent's line, which may replay its parent's.
        sidechain: bool,
    },
    /// The model wrote part of the response whose counters came last.
    Continued(Option<i64>),
    /// The latest response called a tool.
    Call {
        /// Joins it to its result.
        id: u64,
        /// What it asked for.
        act: Act,
    },
    /// A tool answered.
    Answered {
        /// When.
        at: Option<i64>,
        /// Whether a standing rule allowed the call, so that nobody was asked.
        preapproved: bool,
    },
    /// What a call gave back. Wanted only while [`super::Recorder::awaits_output`].
    Output {
        /// The call.
        id: u64,
        /// Its result, as JSON that may be quoted in more JSON.
        text: &'a [u8],
    },
}

/// What tells a response from its copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum ResponseId {
    /// A hash of the provider's id.
    Given(u64),
    /// A hash of the conversation's running totals, where there is no id.
    Running(u64),
}

/// What a tool call does.
#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    /// Runs a shell command.
    Shell(String),
    /// Reads the file at this path.
    Read(String),
    /// Searches a path.
    Search {
        /// For what.
        pattern: String,
        /// Where.
        path: String,
    },
    /// Changes a file.
    Edit,
    /// Calls a tool of Clearings.
    Clearings {
        /// Its name after `clearings_`.
        tool: String,
        /// Its arguments.
        arguments: Value,
    },
    /// Anything else, or anything that was not looked into.
    Other,
}

/// A 64-bit FNV-1a hash. Kept ledgers hold these, so it must be the same in every build.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    let mix = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix)
}
