//! `clearings_library`.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Setting};
use crate::discovery::Entry;
use crate::json::abridge;
use crate::schema::brief_signature;
use crate::{Error, ExampleView, Fixtures, RoutineView, SDK};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Look {
    query: String,
    name: String,
    source: bool,
    sdk: bool,
}

pub(super) fn library(setting: &Setting<'_>, look: Look) -> Result<Answer, Error> {
    let Setting { library, project, .. } = *setting;
    if look.sdk {
        return Ok(Value::from(compact_sdk()).into());
    }
    if !look.name.is_empty() {
        let mut view = library.show(project, &look.name)?;
        view.examples.iter_mut().for_each(|example| withhold_if_denied(setting, example));
        return Ok(shown(view, look.source).into());
    }
    let entries = match look.query.trim() {
        "" => library.most_useful(project, u32::MAX)?,
        query => library.search(project, query)?,
    };
    let routines: Vec<_> = entries.iter().map(listed).collect();
    Ok(json!({"total": routines.len(), "routines": routines}).into())
}

fn listed(Entry { listing, terms, .. }: &Entry) -> Value {
    let mut body = json!({
        "name": listing.name,
        "description": abridge(&listing.description, 200),
        "signature": brief_signature(&listing.name, terms),
    });
    if listing.paused {
        body["paused"] = true.into();
    }
    body
}

/// An example that a person captured may hold a real file that the agent may not read.
fn withhold_if_denied(setting: &Setting<'_>, view: &mut ExampleView) {
    let ExampleView::Whole { name, example } = view else { return };
    let Fixtures { files, git, .. } = &example.fixtures;
    let is_denied =
        |path: &String| setting.denied.denied_by(&setting.project.root, path.as_ref()).is_some();
    if git.values().chain([files]).any(|files| files.keys().any(is_denied)) {
        *view = ExampleView::Withheld { name: name.clone(), input: example.input.clone() };
    }
}

fn shown(view: RoutineView, with_source: bool) -> Value {
    let mut body = crate::json::to_value(&view.listing);
    body["signature"] = view.signature.into();
    body["counts"] = json!(view.counts);
    if with_source {
        body["source"] = view.source.into();
        body["contract"] = json!(view.terms);
        body["examples"] = json!(view.examples);
    } else {
        // A signature leaves out the fields' descriptions and bounds.
        body["input"] = view.terms.input;
    }
    body
}

/// The declarations without what only serves the eye. Within `declare module`, all is exported.
fn compact_sdk() -> String {
    let lines = SDK.lines().map(|line| line.trim_start().trim_start_matches("export "));
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
