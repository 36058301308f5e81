//! Claude Code's transcripts: one line for each content block, each repeating its response's usage.

use std::sync::LazyLock;

use clearings_core::usage::{Act, Counters, Event, Recorder, ResponseId, fingerprint};
use memchr::memmem::{self, Finder};

use super::json::{Cursor, Stop, Text, Walk};
use super::tools::{clearings_tool, is_wanted, mentions_clearings};

static TOOL_RESULT: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(r#""tool_use_id":"#));
static TIMESTAMP: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(r#""timestamp":"#));
static BY_RULE: LazyLock<Finder<'_>> =
    LazyLock::new(|| Finder::new(r#""permissionDecision":{"decision":"accept","source":"config""#));

#[derive(Default)]
struct Record<'a> {
    kind: Text<'a>,
    at: Option<i64>,
    uuid: Option<Text<'a>>,
    folder: Option<Text<'a>>,
    sidechain: bool,
    /// Whether the client wrote this `user` line itself.
    injected: bool,
    id: Option<Text<'a>>,
    model: Option<Text<'a>>,
    counters: Counters,
    text: Option<Text<'a>>,
    blocks: Vec<Block<'a>>,
}

/// A tool call or a result.
#[derive(Default)]
struct Block<'a> {
    id: Text<'a>,
    name: Text<'a>,
    /// The call's input, or the result's content.
    body: &'a [u8],
    is_result: bool,
}

/// Records what one line says.
pub(super) fn read(json: &mut Cursor<'_>, to: &mut Recorder) -> Walk {
    let (line, mut record) = (json.0, Record::default());
    json.fields(|key, json| {
        match key {
            b"type" => {
                record.kind = json.text()?.unwrap_or_default();
                return match record.kind.0 {
                    b"assistant" | b"user" | b"attachment" => Ok(()),
                    b"api-request" => {
                        to.record(Event::Sent(time_after(Cursor(line))));
                        Err(Stop::Enough)
                    }
                    _ => Err(Stop::Enough),
                };
            }
            b"message" => {
                if record.kind.0 == b"user"
                    && !to.awaits_output()
                    && let Some(at) = json.jump(&TOOL_RESULT).and_then(time_after)
                {
                    to.record(answered(line, Some(at)));
                    return Err(Stop::Enough);
                }
                return record.message(json);
            }
            b"attachment" => return attachment(*json, to),
            b"timestamp" => record.at = json.time()?,
            b"uuid" => record.uuid = json.text()?,
            b"cwd" => record.folder = json.text()?,
            b"isSidechain" => record.sidechain = json.raw()? == b"true",
            b"isMeta" | b"isCompactSummary" => record.injected |= json.raw()? == b"true",
            _ => {}
        }
        Ok(())
    })?;
    if let Some(folder) = record.folder {
        to.record(Event::Folder(&folder.decode()));
    }
    match record.kind.0 {
        b"assistant" => record.response(line, to),
        b"user" => record.request(line, to),
        _ => {}
    }
    Ok(())
}

fn time_after(json: Cursor<'_>) -> Option<i64> {
    json.jump(&TIMESTAMP)?.time().ok()?
}

fn answered(line: &[u8], at: Option<i64>) -> Event<'static> {
    // The decision follows the result, among the line's last few fields.
    let end = &line[line.len().saturating_sub(1024)..];
    Event::Answered { at, preapproved: BY_RULE.find(end).is_some() }
}

/// Context that the client added, of which only what came from Clearings matters.
fn attachment(json: Cursor<'_>, to: &mut Recorder) -> Walk {
    match json.get_text("type").unwrap_or_default().0 {
        b"hook_additional_context" => json
            .get("content")
            .unwrap_or_default()
            .items(|hint| {
                if let Some(hint) = hint.text()?.filter(|hint| mentions_clearings(hint.0)) {
                    to.record(Event::Hint(hint.decode().len()));
                }
                Ok(())
            })
            .unwrap_or_default(),
        b"mcp_instructions_delta" => {
            let added = json.get("addedNames").and_then(|mut names| names.raw().ok());
            if added.is_some_and(mentions_clearings) {
                to.record(Event::Tools);
            }
        }
        _ => {}
    }
    Err(Stop::Enough)
}

impl<'a> Record<'a> {
    fn message(&mut self, json: &mut Cursor<'a>) -> Walk {
        json.fields(|key, json| {
            match key {
                b"id" => self.id = json.text()?,
                b"model" => self.model = json.text()?,
                b"usage" => self.counters = counters(json)?,
                b"content" if json.peek()? == b'"' => self.text = json.text()?,
                b"content" => json.items(|json| self.block(json))?,
                _ => {}
            }
            Ok(())
        })
    }

    fn block(&mut self, json: &mut Cursor<'a>) -> Walk {
        let (mut block, mut is_call) = (Block::default(), false);
        json.fields(|key, json| {
            match key {
                b"type" => {
                    let kind = json.text()?.unwrap_or_default().0;
                    (is_call, block.is_result) = (kind == b"tool_use", kind == b"tool_result");
                }
                b"text" => self.text = json.text()?,
                b"id" | b"tool_use_id" => block.id = json.text()?.unwrap_or_default(),
                b"name" => block.name = json.text()?.unwrap_or_default(),
                b"input" | b"content" => block.body = json.raw()?,
                _ => {}
            }
            Ok(())
        })?;
        if is_call || block.is_result {
            self.blocks.push(block);
        }
        Ok(())
    }

    fn response(&self, line: &[u8], to: &mut Recorder) {
        let model = self.model.map_or("unknown".into(), Text::decode);
        // The client's own stand-in for a request that failed.
        if model == "<synthetic>" {
            return;
        }
        let id = self.id.filter(|id| !id.0.is_empty()).or(self.uuid).map_or(line, |id| id.0);
        let id = ResponseId::Given(fingerprint(id));
        to.record(Event::Model(&model));
        to.record(Event::Response { id, counters: self.counters, sidechain: self.sidechain });
        to.record(Event::Continued(self.at));
        for block in self.blocks.iter().filter(|block| !block.is_result) {
            let act = block.act(to).unwrap_or(Act::Other);
            to.record(Event::Call { id: fingerprint(block.id.0), act });
        }
    }

    fn request(&self, line: &[u8], to: &mut Recorder) {
        if self.blocks.is_empty() && !self.injected {
            to.record(Event::Started(self.at));
            if to.keeps_steps() {
                to.record(Event::Prompt(&self.text.unwrap_or_default().decode()));
            }
        }
        for Block { id, body, .. } in self.blocks.iter().filter(|block| block.is_result) {
            to.record(Event::Output { id: fingerprint(id.0), text: body });
            to.record(answered(line, self.at));
        }
    }
}

impl Block<'_> {
    fn act(&self, to: &Recorder) -> Option<Act> {
        let field = |name| Some(Cursor(self.body).get_text(name)?.decode().into_owned());
        match self.name.0 {
            b"Bash" if is_wanted(self.body, to) => field("command").map(Act::Shell),
            b"Read" if to.keeps_steps() => field("file_path").map(Act::Read),
            b"Grep" if to.keeps_steps() => {
                Some(Act::Search { pattern: field("pattern")?, path: field("path")? })
            }
            b"Edit" | b"MultiEdit" | b"Write" | b"NotebookEdit" => Some(Act::Edit),
            name if name.starts_with(b"mcp__") => {
                clearings_tool(Text(&name[memmem::rfind(name, b"__")? + 2..]), self.body)
            }
            _ => None,
        }
    }
}

fn counters(json: &mut Cursor<'_>) -> Walk<Counters> {
    let mut counters = Counters::default();
    json.fields(|key, json| {
        match key {
            b"input_tokens" => counters.input = json.count()?,
            b"cache_read_input_tokens" => counters.cache_read = json.count()?,
            b"cache_creation_input_tokens" => counters.cache_write = json.count()?,
            b"output_tokens" => counters.output = json.count()?,
            b"output_tokens_details" => {
                counters.reasoning =
                    json.get("thinking_tokens").and_then(|mut it| it.count().ok()?);
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(counters)
}
