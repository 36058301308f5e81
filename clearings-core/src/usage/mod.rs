//! The books: what coding clients spent in a project, by their own transcripts.
//!
//! A reader turns a transcript into [`Event`]s, a [`Recorder`] folds those into a [`Ledger`], and
//! [`Library::usage`] adds the ledgers up. Nothing here claims a saving.

mod books;
mod clocks;
mod counters;
mod event;
mod ledger;
mod names;
pub(crate) mod once;
mod prices;
mod recorder;
mod report;
pub(crate) mod shell;
mod work;

pub use self::clocks::{Clocks, Span};
pub(crate) use self::counters::Sum;
pub use self::counters::{Client, Counters, Totals};
pub use self::event::{Act, Detail, Event, ResponseId, fingerprint};
pub use self::ledger::Ledger;
pub(crate) use self::ledger::{Step, Trip, Turn};
pub use self::prices::Prices;
pub use self::recorder::Recorder;
pub use self::report::{
    Account, ClientUsage, Damage, ModelUsage, RoutineUsage, Sources, Standing, UsageReport,
};
pub use self::work::Work;
use crate::{Library, Project};

/// The port to coding clients' transcripts.
pub trait Transcripts: Send + Sync {
    /// A ledger for every transcript, in a fixed order, with the project's folders marked.
    /// What cannot be read is among a ledger's problems, and never an error.
    fn read(&self, project: &Project, detail: Detail) -> Ledgers;
}

/// What [`Transcripts`] found.
#[derive(Clone, Debug, Default)]
pub struct Ledgers {
    /// One for each transcript.
    pub ledgers: Vec<Ledger>,
    /// How much had to be read this time.
    pub read_bytes: u64,
}

impl Library {
    /// Gives the library transcripts to read. Without that, it finds none.
    #[must_use]
    pub fn with_transcripts(mut self, transcripts: impl Transcripts + 'static) -> Self {
        self.transcripts = Some(Box::new(transcripts));
        self
    }

    pub(crate) fn ledgers(&self, project: &Project, detail: Detail) -> Ledgers {
        self.transcripts.as_ref().map(|it| it.read(project, detail)).unwrap_or_default()
    }
}
