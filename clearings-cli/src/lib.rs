//! The `clearings` program: the command line, the MCP server and the hook.
//!
//! It parses, calls core and renders. Only `wiring` knows which adapters stand behind core's ports.

#![cfg(target_os = "linux")]

mod args;
mod commands;
mod consent;
mod context;
mod files;
mod report;
mod terminal;
mod wiring;

use clap::Parser;

use crate::args::Cli;
use crate::context::Context;

/// Does what the process's arguments ask, and exits.
pub fn main() -> ! {
    wiring::serve_if_worker();
    let Cli { project, json, command } =
        Cli::try_parse().unwrap_or_else(|error| report::bad_usage(&error).exit());
    let context = Context::new(project, json);
    // Exiting from here leaves the store open, which spares a checkpoint on every call.
    command.perform(&context).unwrap_or_else(|error| report::refuse(&error, json)).exit()
}
