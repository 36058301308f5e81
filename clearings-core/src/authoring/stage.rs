//! Staging: gathering the evidence for source, and keeping both for a person to judge.

use super::proposal::{Base, Provenance, digest};
use super::requirements::excess_imports;
use super::{Author, Proposal, Review, quoted, refuse};
use crate::library::check_description;
use crate::{
    Digest, Draft, Error, Evidence, Failure, FailureCode, Library, Project, Routine, Save,
};

/// The longest description of a change, in characters.
const MAX_CHANGE_CHARS: usize = 20_000;

/// A request to stage written source in place of saving it.
#[derive(Clone, Debug)]
pub struct Stage {
    /// The save that approval would make. Any capability that it adds, limit that it raises or
    /// example that it leaves behind is spelt out in the review.
    pub save: Save,
    /// Who wrote it.
    pub author: Author,
    /// What it changes and why, in ordinary language.
    pub change: String,
}

pub(super) fn check_change(change: &str) -> Result<(), Error> {
    if change.chars().count() <= MAX_CHANGE_CHARS {
        return Ok(());
    }
    Err(Error::bad_request(format!("The request is longer than {MAX_CHANGE_CHARS} characters.")))
}

impl Library {
    /// Stages written source, with no model. Nothing becomes active.
    pub fn stage(&self, project: &Project, stage: Stage) -> Result<Review, Error> {
        let Stage { save: Save { mut draft, drop_examples, base_version }, author, change } = stage;
        check_change(&change)?;
        check_description(&draft.description)?;
        let current = self.base_of(project, &draft.name, base_version)?;
        let stored = current.as_ref().map(|routine| self.store.examples(&routine.contract));
        draft.contract.inherit(stored.transpose()?.unwrap_or_default(), &drop_examples)?;
        let evidence = self.examine(&draft)?;
        let provenance = Provenance { author, change, ..Provenance::default() };
        self.keep(project, self.clock.new_id(), current.as_ref(), (draft, evidence), provenance)
    }

    /// Runs every example, and fails source that imports more than its contract asks for.
    pub(super) fn examine(&self, draft: &Draft) -> Result<Evidence, Error> {
        let (mut evidence, build) = self.evaluate(&draft.contract, &draft.source)?;
        let program = match build {
            Some(build) => Some(build.program),
            None if evidence.error.is_none() => self.executor.compile(&draft.source).ok(),
            None => None,
        };
        let imports = program.map(|program| program.imports).unwrap_or_default();
        let excess = excess_imports(&imports, &draft.contract.terms.capabilities);
        if !excess.is_empty() {
            let message = format!(
                "The source imports {}, for which the contract has no capability.",
                quoted(excess)
            );
            (evidence.ok, evidence.error) =
                (false, Some(Failure::new(FailureCode::Denied, message)));
        }
        Ok(evidence)
    }

    /// Completes the evidence with a replay and `check contract`, and stores the proposal.
    pub(super) fn keep(
        &self,
        project: &Project,
        id: String,
        current: Option<&Routine>,
        (draft, evidence): (Draft, Evidence),
        provenance: Provenance,
    ) -> Result<Review, Error> {
        let replay = current.map(|routine| self.replay(project, routine, &draft)).transpose()?;
        let checks = evidence.ok.then(|| self.contract_findings(&draft, &evidence)).transpose()?;
        let base = current.map(Base::from);
        let proposal = Proposal {
            id,
            digest: digest(&project.id, base.as_ref(), &draft, evidence.ok),
            project: project.id.clone(),
            at: self.clock.now(),
            base,
            draft,
            evidence,
            replay: replay.unwrap_or_default(),
            checks: checks.unwrap_or_default(),
            provenance,
        };
        self.store.stage(&proposal)?;
        self.review(project, &proposal.id)
    }

    /// The id for a request's proposal, and its review if that operation has been carried out already.
    pub(super) fn identify(
        &self,
        project: &Project,
        operation: Option<&str>,
        request: &Digest,
    ) -> Result<(String, Option<Review>), Error> {
        let Some(operation) = operation else { return Ok((self.clock.new_id(), None)) };
        let id = Digest::of(&(&project.id, operation)).as_str()[..32].to_owned();
        match self.store.proposals(&project.id, Some(&id))?.pop() {
            None => Ok((id, None)),
            Some(stored) if stored.proposal.provenance.request.as_ref() == Some(request) => {
                Ok((id, Some(self.review_of(project, stored)?)))
            }
            Some(_) => Err(refuse(
                "repeated",
                "This operation id belongs to a different request.",
                "Use a new operation id.",
            )),
        }
    }
}
