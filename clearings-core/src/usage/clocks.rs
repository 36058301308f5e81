//! Where the time went, as far as the clients say.

use serde::{Deserialize, Serialize};

use super::ledger::Trip;

/// The time spent in one stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Span {
    /// The sum of the measurements; unknown when there are none.
    pub total_ms: Option<f64>,
    /// How often the client exposed the time.
    pub measured: u64,
    /// How often it did not.
    pub unknown: u64,
}

impl Span {
    fn add(&mut self, ms: Option<impl Into<f64>>) {
        match ms {
            Some(ms) => {
                self.total_ms = Some(self.total_ms.unwrap_or(0.0) + ms.into());
                self.measured += 1;
            }
            None => self.unknown += 1,
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            total_ms: self.total_ms.into_iter().chain(other.total_ms).reduce(|a, b| a + b),
            measured: self.measured + other.measured,
            unknown: self.unknown + other.unknown,
        }
    }

    /// The mean of the measurements.
    pub fn mean_ms(&self) -> Option<f64> {
        self.total_ms.map(|total| total / self.measured as f64)
    }
}

/// The stages of a piece of work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clocks {
    /// From a prompt until the context is ready for the model.
    pub startup: Span,
    /// The model, in responses that call a tool.
    pub producing: Span,
    /// Waiting for a person. Known only where a standing rule made that nothing.
    pub approval: Span,
    /// From a call to its result, as the client saw it: approval and execution are within it.
    pub tool: Span,
    /// Source I/O and native execution, by the routine's own result.
    pub native: Span,
    /// The model, in responses that read a result and call nothing.
    pub interpreting: Span,
}

impl Clocks {
    /// Each stage, with its name for people.
    pub fn stages(&self) -> [(&'static str, Span); 6] {
        [
            ("start-up and context", self.startup),
            ("producing the call", self.producing),
            ("approval", self.approval),
            ("call to result", self.tool),
            ("source I/O and native execution", self.native),
            ("interpreting the result", self.interpreting),
        ]
    }

    pub(crate) fn plus(self, other: &Self) -> Self {
        Self {
            startup: self.startup.plus(other.startup),
            producing: self.producing.plus(other.producing),
            approval: self.approval.plus(other.approval),
            tool: self.tool.plus(other.tool),
            native: self.native.plus(other.native),
            interpreting: self.interpreting.plus(other.interpreting),
        }
    }

    pub(crate) fn add(&mut self, trip: &Trip) {
        if trip.opens_turn {
            self.startup.add(trip.startup_ms);
        }
        if trip.called {
            self.producing.add(trip.model_ms);
            self.approval.add((trip.preapproved == Some(true)).then_some(0));
            self.tool.add(trip.tool_ms);
            self.native.add(trip.native_ms);
        } else if !trip.opens_turn {
            self.interpreting.add(trip.model_ms);
        }
    }
}
