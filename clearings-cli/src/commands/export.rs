//! `export`: routines as folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use clearings_core::{Draft, Error};
use clearings_store::folder;
use serde_json::json;

use crate::context::Context;
use crate::report::Status;
use crate::terminal::{Tone, counted};
use crate::wiring;

/// Where a project keeps its routines for git.
const PROJECT_FOLDER: &str = ".clearings/routines";

#[derive(Debug, Args)]
pub(crate) struct Export {
    /// The routine
    #[arg(required_unless_present = "all", requires = "dir")]
    name: Option<String>,
    /// The folder to write it to
    dir: Option<PathBuf>,
    /// Write all of this project's routines to .clearings/routines
    #[arg(long, conflicts_with = "name")]
    all: bool,
    /// Write nothing, and fail if those folders differ from the library
    #[arg(long, conflicts_with_all = ["name", "force"])]
    check: bool,
    /// Replace a routine that is already in DIR; a copy is kept with the library
    #[arg(long)]
    force: bool,
}

impl Export {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let (library, project) = context.open()?;
        let base = project.root.join(PROJECT_FOLDER);
        let targets: Vec<(PathBuf, Draft)> = match self.name.as_deref().zip(self.dir.clone()) {
            Some((name, dir)) => vec![(dir, library.export(&project, name)?)],
            None => {
                let drafts = library.export_all(&project)?.into_iter();
                drafts.map(|draft| (base.join(draft.name.as_str()), draft)).collect()
            }
        };
        let stale: Vec<_> =
            targets.iter().filter(|(dir, draft)| !folder::holds(dir, draft)).collect();
        let mut extra = if self.all { folder::routines_in(&base)? } else { Vec::new() };
        let wanted: HashSet<_> = targets.iter().map(|(dir, _)| dir).collect();
        extra.retain(|found| !wanted.contains(found));

        let mut replaced = Vec::new();
        for (dir, draft) in stale.iter().filter(|_| !self.check) {
            if folder::is_occupied(dir)? {
                if !self.all && !self.force {
                    return Err(would_replace(dir).into());
                }
                replaced.push(folder::keep_copy(dir, &wiring::home()?)?.display().to_string());
            }
            folder::write(dir, draft)?;
        }

        let ok = !self.check || (stale.is_empty() && extra.is_empty());
        let names: Vec<_> = targets.iter().map(|(_, draft)| &draft.name).collect();
        let has_capture = |draft: &Draft| draft.contract.examples.values().any(|it| it.captured);
        let captured = stale.iter().filter(|(_, draft)| !self.check && has_capture(draft));
        let captured: Vec<_> = captured.map(|(dir, _)| dir.display().to_string()).collect();
        let stale: Vec<_> = stale.iter().map(|(dir, _)| dir.display().to_string()).collect();
        let extra: Vec<_> = extra.iter().map(|dir| dir.display().to_string()).collect();
        let verb = if self.check { "differs" } else { "written" };
        let data = json!({"ok": ok, "routines": names, verb: stale, "not_in_library": extra, "replaced": replaced, "captured": captured});
        context.answer(&data, |screen| {
            let tone = if self.check { Tone::Bad } else { Tone::Good };
            stale.iter().for_each(|dir| screen.labelled(tone, format_args!("{verb}:"), dir));
            extra.iter().for_each(|dir| screen.labelled(Tone::Warn, "not in the library:", dir));
            if !extra.is_empty() {
                let hint =
                    "Delete the folder of a renamed or removed routine, or `save` brings it back.";
                screen.labelled(Tone::Accent, "Hint:", hint);
            }
            for dir in &captured {
                screen.labelled(Tone::Warn, "has copies of real files; read before sharing:", dir);
            }
            replaced.iter().for_each(|dir| screen.labelled(Tone::Quiet, "earlier files:", dir));
            if stale.is_empty() && ok {
                screen.line(format_args!("{} up to date.", counted(names.len(), "folder")));
            }
        });
        Ok(Status::verdict(ok))
    }
}

fn would_replace(dir: &Path) -> Error {
    Error::with_hint(
        format!("{} holds other files of a routine, so nothing was written.", dir.display()),
        format!("Keep it with `clearings save {}`, or replace it with `--force`.", dir.display()),
    )
}
