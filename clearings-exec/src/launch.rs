//! Running a coding client until it ends or its time does.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use rustix::fs::{Access, access};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::deadline::Deadline;

/// The most that is read of what a client prints.
const MAX_OUTPUT_BYTES: u64 = 8 << 20;

/// What a client printed.
pub(crate) struct Finished {
    pub(crate) succeeded: bool,
    pub(crate) stdout: String,
    stderr: String,
}

impl Finished {
    /// The end of its diagnostics, for when its output explains nothing.
    pub(crate) fn last_words(&self) -> String {
        let mut lines: Vec<_> = self.stderr.trim().lines().rev().take(3).collect();
        lines.reverse();
        format!("It ended without an answer. {}", lines.join(" "))
    }
}

/// The program on the PATH. A relative entry would find a project's own file, so none counts.
pub fn locate(program: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    let mut paths = std::env::split_paths(&folders).map(|folder| folder.join(program));
    paths.find(|path| path.is_absolute() && path.is_file() && access(path, Access::EXEC_OK).is_ok())
}

/// Runs a command with `input` as its standard input; none if it had to be stopped. Files stand in
/// for pipes, so neither side can block the other.
pub(crate) fn run(
    command: &mut Command,
    input: &str,
    deadline: Deadline<'_>,
) -> io::Result<Option<Finished>> {
    let [mut stdin, stdout, stderr] =
        [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    command.process_group(0).stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut child = command.spawn()?;
    while let Some(step) = deadline.next_wait() {
        if let Ok(Some(status)) = child.try_wait() {
            let [stdout, stderr] = [stdout, stderr].map(|file| contents(file).unwrap_or_default());
            return Ok(Some(Finished { succeeded: status.success(), stdout, stderr }));
        }
        std::thread::sleep(step);
    }
    // The whole group, because a client is often a launcher with the real program under it.
    let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
    let _ = child.wait();
    Ok(None)
}

fn contents(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy_owned(bytes))
}
