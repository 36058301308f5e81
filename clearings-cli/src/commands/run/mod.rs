//! `run` and `try`.

pub(crate) mod input;
mod piped;
pub(crate) mod view;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use clap::Args;
use clearings_core::json::to_file_text;
use clearings_core::{
    Actor, Call, Capability, DenyList, Error, Limits, Outcome, Project, Purpose, Receipt, RunResult,
};
use serde_json::Value;

use self::input::Input;
use self::piped::Feed;
use crate::context::Context;
use crate::files;
use crate::report::{self, Status};
use crate::terminal::Screen;
use crate::wiring::Workload;

#[derive(Debug, Args)]
pub(crate) struct Run {
    /// The routine
    name: String,
    #[command(flatten)]
    input: Input,
    /// Count the call as a test, and capture what it reads
    #[arg(long)]
    test: bool,
    #[command(flatten)]
    feed: Feed,
    #[command(flatten)]
    keep: Keep,
}

#[derive(Debug, Args)]
pub(crate) struct Try {
    /// TypeScript or JavaScript with a default export
    file: PathBuf,
    #[command(flatten)]
    input: Input,
    /// Unsaved source always runs as a test
    #[arg(long, hide = true)]
    test: bool,
    #[command(flatten)]
    feed: Feed,
    #[command(flatten)]
    keep: Keep,
    /// The time limit
    #[arg(long, value_name = "N", default_value_t = Limits::default().wall_ms)]
    wall_ms: u32,
    /// The memory limit
    #[arg(long, value_name = "N", default_value_t = Limits::default().memory_mb)]
    memory_mb: u32,
    /// The limit on the output's size
    #[arg(long, value_name = "N", default_value_t = Limits::default().output_kb)]
    output_kb: u32,
}

#[derive(Debug, Args)]
struct Keep {
    /// Write the output to a file, as JSON
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Run as a test, and write the input, the reads and the outcome to a file, as an example
    #[arg(long, value_name = "FILE")]
    capture: Option<PathBuf>,
}

impl Run {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let library = context.library_for(Workload::OneCall)?;
        let project = context.project()?;
        let is_test = self.test || self.keep.capture.is_some();
        let purpose = if is_test { Purpose::Test } else { Purpose::Reuse };
        let mut captured_input = Value::Null;
        let result = library.run_with(&project, &self.name, (purpose, Actor::Person), |terms| {
            if self.feed.is_given() && !terms.capabilities.contains(&Capability::Piped) {
                return Err(Error::with_hint(
                    format!("Routine `{}` does not read piped text.", self.name),
                    format!("`clearings show {}` gives its signature.", self.name),
                ));
            }
            let input = self.input.value(&terms.input, &project)?;
            if self.keep.capture.is_some() {
                captured_input = input.clone();
            }
            let denied = denied_to_caller(&project)?;
            Ok(Call { piped: self.feed.spool()?, denied, ..Call::new(input) })
        })?;
        Ok(self.keep.finish(context, &captured_input, result))
    }
}

impl Try {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let library = context.library_for(Workload::OneCall)?;
        let project = context.project()?;
        let source = clearings_store::read_text(&self.file)?;
        let input = self.input.value(&true.into(), &project)?;
        let Self { wall_ms, memory_mb, output_kb, .. } = self;
        let denied = denied_to_caller(&project)?;
        let call = Call { piped: self.feed.spool()?, denied, ..Call::new(input.clone()) };
        let limits = Limits { wall_ms, memory_mb, output_kb };
        let result = library.try_source(&project, &source, limits, call)?;
        Ok(self.keep.finish(context, &input, result))
    }
}

/// In Claude Code's shell the caller is its agent, to whom its deny rules apply here as over MCP.
fn denied_to_caller(project: &Project) -> Result<DenyList, Error> {
    if std::env::var_os("CLAUDECODE").is_none() {
        return Ok(DenyList::default());
    }
    let folder = std::env::current_dir().unwrap_or_else(|_| project.root.clone());
    clearings_store::clients::denied_reads(project, &folder)
}

impl Keep {
    /// Writes the files that were asked for and answers. The result is given even if one fails.
    fn finish(&self, context: &Context, input: &Value, mut result: RunResult) -> Status {
        let mut status = Status::from(&result.outcome);
        let written = self.write(input, &result);
        if let Err(error) = &written {
            result.warnings.push(report::refusal(error).message);
            status = Status::Failed;
        }
        let kept_in = self.out.as_deref().filter(|_| written.is_ok());
        context.answer(&result, |screen| match (&result.outcome, kept_in) {
            (Outcome::Completed { .. }, Some(file)) => {
                screen.line(format_args!("Wrote the output to {}.", file.display()));
            }
            (outcome, _) => view::outcome(screen, outcome),
        });
        if !context.json {
            let mut screen = Screen::stderr();
            view::account(&mut screen, &result);
            screen.show();
        }
        status
    }

    fn write(&self, input: &Value, result: &RunResult) -> Result<()> {
        let Receipt { root, paths, unlisted, .. } = &result.receipt;
        for file in self.out.iter().chain(&self.capture) {
            let is_it = |read: &String| files::are_same(file, &Path::new(root).join(read));
            let was_read = file.exists() && paths.iter().chain(unlisted).any(is_it);
            ensure!(!was_read, "The run read {}, so it is not replaced.", file.display());
        }
        if let (Some(file), Outcome::Completed { output }) = (&self.out, &result.outcome) {
            files::replace(file, to_file_text(output).as_bytes())?;
        }
        if let (Some(file), Some(capture)) = (&self.capture, &result.capture) {
            let example = capture.example(input, &result.outcome).map_err(anyhow::Error::msg);
            let example = to_file_text(&example.context("No example was captured")?);
            files::replace(file, example.as_bytes())?;
        }
        Ok(())
    }
}
