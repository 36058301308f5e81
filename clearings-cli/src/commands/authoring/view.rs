//! A review, for a person.

use clearings_core::authoring::{ProposalState, Replay, Review, ReviewedExample, Spent};
use clearings_core::json::{abridge, to_text, to_word};
use clearings_core::{Expected, Outcome};
use serde_json::Value;

use crate::commands::check::show_findings;
use crate::report::error_with_hint;
use crate::terminal::{Screen, Tone, counted};

/// How much of a value, and of a line of an example's file, is shown. `--json` has all of both.
const MAX_CHARS: usize = 400;

pub(super) fn review(screen: &mut Screen, review: &Review) {
    evidence(screen, review);
    screen.line("");
    verdict(screen, review);
}

/// All but the verdict. What must not be missed comes last, where the eye is.
pub(super) fn evidence(screen: &mut Screen, review: &Review) {
    screen.heading(match review.base_version {
        Some(version) => format!("A change to `{}`, from version {version}", review.name),
        None => format!("A new routine, `{}`", review.name),
    });
    let capabilities: Vec<_> = review.capabilities.iter().map(ToString::to_string).collect();
    let mut fields = vec![
        ("Id", review.id.clone()),
        ("Asked for", review.change.clone()),
        ("Written by", review.connection.clone().unwrap_or_else(|| to_word(&review.author))),
        ("Reads", if capabilities.is_empty() { "nothing".into() } else { capabilities.join(", ") }),
        ("Spent", spent(&review.spent)),
    ];
    fields.retain(|(_, value)| !value.is_empty());
    screen.fields(&fields);

    diff(screen, "Contract", &review.contract_diff, MAX_CHARS);
    diff(screen, "Source", &review.source_diff, usize::MAX);
    screen.heading("Examples");
    review.examples.iter().for_each(|it| example(screen, it));
    if let Some(error) = &review.error {
        error_with_hint(screen, &error.message, error.hint.as_deref());
    }
    replay(screen, &review.replay);
    if !review.findings.is_empty() {
        screen.heading("For callers");
        show_findings(screen, &review.findings);
    }
    if !review.checks.is_empty() {
        screen.heading("On other inputs and damaged fixtures");
        show_findings(screen, &review.checks);
    }
    list(screen, "Questions", Tone::Accent, &review.questions);
    list(screen, "Warnings", Tone::Plain, &review.warnings);
    list(screen, "Take note", Tone::Warn, &review.notices);
}

pub(super) fn verdict(screen: &mut Screen, review: &Review) {
    let (tone, sentence) = match review.state {
        ProposalState::Staged => (Tone::Good, "Every example passes. To activate exactly this:"),
        ProposalState::Approved => (Tone::Good, "It has been approved."),
        ProposalState::Discarded => (Tone::Plain, "It has been discarded."),
        ProposalState::Failed => (Tone::Bad, "It failed, and cannot be approved."),
        ProposalState::Stale => {
            (Tone::Bad, "The routine has changed since, so it cannot be approved.")
        }
        ProposalState::Altered => {
            (Tone::Bad, "It no longer matches its digest, and cannot be approved.")
        }
    };
    screen.toned(tone, sentence);
    if review.state == ProposalState::Staged {
        screen.toned(Tone::Strong, format_args!("  clearings approve {}", review.digest));
    }
}

pub(super) fn spent(spent: &Spent) -> String {
    let mut text = counted(spent.requests, "request");
    if spent.requests > spent.unreported {
        text += &format!(", {} tokens in, {} out", spent.input_tokens, spent.output_tokens);
    }
    if let Some(usd) = spent.usd {
        text += &format!(", {}${usd:.4}", if spent.unreported > 0 { "at most " } else { "" });
    }
    if spent.unreported > 0 {
        text += &format!(" ({} reported no usage)", spent.unreported);
    }
    text
}

fn diff(screen: &mut Screen, title: &str, diff: &str, max_chars: usize) {
    screen.heading(title);
    if diff.is_empty() {
        return screen.toned(Tone::Quiet, "Unchanged.");
    }
    for line in diff.lines() {
        let tone = match line.as_bytes() {
            _ if line.starts_with("--- a/") || line.starts_with("+++ b/") => Tone::Strong,
            [b'+', ..] => Tone::Good,
            [b'-', ..] => Tone::Bad,
            [b'@', ..] => Tone::Accent,
            _ => Tone::Plain,
        };
        screen.toned(tone, abridge(line, max_chars));
    }
}

fn example(screen: &mut Screen, example: &ReviewedExample) {
    let result = &example.result;
    let (tone, label) = if result.ok { (Tone::Good, "  pass") } else { (Tone::Bad, "  FAIL") };
    let note = match (example.withheld, example.new) {
        (true, _) => " (new, withheld from the model)",
        (_, true) => " (new)",
        _ => "",
    };
    screen.labelled(tone, label, format_args!("{}{note}", result.name));
    let expected = match &result.expected {
        Expected::Completed { output } => value(output),
        Expected::NeedsAgent { context: None, .. } => "a handoff".to_owned(),
        Expected::NeedsAgent { context: Some(it), .. } => format!("a handoff with {}", value(it)),
    };
    screen.labelled(Tone::Quiet, "       expected", expected);
    screen.labelled(Tone::Quiet, "       actual  ", outcome(&result.actual));
    if let Some(why) = result.explanation() {
        screen.labelled(Tone::Quiet, "       differs ", why);
    }
}

fn replay(screen: &mut Screen, replay: &Replay) {
    if replay.runs == 0 {
        return;
    }
    screen.heading("Replay");
    let tests = counted(replay.runs, "recent test");
    screen.line(format_args!("The answer changes in {} of {tests}.", replay.changed.len()));
    for it in &replay.changed {
        screen.labelled(
            Tone::Warn,
            "  changed",
            format_args!("{} at {}", value(&it.input), it.difference.path),
        );
        screen.labelled(Tone::Quiet, "          before", outcome(&it.before));
        screen.labelled(Tone::Quiet, "          after ", outcome(&it.after));
    }
}

fn list(screen: &mut Screen, title: &str, tone: Tone, lines: &[String]) {
    if !lines.is_empty() {
        screen.heading(title);
    }
    lines.iter().for_each(|line| screen.toned(tone, format_args!("  {line}")));
}

fn value(value: &Value) -> String {
    abridge(&to_text(value), MAX_CHARS)
}

fn outcome(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Completed { output } => value(output),
        Outcome::NeedsAgent { reason, .. } => format!("a handoff: {}", abridge(reason, MAX_CHARS)),
        Outcome::Failed { error } => format!("a failure: {}", abridge(&error.message, MAX_CHARS)),
    }
}
