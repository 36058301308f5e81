//! Fitting an answer into a reply of under 8 KB that is valid JSON and says what it leaves out.

use std::io;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::Answer;
use crate::Error;

/// What a reply's text and structured part may take together. The rest of 8,000 is the protocol's.
const MAX_BYTES: usize = 7750;
/// A part that takes no more than this is never cut, and with less a part is not worth cutting.
const SMALL_BYTES: usize = 160;
/// Fields that say what went wrong. They get room before any others.
const FAILURE_FIELDS: &[&str] =
    &["error", "errors", "failed", "failure", "failures", "reason", "problems", "warnings"];

/// What an agent gets from a tool.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reply {
    /// The whole reply, as text.
    pub text: String,
    /// The same as a JSON object. Plain text has none, nor has a failure too long to be sent twice.
    pub structured: Option<Value>,
    /// Whether the call was refused or failed.
    pub is_error: bool,
}

impl From<Error> for Reply {
    fn from(error: Error) -> Self {
        Self::whole(bounded(Meter::Twice, &Answer::from(error).body), true)
    }
}

impl Reply {
    pub(super) fn whole(body: Value, is_error: bool) -> Self {
        match body {
            Value::String(text) => Self { text, structured: None, is_error },
            body => Self { text: body.to_string(), structured: Some(body), is_error },
        }
    }

    /// As much of `body` as fits, and how to get the rest with `handle`.
    pub(super) fn cut(body: &Value, is_error: bool, handle: &str) -> Self {
        if let Value::String(text) = body {
            return Self::whole(cut_text(text, handle).into(), is_error);
        }
        // Sent once, a long error has twice the room.
        let meter = match body.get("error").map(|error| Meter::Twice.of(error, MAX_BYTES)) {
            Some(bytes) if bytes > MAX_BYTES * 2 / 3 => Meter::Once,
            _ => Meter::Twice,
        };
        let shown = settle(meter, |cutter, room| {
            let mut shown = cutter.fit(body, "", room);
            shown["truncated"] = cutter.account(handle);
            shown
        });
        let reply = Self::whole(shown, is_error);
        Self { structured: reply.structured.filter(|_| meter == Meter::Twice), ..reply }
    }
}

/// Whether an answer can be sent as it is.
pub(super) fn fits(body: &Value) -> bool {
    match body {
        Value::String(text) => text_bytes(text) <= MAX_BYTES,
        _ => Meter::Twice.of(body, MAX_BYTES) <= MAX_BYTES,
    }
}

fn text_bytes(text: &str) -> usize {
    Value::from(text).to_string().len()
}

/// Plain text is cut between lines.
fn cut_text(text: &str, handle: &str) -> String {
    let mut room = MAX_BYTES - SMALL_BYTES;
    let fitting =
        |line: &&str| room.checked_sub(text_bytes(line) - 2).map(|left| room = left).is_some();
    let shown: String = text.split_inclusive('\n').take_while(fitting).collect();
    let rest = json!({"run": handle, "offset": shown.chars().count()});
    format!("{shown}// The rest: clearings_result {rest}")
}

/// An object that fits, with its cuts marked, when there is no way to page through the rest.
pub(super) fn bounded(meter: Meter, object: &Value) -> Value {
    settle(meter, |cutter, room| {
        let mut shown = cutter.fit(object, "", room);
        if cutter.has_cut() {
            shown["truncated"] = json!({"left_out": cutter.cuts});
        }
        shown
    })
}

/// Builds a body with less and less room until it fits, together with its account of the cuts.
pub(super) fn settle(meter: Meter, build: impl Fn(&mut Cutter, usize) -> Value) -> Value {
    let mut room = MAX_BYTES;
    loop {
        let body = build(&mut Cutter { meter, cuts: Vec::new() }, room);
        let excess = meter.of(&body, usize::MAX).saturating_sub(MAX_BYTES);
        if excess == 0 || room == 0 {
            return body;
        }
        room = room.saturating_sub(excess.clamp(64, 512));
    }
}

