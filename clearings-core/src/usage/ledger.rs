//! One transcript, boiled down to its round trips.

use serde::{Deserialize, Serialize};

use super::{Act, Client, Counters, ResponseId, Work};

/// What one transcript says. It can be kept, and added to when the transcript grows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ledger {
    /// The transcript's path.
    pub path: String,
    /// Who wrote it.
    pub client: Client,
    /// Why it could not be read whole, if so.
    pub problems: Vec<String>,
    /// The working folders that it names.
    pub folders: Vec<String>,
    /// For each of those, whether it is in the project that is asked about.
    #[serde(skip)]
    pub in_project: Vec<bool>,
    pub(crate) thread: u64,
    pub(crate) parent: Option<u64>,
    /// The names of models and routines.
    pub(crate) names: Vec<String>,
    pub(crate) trips: Vec<Trip>,
    /// Empty unless steps were asked for.
    #[serde(skip)]
    pub(crate) turns: Vec<Turn>,
}

impl Ledger {
    /// The ledger of an empty transcript.
    pub fn new(path: String, client: Client) -> Self {
        Self {
            path,
            client,
            problems: Vec::new(),
            folders: Vec::new(),
            in_project: Vec::new(),
            thread: 0,
            parent: None,
            names: Vec::new(),
            trips: Vec::new(),
            turns: Vec::new(),
        }
    }

    /// Whether any of it is, or for all one can tell may be, the project's.
    pub fn concerns_project(&self) -> bool {
        self.folders.is_empty() || self.in_project.contains(&true)
    }

    pub(crate) fn is_projects(&self, trip: &Trip) -> bool {
        trip.folder.is_some_and(|folder| self.in_project.get(folder as usize) == Some(&true))
    }

    pub(crate) fn name(&self, index: Option<u32>) -> Option<&str> {
        self.names.get(index? as usize).map(String::as_str)
    }
}

/// One response, with the tool calls that it made.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Trip {
    /// None until its counters arrive; they never do for one that was interrupted.
    pub(crate) id: Option<ResponseId>,
    pub(crate) counters: Counters,
    pub(crate) sidechain: bool,
    pub(crate) at: Option<i64>,
    pub(crate) folder: Option<u32>,
    pub(crate) model: Option<u32>,
    /// Whether it is the first of its turn.
    pub(crate) opens_turn: bool,
    pub(crate) called: bool,
    pub(crate) startup_ms: Option<u32>,
    pub(crate) model_ms: Option<u32>,
    pub(crate) tool_ms: Option<u32>,
    pub(crate) native_ms: Option<f64>,
    /// Whether no call waited for a person; none before any has answered.
    pub(crate) preapproved: Option<bool>,
    /// The hints in its context.
    pub(crate) hint_bytes: u32,
    pub(crate) with_tools: bool,
    pub(crate) booking: Option<Booking>,
}

/// The account that a response is charged to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Booking {
    pub(crate) work: Work,
    pub(crate) routine: Option<u32>,
    /// Whether it made the call, rather than read its result.
    pub(crate) made_call: bool,
}

/// A request for work, and the calls that followed it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Turn {
    pub(crate) prompt: String,
    pub(crate) steps: Vec<Step>,
}

/// One tool call.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) id: u64,
    /// The index of the response that made it.
    pub(crate) trip: usize,
    pub(crate) act: Act,
    pub(crate) output_bytes: usize,
}
