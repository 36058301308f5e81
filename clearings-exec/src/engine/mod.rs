//! Compiles a routine's source and calls it on Boa. Runs only inside a worker.

mod compile;
mod culprit;
mod linkage;
mod output;
mod positions;
mod realm;
mod stack;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod thrown;
mod uses;

use std::rc::Rc;

use boa_engine::JsError;
use clearings_core::{Failure, Program};

pub(crate) use self::compile::compile;
pub(crate) use self::realm::Realm;
pub(crate) use self::uses::uses;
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

/// Why a call ended without a value.
enum Stop {
    Threw(JsError),
    Failed(Failure),
}

impl From<JsError> for Stop {
    fn from(error: JsError) -> Self {
        Self::Threw(error)
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}
