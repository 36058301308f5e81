//! Today's name of the routine that an older record calls by another.

use std::collections::HashMap;

use crate::{Error, Library, Project, Timestamp};

/// For each name that a routine has given up: when, and what that routine is called now.
pub(super) struct Renames(HashMap<String, Vec<(Timestamp, String)>>);

impl Renames {
    /// What was called `name` at that time is the routine that next gave the name up, if any did.
    pub(super) fn today<'a>(&'a self, name: &'a str, at: Option<Timestamp>) -> &'a str {
        let later = self.0.get(name).into_iter().flatten().filter(|(until, _)| at <= Some(*until));
        later.min().map_or(name, |(_, today)| today)
    }
}

impl Library {
    pub(super) fn renames(&self, project: &Project) -> Result<Renames, Error> {
        let mut renames = HashMap::<_, Vec<_>>::new();
        let routines = self.store.catalogue(&project.id, None)?.routines;
        // Each save makes a version, so only these have had another kind of change.
        for routine in routines.iter().filter(|it| it.revision > it.head.version) {
            for [before, after] in self.store.operations(&routine.id)?.array_windows() {
                if before.head.name != after.head.name {
                    let given_up = renames.entry(before.head.name.to_string()).or_default();
                    given_up.push((after.at, routine.head.name.to_string()));
                }
            }
        }
        Ok(Renames(renames))
    }
}
