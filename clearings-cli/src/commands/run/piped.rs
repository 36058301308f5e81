//! What `piped()` reads: standard input, or the output of a wrapped command.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use clap::Args;
use clearings_core::{Error, Piped};

/// The most that is spooled, so that an endless writer cannot fill the disk.
const MAX_BYTES: u64 = 4 << 30;

#[derive(Debug, Args)]
pub(super) struct Feed {
    /// Give standard input to the routine's `piped()`
    #[arg(long, conflicts_with = "command")]
    stdin: bool,
    /// A command to run first, unconfined; `piped()` gets its output and exit status
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl Feed {
    pub(super) fn is_given(&self) -> bool {
        self.stdin || !self.command.is_empty()
    }

    pub(super) fn spool(&self) -> Result<Option<Piped>, Error> {
        let (piped, failing) = match self.command.split_first() {
            Some((program, arguments)) => {
                (output_of(program, arguments), format!("run `{}`", program.display()))
            }
            None if self.stdin => {
                let piped = spool(io::stdin().lock()).map(|file| Piped { file, exit_code: None });
                (piped, "read standard input".to_owned())
            }
            None => return Ok(None),
        };
        piped.map(Some).map_err(|error| Error::bad_request(format!("Cannot {failing}: {error}.")))
    }
}

/// One pipe takes both streams, so that their lines stay in order.
fn output_of(program: &OsString, arguments: &[OsString]) -> io::Result<Piped> {
    let (reader, writer) = io::pipe()?;
    let mut child =
        Command::new(program).args(arguments).stdout(writer.try_clone()?).stderr(writer).spawn()?;
    let file = spool(reader).inspect_err(|_| drop(child.kill()));
    let status = child.wait()?;
    // A shell reports death by a signal in the same way.
    Ok(Piped { file: file?, exit_code: status.code().or(status.signal().map(|it| 128 + it)) })
}

fn spool(from: impl Read) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    if io::copy(&mut from.take(MAX_BYTES + 1), &mut file)? > MAX_BYTES {
        return Err(io::Error::other(format!("it gave more than {} GiB", MAX_BYTES >> 30)));
    }
    Ok(file)
}
