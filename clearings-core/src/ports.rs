//! Where core meets the outside. Embedders may bring their own implementation of any port.
//!
//! Every method blocks until it is done and may be called from many threads at once.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufRead, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::authoring::{LedgerStore, ProposalStore};
use crate::browse::BrowseStore;
use crate::discovery::DiscoveryStore;
use crate::learn::LearnStore;
use crate::{
    Build, Capability, Capture, Catalogue, Change, Counts, Digest, Examples, Failure, Fixtures,
    Grants, Limits, Operation, Outcome, Program, Receipt, RoutineId, RoutineName, RunRecord,
    StoreError, Timestamp, Version,
};

/// Keeps the library. Each method is one atomic action, and a project is given by its id.
pub trait Store:
    BrowseStore + DiscoveryStore + LearnStore + LedgerStore + ProposalStore + Send + Sync
{
    /// What `project` can see now; only the routines called `name`, when that is given.
    fn catalogue(&self, project: &str, name: Option<&RoutineName>)
    -> Result<Catalogue, StoreError>;

    /// One version for each digest, in their order. A [`Catalogue`] named the digests.
    fn versions(&self, digests: &[&Digest]) -> Result<Vec<Version>, StoreError>;

    /// The version with this digest.
    fn version(&self, digest: &Digest) -> Result<Version, StoreError> {
        self.versions(&[digest]).map(|mut one| one.remove(0))
    }

    /// The examples of the contract with this digest.
    fn examples(&self, contract: &Digest) -> Result<Examples, StoreError>;

    /// The kept build of the version with this digest, which may be a built-in one.
    fn build(&self, version: &Digest) -> Result<Option<Build>, StoreError>;

    /// Keeps a build in place of the version's earlier one.
    fn keep_build(&self, version: &Digest, build: &Build) -> Result<(), StoreError>;

    /// A routine's log, oldest first.
    fn operations(&self, routine: &RoutineId) -> Result<Vec<Operation>, StoreError>;

    /// Applies a change and syncs it to disk, or does nothing.
    ///
    /// Fails with [`StoreError::Stale`] if the routine has moved past the revision that the change
    /// was based on, and with [`StoreError::NameTaken`] if the project would have two of one name.
    fn commit(&self, change: &Change<'_>) -> Result<(), StoreError>;

    /// Sets or lifts one project's pause of a routine.
    fn set_paused(
        &self,
        routine: &RoutineId,
        project: &str,
        paused: bool,
    ) -> Result<(), StoreError>;

    /// Shares a routine with the user's other projects, or stops.
    /// Fails with [`StoreError::NameTaken`] if another shared routine has its name.
    fn set_shared(&self, routine: &RoutineId, shared: bool) -> Result<(), StoreError>;

    /// A project's grants.
    fn grants(&self, project: &str) -> Result<Grants, StoreError>;

    /// Replaces a project's grants. Fails with [`StoreError::Stale`] if they are no longer `seen`.
    fn replace_grants(&self, project: &str, seen: &Grants, new: &Grants) -> Result<(), StoreError>;

    /// Adds a run to the history and to the counts.
    fn record(&self, project: &str, run: &RunRecord) -> Result<(), StoreError>;

    /// A project's latest runs, newest first; only those of `routine`, when that is given.
    fn runs(
        &self,
        project: &str,
        routine: Option<&RoutineId>,
        limit: u32,
    ) -> Result<Vec<RunRecord>, StoreError>;

    /// One of a project's runs, unless it has been pruned.
    fn run(&self, project: &str, id: &str) -> Result<Option<RunRecord>, StoreError>;

    /// The counts of one contract of a routine: in one project, or in all.
    fn counts(
        &self,
        routine: &RoutineId,
        contract: &Digest,
        project: Option<&str>,
    ) -> Result<Counts, StoreError>;

    /// The ids of the projects that own a routine or have a grant.
    fn projects(&self) -> Result<Vec<String>, StoreError>;

    /// Files everything of project `from` under `to`.
    /// Fails with [`StoreError::NameTaken`] if both have a routine of one name.
    fn relink(&self, from: &str, to: &str) -> Result<(), StoreError>;

    /// Reads the whole library, and fails with [`StoreError::Damaged`] if any of it is unsound.
    fn verify(&self) -> Result<(), StoreError>;

    /// Writes the whole library, as it stands at one moment.
    fn backup(&self, to: &mut dyn Write) -> Result<(), StoreError>;

    /// Replaces the whole library with a backup, and says where its earlier contents were kept.
    fn restore(&self, from: &mut dyn BufRead) -> Result<Option<String>, StoreError>;
}

/// Compiles and runs untrusted source, in isolation.
pub trait Executor: Send + Sync {
    /// Changes whenever the same source might compile or behave differently.
    fn revision(&self) -> u32;

    /// Prepares TypeScript or JavaScript for running.
    fn compile(&self, source: &str) -> Result<Program, Failure>;

    /// Where each source names the exports of the `clearings` module, for checking an upgrade.
    /// They are parsed together, and all fail if one does.
    fn uses(&self, _sources: &[&str]) -> Result<Vec<Vec<crate::check::ExportUse>>, Failure> {
        Err(Failure::new(
            crate::FailureCode::Exception,
            "This executor cannot list what a source uses.",
        ))
    }

    /// Has a real worker try what it must be unable to do.
    fn isolation(&self) -> Result<Isolation, Failure>;

    /// Makes one call, of which nothing is visible to any other.
    fn run(&self, job: &Job<'_>) -> Execution;
}

/// What a worker found when it tried its confinement.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Isolation {
    /// Whether the kernel adds Landlock to the seccomp filter.
    pub landlock: bool,
    /// Each thing that it tried, and whether that was refused.
    pub refused: BTreeMap<String, bool>,
}

/// Time and identity.
pub trait Clock: Send + Sync {
    /// The time of day.
    fn now(&self) -> Timestamp;

    /// Time since some fixed moment, which never runs backward.
    fn uptime(&self) -> Duration;

    /// An id that has never been given before.
    fn new_id(&self) -> String;
}

/// One call for an [`Executor`].
#[derive(Debug)]
pub struct Job<'a> {
    /// What to run.
    pub code: Code<'a>,
    /// The validated input, as JSON text.
    pub input: &'a str,
    /// What the contract asks for.
    pub capabilities: &'a BTreeSet<Capability>,
    /// What the call may use.
    pub limits: Limits,
    /// What the routine's clock shows throughout.
    pub now: Timestamp,
    /// What it reads from.
    pub world: World<'a>,
    /// Stops it early.
    pub cancel: &'a Cancel,
}

