//! Checks: evidence before a change. Each one gives a [`Report`].

mod contract;
mod report;
mod samples;
mod terms;
mod visual;

pub use self::report::{Finding, Report, Safety, Severity};
pub use self::terms::compare_terms;
pub use self::visual::{Area, Picture, VisualOptions, compare_pictures};
