//! Pausing, sharing, renaming, removing, undo and redo.

use anyhow::Result;
use clap::Args;
use clearings_core::{Control, Controlled, RoutineName};

use crate::context::Context;
use crate::report::Status;

#[derive(Debug, Args)]
pub(crate) struct Rename {
    /// The routine
    name: String,
    /// Its new name
    new_name: RoutineName,
}

impl Rename {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        apply(context, &self.name, &Control::Rename(self.new_name))
    }
}

pub(crate) fn apply(context: &Context, name: &str, control: &Control) -> Result<Status> {
    let (library, project) = context.open()?;
    let after = library.control(&project, name, control, None)?;
    context.answer(&after, |screen| screen.line(describe(control, &after)));
    Ok(Status::Passed)
}

fn describe(control: &Control, after: &Controlled) -> String {
    let (name, version) = (&after.head.name, after.head.version);
    match control {
        Control::Undo if after.head.removed => {
            format!("`{name}` is out of the library. `clearings redo {name}` brings it back.")
        }
        _ if after.head.removed => {
            format!("`{name}` is removed. `clearings undo {name}` brings it back.")
        }
        Control::Resume if after.paused => format!("`{name}` is still paused by its owner."),
        Control::Pause => format!("`{name}` is paused."),
        Control::Resume => format!("`{name}` can be run again."),
        Control::Share => format!("Your other projects can call `{name}`, under their own grants."),
        Control::Unshare => format!("`{name}` is no longer shared."),
        Control::Rename(_) => format!("It is now named `{name}`."),
        Control::Remove | Control::Undo | Control::Redo => {
            format!("Version {version} of `{name}` is active.")
        }
    }
}
