//! The methods of `RegExp.prototype`.
//!
//! `exec` serves every `RegExp`. The others search directly when the object is plain. Otherwise
//! they leave the call to the stock method, which follows the standard's steps and calls `exec`.

use std::rc::Rc;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue, js_string};

use super::Found;
use super::matcher::{Groups, Matcher, Search, Want};
use super::registry::{LAST_INDEX, Registry, set_own_last_index};
use super::subject::Subject;
use crate::repairs::method::Answer;
use crate::repairs::own_value;
use crate::repairs::string::{Replacement, Splice, piece, split_limit};

/// A `RegExp` object with its matcher.
pub(super) struct Regexp {
    object: JsObject,
    pub(super) matcher: Rc<Matcher>,
}

impl Regexp {
    pub(super) fn any(value: &JsValue, context: &mut Context) -> JsResult<Option<Self>> {
        Self::such_that(value, |_, _| true, context)
    }

    pub(super) fn plain(value: &JsValue, context: &mut Context) -> JsResult<Option<Self>> {
        Self::such_that(value, Registry::is_plain, context)
    }

    fn such_that(
        value: &JsValue,
        fits: impl Fn(&Registry, &JsObject) -> bool,
        context: &mut Context,
    ) -> JsResult<Option<Self>> {
        let registry = Registry::of(context);
        let Some(object) = value.as_object().filter(|object| fits(&registry, object)) else {
            return Ok(None);
        };
        Ok(registry.matcher(&object, context)?.map(|matcher| Self { object, matcher }))
    }

    fn found<'a>(&'a self, text: &'a JsString, groups: &'a Groups) -> Found<'a> {
        Found { text, groups, names: &self.matcher.names }
    }

    /// One search as `exec` makes it: from `lastIndex`, which it moves, if the flags say so.
    fn step(&self, text: &JsString, want: Want, context: &mut Context) -> JsResult<Option<Groups>> {
        let (subject, mut groups) = (Subject::new(text), Groups::new());
        let flags = self.matcher.flags;
        if !flags.stateful() {
            let search = Search { start: 0, sticky: false, want };
            return Ok(self.matcher.find(&subject, search, &mut groups).then_some(groups));
        }
        let property =
            self.object.borrow().properties().get(&LAST_INDEX.into()).unwrap_or_default();
        let stored = property.value().cloned().unwrap_or_default();
        let start = usize::try_from(stored.to_length(context)?).unwrap_or(usize::MAX);
        let want = if matches!(want, Want::Existence) { Want::Whole } else { want };
        let search = Search { start, sticky: flags.has(b'y'), want };
        let found = self.matcher.find(&subject, search, &mut groups);
        let next = if found { self.found(text, &groups).whole().end } else { 0 };
        if property.writable() == Some(true) && stored.is_number() {
            set_own_last_index(&self.object, next);
        } else {
            self.object.set(LAST_INDEX, next, true, context)?;
        }
        Ok(found.then_some(groups))
    }

    fn exec(&self, text: &JsString, context: &mut Context) -> Answer {
        let Some(groups) = self.step(text, Want::Groups, context)? else {
            return Ok(JsValue::null());
        };
        Ok(self.found(text, &groups).to_array(self.matcher.flags.has(b'd'), context))
    }

    /// Visits every match of a plain, global pattern.
    fn each(
        &self,
        text: &JsString,
        want: Want,
        mut visit: impl FnMut(Found<'_>) -> JsResult<()>,
    ) -> JsResult<()> {
        set_own_last_index(&self.object, 0);
        let (subject, mut groups) = (Subject::new(text), Groups::new());
        let mut search = Search { start: 0, sticky: self.matcher.flags.has(b'y'), want };
        while self.matcher.find(&subject, search, &mut groups) {
            let found = self.found(text, &groups);
            let whole = found.whole();
            search.start = if whole.is_empty() { self.after(text, whole.end) } else { whole.end };
            visit(found)?;
        }
        Ok(())
    }

    /// The position one character after `at`.
    fn after(&self, text: &JsString, at: usize) -> usize {
        let by_code_point = self.matcher.flags.unicode() && at < text.len();
        at + if by_code_point { text.code_point_at(at).code_unit_count() } else { 1 }
    }
}

