//! `git`: the project's repository, which the host reads.

use boa_engine::{Context, JsValue};

use super::arguments::{Argument, Arguments};
use super::error::Result;
use super::exports::{ask, hosted};
use super::native::Body;
use crate::protocol::{GitQuery, Origin, Query};

pub(super) const FUNCTIONS: &[(&str, Body)] = &[
    ("changes", changes),
    ("file", file),
    ("log", log),
    ("mergeBase", merge_base),
    ("resolve", resolve),
    ("tags", |_, context| ask(&Query::Git(GitQuery::Tags), context)),
];

fn file(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let (rev, path) = (arguments.get(0, "rev").string()?, arguments.get(1, "path").string()?);
    // An unknown revision throws now. A missing file waits, so that `exists()` can probe it.
    ask(&Query::Git(GitQuery::Exists { rev: rev.clone(), path: path.clone() }), context)?;
    hosted(Origin::Git { rev, path }, &arguments.get(2, "options"), context)
}

fn changes(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    ask(&Query::Git(GitQuery::Changes { rev: arguments.get(0, "rev").string()? }), context)
}

fn resolve(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    ask(&Query::Git(GitQuery::Resolve { rev: arguments.get(0, "rev").string()? }), context)
}

fn merge_base(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let (a, b) = (arguments.get(0, "a").string()?, or_head(&arguments.get(1, "b"))?);
    ask(&Query::Git(GitQuery::MergeBase { a, b }), context)
}

fn log(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let [rev, since, limit] =
        arguments.get(0, "options").options(["rev", "since", "limit"], context)?;
    let (since, limit) = (since.optional(Argument::string)?, limit.optional(Argument::count)?);
    ask(&Query::Git(GitQuery::Log { rev: or_head(&rev)?, since, limit }), context)
}

fn or_head(rev: &Argument) -> Result<String> {
    Ok(rev.optional(Argument::string)?.unwrap_or_else(|| "HEAD".to_owned()))
}
