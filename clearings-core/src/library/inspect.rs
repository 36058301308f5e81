//! Looking at the library. Nothing here runs code or changes anything.

use serde::Serialize;
use serde_json::Value;

use super::Library;
use super::resolve::{Found, Origin};
use crate::operation::Steps;
use crate::schema::signature;
use crate::{
    Counts, Digest, Draft, Error, Example, ExampleName, Language, Operation, Project, RoutineName,
    RunRecord, Terms,
};

/// A routine in a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Listing {
    /// Its name.
    pub name: RoutineName,
    /// What it is for.
    pub description: String,
    /// The number of its active version.
    pub version: u32,
    /// Where it comes from.
    pub origin: Origin,
    /// The owning project, when it is another one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    /// Whether it is paused for this project.
    pub paused: bool,
    /// Whether its owner shares it.
    pub shared: bool,
}

impl Listing {
    pub(crate) fn builtin(name: RoutineName, description: String, paused: bool) -> Self {
        let origin = Origin::Builtin;
        Self { name, description, version: 1, origin, owner: None, paused, shared: false }
    }
}

impl From<&Found> for Listing {
    fn from(found: &Found) -> Self {
        Self {
            name: found.name().clone(),
            description: found.routine.head.description.clone(),
            version: found.routine.head.version,
            origin: found.origin,
            owner: found.other_owner(),
            paused: found.is_paused(),
            shared: found.routine.shared,
        }
    }
}

/// One routine in full.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RoutineView {
    /// What a list shows of it.
    #[serde(flatten)]
    pub listing: Listing,
    /// The revision to base a change on.
    pub revision: u32,
    /// The digest of its contract.
    pub contract: Digest,
    /// How to call it.
    pub signature: String,
    /// Its schemas, capabilities and limits.
    #[serde(flatten)]
    pub terms: Terms,
    /// Its examples.
    pub examples: Vec<ExampleView>,
    /// Its source.
    pub source: String,
    /// Which file the source is kept in.
    pub language: Language,
    /// The calls of this contract, by purpose.
    pub counts: Counts<u64>,
    /// The same calls, by how they ended.
    pub outcomes: Counts,
}

/// An example, as far as the viewing project may see it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum ExampleView {
    /// All of it.
    Whole {
        /// Its name.
        name: ExampleName,
        /// The example.
        #[serde(flatten)]
        example: Box<Example>,
    },
    /// Another project's. Its fixtures, and the answer drawn from them, may hold the owner's files.
    Withheld {
        /// Its name.
        name: ExampleName,
        /// Its input.
        input: Value,
    },
}

/// A routine's changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct History {
    /// Every operation, oldest first.
    pub operations: Vec<Operation>,
    /// Whether there is a change to take back.
    pub can_undo: bool,
    /// Whether there is one to put back.
    pub can_redo: bool,
}

impl Library {
    /// The routines that a project can call: all of them, or those that fit `query`, best first.
    pub fn list(&self, project: &Project, query: &str) -> Result<Vec<Listing>, Error> {
        if query.trim().is_empty() {
            return Ok(self.visible(project)?.iter().map(Listing::from).collect());
        }
        Ok(self.search(project, query)?.into_iter().map(|entry| entry.listing).collect())
    }

    /// One routine in full.
    pub fn show(&self, project: &Project, name: &str) -> Result<RoutineView, Error> {
        let (found, _) = self.find(project, name)?;
        let Draft { contract, source, language, .. } = self.draft_of(&found)?;
        let examples = contract.examples.into_iter().map(|(name, example)| match found.origin {
            Origin::Shared => ExampleView::Withheld { name, input: example.input },
            Origin::Own | Origin::Builtin => {
                ExampleView::Whole { name, example: Box::new(example) }
            }
        });
        // A built-in routine is every project's, so each has its own counts.
        let only = (found.origin == Origin::Builtin).then_some(project.id.as_str());
        let outcomes = self.store.counts(&found.routine.id, &found.routine.contract, only)?;
        Ok(RoutineView {
            listing: Listing::from(&found),
            revision: found.routine.revision,
            contract: found.routine.contract.clone(),
            signature: signature(found.name(), &contract.terms),
            terms: contract.terms,
            examples: examples.collect(),
            source,
            language,
            counts: outcomes.totals(),
            outcomes,
        })
    }

    /// A routine as it would be written, fixtures included. Refused for another project's routine.
    pub fn export(&self, project: &Project, name: &str) -> Result<Draft, Error> {
        let (found, _) = self.find(project, name)?;
        if found.origin == Origin::Shared {
            return Err(found.not_owner());
        }
        self.draft_of(&found)
    }

    /// All of a project's own routines, as they would be written.
    pub fn export_all(&self, project: &Project) -> Result<Vec<Draft>, Error> {
        let own = self.visible(project)?.into_iter().filter(|found| found.origin == Origin::Own);
        own.map(|found| self.draft_of(&found)).collect()
    }

    /// The changes to a routine, which may have been removed.
    pub fn history(&self, project: &Project, name: &str) -> Result<History, Error> {
        let own = self.own_ever_named(project, name)?.into_iter().next();
        let is_own = own.is_some();
        let routine = match own {
            Some(routine) => routine,
            None => self.find(project, name)?.0.routine,
        };
        let operations = self.store.operations(&routine.id)?;
        let Steps { undo, redo } = Steps::after(&operations);
        Ok(History {
            operations,
            can_undo: is_own && undo.is_some(),
            can_redo: is_own && redo.is_some(),
        })
    }

    /// This project's latest runs, newest first: of one routine, or of all and of unsaved source.
    pub fn runs(
        &self,
        project: &Project,
        name: Option<&str>,
        limit: u32,
    ) -> Result<Vec<RunRecord>, Error> {
        let found = name.map(|name| self.find(project, name)).transpose()?;
        let routine = found.as_ref().map(|(found, _)| &found.routine.id);
        Ok(self.store.runs(&project.id, routine, limit)?)
    }

    /// One of this project's runs.
    pub fn run_record(&self, project: &Project, id: &str) -> Result<RunRecord, Error> {
        self.store.run(&project.id, id)?.ok_or_else(|| Error::NotFound {
            message: format!("This project has no run `{id}`; old runs are pruned."),
            near: Vec::new(),
        })
    }
}
