//! The fair experiment: the same work by an ordinary agent, one with a script and one with Clearings.
//!
//! A [`Plan`] fixes every trial beforehand. A [`Lab`] runs each with a real client, and a [`Journal`]
//! keeps the results, so that an interrupted experiment can go on.

mod plan;
mod spread;
mod summary;
mod trial;
mod workload;

pub use self::plan::{Conditions, Journal, Plan, Setup};
pub use self::spread::Spread;
pub use self::summary::{ArmReport, BreakEven, CompareReport, Payoff, WorkloadReport};
pub use self::trial::{Arm, Assignment, Attempt, Ending, Lab, Trial, Verdict};
pub use self::workload::{Case, Files, Round, Workload};