/// What a job runs.
#[derive(Clone, Copy, Debug)]
pub enum Code<'a> {
    /// Source compiled earlier.
    Program(&'a Program),
    /// Source to compile and run once.
    Source(&'a str),
}

/// What a job reads from.
#[derive(Clone, Copy, Debug)]
pub enum World<'a> {
    /// An example's made-up world. Nothing real is touched.
    Fixtures(&'a Fixtures),
    /// The real machine.
    Live(LiveWorld<'a>),
}

/// The part of the real machine that a call may read.
#[derive(Clone, Copy, Debug)]
pub struct LiveWorld<'a> {
    /// The calling project's folder.
    pub root: &'a Path,
    /// The calling project's grants.
    pub grants: &'a Grants,
    /// What the caller's own client forbids.
    pub denied: &'a crate::DenyList,
    /// What the caller piped in.
    pub piped: Option<&'a Piped>,
    /// Whether to keep what is read, as fixtures.
    pub capture: bool,
}

/// Piped text or a wrapped command's output, spooled so that any size takes constant memory.
#[derive(Debug)]
pub struct Piped {
    /// A regular file that holds the bytes.
    pub file: File,
    /// The wrapped command's exit status.
    pub exit_code: Option<i32>,
}

/// What an [`Executor`] saw of one call. The outcome has not been validated.
#[derive(Clone, Debug)]
pub struct Execution {
    /// What the routine returned or threw.
    pub outcome: Outcome,
    /// What it read.
    pub receipt: Receipt,
    /// What it logged.
    pub console: Vec<String>,
    /// Advice on source that was compiled for this call.
    pub warnings: Vec<String>,
    /// The first read that failed or was denied, caught or not.
    pub failed_read: Option<Failure>,
    /// Whether it read a secret file that a grant had lifted.
    pub read_secret: bool,
    /// Secret values that the host used for it, for the redactor.
    pub secrets: Vec<String>,
    /// What it read, when the world asked for that.
    pub capture: Option<Capture>,
}

impl Execution {
    /// An execution that read nothing.
    pub fn of(outcome: Outcome) -> Self {
        Self {
            outcome,
            receipt: Receipt::default(),
            console: Vec::new(),
            warnings: Vec::new(),
            failed_read: None,
            read_secret: false,
            secrets: Vec::new(),
            capture: None,
        }
    }
}

/// Stops a call from another thread. Clones share one switch.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Asks the call to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether it has been asked to.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
