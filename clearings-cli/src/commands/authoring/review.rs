//! `review` and `approve`.

use anyhow::Result;
use clap::Args;
use clearings_core::authoring::ProposalListing;
use clearings_core::json::{abridge, to_word};
use serde_json::json;

use super::view;
use crate::context::Context;
use crate::report::Status;
use crate::terminal::Tone;

#[derive(Debug, Args)]
pub(crate) struct Show {
    /// A proposal's id or digest [default: list the open proposals]
    id: Option<String>,
    /// Turn the proposal down
    #[arg(long, requires = "id")]
    discard: bool,
}

#[derive(Debug, Args)]
pub(crate) struct Approve {
    /// The whole digest, as the review shows it
    digest: String,
}

impl Show {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let (library, project) = context.open()?;
        let Some(id) = self.id else { return Ok(list(context, &library.proposals(&project)?)) };
        if self.discard {
            library.discard(&project, &id)?;
            let review = library.review(&project, &id)?;
            context.answer(&review, |screen| view::verdict(screen, &review));
            return Ok(Status::Passed);
        }
        super::answer(context, library.review(&project, &id))
    }
}

fn list(context: &Context, proposals: &[ProposalListing]) -> Status {
    context.answer(&json!({"proposals": proposals}), |screen| {
        if proposals.is_empty() {
            return screen.line("No proposal is waiting.");
        }
        let rows = proposals.iter().map(|it| {
            let change = abridge(it.change.lines().next().unwrap_or_default(), 60);
            [it.id.clone(), it.name.to_string(), to_word(&it.state), to_word(&it.author), change]
        });
        screen.table(&["Id", "Routine", "State", "Author", "Change"], rows);
    });
    Status::Passed
}

impl Approve {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        approve(context, &self.digest)
    }
}

pub(super) fn approve(context: &Context, digest: &str) -> Result<Status> {
    let (library, project) = context.open()?;
    let approved = library.approve(&project, digest)?;
    context.answer(&approved, |screen| {
        let (name, version) = (&approved.name, approved.version);
        if !approved.changed {
            return screen
                .line(format_args!("Unchanged. Version {version} of `{name}` is active."));
        }
        screen
            .toned(Tone::Good, format_args!("Approved. Version {version} of `{name}` is active."));
        screen.toned(Tone::Quiet, format_args!("`clearings undo {name}` takes it back."));
    });
    Ok(Status::Passed)
}
