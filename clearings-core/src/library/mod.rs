//! The use cases, each written once over the ports.

mod control;
mod evaluate;
mod inspect;
mod keep;
mod resolve;
mod run;
mod save;

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex};

pub use self::control::{Control, Controlled};
pub(crate) use self::evaluate::{Checker, check_source_size};
pub use self::inspect::{ExampleView, History, Listing, RoutineView};
pub(crate) use self::resolve::Found;
pub use self::resolve::Origin;
pub use self::run::Call;
use self::run::Runnable;
pub(crate) use self::save::check_description;
pub use self::save::{Save, Saved};
use crate::authoring::Connector;
use crate::usage::Transcripts;
use crate::{Clock, Digest, Executor, Redactor, Store};

/// A user's routines, across all their projects.
///
/// Every method blocks, and a library can be shared between threads. Each call reads the store, so
/// a pause or undo by another process counts at once.
pub struct Library {
    pub(crate) store: Box<dyn Store>,
    pub(crate) executor: Box<dyn Executor>,
    pub(crate) clock: Box<dyn Clock>,
    pub(crate) redactor: Redactor,
    pub(crate) connector: Option<Arc<dyn Connector>>,
    pub(crate) transcripts: Option<Box<dyn Transcripts>>,
    /// Versions that are ready to run, by digest. They are immutable, so none goes stale.
    runnables: Mutex<HashMap<Digest, Arc<Runnable>>>,
}

impl Library {
    /// Joins the ports. `redactor` holds the secret values that history must never keep.
    pub fn new(
        store: impl Store + 'static,
        executor: impl Executor + 'static,
        clock: impl Clock + 'static,
        redactor: Redactor,
    ) -> Self {
        Self {
            store: Box::new(store),
            executor: Box::new(executor),
            clock: Box::new(clock),
            redactor,
            connector: None,
            transcripts: None,
            runnables: Mutex::default(),
        }
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Library").finish_non_exhaustive()
    }
}
