//! Routines and their versions, as a store holds them.

use serde::{Deserialize, Serialize};

use crate::{
    Digest, Draft, Examples, Grants, Head, Language, Operation, Program, RoutineName, Terms,
};

/// A routine's identity, which outlasts renaming.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RoutineId(pub String);

impl RoutineId {
    pub(crate) fn builtin(name: &RoutineName) -> Self {
        Self(format!("builtin:{name}"))
    }
}

/// A stored routine as it stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Routine {
    /// Its identity.
    pub id: RoutineId,
    /// The id of the project that owns it.
    pub owner: String,
    /// Its name, description and active version.
    pub head: Head,
    /// The length of its operation log.
    pub revision: u32,
    /// The digest of the active version.
    pub digest: Digest,
    /// The digest of the active version's contract.
    pub contract: Digest,
    /// Whether the user's other projects may call it.
    pub shared: bool,
    /// Whether its owner has paused it.
    pub paused_by_owner: bool,
}

/// What one project can see, read at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Catalogue {
    /// Its own routines, removed ones included, and those shared with it. Latest change first.
    pub routines: Vec<Routine>,
    /// The routines, built-in ones included, that this project has paused.
    pub paused: Vec<RoutineId>,
    /// Its grants.
    pub grants: Grants,
}

/// Source that passed every example of one contract. Immutable.
#[derive(Clone, Debug, PartialEq)]
pub struct Version {
    /// Identifies the source and the contract together.
    pub digest: Digest,
    /// The digest of its contract.
    pub contract: Digest,
    /// That contract, but for the examples.
    pub terms: Terms,
    /// The source.
    pub source: String,
    /// Which file the source is kept in.
    pub language: Language,
    /// The source as last compiled.
    pub build: Option<Build>,
}

impl Version {
    pub(crate) fn of(draft: &Draft, build: Option<Build>) -> Self {
        let contract = draft.contract.digest();
        Self {
            digest: Digest::of(&(&contract, &draft.source, draft.language)),
            contract,
            terms: draft.contract.terms.clone(),
            source: draft.source.clone(),
            language: draft.language,
            build,
        }
    }
}

/// A version's source, compiled by one revision of the engine and seen to pass its examples there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    /// The engine's revision.
    pub revision: u32,
    /// The compiled source.
    pub program: Program,
}

/// One atomic change to a routine.
#[derive(Clone, Debug)]
pub struct Change<'a> {
    /// The routine.
    pub routine: &'a RoutineId,
    /// The id of the project that owns it.
    pub owner: &'a str,
    /// The operation to append. Its revision is one past the one that the change was based on.
    pub operation: Operation,
    /// The version that the operation activates, with its examples, when it is a new one.
    pub version: Option<(&'a Version, &'a Examples)>,
}
