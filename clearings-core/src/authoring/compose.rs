//! Composing a new routine: a blueprint first, then source.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::job::Job;
use super::proposal::Provenance;
use super::secrets::refuse_secrets;
use super::stage::check_change;
use super::write::{Assignment, MAX_REPAIRS, choose_withheld, visible};
use super::{Blueprint, ModelFault, Proposal, Review, Share, Task, Watch, prompt, reply};
use crate::{Capability, Digest, Draft, Error, Examples, Library, Project, RoutineName};

/// A request to make a new routine.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Compose {
    /// What the routine should do; with `revises`, the person's answers and corrections.
    pub intent: String,
    /// Its name. The blueprint's is used when this is left out.
    pub name: Option<RoutineName>,
    /// The contract and examples. The model writes them when this is left out.
    pub blueprint: Option<Blueprint>,
    /// Samples of the work as it was done before. They are redacted, and shown only for the blueprint.
    pub excerpts: Vec<String>,
    /// The id of a composed proposal to start from. It is discarded once a revision passes.
    pub revises: Option<String>,
    /// How much of the day's allowance may be used.
    pub share: Share,
    /// Whether to send text even though it looks like a secret.
    pub send_secrets: bool,
    /// A caller's id for this request. Repeated under it, the request is charged and staged once.
    pub operation: Option<String>,
}

impl Compose {
    /// The whole of what the person has asked for.
    fn task(&self, earlier: Option<&Proposal>) -> String {
        let Some(earlier) = earlier else { return self.intent.trim().to_owned() };
        let mut task = earlier.provenance.change.clone();
        for question in &earlier.provenance.questions {
            let _ = write!(task, "\nQuestion: {question}");
        }
        format!("{task}\nRevision: {}", self.intent.trim())
    }
}

impl Library {
    /// Stages a new routine. Its capabilities never exceed what the project has granted.
    pub fn compose(
        &self,
        project: &Project,
        request: &Compose,
        watch: &Watch<'_>,
    ) -> Result<Review, Error> {
        self.compose_with(project, request, watch, MAX_REPAIRS)
    }

    pub(super) fn compose_with(
        &self,
        project: &Project,
        request: &Compose,
        watch: &Watch<'_>,
        repairs: u32,
    ) -> Result<Review, Error> {
        let identity = Digest::of(request);
        let (id, done) = self.identify(project, request.operation.as_deref(), &identity)?;
        if let Some(review) = done {
            return Ok(review);
        }
        let earlier =
            request.revises.as_deref().map(|id| self.composed(project, id)).transpose()?;
        let task = request.task(earlier.as_ref());
        check_change(&task)?;
        if request.intent.trim().is_empty() && request.blueprint.is_none() {
            return Err(Error::bad_request("Say what the routine should do."));
        }
        request.name.iter().try_for_each(|name| self.require_free(project, name))?;
        let plan = Plan { library: self, project, request, granted: self.granted(project)? };
        let given = request.blueprint.clone().map(|it| plan.accept(it)).transpose()?;

        let mut job = Job::start(self, project, &id, watch)?;
        job.share = request.share;
        if let Some(account) = earlier.as_ref().and_then(Proposal::job) {
            account.clone_into(&mut job.account);
        }
        let (draft, questions) = match given {
            Some(given) => given,
            None => plan.design(&mut job, &task, earlier.as_ref())?,
        };
        let withheld =
            choose_withheld(&draft.contract.examples).expect("a blueprint has an example");
        let authored = job.write(&Assignment {
            draft: &draft,
            task: if task.is_empty() { &draft.description } else { &task },
            withheld,
            // A model's own examples tell it nothing new.
            send_secrets: request.send_secrets || request.blueprint.is_none(),
            repairs,
        })?;
        let mut provenance = Provenance {
            change: task,
            request: Some(identity),
            model_written_examples: request.blueprint.is_none(),
            questions,
            ..Provenance::default()
        };
        if self.look_up(project, &draft.name)?.is_some() {
            let name = &draft.name;
            provenance
                .notes
                .push(format!("It hides another routine named `{name}` in this project."));
        }
        let tested = provenance.credit(&job, withheld, authored);
        watch.check()?;
        let review = self.keep(project, id, None, tested, provenance)?;
        if let Some(earlier) = earlier.filter(|it| review.ok && it.digest != review.digest) {
            self.store.discard(&project.id, &earlier.digest)?;
        }
        Ok(review)
    }

    fn composed(&self, project: &Project, id: &str) -> Result<Proposal, Error> {
        let proposal = self.stored_proposal(project, id)?.proposal;
        match proposal.base {
            None => Ok(proposal),
            Some(_) => Err(Error::bad_request("Only a new routine's proposal can be revised.")),
        }
    }

    /// What a contract can ask for here and be given.
    fn granted(&self, project: &Project) -> Result<BTreeSet<Capability>, Error> {
        let endpoints = self.grants(project)?.http.into_keys().map(Capability::Http);
        Ok([Capability::Files, Capability::Git, Capability::Piped]
            .into_iter()
            .chain(endpoints)
            .collect())
    }

    fn require_free(&self, project: &Project, name: &RoutineName) -> Result<(), Error> {
        match self.base_of(project, name, None)? {
            Some(_) => Err(Error::NameTaken(name.clone())),
            None => Ok(()),
        }
    }
}

/// Gets a request its blueprint.
struct Plan<'a> {
    library: &'a Library,
    project: &'a Project,
    request: &'a Compose,
    granted: BTreeSet<Capability>,
}

impl Plan<'_> {
    /// A valid blueprint's routine, and its open questions.
    fn accept(&self, mut blueprint: Blueprint) -> Result<(Draft, Vec<String>), Error> {
        blueprint.name = self.request.name.clone().unwrap_or(blueprint.name);
        self.library.require_free(self.project, &blueprint.name)?;
        Ok((blueprint.validate(&self.granted)?, reply::bounded(blueprint.questions)))
    }

    /// Has the model write one. A second try is told the fault, but is not shown the first, any of
    /// whose examples might later be the withheld one.
    fn design(
        &self,
        job: &mut Job<'_>,
        task: &str,
        earlier: Option<&Proposal>,
    ) -> Result<(Draft, Vec<String>), Error> {
        let mut brief = format!("# Task\n{task}\n");
        for excerpt in &self.request.excerpts {
            let _ = write!(brief, "\n# Excerpt\n{}\n", job.redactor.text(excerpt));
        }
        if !self.request.send_secrets {
            refuse_secrets(&Examples::new(), &[("the request", &brief)], &job.redactor)?;
        }
        if let Some(Proposal { draft, provenance, .. }) = earlier {
            let shown = visible(&draft.contract.examples, provenance.withheld.as_ref());
            let _ = write!(brief, "\nThe design to revise:\n{}", prompt::contract(draft, &shown));
        }
        let mut faults = Vec::new();
        for kind in [Task::Blueprint, Task::Repair] {
            let answer = job.ask(kind, prompt::blueprint(&brief, &self.granted, &faults))?;
            let blueprint = answer.and_then(|text| Blueprint::from_answer(&text));
            match blueprint.and_then(|it| self.accept(it).map_err(|error| error.to_string())) {
                Ok(accepted) => return Ok(accepted),
                Err(fault) => faults = vec![fault],
            }
        }
        Err(job.failure(ModelFault::Malformed, &faults.concat()))
    }
}
