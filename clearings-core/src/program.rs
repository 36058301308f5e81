//! Source as an executor has prepared it for running.

use serde::{Deserialize, Serialize};

/// Compiled source. Only the executor that made it, at the same revision, can run it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    /// What the engine evaluates.
    pub code: String,
    /// Leads from positions in `code` back to the author's source, in the executor's own format.
    pub positions: String,
    /// The names that the source imports from the `clearings` module.
    pub imports: Vec<String>,
    /// Advice on source that works but will be slow, each naming its line.
    pub warnings: Vec<String>,
}