/// Runs `quick` on a plain `RegExp` and a primitive text, and the stock method on anything else.
fn on_plain(
    (this, args, stock): (&JsValue, &[JsValue], &JsObject),
    context: &mut Context,
    quick: impl FnOnce(&Regexp, &JsString, &mut Context) -> Answer,
) -> Answer {
    match (Regexp::plain(this, context)?, args.get_or_undefined(0).as_string()) {
        (Some(regexp), Some(text)) => quick(&regexp, &text, context),
        _ => stock.call(this, args, context),
    }
}

pub(super) fn exec(
    this: &JsValue,
    args: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
) -> Answer {
    let Some(regexp) = Regexp::any(this, context)? else { return stock.call(this, args, context) };
    regexp.exec(&args.get_or_undefined(0).to_string(context)?, context)
}

pub(super) fn test(
    this: &JsValue,
    args: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
) -> Answer {
    on_plain((this, args, stock), context, |regexp, text, context| {
        Ok(regexp.step(text, Want::Existence, context)?.is_some().into())
    })
}

pub(super) fn r#match(
    this: &JsValue,
    args: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
) -> Answer {
    on_plain((this, args, stock), context, |regexp, text, context| {
        if !regexp.matcher.flags.has(b'g') {
            return regexp.exec(text, context);
        }
        let mut all = Vec::new();
        regexp.each(text, Want::Whole, |found| {
            all.push(found.value(0));
            Ok(())
        })?;
        Ok(if all.is_empty() { JsValue::null() } else { JsArray::from_iter(all, context).into() })
    })
}

pub(super) fn search(
    this: &JsValue,
    args: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
) -> Answer {
    on_plain((this, args, stock), context, |regexp, text, _| {
        let search = Search { start: 0, sticky: regexp.matcher.flags.has(b'y'), want: Want::Whole };
        let mut groups = Groups::new();
        Ok(match regexp.matcher.find(&Subject::new(text), search, &mut groups) {
            true => regexp.found(text, &groups).whole().start.into(),
            false => JsValue::new(-1),
        })
    })
}

pub(super) fn replace(
    this: &JsValue,
    args: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
) -> Answer {
    let replacement = args.get_or_undefined(1);
    if replacement.is_object() && !replacement.is_callable() {
        return stock.call(this, args, context);
    }
    on_plain((this, args, stock), context, |regexp, text, context| {
        let replacement = Replacement::new(replacement, context)?;
        let want = match &replacement {
            Replacement::Template(template) if !template.contains(b'$') => Want::Whole,
            _ => Want::Groups,
        };
        let mut splice = Splice::new(text, &replacement);
        if regexp.matcher.flags.has(b'g') {
            regexp.each(text, want, |found| splice.replace(found, context))?;
        } else if let Some(groups) = regexp.step(text, want, context)? {
            splice.replace(regexp.found(text, &groups), context)?;
        }
        Ok(splice.finish())
    })
}

pub(super) fn split(
    this: &JsValue,
    args: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
) -> Answer {
    let registry = Registry::of(context);
    let constructor = own_value(&registry.prototype, &js_string!("constructor").into());
    let species = registry.constructor.get(JsSymbol::species(), context)?;
    if constructor != Some(registry.constructor.clone().into()) || constructor != Some(species) {
        return stock.call(this, args, context);
    }
    on_plain((this, args, stock), context, |regexp, text, context| {
        let limit = split_limit(args, context)?;
        let (subject, mut groups) = (Subject::new(text), Groups::new());
        let mut search = Search { start: 0, sticky: false, want: Want::Groups };
        if text.is_empty() && regexp.matcher.find(&subject, search, &mut groups) {
            return Ok(JsArray::from_iter([], context).into());
        }
        let (mut parts, mut part_start) = (Vec::new(), 0);
        while parts.len() < limit && regexp.matcher.find(&subject, search, &mut groups) {
            let found = regexp.found(text, &groups);
            let whole = found.whole();
            if whole.start == text.len() {
                break;
            } else if whole.end == part_start {
                search.start = regexp.after(text, whole.end);
            } else {
                parts.push(piece(text, part_start..whole.start).into());
                parts.extend((1..groups.len()).map(|group| found.value(group)));
                (part_start, search.start) = (whole.end, whole.end);
            }
        }
        parts.push(piece(text, part_start..text.len()).into());
        parts.truncate(limit);
        Ok(JsArray::from_iter(parts, context).into())
    })
}
