//! Saving: the only way that source becomes active.

use serde::Serialize;

use super::Library;
use super::resolve::Origin;
use crate::{
    Action, Build, Change, Digest, Draft, Error, Evidence, ExampleName, Head, Operation, Project,
    Routine, RoutineId, RoutineName, StoreError, Version,
};

/// The longest description, in characters.
const MAX_DESCRIPTION_CHARS: usize = 2000;

/// A request to create or update a routine.
#[derive(Clone, Debug)]
pub struct Save {
    /// The routine. Its stored examples are added to the draft's.
    pub draft: Draft,
    /// Stored examples that a person has chosen to leave behind.
    pub drop_examples: Vec<ExampleName>,
    /// The version that the draft was based on. If another is active, the save is refused.
    pub base_version: Option<u32>,
}

impl From<Draft> for Save {
    fn from(draft: Draft) -> Self {
        Self { draft, drop_examples: Vec::new(), base_version: None }
    }
}

/// What came of a save. Unless `evidence.ok`, nothing changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Saved {
    /// The routine.
    pub name: RoutineName,
    /// The version that is active now, if any is.
    pub version: Option<u32>,
    /// The digest of the contract that the source was held to.
    pub contract: Digest,
    /// Whether the library changed.
    pub changed: bool,
    /// The stored examples that the contract leaves behind.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dropped_examples: Vec<ExampleName>,
    /// Each example's result.
    #[serde(flatten)]
    pub evidence: Evidence,
}

/// Refuses a description too long to be a label.
pub(crate) fn check_description(description: &str) -> Result<(), Error> {
    if description.chars().count() <= MAX_DESCRIPTION_CHARS {
        return Ok(());
    }
    let message = format!("The description is longer than {MAX_DESCRIPTION_CHARS} characters.");
    Err(Error::bad_request(message))
}

impl Library {
    /// Runs a draft's own examples. Nothing is stored or counted.
    pub fn test_draft(&self, draft: &Draft) -> Result<Evidence, Error> {
        Ok(self.evaluate(&draft.contract, &draft.source)?.0)
    }

    /// Runs the stored examples of a routine's active version. Nothing is counted.
    pub fn test(&self, project: &Project, name: &str) -> Result<Evidence, Error> {
        self.test_draft(&self.export(project, name)?)
    }

    /// Creates or updates a routine, if it passes every example, the stored ones included.
    pub fn save(&self, project: &Project, save: Save) -> Result<Saved, Error> {
        let Save { mut draft, drop_examples, base_version } = save;
        check_description(&draft.description)?;
        let current = self.base_of(project, &draft.name, base_version)?;
        let stored = current.as_ref().map(|routine| self.store.examples(&routine.contract));
        draft.contract.inherit(stored.transpose()?.unwrap_or_default(), &drop_examples)?;

        let (evidence, build) = self.evaluate(&draft.contract, &draft.source)?;
        let (version, changed) = match build {
            Some(build) => {
                let commit = |change: &Change<'_>| self.store.commit(change);
                let (version, changed) =
                    self.activate(project, current.as_ref(), &draft, Some(build), commit)?;
                (Some(version), changed)
            }
            None => (current.map(|routine| routine.head.version), false),
        };
        let contract = draft.contract.digest();
        Ok(Saved {
            name: draft.name,
            version,
            contract,
            changed,
            dropped_examples: drop_examples,
            evidence,
        })
    }

    /// The project's own routine that a save would update, if there is one.
    pub(crate) fn base_of(
        &self,
        project: &Project,
        name: &RoutineName,
        base_version: Option<u32>,
    ) -> Result<Option<Routine>, Error> {
        let own = self.own_ever_named(project, name.as_str())?.into_iter().next();
        match (own.filter(|routine| !routine.head.removed), base_version) {
            (own, None) => Ok(own),
            (Some(own), Some(base)) if own.head.version == base => Ok(Some(own)),
            (_, Some(_)) => match self.look_up(project, name)? {
                Some((found, _)) if found.origin != Origin::Own => Err(found.not_owner()),
                _ => Err(Error::Stale(name.clone())),
            },
        }
    }

    /// Makes a draft that has passed its examples the active version, unless `current` has moved.
    /// Gives the version's number, and whether anything changed.
    pub(crate) fn activate(
        &self,
        project: &Project,
        current: Option<&Routine>,
        draft: &Draft,
        build: Option<Build>,
        commit: impl FnOnce(&Change<'_>) -> Result<(), StoreError>,
    ) -> Result<(u32, bool), Error> {
        let version = Version::of(draft, build);
        let same = current.filter(|routine| routine.digest == version.digest);
        let number = match (same, current) {
            (Some(same), _) if same.head.description == draft.description => {
                return Ok((same.head.version, false));
            }
            (Some(same), _) => same.head.version,
            // An undone version keeps its number.
            (None, Some(routine)) => {
                let log = self.store.operations(&routine.id)?;
                log.iter().map(|operation| operation.head.version).max().unwrap_or(0) + 1
            }
            (None, None) => 1,
        };
        let (name, description) = (draft.name.clone(), draft.description.clone());
        let id =
            current.map_or_else(|| RoutineId(self.clock.new_id()), |routine| routine.id.clone());
        let change = Change {
            routine: &id,
            owner: &project.id,
            operation: Operation {
                revision: current.map_or(0, |routine| routine.revision) + 1,
                action: Action::Save,
                at: self.clock.now(),
                head: Head { name, description, version: number, removed: false },
            },
            version: same.is_none().then_some((&version, &draft.contract.examples)),
        };
        match commit(&change) {
            Ok(()) => Ok((number, true)),
            // A name can be taken here only by a save that finished while the examples ran.
            Err(StoreError::Stale | StoreError::NameTaken) => Err(Error::Stale(draft.name.clone())),
            Err(error) => Err(error.into()),
        }
    }
}
