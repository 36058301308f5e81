//! Which routine a name means in a project: its own, else a shared one, else a built-in one.

use serde::Serialize;

use super::Library;
use crate::name::near_misses;
use crate::{
    Catalogue, Contract, Digest, Draft, Error, Examples, Grants, Head, Project, Routine, RoutineId,
    RoutineName, Version, builtin,
};

/// Where a routine comes from, as one project sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// The project's own.
    Own,
    /// Shared by another project.
    Shared,
    /// Part of the program.
    Builtin,
}

/// A routine that a project can call.
#[derive(Debug)]
pub(crate) struct Found {
    pub(crate) routine: Routine,
    pub(crate) origin: Origin,
    pub(crate) paused_here: bool,
    /// A built-in routine's definition, which no store holds.
    builtin: Option<Box<(Version, Examples)>>,
}

impl Found {
    pub(crate) fn stored(routine: Routine, project: &Project, paused: &[RoutineId]) -> Self {
        let origin = if routine.owner == project.id { Origin::Own } else { Origin::Shared };
        Self { paused_here: paused.contains(&routine.id), routine, origin, builtin: None }
    }

    pub(crate) fn builtin(draft: Draft, paused: &[RoutineId]) -> Self {
        let version = Version::of(&draft, None);
        let routine = Routine {
            id: RoutineId::builtin(&draft.name),
            owner: String::new(),
            head: Head {
                name: draft.name,
                description: draft.description,
                version: 1,
                removed: false,
            },
            revision: 0,
            digest: version.digest.clone(),
            contract: version.contract.clone(),
            shared: false,
            paused_by_owner: false,
        };
        Self {
            paused_here: paused.contains(&routine.id),
            routine,
            origin: Origin::Builtin,
            builtin: Some(Box::new((version, draft.contract.examples))),
        }
    }

    pub(crate) fn name(&self) -> &RoutineName {
        &self.routine.head.name
    }

    pub(crate) fn digest(&self) -> &Digest {
        &self.routine.digest
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.paused_here || self.routine.paused_by_owner
    }

    /// The owning project, when it is another one.
    pub(crate) fn other_owner(&self) -> Option<String> {
        (self.origin == Origin::Shared).then(|| self.routine.owner.clone())
    }

    pub(crate) fn not_owner(&self) -> Error {
        Error::NotOwner { name: self.name().clone(), owner: self.other_owner() }
    }

    /// The routine, if the project may change it.
    pub(crate) fn owned(self) -> Result<Routine, Error> {
        if self.origin == Origin::Own { Ok(self.routine) } else { Err(self.not_owner()) }
    }
}

impl Library {
    /// Finds a routine, with the project's grants as they stood at the same moment.
    pub(crate) fn find(&self, project: &Project, name: &str) -> Result<(Found, Grants), Error> {
        let found = name.parse().map_or(Ok(None), |valid| self.look_up(project, &valid))?;
        found.ok_or_else(|| self.not_found(project, name))
    }

    /// Like [`Library::find`], without searching the whole library for what a miss may have meant.
    pub(crate) fn look_up(
        &self,
        project: &Project,
        name: &RoutineName,
    ) -> Result<Option<(Found, Grants)>, Error> {
        let Catalogue { routines, paused, grants } =
            self.store.catalogue(&project.id, Some(name))?;
        let stored = (routines.into_iter().filter(|routine| !routine.head.removed))
            .map(|routine| Found::stored(routine, project, &paused))
            .min_by_key(|found| found.origin);
        let builtin = || builtin::find(name.as_str()).map(|draft| Found::builtin(draft, &paused));
        Ok(stored.or_else(builtin).map(|found| (found, grants)))
    }

    /// Every routine that the project can call: its own first, then by name.
    pub(crate) fn visible(&self, project: &Project) -> Result<Vec<Found>, Error> {
        let Catalogue { routines, paused, .. } = self.store.catalogue(&project.id, None)?;
        let mut all: Vec<_> = (routines.into_iter().filter(|routine| !routine.head.removed))
            .map(|routine| Found::stored(routine, project, &paused))
            .chain(builtin::all().map(|draft| Found::builtin(draft, &paused)))
            .collect();
        all.sort_by(|a, b| (a.name(), a.origin).cmp(&(b.name(), b.origin)));
        all.dedup_by(|hidden, first| hidden.name() == first.name());
        all.sort_by_key(|found| found.origin);
        Ok(all)
    }

    /// The project's own routines that bear this name or last bore it: the one in the library
    /// first, then removed ones from the latest.
    pub(crate) fn own_ever_named(
        &self,
        project: &Project,
        name: &str,
    ) -> Result<Vec<Routine>, Error> {
        let Ok(name) = name.parse() else { return Ok(Vec::new()) };
        let mut routines = self.store.catalogue(&project.id, Some(&name))?.routines;
        routines.retain(|routine| routine.owner == project.id);
        routines.sort_by_key(|routine| routine.head.removed);
        Ok(routines)
    }

    pub(crate) fn not_found(&self, project: &Project, name: &str) -> Error {
        let visible = self.visible(project).unwrap_or_default();
        let near = near_misses(name, visible.iter().map(|found| found.name().as_str()));
        let removed = self.own_ever_named(project, name).is_ok_and(|routines| !routines.is_empty());
        let message = match removed {
            true => format!("Routine `{name}` was removed; see `clearings history {name}`."),
            false => format!("There is no routine `{name}` in {}.", project.root.display()),
        };
        Error::NotFound { message, near }
    }

    pub(crate) fn version_of(&self, found: &Found) -> Result<Version, Error> {
        match found.builtin.as_deref() {
            Some((version, _)) => {
                Ok(Version { build: self.store.build(&version.digest)?, ..version.clone() })
            }
            None => Ok(self.store.version(found.digest())?),
        }
    }

    /// The active versions of routines that are not built in.
    pub(crate) fn stored_versions(&self, routines: &[Found]) -> Result<Vec<Version>, Error> {
        Ok(self.store.versions(&routines.iter().map(Found::digest).collect::<Vec<_>>())?)
    }

    pub(crate) fn examples_of(&self, found: &Found) -> Result<Examples, Error> {
        match found.builtin.as_deref() {
            Some((_, examples)) => Ok(examples.clone()),
            None => Ok(self.store.examples(&found.routine.contract)?),
        }
    }

    /// The whole routine, fixtures included. Callers decide who may see them.
    pub(crate) fn draft_of(&self, found: &Found) -> Result<Draft, Error> {
        let Version { terms, source, language, .. } = self.version_of(found)?;
        let Head { name, description, .. } = found.routine.head.clone();
        let contract = Contract { terms, examples: self.examples_of(found)? };
        Ok(Draft { name, description, contract, source, language })
    }
}
