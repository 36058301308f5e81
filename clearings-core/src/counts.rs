//! How often a contract has been called. These are counts, not savings.

use serde::{Deserialize, Serialize};

/// Calls by purpose. Evaluating examples counts as nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Counts<T = Tally> {
    /// Calls for real work.
    pub reuse: T,
    /// Calls to try the routine out.
    pub test: T,
    /// Imported calls that recorded no purpose.
    pub unclassified: T,
}

impl Counts {
    /// The number of calls of each purpose, however they ended.
    pub fn totals(&self) -> Counts<u64> {
        let total = |tally: Tally| tally.completed + tally.needs_agent + tally.failed;
        Counts {
            reuse: total(self.reuse),
            test: total(self.test),
            unclassified: total(self.unclassified),
        }
    }
}

/// Calls by how they ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    /// With an output.
    pub completed: u64,
    /// With a handoff.
    pub needs_agent: u64,
    /// With a failure.
    pub failed: u64,
}
