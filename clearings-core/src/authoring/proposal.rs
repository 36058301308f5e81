//! A proposal: a staged contract and source, with their evidence.

use serde::{Deserialize, Serialize};

use super::{Replay, Spent};
use crate::check::Finding;
use crate::{
    Change, Digest, Draft, Evidence, ExampleName, Routine, RoutineId, StoreError, Timestamp,
};

/// Keeps proposals.
pub trait ProposalStore {
    /// Adds a proposal and syncs it to disk. Fails with [`StoreError::Stale`] if its id is taken.
    fn stage(&self, proposal: &Proposal) -> Result<(), StoreError>;

    /// A project's proposals, newest first: those with `key` as id or digest, or else the latest
    /// hundred that are staged.
    fn proposals(
        &self,
        project: &str,
        key: Option<&str>,
    ) -> Result<Vec<StoredProposal>, StoreError>;

    /// In one transaction: marks every staged proposal with this one's digest as approved, applies
    /// `change`, and files the proposal's charges under the changed routine.
    /// Fails with [`StoreError::Stale`] if none is staged, or as `Store::commit` does.
    fn approve(&self, proposal: &Proposal, change: Option<&Change<'_>>) -> Result<(), StoreError>;

    /// Marks every staged proposal with this digest as discarded.
    fn discard(&self, project: &str, digest: &Digest) -> Result<(), StoreError>;
}

/// Who wrote a proposal's source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Author {
    /// A person, or a program of theirs.
    #[default]
    Person,
    /// A coding agent.
    Agent,
    /// The authoring connection's model.
    Model,
    /// Clearings, carrying out an upgrade's renames.
    Upgrade,
}

/// Where a proposal stands. A store keeps the first three, and core works out the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProposalState {
    /// It awaits approval.
    Staged,
    /// It has been activated.
    Approved,
    /// A person turned it down.
    Discarded,
    /// It did not pass its examples.
    Failed,
    /// Its routine or project has changed since it was staged.
    Stale,
    /// Its content no longer has its digest.
    Altered,
}

/// A proposal as a store holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredProposal {
    /// The proposal.
    pub proposal: Proposal,
    /// Staged, approved or discarded.
    pub state: ProposalState,
}

/// The routine as a proposal found it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Base {
    pub(super) routine: RoutineId,
    pub(super) revision: u32,
    pub(super) version: u32,
    pub(super) digest: Digest,
}

impl From<&Routine> for Base {
    fn from(routine: &Routine) -> Self {
        Self {
            routine: routine.id.clone(),
            revision: routine.revision,
            version: routine.head.version,
            digest: routine.digest.clone(),
        }
    }
}

/// How a proposal came about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Provenance {
    pub(super) author: Author,
    /// What was asked for, in ordinary language.
    pub(super) change: String,
    /// Identifies the request, so that a repeated operation can be told from a reused id.
    pub(super) request: Option<Digest>,
    /// What its charges are filed under.
    pub(super) job: Option<String>,
    pub(super) connection: Option<String>,
    pub(super) withheld: Option<ExampleName>,
    pub(super) model_written_examples: bool,
    pub(super) questions: Vec<String>,
    pub(super) spent: Spent,
    pub(super) notes: Vec<String>,
}

/// A staged contract and source. It never changes; a store keeps it whole, as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    /// Its identity.
    pub id: String,
    /// What a person approves.
    pub digest: Digest,
    /// The id of the project that it was staged in.
    pub project: String,
    /// When.
    pub at: Timestamp,
    pub(super) base: Option<Base>,
    pub(super) draft: Draft,
    pub(super) evidence: Evidence,
    pub(super) replay: Replay,
    pub(super) checks: Vec<Finding>,
    pub(super) provenance: Provenance,
}

impl Proposal {
    /// What its charges are filed under, if a model worked on it.
    pub fn job(&self) -> Option<&str> {
        self.provenance.job.as_deref()
    }

    /// The digest that its content has now.
    pub(super) fn content_digest(&self) -> Digest {
        digest(&self.project, self.base.as_ref(), &self.draft, self.evidence.ok)
    }
}

/// Binds all that approval would activate, and the verdict that allows it to.
pub(super) fn digest(project: &str, base: Option<&Base>, draft: &Draft, ok: bool) -> Digest {
    Digest::of(&("proposal", project, base, draft, ok))
}
