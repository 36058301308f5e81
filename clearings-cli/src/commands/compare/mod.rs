//! `compare`: the three-way experiment.

mod page;
mod tables;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use clap::value_parser;
use clearings_core::Error;
use clearings_core::authoring::Progress;
use clearings_core::compare::{CompareReport, Journal, Lab, Plan, Setup, Trial, Workload};
use clearings_core::json::to_file_text;
use clearings_core::usage::Client;
use serde_json::json;

use super::authoring::watched;
use super::setup::NamedClient;
use super::usage::PriceFile;
use crate::consent::confirm;
use crate::context::Context;
use crate::files::write;
use crate::report::Status;
use crate::terminal::{Screen, Tone, counted};
use crate::wiring;

#[derive(Debug, clap::Args)]
pub(crate) struct Compare {
    /// Workload folders, a folder of them, or shipped ones: run-audit, test-digest, percentage, all
    #[arg(required = true)]
    workloads: Vec<PathBuf>,
    /// The coding client to measure
    #[arg(long, required_unless_present = "export")]
    client: Option<NamedClient>,
    /// Its model, for every trial
    #[arg(long, required_unless_present = "export")]
    model: Option<String>,
    /// Its reasoning effort, for every trial
    #[arg(long, default_value = "medium")]
    effort: String,
    /// How often each case is run in each arm
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u8).range(1..=100))]
    repeats: u8,
    /// How long the client may take over one prompt
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = value_parser!(u32).range(1..=86_400))]
    timeout: u32,
    #[command(flatten)]
    prices: PriceFile,
    /// Where the trials and reports are kept; the same command goes on from what is there
    #[arg(long, value_name = "DIR", default_value = "clearings-compare")]
    out: PathBuf,
    /// Start without asking
    #[arg(long)]
    yes: bool,
    /// Run nothing, and write the workloads into this folder, to adapt
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
}

impl Compare {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let workloads = workloads(&self.workloads)?;
        if let Some(folder) = &self.export {
            return export(context, &workloads, folder);
        }
        let client = self.client.map_or(Client::Claude, Client::from);
        let setup = Setup {
            client,
            model: self.model.unwrap_or_default(),
            effort: self.effort,
            repeats: self.repeats.into(),
            timeout_s: self.timeout,
        };
        let (lab, journal) = (wiring::lab(client)?, wiring::journal(self.out.join("trials.jsonl")));
        let plan = Plan {
            conditions: lab.conditions(&setup)?,
            setup,
            workloads,
            prices: self.prices.read()?,
        };
        let done = journal.trials(&plan.digest())?;
        if announce(&plan, &done) {
            confirm("Start?", self.yes)?;
        }
        fs::create_dir_all(&self.out)
            .with_context(|| format!("Cannot create {}", self.out.display()))?;
        let report = watched(false, |watch| {
            let progress = |message| (watch.progress)(Progress { message, requests: 0 });
            plan.run((&lab, &journal), done, &watch.cancel, &progress)
        })?;
        write(&self.out.join("report.json"), to_file_text(&report).as_bytes())?;
        write(&self.out.join("report.html"), page::render(&report).as_bytes())?;
        context.answer(&report, |screen| view(screen, &report, &self.out));
        Ok(Status::Passed)
    }
}

fn workloads(names: &[PathBuf]) -> Result<Vec<Workload>> {
    let mut all: Vec<Workload> = Vec::new();
    for name in names {
        let mut found = Workload::shipped();
        found.retain(|it| name.as_os_str() == "all" || name.as_os_str() == it.name.as_str());
        if found.is_empty() || name.join("workload.json").exists() {
            found = clearings_store::read_workloads(name)?;
        }
        if let Some(twice) = found.iter().find(|new| all.iter().any(|old| old.name == new.name)) {
            return Err(
                Error::bad_request(format!("Two workloads are named `{}`.", twice.name)).into()
            );
        }
        all.extend(found);
    }
    Ok(all)
}

fn export(context: &Context, workloads: &[Workload], folder: &Path) -> Result<Status> {
    let folders: Vec<_> = workloads.iter().map(|it| folder.join(&it.name)).collect();
    if let Some(taken) = folders.iter().find(|it| it.exists()) {
        return Err(Error::bad_request(format!("{} is there already.", taken.display())).into());
    }
    for (workload, folder) in workloads.iter().zip(&folders) {
        workload.files().iter().try_for_each(|(path, bytes)| write(&folder.join(path), bytes))?;
    }
    let folders: Vec<_> = folders.iter().map(|it| it.display().to_string()).collect();
    context.answer(&json!({"folders": folders}), |screen| {
        folders.iter().for_each(|it| screen.line(it))
    });
    Ok(Status::Passed)
}

/// Says what is about to be spent, and whether that is anything.
fn announce(plan: &Plan, done: &[Trial]) -> bool {
    let waiting: Vec<_> = plan.assignments().into_iter().skip(done.len()).collect();
    let prompts: usize = waiting.iter().map(|it| it.case.rounds.len()).sum();
    let Setup { client, model, timeout_s, .. } = &plan.setup;
    let mut screen = Screen::stderr();
    if !done.is_empty() {
        screen.line(format_args!("Going on after {}.", counted(done.len(), "finished trial")));
    }
    if prompts > 0 {
        screen.line(format_args!(
            "This runs {} with {client} and {model}, on your account: at least {}, one for each prompt.",
            counted(waiting.len(), "trial"),
            counted(prompts, "model call"),
        ));
        screen.line(format_args!(
            "Each use of a tool is one more, so expect {} to {}. A prompt is stopped after {timeout_s} s.",
            prompts * 2,
            prompts * 8,
        ));
        screen.labelled(Tone::Warn, "The agent's permissions:", &plan.conditions.permissions);
    }
    screen.show();
    prompts > 0
}

fn view(screen: &mut Screen, report: &CompareReport, out: &Path) {
    screen.fields(&tables::conditions(report));
    for workload in &report.workloads {
        screen.heading(&workload.name);
        screen.table(&tables::ARMS, tables::measures(workload));
        for (arm, payoff) in &workload.against {
            screen.labelled(Tone::Accent, format_args!("Against {arm}:"), payoff);
        }
    }
    let misses = tables::misses(report);
    if !misses.is_empty() {
        screen.heading("Trials that were not correct");
        screen.table(&tables::MISSES, misses);
    }
    screen.heading(format_args!("The plots are in {}.", out.join("report.html").display()));
}
