//! `console`, whose lines are kept with the run.

use boa_engine::{Context, JsValue};

use super::arguments::Arguments;
use super::call::Call;
use super::error::{Result, excerpt};
use super::native::{self, key};
use crate::protocol::Note;

const MAX_LINES: usize = 200;
const MAX_LINE_BYTES: usize = 2000;

pub(super) fn install(context: &mut Context) {
    let log = native::function("log", log, context);
    let methods = ["log", "info", "warn", "error", "debug"];
    let console = native::object(methods.map(|name| (key(name), log.clone().into())), context);
    native::set_hidden(&context.global_object(), key("console"), console);
}

/// Sends the line at once, so that it survives a timeout or a crash.
fn log(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let call = Call::of(context)?;
    let sent = call.console_lines.replace(call.console_lines.get().saturating_add(1));
    let line = match sent {
        ..MAX_LINES => {
            let shown = arguments.values.iter().map(|value| match value.as_string() {
                Some(text) => text.slice(0, MAX_LINE_BYTES + 1).to_std_string_lossy(),
                None => value.display().to_string(),
            });
            excerpt(&shown.collect::<Vec<_>>().join(" "), MAX_LINE_BYTES)
        }
        MAX_LINES => format!("Only the first {MAX_LINES} lines of console output are kept."),
        _ => return Ok(JsValue::undefined()),
    };
    call.host.tell(&Note::Console(line));
    Ok(JsValue::undefined())
}
