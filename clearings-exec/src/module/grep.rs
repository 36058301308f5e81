//! `grep`: the matching lines of many files.

use std::ops::ControlFlow;
use std::rc::Rc;

use boa_engine::{Context, JsValue};
use memchr::memrchr;

use super::arguments::Arguments;
use super::call::{Call, Counted, Tally};
use super::error::Result;
use super::exports::encoding;
use super::lines::{Blocks, line_from};
use super::native::{self, key};
use super::stored::{Place, Stored};
use super::text::{OnInvalid, Text, count_lines};
use crate::protocol::{Origin, Query};
use crate::repairs::regexp::Matcher;

pub(super) fn grep(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let pattern = arguments.get(0, "regex").regex(context)?;
    let patterns = arguments.get(1, "globs").strings(context)?;
    let [skip_ignored, label] =
        arguments.get(2, "options").options(["skipIgnored", "encoding"], context)?;
    let (call, encoding) = (Call::of(context)?, encoding(&label)?);
    let mut binary = Tally::new(&call, Counted::BinaryFiles, &patterns.join(", "));
    let paths = call.host.query(&Query::Glob { patterns, skip_ignored: skip_ignored.flag()? })?;

    let paths = paths.as_array().into_iter().flatten().filter_map(|path| path.as_str());
    let origins: Vec<_> = paths.map(|path| Origin::File { path: path.to_owned() }).collect();

    let keys = ["path", "line", "text"].map(key);
    let mut hits = Vec::new();
    let mut search_file = |stored: &Rc<Stored>| -> Result<()> {
        let text = Text::open(stored, OnInvalid::Replace)?;
        if text.is_binary() {
            binary.add(|| stored.name.clone());
            return Ok(());
        }
        let (mut path, mut blocks) = (None, Blocks::new(text));
        while blocks.advance()? {
            search(&pattern, blocks.block(), blocks.first_line(), |number, line| {
                let path = path.get_or_insert_with(|| native::string(&stored.name));
                let values = [path.clone(), number.into(), native::string(line)];
                hits.push(native::object(keys.iter().cloned().zip(values), context).into());
            });
        }
        Ok(())
    };
    let mut searched = Ok(());
    call.host.open_each(&origins, &mut |origin, opened| {
        let stored = Stored::new(Rc::clone(&call), Place::Host(origin.clone()), encoding);
        stored.adopt(opened);
        searched = search_file(&stored);
        if searched.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    searched.map(|()| native::array(hits, context))
}

/// Calls `found` with the number and the text of each matching line of `block`.
fn search(pattern: &Matcher, block: &str, mut number: u64, mut found: impl FnMut(u64, &str)) {
    let (mut from, mut counted) = (0, 0);
    while from < block.len()
        && let Some(candidate) = pattern.next_candidate(block, from)
    {
        let before = &block.as_bytes()[from..candidate];
        let (line, next) =
            line_from(block, memrchr(b'\n', before).map_or(from, |at| from + at + 1));
        if pattern.is_match(&block[line.clone()]) {
            number += count_lines(&block[counted..line.start]);
            counted = line.start;
            found(number, &block[line]);
        }
        from = next;
    }
}