/// How many bytes a value adds to a reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meter {
    /// As JSON within a JSON string.
    Once,
    /// As that, and as plain JSON too.
    Twice,
}

impl Meter {
    /// Stops counting soon after `limit`, so a huge value costs no more than a small one.
    fn of(self, value: &(impl Serialize + ?Sized), limit: usize) -> usize {
        struct Count(usize, usize, Meter);
        impl io::Write for Count {
            fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
                self.0 += bytes.len() * if self.2 == Meter::Twice { 2 } else { 1 };
                if self.0 > self.1 {
                    return Err(io::ErrorKind::StorageFull.into());
                }
                self.0 += bytes.iter().filter(|byte| matches!(byte, b'"' | b'\\')).count();
                Ok(bytes.len())
            }
            fn flush(&mut self) -> io::Result<()> {
                Ok(())
            }
        }
        let mut count = Count(0, limit, self);
        let _ = serde_json::to_writer(&mut count, value);
        // Two more for the comma or colon that goes with it.
        count.0 + 2
    }
}

/// A list, an object or a text of which only a part is shown.
#[derive(Debug, Serialize)]
struct Cut {
    pointer: String,
    unit: &'static str,
    total: usize,
    shown: usize,
    /// Which items are shown, when they are not the first ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    indexes: Option<Vec<usize>>,
}

/// Makes values smaller, and notes each cut.
#[derive(Debug)]
pub(super) struct Cutter {
    meter: Meter,
    cuts: Vec<Cut>,
}

impl Cutter {
    pub(super) fn has_cut(&self) -> bool {
        !self.cuts.is_empty()
    }

    pub(super) fn account(&self, handle: &str) -> Value {
        let hint = "clearings_result {run, pointer, offset} gives the rest.";
        json!({"run": handle, "left_out": self.cuts, "hint": hint})
    }

    fn note(&mut self, pointer: &str, unit: &'static str, total: usize, shown: usize) {
        if shown < total {
            self.cuts.push(Cut { pointer: pointer.to_owned(), unit, total, shown, indexes: None });
        }
    }

    /// `value`, which lies at `pointer`, in about `room` bytes.
    pub(super) fn fit(&mut self, value: &Value, pointer: &str, room: usize) -> Value {
        match value {
            _ if self.meter.of(value, room) <= room => value.clone(),
            Value::String(text) => {
                let shown = self.text_within(text, room);
                self.note(pointer, "characters", text.chars().count(), shown.chars().count());
                shown.into()
            }
            Value::Array(items) => self.fit_list(items, pointer, room).into(),
            Value::Object(fields) => self.fit_object(fields, pointer, room).into(),
            // Only a number of thousands of digits gets here.
            other => self.fit(&other.to_string().into(), pointer, room),
        }
    }

