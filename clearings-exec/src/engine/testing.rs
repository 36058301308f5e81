//! Compiles and calls routines in this process, for tests.

use std::rc::Rc;

use clearings_core::{Failure, FailureCode};
use serde_json::Value;

use super::{Call, Realm, Returned, compile};
use crate::protocol::{Host, Note, Opened, Origin, Query};

/// What the clock shows in tests.
pub(crate) const NOW_MS: i64 = 1_709_647_629_000;

/// A host that grants nothing.
struct Closed;

impl Host for Closed {
    fn open(&self, _: &Origin) -> Result<Opened, Failure> {
        Err(Failure::new(FailureCode::Denied, "Nothing is granted").with_hint("Grant it."))
    }

    fn query(&self, _: &Query) -> Result<Value, Failure> {
        Err(Failure::new(FailureCode::Denied, "Nothing is granted"))
    }

    fn tell(&self, _: &Note) {}
}

/// Compiles and calls `source` on a stack as large as a worker's.
pub(crate) fn run(source: &str, input: &str) -> Result<Returned, Failure> {
    stacker::grow(256 << 20, || {
        let program = &compile(source)?;
        let host = Rc::new(Closed);
        Realm::new().call(Call { program, input, now_ms: NOW_MS, output_bytes: 1 << 20, host })
    })
}

/// The output of a routine that returns `expression`, or the message of its failure.
pub(crate) fn value(expression: &str) -> String {
    match run(&format!("export default () => ({expression});"), "null") {
        Ok(Returned::Output(text)) => text,
        Ok(Returned::Handoff { reason, .. }) => reason,
        Err(failure) => failure.message,
    }
}
