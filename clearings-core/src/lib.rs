//! The rules and use cases of Clearings.
//!
//! A [`Library`] saves, runs and controls routines. It decides everything and touches nothing:
//! storage, execution and time arrive through the [`Store`], [`Executor`] and [`Clock`] ports, and
//! front ends only parse, call and render.

pub mod agent;
pub mod authoring;
pub mod browse;
mod builtin;
pub mod check;
pub mod compare;
mod contract;
mod counts;
mod deny;
mod digest;
pub mod discovery;
mod draft;
mod endpoint;
mod error;
mod evidence;
mod example;
mod git_history;
mod grant;
pub mod json;
pub mod learn;
mod library;
mod name;
mod operation;
mod outcome;
pub mod parallel;
mod ports;
mod program;
mod project;
mod receipt;
mod redact;
mod routine;
mod run;
pub mod schema;
mod secret;
mod timestamp;
pub mod usage;

pub use contract::{Capability, Contract, Examples, Limits, Terms};
pub use counts::{Counts, Tally};
pub use deny::{DenyList, DenyRules};
pub use digest::Digest;
pub use draft::{Draft, Language, RoutineFiles};
pub use endpoint::Endpoint;
pub use error::{Error, Refusal, StoreError};
pub use evidence::{Evidence, ExampleResult};
pub use example::{Example, Expected, FileFixture, Fixtures, HttpFixture, PipedFixture};
pub use git_history::{GitCommit, GitHistory};
pub use grant::{Grant, Grants, HttpGrant};
pub use library::{
    Call, Control, Controlled, ExampleView, History, Library, Listing, Origin, RoutineView, Save,
    Saved,
};
pub use name::{ExampleName, RoutineName};
pub use operation::{Action, Head, Operation};
pub use outcome::{Failure, FailureCode, Outcome};
pub use ports::{
    Cancel, Clock, Code, Execution, Executor, Isolation, Job, LiveWorld, Piped, Store, World,
};
pub use program::Program;
pub use project::Project;
pub use receipt::{Problem, ProblemKind, Receipt};
pub use redact::Redactor;
pub use routine::{Build, Catalogue, Change, Routine, RoutineId, Version};
pub use run::{Actor, Capture, Purpose, RunDetail, RunRecord, RunResult, Subject};
pub use secret::{holds_private_key, is_secret_path};
pub use timestamp::Timestamp;

/// The TypeScript declarations of the `clearings` module.
pub const SDK: &str = include_str!("sdk.d.ts");
