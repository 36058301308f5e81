//! A run's result, for people.

use clearings_core::{Outcome, Receipt, RunResult};
use indicatif::DecimalBytes;
use serde_json::{Map, Value};

use crate::report::error_with_hint;
use crate::terminal::{Screen, Tone, counted};

/// Rows with more columns than this are easier to read as JSON.
const MAX_COLUMNS: usize = 8;

/// The answer itself. A failure has none, and is told by [`account`].
pub(crate) fn outcome(screen: &mut Screen, outcome: &Outcome) {
    match outcome {
        Outcome::Completed { output } => value(screen, output),
        Outcome::NeedsAgent { reason, context } => {
            screen.labelled(Tone::Warn, "Needs the agent:", reason);
            if !context.is_null() {
                value(screen, context);
            }
        }
        Outcome::Failed { .. } => {}
    }
}

/// All that goes with the answer: the console, a failure, doubts and what was read.
pub(crate) fn account(screen: &mut Screen, result: &RunResult) {
    for line in &result.console {
        screen.labelled(Tone::Quiet, "console:", line);
    }
    if let Outcome::Failed { error } = &result.outcome {
        error_with_hint(screen, &error.message, error.hint.as_deref());
    }
    for warning in &result.warnings {
        screen.labelled(Tone::Warn, "Warning:", warning);
    }
    problems(screen, &result.receipt, &result.outcome);
    let subject = match (&result.routine, result.version) {
        (Some(name), Some(version)) => format!("{name} v{version}"),
        _ => "unsaved source".to_owned(),
    };
    let (files, bytes) =
        (counted(result.receipt.files, "file"), DecimalBytes(result.receipt.bytes));
    let (status, elapsed) = (status(&result.outcome), result.elapsed_ms);
    screen.toned(
        Tone::Quiet,
        format!("{subject}: {status} in {elapsed:.1} ms, read {files} ({bytes})"),
    );
}

pub(crate) fn problems(screen: &mut Screen, receipt: &Receipt, outcome: &Outcome) {
    let is_told =
        |text: &str| matches!(outcome, Outcome::Failed { error } if error.message.contains(text));
    for problem in receipt.problems.iter().filter(|problem| !is_told(&problem.message)) {
        screen.labelled(Tone::Warn, "Note:", format_args!("{}: {}", problem.path, problem.message));
        for sample in &problem.samples {
            screen.toned(Tone::Quiet, format_args!("  {sample}"));
        }
    }
}

/// How a call ended, in words.
pub(crate) fn status(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Completed { .. } if outcome.is_negative_verdict() => {
            "completed, not ok".to_owned()
        }
        Outcome::Completed { .. } => "completed".to_owned(),
        Outcome::NeedsAgent { .. } => "needs the agent".to_owned(),
        Outcome::Failed { error } => {
            format!("failed ({})", text(&clearings_core::json::to_value(&error.code)))
        }
    }
}

/// Tables on a terminal; otherwise JSON, so that a pipe gets something it can parse.
pub(crate) fn value(screen: &mut Screen, value: &Value) {
    match value {
        _ if !screen.is_terminal() => screen.line(format_args!("{value:#}")),
        Value::Object(fields) if !fields.is_empty() => object(screen, fields),
        _ => block(screen, value),
    }
}

fn object(screen: &mut Screen, fields: &Map<String, Value>) {
    let short = fields.iter().filter(|(_, value)| is_short(value));
    screen.fields(&short.map(|(name, value)| (name.as_str(), text(value))).collect::<Vec<_>>());
    for (name, value) in fields.iter().filter(|(_, value)| !is_short(value)) {
        screen.heading(name);
        match value {
            Value::Object(inner) if inner.values().all(is_short) => object(screen, inner),
            _ => block(screen, value),
        }
    }
}

fn block(screen: &mut Screen, value: &Value) {
    match (value, value.as_array().and_then(|rows| columns(rows))) {
        (Value::Array(rows), Some(columns)) => {
            let cells = |row: &Value| -> Vec<_> {
                columns.iter().map(|name| row.get(name).map(text).unwrap_or_default()).collect()
            };
            screen.table(&columns, rows.iter().map(cells));
        }
        (Value::String(text), _) => screen.line(text),
        _ => screen.line(format_args!("{value:#}")),
    }
}

/// The columns of a list of objects, if it makes a table.
fn columns(rows: &[Value]) -> Option<Vec<&str>> {
    let mut columns = Vec::new();
    for row in rows {
        for name in row.as_object()?.keys() {
            if !columns.contains(&name.as_str()) {
                columns.push(name.as_str());
            }
            if columns.len() > MAX_COLUMNS {
                return None;
            }
        }
    }
    Some(columns).filter(|columns| !columns.is_empty())
}

fn is_short(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        Value::String(text) => !text.contains('\n'),
        _ => true,
    }
}

/// A string without its quotes, and anything else as JSON.
pub(crate) fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
