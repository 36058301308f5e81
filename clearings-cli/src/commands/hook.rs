//! `hook`: tells the agent of routines as a conversation starts, and when a prompt fits one.
//!
//! It stands between a person and their prompt, so it exits with 0, and soon, whatever happens:
//! status 2 would block the prompt.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::Result;
use clearings_core::discovery::Conversation;
use serde::Deserialize;
use serde_json::json;

use crate::context::{Context, working_folder};
use crate::report::Status;

/// The hook gives up after this long, as when its input never ends. Its clients are told 5 seconds.
const PATIENCE: Duration = Duration::from_secs(3);

/// What both clients send. Other fields are no concern of ours.
#[derive(Deserialize)]
struct Event {
    hook_event_name: String,
    session_id: Option<String>,
    cwd: Option<PathBuf>,
    source: Option<String>,
    prompt: Option<String>,
}

/// Whether a command line that could not be parsed was meant for the hook.
pub(crate) fn was_meant() -> bool {
    let mut arguments = std::env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        if argument == "--project" {
            arguments.next();
        } else if !argument.as_encoded_bytes().starts_with(b"-") {
            return argument == "hook";
        }
    }
    false
}

pub(crate) fn perform(context: &Context) -> Status {
    std::panic::set_hook(Box::new(|_| Status::Passed.exit()));
    std::thread::spawn(|| {
        std::thread::sleep(PATIENCE);
        Status::Passed.exit()
    });
    // `doctor` is where a person learns what is wrong.
    let _ = respond(context);
    Status::Passed
}

fn respond(context: &Context) -> Result<()> {
    // Only as much is read as the event takes, so the input need not end.
    let event = Event::deserialize(&mut serde_json::Deserializer::from_reader(io::stdin().lock()))?;
    let library = context.library()?;
    let folder = event.cwd.map_or_else(working_folder, Ok)?;
    let project = match context.chosen_project {
        Some(_) => context.project()?,
        None => clearings_store::find_project(&folder, || library.projects())?,
    };
    let conversation =
        Conversation { project: &project, folder: Some(&folder), id: event.session_id.as_deref() };
    let text = match event.hook_event_name.as_str() {
        "SessionStart" => {
            let forgotten = matches!(event.source.as_deref(), Some("compact" | "clear"));
            library.opening_index(conversation, forgotten)?
        }
        "UserPromptSubmit" => library.hint(conversation, &event.prompt.unwrap_or_default())?,
        _ => None,
    };
    if let Some(text) = text {
        let output = json!({"hookEventName": event.hook_event_name, "additionalContext": text});
        writeln!(io::stdout(), "{}", json!({"hookSpecificOutput": output}))?;
    }
    if event.hook_event_name == "SessionStart" && library.is_mining_due(&project)? {
        start_mining(&project.root)?;
    }
    Ok(())
}

/// Mining can outlast the hook's patience, so it gets a process that nobody waits for.
fn start_mining(project: &Path) -> io::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["learn", "--if-due", "--project"]).arg(project).process_group(0);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(drop)
}
