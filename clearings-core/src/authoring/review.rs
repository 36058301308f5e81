//! A proposal as a person reads it. Nothing here runs code or contacts anything.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;
use serde_json::Value;

use super::proposal::Base;
use super::shift::Shift;
use super::{Author, Proposal, ProposalState, Replay, Spent, StoredProposal, refuse};
use crate::check::Finding;
use crate::{
    Capability, Contract, Digest, Draft, Error, ExampleName, ExampleResult, Failure, Library,
    Project, RoutineName, Timestamp,
};

/// A proposal in a list.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ProposalListing {
    /// Its identity.
    pub id: String,
    /// What a person approves.
    pub digest: Digest,
    /// Whether it passed every example.
    pub ok: bool,
    /// Where it stands. Only a staged one can be approved.
    pub state: ProposalState,
    /// The routine.
    pub name: RoutineName,
    /// What was asked for.
    pub change: String,
    /// Who wrote the source.
    pub author: Author,
    /// When it was staged.
    pub at: Timestamp,
}

/// All that a person needs in order to approve a proposal or turn it down.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Review {
    /// Its identity.
    pub id: String,
    /// What a person approves.
    pub digest: Digest,
    /// Whether it passed every example.
    pub ok: bool,
    /// Where it stands. Only a staged one can be approved.
    pub state: ProposalState,
    /// The routine.
    pub name: RoutineName,
    /// What the routine is for.
    pub description: String,
    /// The version that it would replace; none for a new routine.
    pub base_version: Option<u32>,
    /// What was asked for.
    pub change: String,
    /// Who wrote the source.
    pub author: Author,
    /// The model that was asked.
    pub connection: Option<String>,
    /// When it was staged.
    pub at: Timestamp,
    /// What a person must not overlook, in plain sentences. Show every one.
    pub notices: Vec<String>,
    /// The proposed source.
    pub source: String,
    /// Its unified diff against the base version.
    pub source_diff: String,
    /// The unified diff of `contract.json` and of the examples.
    pub contract_diff: String,
    /// What the change of schemas, capabilities and limits means for callers.
    pub findings: Vec<Finding>,
    /// What `check contract` found when it was staged. None of it bars approval.
    pub checks: Vec<Finding>,
    /// What the contract asks to read.
    pub capabilities: BTreeSet<Capability>,
    /// Those that the base version did not ask for.
    pub added_capabilities: Vec<Capability>,
    /// The stored examples that it leaves behind or replaces.
    pub dropped_examples: Vec<ExampleName>,
    /// Why the source fails, apart from any example.
    pub error: Option<Failure>,
    /// Each example's expected and actual result.
    pub examples: Vec<ReviewedExample>,
    /// The example that the model never saw.
    pub withheld: Option<ExampleName>,
    /// Whether a model wrote the examples too.
    pub model_written_examples: bool,
    /// The answers that it changes in recent tests.
    pub replay: Replay,
    /// What the model had to guess.
    pub questions: Vec<String>,
    /// Advice on source that works but will be slow.
    pub warnings: Vec<String>,
    /// The requests and tokens that it took.
    pub spent: Spent,
}

/// One example in a review.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ReviewedExample {
    /// What it expects, and what happened.
    #[serde(flatten)]
    pub result: ExampleResult,
    /// Its input.
    pub input: Value,
    /// Whether the base version lacks it.
    pub new: bool,
    /// Whether it was kept from the model.
    pub withheld: bool,
}

impl Library {
    /// The project's proposals that have been neither approved nor discarded, newest first.
    pub fn proposals(&self, project: &Project) -> Result<Vec<ProposalListing>, Error> {
        let mut open = self.store.proposals(&project.id, None)?;
        let mut seen = HashSet::new();
        open.retain(|stored| seen.insert(stored.proposal.digest.clone()));
        let listing = |stored: StoredProposal| {
            let state = self.state_of(project, &stored)?;
            let Proposal { id, digest, at, draft, evidence, provenance, .. } = stored.proposal;
            let (name, change, author) = (draft.name, provenance.change, provenance.author);
            Ok(ProposalListing { id, digest, ok: evidence.ok, state, name, change, author, at })
        };
        open.into_iter().map(listing).collect()
    }

