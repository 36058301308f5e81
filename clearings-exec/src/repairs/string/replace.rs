//! Builds the result of `replace` from matches, whether a string or a pattern found them.

use std::ops::Range;

use boa_engine::{Context, JsObject, JsResult, JsStr, JsString, JsValue, js_str};

use super::text::{Builder, find};
use crate::repairs::regexp::Found;

/// The second argument of `replace`.
pub(crate) enum Replacement {
    Function(JsObject),
    /// Text in which `$1`, `$&` and their kin stand for parts of the match.
    Template(JsString),
}

impl Replacement {
    pub(crate) fn new(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        match value.as_callable() {
            Some(function) => Ok(Self::Function(function)),
            None => value.to_string(context).map(Self::Template),
        }
    }
}

/// A text whose matches are being replaced from left to right.
pub(crate) struct Splice<'a> {
    text: &'a JsString,
    replacement: &'a Replacement,
    out: Option<Builder>,
    copied_to: usize,
}

impl<'a> Splice<'a> {
    pub(crate) fn new(text: &'a JsString, replacement: &'a Replacement) -> Self {
        Self { text, replacement, out: None, copied_to: 0 }
    }

    /// Replaces the next match.
    pub(crate) fn replace(&mut self, found: Found<'_>, context: &mut Context) -> JsResult<()> {
        let whole = found.whole();
        let out = self.out.get_or_insert_with(|| Builder::with_capacity(self.text.len()));
        out.push(self.text.as_str().get_expect(self.copied_to..whole.start));
        self.copied_to = whole.end;
        match self.replacement {
            Replacement::Template(template) => expand(template.as_str(), found, out),
            Replacement::Function(function) => {
                let mut args = Vec::with_capacity(found.groups.len() + 3);
                args.extend(found.values());
                args.extend([whole.start.into(), self.text.clone().into()]);
                args.extend(found.named(|group| found.value(group), context).map(JsValue::from));
                let value = function.call(&JsValue::undefined(), &args, context)?;
                out.push(value.to_string(context)?.as_str());
            }
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> JsValue {
        let Some(mut out) = self.out else { return self.text.clone().into() };
        out.push(self.text.as_str().get_expect(self.copied_to..self.text.len()));
        out.finish().into()
    }
}

fn expand(template: JsStr<'_>, found: Found<'_>, out: &mut Builder) {
    let mut at = 0;
    while let Some(dollar) = find(template, js_str!("$"), at) {
        out.push(template.get_expect(at..dollar));
        at = dollar + 1;
        let rest = template.get_expect(at..template.len());
        if let Some((length, range)) = reference(rest, found) {
            out.push(found.text.as_str().get_expect(range.unwrap_or_default()));
            at += length;
        } else {
            out.push(js_str!("$"));
            at += usize::from(rest.starts_with(js_str!("$")));
        }
    }
    out.push(template.get_expect(at..template.len()));
}

/// Reads what follows a `$`: its length, and the part of the text that it stands for.
fn reference(rest: JsStr<'_>, found: Found<'_>) -> Option<(usize, Option<Range<usize>>)> {
    let char_at = |index: usize| char::from_u32(rest.get(index)?.into());
    let digit_at = |index| char_at(index)?.to_digit(10).map(|digit| digit as usize);
    match char_at(0)? {
        '&' => Some((1, Some(found.whole()))),
        '`' => Some((1, Some(0..found.whole().start))),
        '\'' => Some((1, Some(found.whole().end..found.text.len()))),
        '<' if !found.names.is_empty() => {
            let end = find(rest, js_str!(">"), 1)?;
            let name = rest.get_expect(1..end);
            let mut groups = found.names.iter().filter(|(known, _)| *known == name);
            Some((end + 1, groups.find_map(|&(_, group)| found.groups[group].clone())))
        }
        _ => {
            let first = digit_at(0)?;
            let two = digit_at(1).map(|second| (2, first * 10 + second));
            let exists = |&(_, group): &(usize, usize)| (1..found.groups.len()).contains(&group);
            let (length, group) = two.filter(exists).or(Some((1, first)).filter(exists))?;
            Some((length, found.groups[group].clone()))
        }
    }
}
