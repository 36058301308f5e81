//! `list`, `show`, `runs` and `history`.

use anyhow::Result;
use clap::Args;
use clearings_core::json::{abridge, to_value, to_word};
use clearings_core::{ExampleView, Listing, Origin, RunRecord, Tally};
use serde_json::json;

use super::run::view;
use crate::context::Context;
use crate::report::Status;
use crate::terminal::{Screen, Tone};

#[derive(Debug, Args)]
pub(crate) struct List {
    /// What the routine should do, in a few words
    query: Vec<String>,
}

#[derive(Debug, Args)]
pub(crate) struct Runs {
    /// Only the runs of this routine
    name: Option<String>,
    /// How many to show
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: u32,
    /// Show one run in full
    #[arg(long, value_name = "RUN", conflicts_with = "name")]
    id: Option<String>,
}

impl List {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let (library, project) = context.open()?;
        let routines = library.list(&project, &self.query.join(" "))?;
        context.answer(&json!({"routines": routines}), |screen| {
            if routines.is_empty() {
                return screen.line("No routine fits.");
            }
            let row = |it: &Listing| {
                let summary = abridge(it.description.lines().next().unwrap_or_default(), 160);
                [it.name.to_string(), it.version.to_string(), standing(it), summary]
            };
            screen.table(&["NAME", "V", "STATE", "DESCRIPTION"], routines.iter().map(row));
        });
        Ok(Status::Passed)
    }
}

fn standing(listing: &Listing) -> String {
    let origin = match (listing.origin, &listing.owner) {
        (Origin::Builtin, _) => "built-in".to_owned(),
        (_, Some(owner)) => format!("from {owner}"),
        _ if listing.shared => "shared".to_owned(),
        _ => "own".to_owned(),
    };
    if listing.paused { origin + ", paused" } else { origin }
}

pub(crate) fn show(context: &Context, name: &str) -> Result<Status> {
    let (library, project) = context.open()?;
    let routine = library.show(&project, name)?;
    context.answer(&routine, |screen| {
        screen.heading(&routine.listing.name);
        screen.line(&routine.listing.description);
        screen.toned(Tone::Accent, &routine.signature);
        screen.heading("Contract");
        let capabilities: Vec<_> = routine.terms.capabilities.iter().map(to_word).collect();
        let limits = routine.terms.limits;
        screen.fields(&[
            ("version", format!("{} ({})", routine.listing.version, standing(&routine.listing))),
            ("digest", routine.contract.to_string()),
            (
                "asks for",
                if capabilities.is_empty() { "nothing".into() } else { capabilities.join(", ") },
            ),
            (
                "limits",
                format!(
                    "{} ms, {} MB, {} KB of output",
                    limits.wall_ms, limits.memory_mb, limits.output_kb
                ),
            ),
        ]);
        screen.heading("Calls of this contract");
        let counts = routine.outcomes;
        let rows =
            [("reuse", counts.reuse), ("test", counts.test), ("unclassified", counts.unclassified)];
        let rows = rows.map(|(purpose, Tally { completed, needs_agent, failed })| {
            [purpose.to_owned(), completed.to_string(), needs_agent.to_string(), failed.to_string()]
        });
        screen.table(&["PURPOSE", "COMPLETED", "NEEDS AGENT", "FAILED"], rows);
        screen.heading("Examples");
        screen.table(&["NAME", "EXPECTS", "INPUT"], routine.examples.iter().map(example_row));
        screen.heading(routine.language.file_name());
        screen.line(routine.source.trim_end());
    });
    Ok(Status::Passed)
}

fn example_row(example: &ExampleView) -> [String; 3] {
    let (name, expects, input) = match example {
        ExampleView::Withheld { name, input } => (name, "(the owner's)".to_owned(), input),
        ExampleView::Whole { name, example } => {
            let status = view::text(&to_value(&example.expected)["status"]);
            (name, if example.captured { status + " (captured)" } else { status }, &example.input)
        }
    };
    [name.to_string(), expects, abridge(&input.to_string(), 100)]
}

impl Runs {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let (library, project) = context.open()?;
        if let Some(id) = &self.id {
            let run = library.run_record(&project, id)?;
            context.answer(&run, |screen| screen.line(format_args!("{:#}", to_value(&run))));
            return Ok(Status::Passed);
        }
        let runs = library.runs(&project, self.name.as_deref(), self.limit)?;
        context.answer(&json!({"runs": runs}), |screen| show_runs(screen, &runs));
        Ok(Status::Passed)
    }
}

fn show_runs(screen: &mut Screen, runs: &[RunRecord]) {
    if runs.is_empty() {
        return screen.line("No runs yet.");
    }
    let row = |run: &RunRecord| {
        let subject = run.subject.as_ref().map(|it| format!("{} v{}", it.name, it.version));
        [
            run.at.to_string(),
            subject.unwrap_or_else(|| "(unsaved)".to_owned()),
            to_word(&run.purpose),
            view::status(&run.detail.outcome),
            format!("{:.1}", run.elapsed_ms),
            run.run.clone(),
        ]
    };
    screen.table(&["WHEN", "ROUTINE", "PURPOSE", "OUTCOME", "MS", "RUN"], runs.iter().map(row));
}

pub(crate) fn history(context: &Context, name: &str) -> Result<Status> {
    let (library, project) = context.open()?;
    let history = library.history(&project, name)?;
    context.answer(&history, |screen| {
        let rows = history.operations.iter().map(|it| {
            let head = &it.head;
            let state = if head.removed { "removed".into() } else { format!("v{}", head.version) };
            [
                it.revision.to_string(),
                it.at.to_string(),
                to_word(&it.action),
                format!("{} {state}", head.name),
            ]
        });
        screen.table(&["REVISION", "WHEN", "ACTION", "AFTERWARDS"], rows);
    });
    Ok(Status::Passed)
}
