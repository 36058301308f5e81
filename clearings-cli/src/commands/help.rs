//! `sdk` and `completions`: text that the program carries.

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;
use clearings_core::SDK;
use serde_json::json;

use crate::args::Cli;
use crate::context::Context;
use crate::report::Status;
use crate::terminal::Tone;

#[derive(Debug, Args)]
pub(crate) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "clearings", &mut script);
        print(context, "script", &String::from_utf8(script)?)
    }
}

pub(crate) fn sdk(context: &Context) -> Result<Status> {
    print(context, "sdk", SDK)
}

fn print(context: &Context, key: &str, text: &str) -> Result<Status> {
    context.answer(&json!({key: text}), |screen| {
        screen.part(Tone::Plain, text);
    });
    Ok(Status::Passed)
}
