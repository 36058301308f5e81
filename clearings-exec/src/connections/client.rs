//! Running a coding client in an empty folder, until it ends or its time does.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use clearings_core::authoring::ModelReply;
use rustix::fs::{Access, access};
use rustix::process::{Pid, Signal, kill_process_group};

use super::{Exchange, MAX_REPLY_BYTES, unsent};

/// What a client printed.
pub(super) struct Finished {
    pub(super) succeeded: bool,
    pub(super) stdout: String,
    stderr: String,
}

impl Finished {
    /// The end of its diagnostics, for when its output explains nothing.
    pub(super) fn last_words(&self) -> String {
        let mut lines: Vec<_> = self.stderr.trim().lines().rev().take(3).collect();
        lines.reverse();
        format!("It ended without an answer. {}", lines.join(" "))
    }
}

/// The program on the PATH. A relative entry would find a project's own file, so none counts.
fn locate(program: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    let mut paths = std::env::split_paths(&folders).map(|folder| folder.join(program));
    paths.find(|path| path.is_absolute() && path.is_file() && access(path, Access::EXEC_OK).is_ok())
}

pub(super) fn missing(program: &str) -> Option<String> {
    let advice = "Install it, or choose another connection with `clearings connect`.";
    locate(program).is_none().then(|| format!("`{program}` is not on the PATH. {advice}"))
}

/// A command that starts in `folder`, away from any project's files and settings.
pub(super) fn command(program: &str, folder: &Path) -> Result<Command, ModelReply> {
    let path = locate(program).ok_or_else(|| unsent(format!("`{program}` is not on the PATH.")))?;
    let mut command = Command::new(path);
    command.current_dir(folder).process_group(0);
    Ok(command)
}

/// Runs a command with `input` as its standard input. Files stand in for pipes, so neither side
/// can block the other.
pub(super) fn run(
    exchange: &Exchange<'_>,
    command: &mut Command,
    input: &str,
) -> Result<Finished, ModelReply> {
    let mut start = || {
        let [mut stdin, stdout, stderr] =
            [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let child =
            command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
        io::Result::Ok((child, stdout, stderr))
    };
    let (mut child, stdout, stderr) =
        start().map_err(|error| unsent(format!("It could not be started: {error}.")))?;
    while let Some(step) = exchange.deadline.next_wait() {
        if let Ok(Some(status)) = child.try_wait() {
            let [stdout, stderr] = [stdout, stderr].map(|file| contents(file).unwrap_or_default());
            return Ok(Finished { succeeded: status.success(), stdout, stderr });
        }
        std::thread::sleep(step);
    }
    // The whole group, because a client is often a launcher with the real program under it.
    let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
    let _ = child.wait();
    Err(exchange.interrupted())
}

fn contents(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_REPLY_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