    /// The longest start of `text` that fits.
    pub(super) fn text_within<'a>(&self, text: &'a str, room: usize) -> &'a str {
        let starts = text.char_indices().map(|(at, _)| at).chain([text.len()]);
        let ends: Vec<_> = starts.take_while(|at| *at <= room).collect();
        let fitting = ends.partition_point(|end| self.meter.of(&text[..*end], room) <= room);
        &text[..ends[fitting.saturating_sub(1)]]
    }

    /// How many of `parts` fit whole.
    pub(super) fn count_within(
        &self,
        parts: impl Iterator<Item = impl Serialize>,
        mut room: usize,
    ) -> usize {
        let mut spend = |part| room.checked_sub(self.meter.of(&part, room)).map(|left| room = left);
        parts.map_while(&mut spend).count()
    }

    /// Whole items, those that report a failure first; or else a part of one.
    fn fit_list(&mut self, items: &[Value], pointer: &str, room: usize) -> Vec<Value> {
        let (mut order, passing): (Vec<_>, Vec<_>) =
            (0..items.len()).partition(|at| reports_failure(&items[*at]));
        order.extend(passing);
        let whole = self.count_within(order.iter().map(|at| &items[*at]), room);
        order.truncate(whole.max(usize::from(room >= SMALL_BYTES)));
        order.sort_unstable();
        let are_first = order.last().is_none_or(|last| last + 1 == order.len());
        self.note(pointer, "items", items.len(), order.len());
        if let Some(cut) = self.cuts.last_mut().filter(|_| !are_first) {
            cut.indexes = Some(order.clone());
        }
        order.into_iter().map(|at| self.fit(&items[at], &format!("{pointer}/{at}"), room)).collect()
    }

    /// Every field, with the large ones sharing what the small ones leave; or else the first fields.
    fn fit_object(
        &mut self,
        fields: &Map<String, Value>,
        pointer: &str,
        room: usize,
    ) -> Map<String, Value> {
        let meter = self.meter;
        let least = |(key, value): (&String, &Value)| {
            meter.of(key, room) + meter.of(value, SMALL_BYTES).min(SMALL_BYTES)
        };
        let Some(mut spare) = fields.iter().map(least).try_fold(room, usize::checked_sub) else {
            return self.first_fields(fields, pointer, room);
        };
        let mut large: Vec<_> = (fields.iter())
            .map(|(key, value)| (!tells_of_failure(key, value), meter.of(value, room), key))
            .filter(|(_, bytes, _)| *bytes > SMALL_BYTES)
            .collect();
        large.sort_unstable();
        let mut shown = Map::new();
        for (place, (is_ordinary, _, key)) in large.iter().enumerate() {
            let peers = large[place..].iter().filter(|(other, ..)| other == is_ordinary).count();
            let part = self.fit(&fields[*key], &below(pointer, key), SMALL_BYTES + spare / peers);
            spare = spare.saturating_sub(meter.of(&part, room).saturating_sub(SMALL_BYTES));
            shown.insert((*key).clone(), part);
        }
        (fields.iter())
            .map(|(key, value)| {
                (key.clone(), shown.swap_remove(key).unwrap_or_else(|| value.clone()))
            })
            .collect()
    }

    /// For an object that is really a table. Fields that tell of a failure come first here too.
    fn first_fields(
        &mut self,
        fields: &Map<String, Value>,
        pointer: &str,
        room: usize,
    ) -> Map<String, Value> {
        let (mut order, others): (Vec<_>, Vec<_>) =
            fields.iter().partition(|(key, value)| tells_of_failure(key, value));
        order.extend(others);
        let whole = self.count_within(order.iter(), room);
        let first =
            order.first().filter(|(key, _)| whole == 0 && self.meter.of(key, room) * 2 < room);
        let shown: Map<_, _> = match first {
            Some((key, value)) => {
                [((*key).clone(), self.fit(value, &below(pointer, key), room / 2))]
                    .into_iter()
                    .collect()
            }
            None => {
                order[..whole].iter().map(|(key, it)| ((*key).clone(), (*it).clone())).collect()
            }
        };
        self.note(pointer, "keys", fields.len(), shown.len());
        shown
    }
}

pub(super) fn below(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}

fn tells_of_failure(key: &str, value: &Value) -> bool {
    FAILURE_FIELDS.contains(&key) || reports_failure(value)
}

fn reports_failure(item: &Value) -> bool {
    let is_bad = |word: &str| {
        ["error", "fail", "failed", "failure", "fatal"]
            .iter()
            .any(|bad| word.eq_ignore_ascii_case(bad))
    };
    let says_so = |key: &&str| item[*key].as_str().is_some_and(is_bad);
    item["ok"] == false
        || item["passed"] == false
        || ["status", "severity", "level"].iter().any(says_so)
}

#[cfg(test)]
mod tests;
