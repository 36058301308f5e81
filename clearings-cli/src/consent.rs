//! Asking a person before something is sent or spent.

use std::io::{self, IsTerminal};

use anyhow::Result;
use clearings_core::Error;

use crate::terminal::{Screen, Tone};

/// Refuses unless `--yes` was `given` or a person at a terminal says so.
pub(crate) fn confirm(question: &str, given: bool) -> Result<()> {
    if given {
        return Ok(());
    }
    let (mut screen, mut answer) = (Screen::stderr(), String::new());
    if io::stdin().is_terminal() && screen.is_terminal() {
        screen.part(Tone::Accent, format_args!("\n{question} [y/N] "));
        screen.show();
        io::stdin().read_line(&mut answer)?;
    }
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => {
            Err(Error::with_hint("Nothing was sent to a model.", "Add `--yes` to go ahead.").into())
        }
    }
}
