//! The messages and tool calls in Codex's rollouts.

use clearings_core::usage::{Act, Event, Recorder, fingerprint};
use memchr::memmem;

use super::json::{Cursor, Text};
use super::tools::{clearings_tool, is_wanted, mentions_clearings};

/// An entry of what the model is shown.
pub(super) fn history(
    kind: &[u8],
    item: Cursor<'_>,
    at: impl Fn() -> Option<i64>,
    to: &mut Recorder,
) {
    let call_id = || fingerprint(item.get_text("call_id").unwrap_or_default().0);
    match kind {
        b"message" => match item.get_text("role").unwrap_or_default().0 {
            b"assistant" => to.record(Event::Wrote(at())),
            b"developer" if mentions_clearings(item.0) => standing(item, to),
            _ => {}
        },
        b"reasoning" => to.record(Event::Wrote(at())),
        b"function_call" | b"custom_tool_call" => {
            to.record(Event::Wrote(at()));
            let written = written_act(item, to).map(|act| (call_id(), act));
            let (id, act) = written.unwrap_or((0, Act::Other));
            to.record(Event::Call { id, act });
        }
        b"function_call_output" | b"custom_tool_call_output" => {
            if to.awaits_output() {
                let text = item.get("output").and_then(|mut it| it.raw().ok()).unwrap_or_default();
                to.record(Event::Output { id: call_id(), text });
            }
            to.record(Event::Answered { at: at(), preapproved: false });
        }
        _ => {}
    }
}

fn standing(message: Cursor<'_>, to: &mut Recorder) {
    let holds = |text: &str| memmem::find(message.0, text.as_bytes()).is_some();
    if holds("\"hooks.additional_context\"") {
        for hint in texts(message).into_iter().filter(|text| mentions_clearings(text.0)) {
            to.record(Event::Hint(hint.decode().len()));
        }
    } else if holds("mcp__clearings") {
        to.record(Event::Tools);
    }
}

/// A call as the model wrote it. In code mode that is only a script, whose calls are items.
fn written_act(call: Cursor<'_>, to: &Recorder) -> Option<Act> {
    if !is_wanted(call.0, to) {
        return None;
    }
    let name = call.get_text("name")?;
    if name.0 == b"apply_patch" {
        return Some(Act::Edit);
    }
    let arguments = call.get_text("arguments")?.decode();
    let json = Cursor(arguments.as_bytes());
    match name.0 {
        b"exec_command" | b"shell" | b"shell_command" => {
            shell(json.get("cmd").or(json.get("command"))?)
        }
        name => clearings_tool(Text(name.trim_prefix(b"mcp__clearings__")), json.0),
    }
}

/// A call as it ran.
pub(super) fn completed(kind: &[u8], item: Cursor<'_>, to: &mut Recorder) {
    let raw = |name| item.get(name).and_then(|mut it| it.raw().ok()).unwrap_or_default();
    let (act, output) = match kind {
        b"CommandExecution" if is_wanted(raw("command"), to) => {
            (shell(Cursor(raw("command"))), "aggregated_output")
        }
        b"McpToolCall" => (
            item.get_text("tool").and_then(|tool| clearings_tool(tool, raw("arguments"))),
            "result",
        ),
        b"FileChange" if to.keeps_steps() => (Some(Act::Edit), "stdout"),
        _ => return,
    };
    let Some(act) = act else { return };
    let id = fingerprint(item.get_text("id").unwrap_or_default().0);
    to.record(Event::Call { id, act });
    to.record(Event::Output { id, text: raw(output) });
}

/// A command line, or the words of one, which are usually a shell, `-lc` and a command line.
fn shell(mut command: Cursor<'_>) -> Option<Act> {
    if command.peek() == Ok(b'"') {
        return Some(Act::Shell(command.text().ok()??.decode().into_owned()));
    }
    let words: Vec<String> = serde_json::from_slice(command.raw().ok()?).ok()?;
    Some(Act::Shell(match &words[..] {
        [_, flag, line] if flag == "-lc" || flag == "-c" => line.clone(),
        _ => words.join(" "),
    }))
}

pub(super) fn texts(message: Cursor<'_>) -> Vec<Text<'_>> {
    let mut texts = Vec::new();
    let parts = message.get("content").unwrap_or_default().items(|part| {
        texts.extend(part.get_text("text"));
        Ok(())
    });
    parts.map(|()| texts).unwrap_or_default()
}
