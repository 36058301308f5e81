//! How a command ends: its exit status, its JSON document or its refusal.

use clearings_core::json::to_text;
use clearings_core::{Error, Outcome, Refusal};
use serde::Serialize;
use serde_json::json;

use crate::terminal::{Screen, Stream, Tone};

/// The published exit statuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Passed = 0,
    /// A failure or a negative verdict.
    Failed = 1,
    /// Nothing ran or changed.
    Refused = 2,
    NeedsAgent = 3,
}

impl Status {
    pub(crate) fn verdict(ok: bool) -> Self {
        if ok { Self::Passed } else { Self::Failed }
    }

    pub(crate) fn exit(self) -> ! {
        std::process::exit(self as i32)
    }
}

impl From<&Outcome> for Status {
    fn from(outcome: &Outcome) -> Self {
        match outcome {
            Outcome::Completed { .. } => Self::verdict(!outcome.is_negative_verdict()),
            Outcome::NeedsAgent { .. } => Self::NeedsAgent,
            Outcome::Failed { .. } => Self::Failed,
        }
    }
}

pub(crate) fn print_json(data: &impl Serialize) {
    Stream::Stdout.write(&(crate::terminal::inert_json(to_text(data)) + "\n"));
}

/// The published form of any error. What core did not refuse is the caller's own file or command.
pub(crate) fn refusal(error: &anyhow::Error) -> Refusal {
    match error.downcast_ref::<Error>() {
        Some(error) => error.refusal(),
        None => Error::bad_request(format!("{error:#}")).refusal(),
    }
}

pub(crate) fn refuse(error: &anyhow::Error, json: bool) -> Status {
    let refusal = refusal(error);
    if json {
        print_json(&json!({"error": refusal}));
    } else {
        let mut screen = Screen::stderr();
        error_with_hint(&mut screen, &refusal.message, refusal.hint.as_deref());
        screen.show();
    }
    Status::Refused
}

pub(crate) fn error_with_hint(screen: &mut Screen, message: &str, hint: Option<&str>) {
    screen.labelled(Tone::Bad, "Error:", message);
    if let Some(hint) = hint {
        screen.labelled(Tone::Accent, "Hint:", hint);
    }
}

/// Answers a command line that was not a command: a mistake, or a request for help.
pub(crate) fn bad_usage(error: &clap::Error) -> Status {
    if error.use_stderr() && crate::commands::hook::was_meant() {
        return Status::Passed;
    }
    let mut own_arguments = std::env::args_os().take_while(|argument| argument != "--");
    if error.use_stderr() && own_arguments.any(|argument| argument == "--json") {
        let text = error.to_string();
        let message = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        return refuse(&Error::with_hint(message, "See `clearings help`.").into(), true);
    }
    // There is nobody to tell that the reader has gone.
    let _ = error.print();
    if error.use_stderr() { Status::Refused } else { Status::Passed }
}
