//! The command line's grammar, and which function each command is.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, Subcommand};
use clearings_core::Control;

use crate::commands::{
    authoring, backup, check, compare, control, demo, doctor, export, grant, help, hook, inspect,
    learn, mcp, playground, run, save, setup, theme, usage, workbench,
};
use crate::context::Context;
use crate::report::Status;

/// Save a coding agent's repeated work as tested routines, and run them confined.
#[derive(Debug, Parser)]
#[command(name = "clearings", version, max_term_width = 100, after_help = AFTER_HELP)]
pub(crate) struct Cli {
    /// The project [default: found from the working directory]
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    pub(crate) project: Option<PathBuf>,
    /// Print one JSON document, errors too
    #[arg(long, global = true, display_order = 100)]
    pub(crate) json: bool,
    #[command(subcommand)]
    pub(crate) command: Command,
}

const AFTER_HELP: &str = "Start with `clearings demo`. The library is kept in CLEARINGS_HOME.
Exit status: 0 completed or passed, 1 failed or a negative verdict, 2 refused, 3 needs the agent.";

// Deferring builds only the chosen command's options, which keeps start-up short.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Run a routine's active version
    Run(run::Run),
    /// Run unsaved source with the project's grants
    Try(run::Try),
    /// Run the examples of a routine, a routine folder or a folder of them
    Test(save::Test),
    /// Create or update routines from folders, if every example passes
    Save(save::Save),
    /// Stage a change to a routine, from new examples and a description
    Propose(authoring::Propose),
    /// Stage a new routine, from a description
    Compose(authoring::Compose),
    /// Show a proposal's evidence, or list the open proposals
    Review(authoring::Show),
    /// Activate the proposal with this digest
    Approve(authoring::Approve),
    /// Choose the model that writes proposals, and what it may spend
    Connect(authoring::Connect),
    /// List or search the routines that this project can call
    List(inspect::List),
    /// Show one routine
    Show(Named),
    /// Show this project's latest runs
    Runs(inspect::Runs),
    /// Show a routine's changes
    History(Named),
    /// Stop a routine from being run
    Pause(Named),
    /// Lift a pause
    Resume(Named),
    /// Take back a routine's latest save, rename or removal
    Undo(Named),
    /// Put back what undo took
    Redo(Named),
    /// Let your other projects call a routine, under their own grants
    Share(Named),
    /// Stop sharing a routine
    Unshare(Named),
    /// Give a routine another name
    Rename(control::Rename),
    /// Take a routine out of the library; undo brings it back
    Remove(Named),
    /// Write a routine, or all of this project's, as folders
    Export(export::Export),
    /// Write the whole library, with its runs, to a file
    Backup(backup::Archive),
    /// Replace the whole library with a backup
    Restore(backup::Archive),
    /// Give this project the routines and grants that it had before it was moved
    Relink(backup::Relink),
    /// Allow routines more than the project's ordinary files, or list what is allowed
    Grant(grant::Give),
    /// Take a grant back
    Revoke(grant::Revoke),
    /// Gather evidence before a change: contracts, schemas, machines, releases and pages
    Check(check::Check),
    /// Show what coding clients spent in this project, and what routines cost
    Usage(usage::Usage),
    /// Find repeated work in this project's transcripts
    Learn(learn::Learn),
    /// Wire Clearings into Claude Code and Codex, or take it out
    Setup(setup::Setup),
    /// Serve the tools to a coding client, over stdio
    Mcp,
    /// Tell a coding client's agent of routines that fit; reads the hook's event from stdin
    Hook,
    /// Call a tool as an agent would, and see what it would see
    Playground(playground::Call),
    /// Measure your own coding client without and with Clearings
    Compare(compare::Compare),
    /// Print a private link to a page for trying, extending and controlling routines
    Workbench(workbench::Open),
    /// List, set or validate the workbench's themes
    Theme(theme::Themes),
    /// Check the library, the project and the worker's confinement
    Doctor,
    /// Print the TypeScript declarations of the `clearings` module
    Sdk,
    /// Show the whole loop in a disposable project
    Demo,
    /// Print a shell's completion script
    Completions(help::Completions),
}

#[derive(Debug, clap::Args)]
pub(crate) struct Named {
    /// The routine
    pub(crate) name: String,
}

impl Command {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        match self {
            Self::Run(run) => run.perform(context),
            Self::Try(attempt) => attempt.perform(context),
            Self::Test(test) => test.perform(context),
            Self::Save(save) => save.perform(context),
            Self::Propose(propose) => propose.perform(context),
            Self::Compose(compose) => compose.perform(context),
            Self::Review(review) => review.perform(context),
            Self::Approve(approve) => approve.perform(context),
            Self::Connect(connect) => connect.perform(context),
            Self::List(list) => list.perform(context),
            Self::Show(it) => inspect::show(context, &it.name),
            Self::Runs(runs) => runs.perform(context),
            Self::History(it) => inspect::history(context, &it.name),
            Self::Pause(it) => control::apply(context, &it.name, &Control::Pause),
            Self::Resume(it) => control::apply(context, &it.name, &Control::Resume),
            Self::Undo(it) => control::apply(context, &it.name, &Control::Undo),
            Self::Redo(it) => control::apply(context, &it.name, &Control::Redo),
            Self::Share(it) => control::apply(context, &it.name, &Control::Share),
            Self::Unshare(it) => control::apply(context, &it.name, &Control::Unshare),
            Self::Rename(rename) => rename.perform(context),
            Self::Remove(it) => control::apply(context, &it.name, &Control::Remove),
            Self::Export(export) => export.perform(context),
            Self::Backup(archive) => archive.write(context),
            Self::Restore(archive) => archive.restore(context),
            Self::Relink(relink) => relink.perform(context),
            Self::Grant(give) => give.perform(context),
            Self::Revoke(revoke) => revoke.perform(context),
            Self::Check(check) => check.perform(context),
            Self::Usage(usage) => usage.perform(context),
            Self::Learn(learn) => learn.perform(context),
            Self::Setup(setup) => setup.perform(context),
            Self::Mcp => mcp::perform(context),
            Self::Hook => Ok(hook::perform(context)),
            Self::Playground(call) => call.perform(context),
            Self::Compare(compare) => compare.perform(context),
            Self::Workbench(open) => open.perform(context),
            Self::Theme(themes) => themes.perform(context),
            Self::Doctor => doctor::perform(context),
            Self::Sdk => help::sdk(context),
            Self::Demo => demo::perform(context),
            Self::Completions(completions) => completions.perform(context),
        }
    }
}
