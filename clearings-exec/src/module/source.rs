//! `Source`: the readers of a file, piped text, a revision, a response or a string.

use std::fmt::Write;
use std::io::Read;
use std::rc::Rc;

use boa_engine::{Context, JsObject, JsValue};
use ring::digest;

use super::arguments::Arguments;
use super::error::Result;
use super::exports::ask;
use super::native::{self, Body};
use super::stored::Stored;
use super::{documents, rows, stream, text};
use crate::protocol::{GitQuery, Origin, Query};

const READERS: &[(&str, Body)] = &[
    ("text", |arguments, _| Ok(native::string(&text::read(&stored(arguments)?)?))),
    ("lines", |arguments, context| Ok(stream::lines(stored(arguments)?, context))),
    ("json", documents::json),
    ("yaml", documents::yaml),
    ("toml", documents::toml),
    ("xml", documents::xml),
    ("csv", rows::csv),
    ("jsonl", rows::jsonl),
    ("match", rows::matches),
    ("sha256", sha256),
];

const SIZE: (&str, Body) = ("size", |arguments, _| Ok(stored(arguments)?.size()?.into()));

const FILE_METHODS: &[(&str, Body)] = &[
    ("exists", exists),
    ("stat", |arguments, context| {
        ask(&Query::Stat { path: stored(arguments)?.name.clone() }, context)
    }),
];

const EXIT_CODE: (&str, Body) = ("exitCode", |arguments, _| {
    Ok(stored(arguments)?.exit_code().map_or(JsValue::null(), JsValue::from))
});

/// Which members a source has beyond the readers.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Plain,
    File,
    Piped,
    Revision,
}

/// By [`Kind`].
struct Prototypes([JsObject; 4]);

pub(super) fn install(context: &mut Context) {
    let plain = native::with_methods(None, READERS, &[SIZE], context);
    let file = native::with_methods(Some(&plain), FILE_METHODS, &[], context);
    let piped = native::with_methods(Some(&plain), &[], &[EXIT_CODE], context);
    let revision = native::with_methods(Some(&plain), &[("exists", exists)], &[], context);
    context.insert_data(Prototypes([plain, file, piped, revision]));
}

/// The `Source` over `stored`.
pub(super) fn new(stored: Rc<Stored>, kind: Kind, context: &Context) -> JsValue {
    let prototypes: &Prototypes = context.get_data().expect("the module is installed");
    native::wrap(stored, prototypes.0[kind as usize].clone(), context).into()
}

/// The bytes behind the source that a method was called on.
pub(super) fn stored(arguments: Arguments<'_>) -> Result<Rc<Stored>> {
    Ok(Rc::clone(&*arguments.this::<Rc<Stored>>()?))
}

fn exists(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let stored = stored(arguments)?;
    let query = match stored.origin().cloned() {
        Some(Origin::Git { rev, path }) => Query::Git(GitQuery::Exists { rev, path }),
        _ => Query::Exists { path: stored.name.clone() },
    };
    ask(&query, context)
}

fn sha256(arguments: Arguments<'_>, _: &mut Context) -> Result<JsValue> {
    let stored = stored(arguments)?;
    let (mut bytes, mut piece) = (stored.bytes()?, [0; 32 << 10]);
    let mut hasher = digest::Context::new(&digest::SHA256);
    while let read @ 1.. = bytes.read(&mut piece).map_err(|error| stored.failed(error))? {
        hasher.update(&piece[..read]);
    }
    let mut hex = String::new();
    for byte in hasher.finish().as_ref() {
        write!(hex, "{byte:02x}").expect("a string takes any text");
    }
    Ok(native::string(&hex))
}
