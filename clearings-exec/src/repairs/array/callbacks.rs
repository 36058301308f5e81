//! The array methods that call a function for each element.
//!
//! The function may change the array, so each element is read only when its turn comes.

use std::ops::ControlFlow::{self, Break, Continue};

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};

use super::{Dense, Quick};
use crate::repairs::own_value;

/// One call of such a method.
struct Walk<'a> {
    array: JsObject,
    len: usize,
    callback: JsObject,
    this: &'a JsValue,
}

impl<'a> Walk<'a> {
    fn new(dense: Option<Dense>, array: &JsValue, args: &'a [JsValue]) -> Option<Self> {
        let (len, callback) = (dense?.len(), args.first()?.as_callable()?);
        Some(Self { array: array.as_object()?, len, callback, this: args.get_or_undefined(1) })
    }

    /// Gives `visit` each index, element and answer. Returns whether it got to the end.
    fn run(
        &self,
        context: &mut Context,
        mut visit: impl FnMut(usize, JsValue, JsValue) -> ControlFlow<()>,
    ) -> JsResult<bool> {
        let mut args = [JsValue::undefined(), JsValue::undefined(), self.array.clone().into()];
        for index in 0..self.len {
            let Some(item) = element(&self.array, index, context)? else { continue };
            (args[0], args[1]) = (item, index.into());
            let answer = self.callback.call(self.this, &args, context)?;
            if visit(index, std::mem::take(&mut args[0]), answer).is_break() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// What is at `index`, unless that is a hole.
fn element(array: &JsObject, index: usize, context: &mut Context) -> JsResult<Option<JsValue>> {
    if let Some(item) = own_value(array, &index.into()) {
        return Ok(Some(item));
    }
    array.has_property(index, context)?.then(|| array.get(index, context)).transpose()
}

pub(super) fn for_each(this: &JsValue, args: &[JsValue], context: &mut Context) -> Quick {
    let Some(walk) = Walk::new(Dense::of(this), this, args) else { return Ok(None) };
    walk.run(context, |_, _, _| Continue(()))?;
    Ok(Some(JsValue::undefined()))
}

/// `some` if it stops at a true answer, and else `every`.
pub(super) fn until<const STOP: bool>(
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> Quick {
    let Some(walk) = Walk::new(Dense::of(this), this, args) else { return Ok(None) };
    let ended =
        walk.run(
            context,
            |_, _, answer| {
                if answer.to_boolean() == STOP { Break(()) } else { Continue(()) }
            },
        )?;
    Ok(Some((ended != STOP).into()))
}

pub(super) fn filter(this: &JsValue, args: &[JsValue], context: &mut Context) -> Quick {
    let dense = Dense::plain_species(this, context)?;
    let Some(walk) = Walk::new(dense, this, args) else { return Ok(None) };
    let mut kept = Vec::new();
    walk.run(context, |_, item, answer| {
        kept.extend(answer.to_boolean().then_some(item));
        Continue(())
    })?;
    Ok(Some(JsArray::from_iter(kept, context).into()))
}

pub(super) fn map(this: &JsValue, args: &[JsValue], context: &mut Context) -> Quick {
    let dense = Dense::plain_species(this, context)?;
    let Some(walk) = Walk::new(dense, this, args) else { return Ok(None) };
    let mut answers = vec![None; walk.len];
    walk.run(context, |index, _, answer| {
        answers[index] = Some(answer);
        Continue(())
    })?;
    let holes: Vec<_> = (0..walk.len).filter(|&index| answers[index].is_none()).collect();
    let mapped = JsArray::from_iter(answers.into_iter().map(Option::unwrap_or_default), context);
    for index in holes {
        mapped.delete_property_or_throw(index, context)?;
    }
    Ok(Some(mapped.into()))
}
