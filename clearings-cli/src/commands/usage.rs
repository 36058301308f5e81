//! `usage`: the books.

use std::path::PathBuf;

use anyhow::Result;
use clearings_core::json::to_word;
use clearings_core::usage::{
    Clocks, Counters, Prices, RoutineUsage, Sources, Span, Totals, UsageReport,
};

use crate::context::Context;
use crate::report::Status;
use crate::terminal::{Screen, Tone, counted};

pub(crate) const UNKNOWN: &str = "unknown";

#[derive(Debug, clap::Args)]
pub(crate) struct Usage {
    #[command(flatten)]
    prices: PriceFile,
}

#[derive(Debug, clap::Args)]
pub(crate) struct PriceFile {
    /// US dollars a million tokens: {"MODEL": {"input", "cache_read", "cache_write", "output"}}
    #[arg(long, value_name = "FILE")]
    prices: Option<PathBuf>,
}

impl PriceFile {
    pub(crate) fn read(&self) -> Result<Prices> {
        let Some(file) = &self.prices else { return Ok(Prices::default()) };
        Ok(Prices::parse(&clearings_store::read_text(file)?)?)
    }
}

impl Usage {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let (library, project) = context.open()?;
        let report = library.usage(&project, &self.prices.read()?)?;
        context.answer(&report, |screen| view(screen, &report));
        Ok(Status::Passed)
    }
}

fn view(screen: &mut Screen, report: &UsageReport) {
    if report.models.is_empty() {
        screen.line("No Claude Code or Codex transcript has a response in this project.");
    } else {
        counters(screen, report);
        screen.heading("Time");
        clocks(screen, &report.clocks);
    }
    if !report.routines.is_empty() {
        routines(screen, &report.routines);
    }
    let standing = &report.standing;
    if standing.responses > 0 {
        screen.heading("Standing cost");
        screen.line(format_args!(
            "About {} input tokens, estimated from {} bytes of tool definitions in {} and {} bytes of hints carried.",
            grouped(standing.estimated_tokens),
            grouped(standing.definition_bytes),
            counted(grouped(standing.responses), "request"),
            grouped(standing.hint_bytes),
        ));
    }
    damage(screen, &report.sources);
}

fn counters(screen: &mut Screen, report: &UsageReport) {
    let day = |at: Option<clearings_core::Timestamp>| {
        at.map_or(UNKNOWN.to_owned(), |at| at.to_string().chars().take(10).collect())
    };
    let files = counted(report.sources.files, "transcript");
    screen.heading(format_args!("Tokens in {files}, {} to {}", day(report.from), day(report.to)));
    let rows = report.models.iter().map(|it| {
        let totals = &it.usage.totals;
        let start = [it.client.to_string(), it.model.clone(), grouped(totals.responses)];
        start.into_iter().chain(counter_cells(totals)).chain([money(it.usage.usd)])
    });
    let header = [&["Client", "Model", "Responses"][..], &COUNTER_HEADERS, &["Cost"]].concat();
    screen.table(&header, rows);
    screen.toned(
        Tone::Quiet,
        "The cache is beside input for Claude Code and within it for Codex. Reasoning is within output.",
    );
    if report.models.iter().any(|it| it.usage.usd.is_none()) {
        screen.toned(Tone::Quiet, "A cost needs its model's prices: `--prices FILE`.");
    }
}

pub(crate) const COUNTER_HEADERS: [&str; 5] =
    ["Input", "Cache read", "Cache write", "Output", "Reasoning"];

fn counter_cells(totals: &Totals) -> impl Iterator<Item = String> {
    Counters::NAMES.into_iter().zip(totals.counters.values()).map(|(name, sum)| match sum {
        None => UNKNOWN.to_owned(),
        Some(sum) if totals.unreported.contains_key(name) => format!("at least {}", grouped(sum)),
        Some(sum) => grouped(sum),
    })
}

fn clocks(screen: &mut Screen, clocks: &Clocks) {
    let rows = clocks.stages().map(|(stage, span)| {
        [stage.to_owned(), mean_time(span), grouped(span.measured), grouped(span.unknown)]
    });
    screen.table(&["Stage", "Mean", "Measured", "Not exposed"], rows);
}

fn routines(screen: &mut Screen, routines: &[RoutineUsage]) {
    let name = |it: &RoutineUsage| it.routine.clone().unwrap_or_else(|| "(no routine)".to_owned());
    screen.heading("What routines cost");
    let rows = routines.iter().flat_map(|routine| {
        routine.accounts.iter().map(move |(work, it)| {
            let work = to_word(work);
            [name(routine), work, grouped(it.round_trips), grouped(it.tokens), money(it.usd)]
        })
    });
    screen.table(&["Routine", "Work", "Round trips", "Tokens", "Cost"], rows);
    for routine in routines.iter().filter(|it| it.offered > 0) {
        let (offered, passed) = (counted(routine.offered, "time"), routine.offered_not_chosen);
        screen.line(format_args!("{}: offered {offered}, not chosen {passed}", name(routine)));
    }
    screen.toned(Tone::Quiet, "These are costs. Only `clearings compare` can show a saving.");
}

/// Names the transcripts that were not read whole.
pub(crate) fn damage(screen: &mut Screen, sources: &Sources) {
    if !sources.complete {
        screen.heading("Incomplete");
    }
    for problem in &sources.problems {
        screen.labelled(Tone::Warn, format_args!("{}:", problem.path), &problem.message);
    }
}

pub(crate) fn mean_time(span: Span) -> String {
    span.mean_ms().map_or(UNKNOWN.to_owned(), |ms| format!("{ms:.1} ms"))
}

fn money(usd: Option<f64>) -> String {
    usd.map_or(UNKNOWN.to_owned(), |usd| format!("${usd:.4}"))
}

/// `1,234,567`.
pub(crate) fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}
