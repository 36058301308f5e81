//! The rules and use cases of Clearings.

mod outcome;
mod program;
mod receipt;

pub use outcome::{Failure, FailureCode, Outcome};
pub use program::Program;
pub use receipt::{Problem, ProblemKind, Receipt};
