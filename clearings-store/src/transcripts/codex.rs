//! Codex's rollouts. Newer ones give each response's usage with its id; older ones only running totals.

use std::sync::LazyLock;

use clearings_core::usage::{Counters, Event, Recorder, ResponseId, fingerprint};
use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use super::codex_items::{completed, history, texts};
use super::json::{Cursor, Stop, Text, Walk};

static PARENT: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(r#""parent_thread_id":"#));

/// What earlier lines of a rollout settle about later ones.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Rollout {
    thread: Option<u64>,
    parent: Option<u64>,
    /// A subagent's lines below this ordinal are copies of its parent's.
    first_own: u64,
    /// Whether responses come with ids, so that running totals only repeat them.
    has_ids: bool,
    /// Whether turns are announced, so that a prompt is not their start.
    has_tasks: bool,
    running: Counters,
    /// How many responses came with neither.
    untotalled: u64,
}

impl Rollout {
    /// Records what one line says.
    pub(super) fn read(&mut self, json: &mut Cursor<'_>, to: &mut Recorder) -> Walk {
        let (mut at, mut kind, mut payload) = (None, None, None);
        let walked = json.fields(|key, json| {
            match key {
                b"timestamp" => at = Some(*json),
                b"ordinal" if json.count()?.is_some_and(|n| n < self.first_own) => {
                    return Err(Stop::Enough);
                }
                b"type" => kind = json.text()?,
                b"payload" => payload = Some(*json),
                _ => {}
            }
            let has_all = at.is_some() && kind.is_some() && payload.is_some();
            if has_all { Err(Stop::Enough) } else { Ok(()) }
        });
        let (Some(kind), Some(payload)) = (kind, payload) else { return walked };
        let at = || at?.time().ok()?;
        let inner = || payload.get_text("type").unwrap_or_default().0;
        match kind.0 {
            b"session_meta" => self.meet(payload, to),
            b"turn_context" => place(payload, to),
            b"token_usage_record" => self.response(payload, to)?,
            b"response_item" => history(inner(), payload, at, to),
            b"event_msg" => self.event(inner(), payload, at, to)?,
            _ => {}
        }
        walked
    }

    fn meet(&mut self, meta: Cursor<'_>, to: &mut Recorder) {
        let id = |text: Text<'_>| fingerprint(text.0);
        let own = meta.get_text("id").map(id);
        if self.thread.is_some() {
            // A later header is the parent's, copied with its history.
            self.parent = self.parent.or(own.filter(|_| own != self.thread));
        } else {
            let spawner = || meta.jump(&PARENT)?.text().ok()?;
            self.thread = own;
            self.parent = meta.get_text("forked_from_id").or_else(spawner).map(id);
            self.has_ids = meta.get("history_base").is_some_and(|mut base| base.peek() != Ok(b'n'));
            let first = meta.get("subagent_history_start_ordinal");
            self.first_own = first.and_then(|mut it| it.count().ok()?).unwrap_or(0);
            place(meta, to);
        }
        let thread = self.thread.unwrap_or_else(|| fingerprint(to.ledger.path.as_bytes()));
        to.record(Event::Lineage { thread, parent: self.parent });
    }

    fn response(&mut self, mut record: Cursor<'_>, to: &mut Recorder) -> Walk {
        let whole = record.0;
        let (mut id, mut model, mut usage) = (None, None, None);
        let walked = record.fields(|key, json| {
            match key {
                b"response_id" => id = json.text()?,
                b"model" => model = json.text()?,
                b"usage" => usage = Some(counters(json)?),
                _ => {}
            }
            let has_all = id.is_some() && model.is_some() && usage.is_some();
            if has_all { Err(Stop::Enough) } else { Ok(()) }
        });
        if walked == Err(Stop::Malformed) {
            return walked;
        }
        if let Some(model) = model {
            to.record(Event::Model(&model.decode()));
        }
        self.has_ids = true;
        let id = ResponseId::Given(fingerprint(
            id.filter(|id| !id.0.is_empty()).map_or(whole, |id| id.0),
        ));
        to.record(Event::Response { id, counters: usage.unwrap_or_default(), sidechain: false });
        Ok(())
    }

    fn event(
        &mut self,
        kind: &[u8],
        event: Cursor<'_>,
        at: impl Fn() -> Option<i64>,
        to: &mut Recorder,
    ) -> Walk {
        match kind {
            b"task_started" => {
                self.has_tasks = true;
                to.record(Event::Started(at()));
            }
            b"user_message" => self.prompt(event.get_text("message"), at(), to),
            b"token_count" if !self.has_ids => self.running_totals(event, to)?,
            b"item_completed" => {
                let item = event.get("item").unwrap_or_default();
                match item.get_text("type").unwrap_or_default().0 {
                    b"UserMessage" => self.prompt(texts(item).first().copied(), at(), to),
                    kind => completed(kind, item, to),
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn prompt(&self, text: Option<Text<'_>>, at: Option<i64>, to: &mut Recorder) {
        to.record(if self.has_tasks { Event::Sent(at) } else { Event::Started(at) });
        if to.keeps_steps() {
            to.record(Event::Prompt(&text.unwrap_or_default().decode()));
        }
    }

    fn running_totals(&mut self, event: Cursor<'_>, to: &mut Recorder) -> Walk {
        let info = event.get("info").unwrap_or_default();
        let read = |name| info.get(name).map(|mut it| counters(&mut it)).transpose();
        let known = |counters: &Counters| *counters != Counters::default();
        let (last, running) =
            (read("last_token_usage")?.filter(known), read("total_token_usage")?.filter(known));
        let (counters, mark) = match (last, running) {
            (_, Some(running)) if running == self.running => return Ok(()),
            (last, Some(running)) => {
                let (now, before) = (running.values(), self.running.values());
                let step =
                    |index: usize| Some(now[index]?.saturating_sub(before[index].unwrap_or(0)));
                self.running = running;
                let mark = now.map(|count| count.unwrap_or(0).to_le_bytes());
                let counters = last.unwrap_or(Counters::from_values(std::array::from_fn(step)));
                (counters, fingerprint(mark.as_flattened()))
            }
            (Some(last), None) => {
                // With no totals to tell a repeat by, each event is taken at its word.
                self.untotalled += 1;
                (last, fingerprint(event.0).wrapping_add(self.untotalled))
            }
            (None, None) => return Ok(()),
        };
        to.record(Event::Response { id: ResponseId::Running(mark), counters, sidechain: false });
        Ok(())
    }
}

fn place(context: Cursor<'_>, to: &mut Recorder) {
    if let Some(folder) = context.get_text("cwd") {
        to.record(Event::Folder(&folder.decode()));
    }
    if let Some(model) = context.get_text("model") {
        to.record(Event::Model(&model.decode()));
    }
}

fn counters(json: &mut Cursor<'_>) -> Walk<Counters> {
    let mut counters = Counters::default();
    json.fields(|key, json| {
        match key {
            b"input_tokens" => counters.input = json.count()?,
            b"cached_input_tokens" => counters.cache_read = json.count()?,
            b"cache_write_input_tokens" => counters.cache_write = json.count()?,
            b"output_tokens" => counters.output = json.count()?,
            b"reasoning_output_tokens" => counters.reasoning = json.count()?,
            _ => {}
        }
        Ok(())
    })?;
    Ok(counters)
}
