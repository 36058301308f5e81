//! Running a coding client in an empty folder, for one request.

use std::path::Path;
use std::process::Command;

use clearings_core::authoring::ModelReply;

use super::{Exchange, unsent};
pub(super) use crate::launch::Finished;
use crate::launch::{self, locate};

pub(super) fn missing(program: &str) -> Option<String> {
    let advice = "Install it, or choose another connection with `clearings connect`.";
    locate(program).is_none().then(|| format!("`{program}` is not on the PATH. {advice}"))
}

/// A command that starts in `folder`, away from any project's files and settings.
pub(super) fn command(program: &str, folder: &Path) -> Result<Command, ModelReply> {
    let path = locate(program).ok_or_else(|| unsent(format!("`{program}` is not on the PATH.")))?;
    let mut command = Command::new(path);
    command.current_dir(folder);
    Ok(command)
}

/// Runs a command with `input` as its standard input.
pub(super) fn run(
    exchange: &Exchange<'_>,
    command: &mut Command,
    input: &str,
) -> Result<Finished, ModelReply> {
    launch::run(command, input, exchange.deadline)
        .map_err(|error| unsent(format!("It could not be started: {error}.")))?
        .ok_or_else(|| exchange.interrupted())
}