    /// The review of the proposal with this id or digest.
    pub fn review(&self, project: &Project, key: &str) -> Result<Review, Error> {
        self.review_of(project, self.stored_proposal(project, key)?)
    }

    pub(super) fn stored_proposal(
        &self,
        project: &Project,
        key: &str,
    ) -> Result<StoredProposal, Error> {
        self.store.proposals(&project.id, Some(key))?.into_iter().next().ok_or_else(|| {
            let key = crate::json::abridge(key, 80);
            let message = format!("This project has no proposal `{key}`.");
            refuse("not_found", message, "`clearings review` lists its proposals.")
        })
    }

    pub(super) fn state_of(
        &self,
        project: &Project,
        StoredProposal { proposal, state }: &StoredProposal,
    ) -> Result<ProposalState, Error> {
        let current = self.base_of(project, &proposal.draft.name, None)?;
        let moved = current.as_ref().map(Base::from) != proposal.base;
        Ok(match *state {
            _ if proposal.content_digest() != proposal.digest => ProposalState::Altered,
            ProposalState::Staged if !proposal.evidence.ok => ProposalState::Failed,
            ProposalState::Staged if moved || proposal.project != project.id => {
                ProposalState::Stale
            }
            state => state,
        })
    }

    pub(super) fn review_of(
        &self,
        project: &Project,
        stored: StoredProposal,
    ) -> Result<Review, Error> {
        let state = self.state_of(project, &stored)?;
        let Proposal { id, digest, at, base, draft, evidence, replay, checks, provenance, .. } =
            stored.proposal;
        let before = base.as_ref().map(|base| self.base_draft(base, &draft.name)).transpose()?;
        let shift = Shift { before: before.as_ref(), after: &draft };
        let examples = evidence.examples.into_iter().map(|result| ReviewedExample {
            input: draft
                .contract
                .examples
                .get(&result.name)
                .map_or(Value::Null, |it| it.input.clone()),
            new: shift.changes_example(&result.name),
            withheld: provenance.withheld.as_ref() == Some(&result.name),
            result,
        });
        let mut notices = shift.notices();
        if provenance.model_written_examples {
            notices.push(
                "The examples are model-written. Passing them shows only that the source agrees with them, so check that they are right."
                    .to_owned(),
            );
        }
        notices.extend(provenance.notes);
        Ok(Review {
            id,
            digest,
            ok: evidence.ok,
            state,
            base_version: base.map(|base| base.version),
            change: provenance.change,
            author: provenance.author,
            connection: provenance.connection,
            at,
            notices,
            source_diff: shift.source_diff(),
            contract_diff: shift.contract_diff(),
            findings: shift.findings()?,
            checks,
            added_capabilities: shift.added_capabilities(),
            dropped_examples: shift.dropped_examples(),
            error: evidence.error,
            examples: examples.collect(),
            withheld: provenance.withheld,
            model_written_examples: provenance.model_written_examples,
            replay,
            questions: provenance.questions,
            warnings: evidence.warnings,
            spent: provenance.spent,
            name: draft.name,
            description: draft.description,
            source: draft.source,
            capabilities: draft.contract.terms.capabilities,
        })
    }

    /// The routine as a proposal found it.
    fn base_draft(&self, base: &Base, name: &RoutineName) -> Result<Draft, Error> {
        let version = self.store.version(&base.digest)?;
        let log = self.store.operations(&base.routine)?;
        let then = log.into_iter().find(|operation| operation.revision == base.revision);
        let examples = self.store.examples(&version.contract)?;
        Ok(Draft {
            name: name.clone(),
            description: then.map(|operation| operation.head.description).unwrap_or_default(),
            contract: Contract { terms: version.terms, examples },
            source: version.source,
            language: version.language,
        })
    }
}
