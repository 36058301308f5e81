//! `clearings_result`, and the memory that lets it page a result exactly as it was made.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::shape::{Cutter, Meter, below, settle};
use super::{Answer, Dispatcher, Setting};
use crate::json::{abridge, to_value};
use crate::{Error, Limits, Project};

const MAX_KEPT: usize = 32;
/// The latest result is kept whatever its size, which its routine's limits bound.
const MAX_KEPT_BYTES: usize = 32 << 20;

/// What history cannot give back: results before redaction, and the limits of tries.
#[derive(Debug, Default)]
pub(super) struct Memory {
    results: Mutex<VecDeque<Kept>>,
    limits: Mutex<VecDeque<(String, Limits)>>,
}

#[derive(Debug)]
struct Kept {
    project: String,
    handle: String,
    /// As text, it takes a tenth of the space.
    json: Arc<str>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Memory {
    pub(super) fn keep(&self, project: &Project, handle: &str, body: &Value) {
        let json: Arc<str> = body.to_string().into();
        let mut results = locked(&self.results);
        let mut bytes = json.len();
        results.truncate(MAX_KEPT - 1);
        results.retain(|kept| {
            bytes += kept.json.len();
            bytes <= MAX_KEPT_BYTES
        });
        results.push_front(Kept { project: project.id.clone(), handle: handle.to_owned(), json });
    }

    fn result(&self, project: &Project, handle: &str) -> Option<Value> {
        let is_it = |kept: &&Kept| kept.handle == handle && kept.project == project.id;
        let json = locked(&self.results).iter().find(is_it)?.json.clone();
        serde_json::from_str(&json).ok()
    }

    pub(super) fn keep_limits(&self, run: &str, limits: Limits) {
        let mut all = locked(&self.limits);
        all.truncate(MAX_KEPT - 1);
        all.push_front((run.to_owned(), limits));
    }

    pub(super) fn limits(&self, run: &str) -> Option<Limits> {
        locked(&self.limits).iter().find(|(id, _)| id == run).map(|(_, limits)| *limits)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Page {
    run: String,
    pointer: Option<String>,
    #[serde(default)]
    offset: usize,
}

impl Dispatcher {
    pub(super) fn page(&self, setting: &Setting<'_>, page: Page) -> Result<Answer, Error> {
        let mut frame = json!({"run": page.run});
        let body = match self.memory.result(setting.project, &page.run) {
            Some(body) => body,
            None => {
                let mut detail = setting.library.run_record(setting.project, &page.run)?.detail;
                detail.capture = None;
                frame["note"] = "From history, where anything like a secret is redacted.".into();
                to_value(&detail)
            }
        };
        let (pointer, value) = locate(&body, page.pointer.as_deref())?;
        frame["pointer"] = pointer.as_str().into();
        let body = settle(Meter::Twice, |cutter, room| {
            let mut body = frame.clone();
            let (part, total, shown) = slice(cutter, value, &pointer, page.offset, room);
            let next = page.offset.saturating_add(shown);
            body["total"] = total.into();
            body["offset"] = page.offset.into();
            body["next_offset"] = (next < total).then_some(next).into();
            body["value"] = part;
            if cutter.has_cut() {
                body["truncated"] = cutter.account(&page.run);
            }
            body
        });
        Ok(body.into())
    }
}

/// A pointer starts at the whole result, or else at its output, which is also the default.
fn locate<'a>(body: &'a Value, asked: Option<&str>) -> Result<(String, &'a Value), Error> {
    let candidates = match asked.filter(|asked| !asked.is_empty()) {
        Some(asked) => [asked.to_owned(), format!("/output{asked}"), format!("/context{asked}")],
        None => ["/output", "/context", ""].map(str::to_owned),
    };
    let found = candidates.into_iter().find_map(|it| body.pointer(&it).map(|value| (it, value)));
    found.ok_or_else(|| {
        Error::with_hint(
            format!("The result has nothing at `{}`.", abridge(asked.unwrap_or_default(), 200)),
            "Give a pointer from `truncated.left_out`, such as /output/findings.",
        )
    })
}

/// The items, keys or characters from `offset` that fit; how many there are in all; and how many
/// of them are shown. One that is too large by itself is cut, so paging always gets on.
fn slice(
    cutter: &mut Cutter,
    value: &Value,
    pointer: &str,
    offset: usize,
    room: usize,
) -> (Value, usize, usize) {
    match value {
        Value::Array(items) => {
            let rest = || items.iter().enumerate().skip(offset);
            let count = cutter.count_within(rest().map(|(_, item)| item), room).max(1);
            let part: Vec<_> = (rest().take(count))
                .map(|(at, item)| cutter.fit(item, &format!("{pointer}/{at}"), room))
                .collect();
            (part.into(), items.len(), count)
        }
        Value::Object(fields) => {
            let count = cutter.count_within(fields.iter().skip(offset), room).max(1);
            let part: Map<_, _> = (fields.iter().skip(offset).take(count))
                .map(|(key, field)| (key.clone(), cutter.fit(field, &below(pointer, key), room)))
                .collect();
            (part.into(), fields.len(), count)
        }
        Value::String(text) => {
            let start = text.char_indices().nth(offset).map_or(text.len(), |(at, _)| at);
            let part = cutter.text_within(&text[start..], room);
            (part.into(), text.chars().count(), part.chars().count())
        }
        other => (cutter.fit(other, pointer, room), 1, 1),
    }
}
