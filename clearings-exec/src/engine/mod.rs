//! Compiles a routine's source and calls it on Boa. Runs only inside a worker.

use std::rc::Rc;

use clearings_core::{Failure, Program};

use crate::protocol::Host;

/// The revision of the compiler and the repairs. Raising it has stored source compiled and checked
/// against its examples again.
pub(crate) const REVISION: u32 = 1;

/// One call of a compiled routine.
pub(crate) struct Call<'a> {
    pub(crate) program: &'a Program,
    /// The input, as JSON text.
    pub(crate) input: &'a str,
    /// What the routine's clock shows throughout.
    pub(crate) now_ms: i64,
    /// The most JSON text that the routine may return.
    pub(crate) output_bytes: usize,
    pub(crate) host: Rc<dyn Host>,
}

/// What a routine returned, as JSON text.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Returned {
    Output(String),
    Handoff { reason: String, context: String },
}

// To be written:
// pub(crate) fn compile(source: &str) -> Result<Program, Failure>;
// pub(crate) struct Realm;
// impl Realm { pub(crate) fn new() -> Self; pub(crate) fn call(&mut self, call: Call<'_>) -> Result<Returned, Failure>; }
