//! Pausing, sharing, renaming, removing, undo and redo.

use serde::{Deserialize, Serialize};

use super::Library;
use super::resolve::Found;
use crate::operation::Steps;
use crate::{
    Action, Change, Error, Head, Operation, Project, Routine, RoutineName, StoreError, builtin,
};

/// Something that can be done to a routine.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Control {
    /// Stops it: everywhere when its owner asks, and otherwise in this project.
    Pause,
    /// Lifts this project's pause.
    Resume,
    /// Lets the user's other projects call it, under their own grants.
    Share,
    /// Stops sharing it.
    Unshare,
    /// Gives it another name.
    Rename(RoutineName),
    /// Takes it out of the library. Undo brings it back.
    Remove,
    /// Takes back the latest save, rename or removal that is still in force.
    Undo,
    /// Puts back what undo last took.
    Redo,
}

/// A routine after a control.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Controlled {
    /// Its name and active version.
    #[serde(flatten)]
    pub head: Head,
    /// Its revision.
    pub revision: u32,
    /// Whether it is paused for this project.
    pub paused: bool,
    /// Whether it is shared.
    pub shared: bool,
}

impl Library {
    /// Applies a control. With `seen`, it is refused if the routine is at any other revision.
    pub fn control(
        &self,
        project: &Project,
        name: &str,
        control: &Control,
        seen: Option<u32>,
    ) -> Result<Controlled, Error> {
        let find = || {
            let (found, _) = self.find(project, name)?;
            require_revision(&found.routine, seen).map(|()| found)
        };
        let (routine, action, head) = match control {
            Control::Pause | Control::Resume => {
                return self.pause(project, find()?, *control == Control::Pause);
            }
            Control::Share | Control::Unshare => {
                let (routine, shared) = (find()?.owned()?, *control == Control::Share);
                refuse_hiding_starter(&routine.head, shared)?;
                self.store.set_shared(&routine.id, shared).map_err(named(&routine.head.name))?;
                return Ok(Routine { shared, ..routine }.into());
            }
            Control::Rename(name) => {
                let routine = find()?.owned()?;
                let head = Head { name: name.clone(), ..routine.head.clone() };
                (routine, Action::Rename, head)
            }
            Control::Remove => {
                let routine = find()?.owned()?;
                let head = Head { removed: true, ..routine.head.clone() };
                (routine, Action::Remove, head)
            }
            Control::Undo => self.step(project, name, Action::Undo)?,
            Control::Redo => self.step(project, name, Action::Redo)?,
        };
        require_revision(&routine, seen)?;
        if head == routine.head {
            return Ok(routine.into());
        }
        refuse_hiding_starter(&head, routine.shared)?;
        let revision = routine.revision + 1;
        let operation = Operation { revision, action, at: self.clock.now(), head: head.clone() };
        let change = Change { routine: &routine.id, owner: &project.id, operation, version: None };
        self.store.commit(&change).map_err(named(&head.name))?;
        Ok(Routine { head, revision, ..routine }.into())
    }

    fn pause(&self, project: &Project, found: Found, paused: bool) -> Result<Controlled, Error> {
        let owner = found.other_owner().filter(|_| found.routine.paused_by_owner);
        if !paused && !found.paused_here && owner.is_some() {
            return Err(Error::Paused { name: found.name().clone(), owner });
        }
        self.store.set_paused(&found.routine.id, &project.id, paused)?;
        Ok(Controlled { paused: paused || owner.is_some(), ..found.routine.into() })
    }

    /// The routine that an undo or redo by this name moves, and where to.
    fn step(
        &self,
        project: &Project,
        name: &str,
        action: Action,
    ) -> Result<(Routine, Action, Head), Error> {
        let candidates = self.own_ever_named(project, name)?;
        if candidates.is_empty() {
            return Err(self.find(project, name)?.0.not_owner());
        }
        for routine in candidates {
            let steps = Steps::after(&self.store.operations(&routine.id)?);
            match if action == Action::Undo { steps.undo } else { steps.redo } {
                Some(head) => return Ok((routine, action, head)),
                // Removed namesakes are reached only while no routine bears the name.
                None if !routine.head.removed => break,
                None => {}
            }
        }
        let verb = if action == Action::Undo { "undo" } else { "redo" };
        Err(Error::with_hint(
            format!("Routine `{name}` has nothing to {verb}."),
            format!("`clearings history {name}` shows its changes."),
        ))
    }
}

impl From<Routine> for Controlled {
    fn from(routine: Routine) -> Self {
        let Routine { head, revision, paused_by_owner, shared, .. } = routine;
        Self { head, revision, paused: paused_by_owner, shared }
    }
}

/// Other projects would get it, unasked, where they call the starter.
fn refuse_hiding_starter(head: &Head, shared: bool) -> Result<(), Error> {
    if !shared || head.removed || !builtin::outlines().any(|starter| starter.name == head.name) {
        return Ok(());
    }
    Err(Error::with_hint(
        format!("A shared `{}` would replace the built-in one in your other projects.", head.name),
        "Share it under another name.",
    ))
}

fn require_revision(routine: &Routine, seen: Option<u32>) -> Result<(), Error> {
    match seen {
        Some(seen) if seen != routine.revision => Err(Error::Stale(routine.head.name.clone())),
        _ => Ok(()),
    }
}

/// Puts the routine's name into a store's refusal.
fn named(name: &RoutineName) -> impl Fn(StoreError) -> Error {
    |error| match error {
        StoreError::Stale => Error::Stale(name.clone()),
        StoreError::NameTaken => Error::NameTaken(name.clone()),
        other => other.into(),
    }
}
