//! What `usage` publishes.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Client, Clocks, Ledgers, Totals, Work};
use crate::Timestamp;
use crate::authoring::Spent;

/// A project's books. They hold costs only: what the work would have cost otherwise is not known.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct UsageReport {
    /// Each client's counters, as its provider reports them.
    pub clients: BTreeMap<Client, ClientUsage>,
    /// The same responses, by model.
    pub models: Vec<ModelUsage>,
    /// What each routine cost, by name, and last what belongs to none.
    pub routines: Vec<RoutineUsage>,
    /// What Clearings costs by being there.
    pub standing: Standing,
    /// Where the time went in all of the project's conversations.
    pub clocks: Clocks,
    /// The first response.
    pub from: Option<Timestamp>,
    /// The last.
    pub to: Option<Timestamp>,
    /// What was read.
    #[serde(flatten)]
    pub sources: Sources,
}

/// The transcripts behind a report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Sources {
    /// How many concern the project.
    pub files: usize,
    /// How much of all transcripts was new, and so had to be read.
    pub read_bytes: u64,
    /// Whether every one was read whole.
    pub complete: bool,
    /// Those that were not.
    pub problems: Vec<Damage>,
}

impl From<&Ledgers> for Sources {
    fn from(Ledgers { ledgers, read_bytes }: &Ledgers) -> Self {
        let own = || ledgers.iter().filter(|ledger| ledger.concerns_project());
        let problems: Vec<_> = (own().filter(|ledger| !ledger.problems.is_empty()))
            .map(|it| Damage { path: it.path.clone(), message: it.problems.join("; ") })
            .collect();
        let files = own().filter(|it| !it.folders.is_empty() || !it.problems.is_empty()).count();
        Self { files, read_bytes: *read_bytes, complete: problems.is_empty(), problems }
    }
}

/// A transcript that could not be read whole. The rest of it is counted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Damage {
    /// The file.
    pub path: String,
    /// What is wrong with it, and where.
    pub message: String,
}

/// What one client spent.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClientUsage {
    /// Its counters.
    #[serde(flatten)]
    pub totals: Totals,
    /// Their cost; unknown unless every model has a stated price.
    pub usd: Option<f64>,
}

/// What one model spent.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ModelUsage {
    /// The client that used it.
    pub client: Client,
    /// Its name.
    pub model: String,
    /// Its counters and their cost.
    #[serde(flatten)]
    pub usage: ClientUsage,
}

/// One routine's books.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct RoutineUsage {
    /// The routine; none for searches, tries that were not kept, and setting up.
    pub routine: Option<String>,
    /// What was spent on each kind of work that there was.
    pub accounts: BTreeMap<Work, Account>,
    /// How many conversations the hook offered it in.
    pub offered: u64,
    /// In how many of those no reuse followed.
    pub offered_not_chosen: u64,
    /// Where the time of its reuse went.
    pub clocks: Clocks,
}

/// What one kind of work cost.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Account {
    /// Round trips to a model, by the clients and by the authoring connection.
    pub round_trips: u64,
    /// All their reported tokens, each counted once.
    pub tokens: u64,
    /// Their cost; unknown unless all of it has a stated price.
    pub usd: Option<f64>,
    /// The whole of each response that made such a call or read its result.
    pub clients: BTreeMap<Client, ClientUsage>,
    /// The requests of the authoring connection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connection: Option<Spent>,
}

/// Context that Clearings adds, which every later request carries. It is within the clients' input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Standing {
    /// The size of the tool definitions.
    pub definition_bytes: u64,
    /// The responses in conversations that had the tools.
    pub responses: u64,
    /// The hints in each response's context, added up.
    pub hint_bytes: u64,
    /// Both at four bytes a token, as if no client put off loading a definition. An estimate.
    pub estimated_tokens: u64,
}
