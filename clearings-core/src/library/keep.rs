//! Housekeeping: grants, moved projects, backup and restore.

use std::io::{BufRead, Write};

use super::Library;
use crate::{Error, Failure, Grant, Grants, Isolation, Project, StoreError};

impl Library {
    /// A project's grants.
    pub fn grants(&self, project: &Project) -> Result<Grants, Error> {
        Ok(self.store.grants(&project.id)?)
    }

    /// Allows something in a project, and gives its grants afterwards. Only a person may ask.
    pub fn grant(&self, project: &Project, grant: &Grant) -> Result<Grants, Error> {
        self.edit_grants(project, |grants| grants.add(grant))
    }

    /// Takes a grant back, and gives the project's grants afterwards.
    pub fn revoke(&self, project: &Project, grant: &Grant) -> Result<Grants, Error> {
        self.edit_grants(project, |grants| grants.remove(grant))
    }

    fn edit_grants(
        &self,
        project: &Project,
        edit: impl Fn(&mut Grants) -> Result<(), Error>,
    ) -> Result<Grants, Error> {
        loop {
            let seen = self.grants(project)?;
            let mut new = seen.clone();
            edit(&mut new)?;
            match self.store.replace_grants(&project.id, &seen, &new) {
                // Another edit landed first, so this one is made on top of it.
                Err(StoreError::Stale) => {}
                other => return Ok(other.map(|()| new)?),
            }
        }
    }

    /// The ids of the projects that own a routine or have a grant.
    pub fn projects(&self) -> Result<Vec<String>, Error> {
        Ok(self.store.projects()?)
    }

    /// Gives `project` the routines, grants, pauses and runs that were kept under its former path.
    pub fn relink(&self, project: &Project, former: &str) -> Result<(), Error> {
        let known = self.projects()?;
        if former == project.id || !known.iter().any(|id| id == former) {
            let others: Vec<_> = known.into_iter().filter(|id| *id != project.id).collect();
            return Err(Error::with_hint(
                format!("The library has no other project at {former}."),
                format!(
                    "Its other projects: {}",
                    if others.is_empty() { "none".to_owned() } else { others.join(", ") }
                ),
            ));
        }
        Ok(self.store.relink(former, &project.id)?)
    }

    /// Has a real worker try what it must be unable to do.
    pub fn isolation(&self) -> Result<Isolation, Failure> {
        self.executor.isolation()
    }

    /// Reads the whole library, and fails if any of it is damaged.
    pub fn verify(&self) -> Result<(), Error> {
        Ok(self.store.verify()?)
    }

    /// Writes the whole library, with its runs.
    pub fn backup(&self, to: &mut dyn Write) -> Result<(), Error> {
        Ok(self.store.backup(to)?)
    }

    /// Replaces the whole library with a backup, and says where its earlier contents were kept.
    pub fn restore(&self, from: &mut dyn BufRead) -> Result<Option<String>, Error> {
        Ok(self.store.restore(from)?)
    }
}
