//! The functions that a routine imports.

use std::collections::BTreeMap;

use boa_engine::{Context, JsObject, JsValue};
use encoding_rs::Encoding;

use super::arguments::{Argument, Arguments};
use super::call::Call;
use super::diff::diff;
use super::error::Result;
use super::git;
use super::grep::grep;
use super::handoff::handoff;
use super::native::{self, Body, key};
use super::source::{self, Kind};
use super::stored::{Place, Stored};
use crate::protocol::{Origin, Query};

const FUNCTIONS: &[(&str, Body)] = &[
    ("diff", diff),
    ("file", file),
    ("glob", glob),
    ("grep", grep),
    ("handoff", handoff),
    ("piped", piped),
    ("source", source),
];

const HTTP: &[(&str, Body)] = &[("get", http_get)];

const IMAGES: &[(&str, Body)] = &[("compare", super::images::compare)];

/// The object that holds every export.
pub(super) fn namespace(context: &Context) -> JsObject {
    let holder = |functions: &[(&'static str, Body)]| {
        let function = |&(name, body)| (key(name), native::function(name, body, context).into());
        native::object(functions.iter().map(function), context)
    };
    let namespace = holder(FUNCTIONS);
    native::set(&namespace, key("git"), holder(git::FUNCTIONS));
    native::set(&namespace, key("http"), holder(HTTP));
    native::set(&namespace, key("images"), holder(IMAGES));
    namespace
}

/// The host's answer to `query`, as it is.
pub(super) fn ask(query: &Query, context: &mut Context) -> Result<JsValue> {
    let answer = Call::of(context)?.host.query(query)?;
    Ok(JsValue::from_json(&answer, context)?)
}

/// Reads the option `encoding`.
pub(super) fn encoding(label: &Argument) -> Result<Option<&'static Encoding>> {
    label.optional(|label| {
        Encoding::for_label_no_replacement(label.string()?.as_bytes())
            .ok_or_else(|| label.expected("a name such as \"utf-16le\" or \"windows-1252\""))
    })
}

/// The `Source` from `origin`. Only a file waits to be opened, so that `exists()` can probe it.
pub(super) fn hosted(origin: Origin, options: &Argument, context: &mut Context) -> Result<JsValue> {
    let [label] = options.options(["encoding"], context)?;
    let kind = match origin {
        Origin::File { .. } => Kind::File,
        Origin::Piped => Kind::Piped,
        Origin::Git { .. } => Kind::Revision,
        Origin::Http { .. } => Kind::Plain,
    };
    let stored = Stored::new(Call::of(context)?, Place::Host(origin), encoding(&label)?);
    if !matches!(kind, Kind::File | Kind::Revision) {
        stored.size()?;
    }
    Ok(source::new(stored, kind, context))
}

fn file(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let path = arguments.get(0, "path").string()?;
    hosted(Origin::File { path }, &arguments.get(1, "options"), context)
}

fn piped(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    hosted(Origin::Piped, &arguments.get(0, "options"), context)
}

fn http_get(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let name = arguments.get(0, "name").string()?;
    let mut query = BTreeMap::new();
    for (key, given) in arguments.get(1, "query").entries(context)? {
        if given.value.is_object() || given.value.is_null() {
            return Err(given.expected("strings, numbers or booleans"));
        }
        if !given.value.is_undefined() {
            query.insert(key, given.value.to_string(context)?.to_std_string_lossy());
        }
    }
    hosted(Origin::Http { name, query }, &arguments.get(2, "options"), context)
}

fn source(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let place = Place::Memory(arguments.get(0, "text").string()?);
    Ok(source::new(Stored::new(Call::of(context)?, place, None), Kind::Plain, context))
}

fn glob(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let patterns = arguments.get(0, "patterns").strings(context)?;
    let [skip_ignored] = arguments.get(1, "options").options(["skipIgnored"], context)?;
    ask(&Query::Glob { patterns, skip_ignored: skip_ignored.flag()? }, context)
}
