//! What a routine's worker may ask of its host, and the answers.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::ops::ControlFlow;

use clearings_core::{Failure, Problem};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The worker's only way to the outside.
///
/// The host remembers every refusal, so a routine that catches one and returns a value anyway ends
/// as `needs_agent`.
pub(crate) trait Host {
    /// Opens a source for reading.
    fn open(&self, origin: &Origin) -> Result<Opened, Failure>;
    /// Opens sources in order for `each`, until one fails or `each` breaks off. `each` may only
    /// [`tell`](Self::tell), as the next sources are being opened meanwhile.
    fn open_each(
        &self,
        origins: &[Origin],
        each: &mut dyn FnMut(&Origin, Opened) -> ControlFlow<()>,
    ) -> Result<(), Failure> {
        for origin in origins {
            if each(origin, self.open(origin)?).is_break() {
                break;
            }
        }
        Ok(())
    }
    /// Asks a question whose answer is plain data.
    fn query(&self, query: &Query) -> Result<Value, Failure>;
    /// Reports something that only the worker saw. Does not wait.
    fn tell(&self, note: &Note);
}

/// Where a source's bytes come from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Origin {
    /// A file, relative to the project or absolute within a grant.
    File { path: String },
    /// Piped text, or a wrapped command's output.
    Piped,
    /// A file at a revision.
    Git { rev: String, path: String },
    /// A granted endpoint.
    Http { name: String, query: BTreeMap<String, String> },
}

/// An opened source. Whatever its origin, it is a regular file to be read with `pread`.
#[derive(Debug)]
pub(crate) struct Opened {
    pub(crate) file: File,
    /// Where the file ended when it was opened. Nothing beyond is part of the source.
    pub(crate) size: u64,
    /// The wrapped command's exit status, for [`Origin::Piped`].
    pub(crate) exit_code: Option<i32>,
}

/// A question whose answer is handed to the routine as it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Query {
    /// A boolean. A missing file is no problem; a path that may not be read is refused.
    Exists { path: String },
    /// `{kind: "file" | "directory", size, modifiedMs}`.
    Stat { path: String },
    /// The sorted paths of the readable files that match any of the patterns.
    Glob { patterns: Vec<String>, skip_ignored: bool },
    /// A question about the repository.
    Git(GitQuery),
}

/// The functions of `git`, whose answers `sdk.d.ts` declares.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum GitQuery {
    Resolve { rev: String },
    Exists { rev: String, path: String },
    Changes { rev: String },
    MergeBase { a: String, b: String },
    Log { rev: String, since: Option<String>, limit: Option<u32> },
    Tags,
}

impl fmt::Display for GitQuery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Resolve { rev } => write!(f, "git.resolve({rev})"),
            Self::Exists { rev, path } => write!(f, "{rev}:{path}"),
            Self::Changes { rev } => write!(f, "git.changes({rev})"),
            Self::MergeBase { a, b } => write!(f, "git.mergeBase({a}, {b})"),
            Self::Log { rev, .. } => write!(f, "git.log({rev})"),
            Self::Tags => f.write_str("git.tags()"),
        }
    }
}

/// Something that only the worker saw.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Note {
    /// One line of `console` output.
    Console(String),
    /// An entry for the receipt. One of kind `ReadFailed` counts as a failed read.
    Problem(Problem),
}
