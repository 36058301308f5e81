//! `learn`: repeated work, drafts of it, and the schedule.

use anyhow::Result;
use clearings_core::authoring::{Share, Watch};
use clearings_core::json::{abridge, to_text};
use clearings_core::learn::{Candidate, Interval, LearnReport, Schedule};
use clearings_core::{Error, Library, Project};

use super::authoring;
use super::usage::{damage, grouped};
use crate::consent::confirm;
use crate::context::Context;
use crate::report::Status;
use crate::terminal::{Screen, Tone, counted};

/// How many candidates a person is shown unasked.
const SHOWN: usize = 10;

#[derive(Debug, clap::Args)]
pub(crate) struct Learn {
    /// Send candidate N's redacted excerpts through compose, after showing them
    #[arg(long, value_name = "N", group = "action")]
    draft: Option<usize>,
    /// Send the excerpts without asking
    #[arg(long, requires = "draft")]
    yes: bool,
    /// Mine by itself when a conversation starts, this often
    #[arg(long, value_name = "WHEN", group = "action")]
    schedule: Option<When>,
    /// On that schedule, also draft the best new candidate, within half of the allowance
    #[arg(long, requires = "schedule")]
    auto_draft: bool,
    /// Mine only if the schedule says so, as the hook does
    #[arg(long, group = "action")]
    if_due: bool,
    /// Show every candidate
    #[arg(long, group = "action")]
    all: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum When {
    Daily,
    Weekly,
    Off,
}

impl Learn {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let (library, project) = context.open()?;
        if let Some(number) = self.draft {
            return draft(context, (library, &project), number, self.yes);
        }
        if let Some(when) = self.schedule {
            let every = match when {
                When::Daily => Interval::Daily,
                When::Weekly => Interval::Weekly,
                When::Off => Interval::Off,
            };
            let set = library.set_schedule(&project, every, self.auto_draft)?;
            context.answer(&set, |screen| schedule(screen, &set));
        } else if self.if_due {
            library.mine_if_due(&project)?;
            let now = library.schedule(&project)?;
            context.answer(&now, |screen| schedule(screen, &now));
        } else {
            let report = library.learn(&project)?;
            let shown = if self.all { usize::MAX } else { SHOWN };
            context.answer(&report, |screen| view(screen, &report, shown));
        }
        Ok(Status::Passed)
    }
}

fn draft(
    context: &Context,
    (library, project): (&Library, &Project),
    number: usize,
    yes: bool,
) -> Result<Status> {
    let report = library.learn(project)?;
    let Some(candidate) = report.candidates.iter().find(|it| it.number == number) else {
        let message = format!("There is no candidate {number}.");
        return Err(Error::with_hint(message, "`clearings learn` lists them.").into());
    };
    let mut screen = Screen::stderr();
    screen.heading("These excerpts are all that is sent from the transcripts:");
    candidate.excerpts().iter().for_each(|excerpt| screen.line(format_args!("\n{excerpt}")));
    screen.show();
    confirm("Send them to the authoring connection?", yes)?;
    let draft =
        |watch: &Watch<'_>| library.draft_candidate(project, candidate, Share::Whole, watch);
    authoring::answer(context, authoring::watched(context.json, draft))
}

fn view(screen: &mut Screen, report: &LearnReport, shown: usize) {
    if report.candidates.is_empty() {
        let files = counted(report.sources.files, "transcript");
        screen.line(format_args!("No repeated read-only work was found in {files}."));
    }
    report.candidates.iter().take(shown).for_each(|it| candidate(screen, it));
    if report.candidates.len() > shown {
        screen.heading(format_args!("{} more with `--all`.", report.candidates.len() - shown));
    }
    for it in &report.regressions {
        screen.heading(format_args!(
            "Version {} of {} fails where version {} passes",
            it.version, it.routine, it.previous
        ));
        screen.line(format_args!("On the captured call {}: {}", it.run, it.cause));
        let undo = vec![format!("clearings undo {}", it.routine); it.undos].join(" && ");
        screen.labelled(Tone::Accent, "Go back with:", undo);
    }
    for it in &report.examples {
        screen.heading(format_args!(
            "{} ended as {} {}",
            it.routine,
            it.status,
            counted(it.count, "time")
        ));
        screen.line(&it.cause);
        screen.line(abridge(&to_text(&it.example), 600));
        screen.labelled(
            Tone::Accent,
            "Make it an example:",
            format_args!(
                "complete it (`--json` has it whole), then `clearings propose {} --example FILE --change TEXT`",
                it.routine
            ),
        );
    }
    if report.schedule.every != Interval::Off {
        screen.heading("Schedule");
        schedule(screen, &report.schedule);
    }
    damage(screen, &report.sources);
}

fn candidate(screen: &mut Screen, it: &Candidate) {
    screen.heading(format_args!("{}. {}", it.number, it.summary));
    screen.line(format_args!(
        "Done {} in {}: {} and {} tokens.",
        counted(it.occurrences, "time"),
        counted(it.conversations, "conversation"),
        counted(it.round_trips, "round trip"),
        grouped(it.tokens),
    ));
    for occurrence in &it.evidence {
        let steps = occurrence.steps.join("; ").split_whitespace().collect::<Vec<_>>().join(" ");
        screen.toned(Tone::Quiet, format_args!("  {}", abridge(&steps, 160)));
    }
    match &it.routine {
        Some(name) => screen.labelled(
            Tone::Good,
            "A routine may do this already:",
            format_args!("clearings show {name}"),
        ),
        None => screen.labelled(
            Tone::Accent,
            "Draft it:",
            format_args!("clearings learn --draft {}", it.number),
        ),
    }
}

fn schedule(screen: &mut Screen, schedule: &Schedule) {
    let every = match schedule.every {
        Interval::Off => return screen.line("Mining runs only when you ask."),
        Interval::Daily => "daily",
        Interval::Weekly => "weekly",
    };
    screen.line(format_args!("Mining runs {every}, when a conversation starts."));
    screen.line(match schedule.drafts {
        true => "It sends the best new candidate's excerpts to the authoring connection, unseen.",
        false => "It sends nothing anywhere.",
    });
    let (Some(at), Some(last)) = (schedule.started, &schedule.last) else { return };
    screen.line(format_args!("At {at} it found {}.", counted(last.candidates, "candidate")));
    if let Some(id) = &last.proposal {
        screen.labelled(Tone::Accent, "It drafted one:", format_args!("clearings review {id}"));
    }
    if let Some(error) = &last.error {
        screen.labelled(Tone::Warn, "It drafted none:", error);
    }
}
