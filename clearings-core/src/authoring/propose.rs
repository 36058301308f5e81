//! Proposing a change to a routine, by example.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::job::Job;
use super::proposal::Provenance;
use super::replay::Candidate;
use super::requirements::{require_satisfiable, situation};
use super::stage::check_change;
use super::write::{Assignment, Authored, MAX_REPAIRS, choose_withheld};
use super::{Author, Review, Watch};
use crate::{
    Digest, Draft, Error, Example, ExampleName, Examples, Fixtures, Language, Library, Project,
};

/// A request to change a routine. It has no way to add a capability or raise a limit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Propose {
    /// The routine.
    pub name: String,
    /// The change, in ordinary language.
    pub change: String,
    /// The new examples. A model needs at least one, and one is withheld from it.
    pub examples: Examples,
    /// An edited input schema.
    pub input: Option<Value>,
    /// An edited output schema.
    pub output: Option<Value>,
    /// Stored examples that a person has chosen to leave behind.
    pub drop_examples: Vec<ExampleName>,
    /// Written source. With it, no model is asked.
    pub source: Option<String>,
    /// The language of that source; the routine's own when left out.
    pub language: Option<Language>,
    /// The version that the person was looking at. If another is active, the request is refused.
    pub base_version: Option<u32>,
    /// Whether to send fixtures even though they look like secrets.
    pub send_secrets: bool,
    /// A caller's id for this request. Repeated under it, the request is charged and staged once.
    pub operation: Option<String>,
}

impl Propose {
    /// The routine with the new contract and its old source.
    fn apply(&self, active: &Draft) -> Result<Draft, Error> {
        let mut draft = active.clone();
        let contract = &mut draft.contract;
        contract.terms.input = self.input.clone().unwrap_or(contract.terms.input.take());
        contract.terms.output = self.output.clone().unwrap_or(contract.terms.output.take());
        contract.examples.clone_from(&self.examples);
        contract.inherit(active.contract.examples.clone(), &self.drop_examples)?;
        require_satisfiable(contract, &active.contract.examples)?;
        Ok(draft)
    }
}

/// The examples that ask for something that no stored one does, under any name.
fn new_examples(draft: &Draft, active: &Draft) -> Examples {
    let content = |example: &Example| (situation(example), Digest::of(&example.expected));
    let stored: HashSet<_> = active.contract.examples.values().map(content).collect();
    let mut new = draft.contract.examples.clone();
    new.retain(|_, example| !stored.contains(&content(example)));
    new
}

impl Library {
    /// Stages a new contract for a routine, with source from the model or from the request.
    ///
    /// Source that fails is staged too, as a review that cannot be approved. An error means that
    /// nothing was staged.
    pub fn propose(
        &self,
        project: &Project,
        request: &Propose,
        watch: &Watch<'_>,
    ) -> Result<Review, Error> {
        check_change(&request.change)?;
        let identity = Digest::of(request);
        let (id, done) = self.identify(project, request.operation.as_deref(), &identity)?;
        if let Some(review) = done {
            return Ok(review);
        }
        let (found, _) = self.find(project, &request.name)?;
        let active = self.draft_of(&found)?;
        let routine = found.owned()?;
        if request.base_version.is_some_and(|base| base != routine.head.version) {
            return Err(Error::Stale(routine.head.name));
        }
        let mut draft = request.apply(&active)?;
        let change = request.change.clone();
        let mut provenance = Provenance { change, request: Some(identity), ..Default::default() };

        let tested = if let Some(source) = &request.source {
            draft.source = source.replace("\r\n", "\n");
            draft.language = request.language.unwrap_or(draft.language);
            let evidence = self.examine(&draft)?;
            (draft, evidence)
        } else {
            let new = new_examples(&draft, &active);
            let withheld = choose_withheld(&new).filter(|_| !request.change.trim().is_empty());
            let withheld = withheld.ok_or_else(|| {
                Error::with_hint(
                    "A model needs a description of the change and at least one new example.",
                    "Give `--change TEXT` and `--example FILE`, or stage written source with `--source FILE`.",
                )
            })?;
            let mut job = Job::start(self, project, &id, watch)?;
            job.routine = Some(routine.id.clone());
            let authored = job.write(&Assignment {
                draft: &draft,
                task: &request.change,
                withheld,
                send_secrets: request.send_secrets,
                repairs: MAX_REPAIRS,
            })?;
            provenance.notes.extend(self.weak_evidence(&active, withheld, &new[withheld])?);
            provenance.credit(&job, withheld, authored)
        };
        watch.check()?;
        self.keep(project, id, Some(&routine), tested, provenance)
    }

    /// Says so if the withheld example cannot tell the new source from the old.
    fn weak_evidence(
        &self,
        active: &Draft,
        name: &ExampleName,
        example: &Example,
    ) -> Result<Option<String>, Error> {
        let active = Candidate::new(self, &active.contract.terms, &active.source)?;
        let answer = active.answer(&example.input, &example.fixtures, Fixtures::DEFAULT_NOW);
        Ok(example.expected.difference(&answer).is_none().then(|| {
            format!("The active version already passes `{name}`, so that example does not test the change.")
        }))
    }
}

impl Provenance {
    /// Records a model's part, and gives what it wrote.
    pub(super) fn credit(
        &mut self,
        job: &Job<'_>,
        withheld: &ExampleName,
        authored: Authored,
    ) -> (Draft, crate::Evidence) {
        self.author = Author::Model;
        self.job = Some(job.account.clone());
        self.connection = Some(job.line.connection.label());
        self.withheld = Some(withheld.clone());
        self.spent = job.spent;
        self.notes.extend(authored.interrupted);
        for question in authored.questions {
            if !self.questions.contains(&question) {
                self.questions.push(question);
            }
        }
        (authored.draft, authored.evidence)
    }
}
