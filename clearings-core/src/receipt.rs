//! The host's account of what a call read.

use serde::{Deserialize, Serialize};

/// What a call read and what it could not. The routine cannot alter it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    /// The folder that relative paths were read from.
    pub root: String,
    /// How many different sources were opened.
    pub files: u64,
    /// Their stored size.
    pub bytes: u64,
    /// The first paths read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    /// The other paths read, which are neither shown nor recorded.
    #[serde(skip)]
    pub unlisted: Vec<String>,
    /// Anything that may make the output less than complete.
    pub problems: Vec<Problem>,
}

impl Receipt {
    /// How many paths a receipt names.
    pub const MAX_PATHS: usize = 10;
    /// How many problems a receipt lists before it only counts them.
    pub const MAX_PROBLEMS: usize = 20;

    /// Counts one opened source.
    pub fn note_read(&mut self, path: String, bytes: u64) {
        self.files += 1;
        self.bytes = self.bytes.saturating_add(bytes);
        let is_listed = self.paths.len() < Self::MAX_PATHS;
        if is_listed { &mut self.paths } else { &mut self.unlisted }.push(path);
    }

    /// Lists a problem once, or counts it when the list is full.
    pub fn note_problem(&mut self, problem: Problem) {
        if self.problems.contains(&problem) {
            return;
        }
        if self.problems.len() < Self::MAX_PROBLEMS {
            return self.problems.push(problem);
        }
        let listed = self.problems.get(Self::MAX_PROBLEMS);
        let count = listed.and_then(|more| more.count).unwrap_or(0) + 1;
        self.problems.truncate(Self::MAX_PROBLEMS);
        self.problems.push(Problem {
            count: Some(count),
            ..Problem::new(ProblemKind::More, "", format!("{count} more problems are not listed."))
        });
    }
}

/// One reason to doubt that an output is complete.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// The kind, for programs.
    pub kind: ProblemKind,
    /// The path or pattern concerned.
    pub path: String,
    /// The problem, for people.
    pub message: String,
    /// How many lines or files it covers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub count: Option<u64>,
    /// A few of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub samples: Vec<String>,
}

impl Problem {
    /// A problem with no count or samples.
    pub fn new(kind: ProblemKind, path: impl Into<String>, message: impl Into<String>) -> Self {
        Self { kind, path: path.into(), message: message.into(), count: None, samples: Vec::new() }
    }
}

/// The kinds of problem that a receipt lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    /// A permitted read went wrong.
    ReadFailed,
    /// A read was refused.
    Denied,
    /// A glob matched nothing.
    EmptyGlob,
    /// A glob or `grep` left out secrets or other files that may not be read.
    LeftOut,
    /// `match` passed over lines.
    UnmatchedLines,
    /// Invalid bytes were replaced.
    InvalidBytes,
    /// A half-written last line was left out on request.
    PartialTail,
    /// Stands for the problems that did not fit the list.
    More,
}
