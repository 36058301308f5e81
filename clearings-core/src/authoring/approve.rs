//! Approval: activating exactly what a person reviewed, once.

use serde::Serialize;

use super::proposal::Base;
use super::{Proposal, ProposalState, refuse};
use crate::{Digest, Error, Library, Project, RoutineName};

/// A routine after an approval.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Approved {
    /// The routine.
    pub name: RoutineName,
    /// The version that is active now.
    pub version: u32,
    /// The digest of its contract.
    pub contract: Digest,
    /// The digest that was approved.
    pub digest: Digest,
    /// Whether it differs from what was active.
    pub changed: bool,
}

impl Library {
    /// Activates the staged proposal with this digest. Only a person may ask. No code runs: the
    /// source is compiled, and passes its examples once more, at its first call.
    pub fn approve(&self, project: &Project, digest: &str) -> Result<Approved, Error> {
        let stored = self.stored_proposal(project, digest)?;
        let proposal = &stored.proposal;
        if proposal.digest.as_str() != digest {
            return Err(Error::with_hint(
                "A proposal is approved by its digest, not by its id.",
                format!("`clearings review {}` shows the digest.", proposal.id),
            ));
        }
        require_staged(proposal, self.state_of(project, &stored)?)?;
        let draft = &proposal.draft;
        // The store checks this revision again, in the transaction that consumes the proposal.
        let current = self.base_of(project, &draft.name, None)?;
        if current.as_ref().map(Base::from) != proposal.base {
            return Err(Error::Stale(draft.name.clone()));
        }
        let (version, changed) =
            self.activate(project, current.as_ref(), draft, None, |change| {
                self.store.approve(proposal, Some(change))
            })?;
        if !changed {
            self.store.approve(proposal, None)?;
        }
        let (name, contract) = (draft.name.clone(), draft.contract.digest());
        Ok(Approved { name, version, contract, digest: proposal.digest.clone(), changed })
    }

    /// Turns down the proposal with this id or digest, so that it can no longer be approved.
    pub fn discard(&self, project: &Project, key: &str) -> Result<(), Error> {
        let stored = self.stored_proposal(project, key)?;
        if stored.state == ProposalState::Approved {
            return require_staged(&stored.proposal, stored.state);
        }
        Ok(self.store.discard(&project.id, &stored.proposal.digest)?)
    }
}

fn require_staged(proposal: &Proposal, state: ProposalState) -> Result<(), Error> {
    let (id, name) = (&proposal.id, &proposal.draft.name);
    let again = "Propose the change again.".to_owned();
    let (code, cause, hint) = match state {
        ProposalState::Staged => return Ok(()),
        ProposalState::Approved => (
            "already_approved",
            "has already been approved",
            format!(
                "`clearings undo {name}` takes it back, and `clearings redo {name}` restores it."
            ),
        ),
        ProposalState::Discarded => ("discarded", "was discarded", again),
        ProposalState::Failed => (
            "proposal_failed",
            "did not pass its checks",
            format!("`clearings review {id}` shows why."),
        ),
        ProposalState::Stale => ("stale", "was staged before its routine last changed", again),
        ProposalState::Altered => ("altered", "no longer matches its digest", again),
    };
    Err(refuse(code, format!("This proposal for `{name}` {cause}, so nothing was changed."), hint))
}
