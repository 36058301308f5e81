//! Walks an iterable from Rust. For arrays, strings, maps and sets whose iterators are untouched, it
//! makes no result object for each item.

use std::ops::ControlFlow::{self, Break, Continue};
use std::rc::Rc;

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsSymbol, JsValue, js_error, js_string};

use super::collections::Walk;
use super::native::{callable, get_method};
use super::string::piece;
use super::{array, own_value};

/// The functions that the quick walks stand in for.
struct Untouched {
    array: Protocol,
    string: Protocol,
    map_next: Option<JsValue>,
    set_next: Option<JsValue>,
}

struct Protocol {
    method: Option<JsValue>,
    iterator_prototype: JsObject,
    next: Option<JsValue>,
}

fn next_key() -> PropertyKey {
    js_string!("next").into()
}

impl Protocol {
    fn new(prototype: &JsObject, iterator_prototype: JsObject) -> Self {
        let method = own_value(prototype, &JsSymbol::iterator().into());
        Self { method, next: own_value(&iterator_prototype, &next_key()), iterator_prototype }
    }

    fn is(&self, method: &JsValue) -> bool {
        self.method.as_ref() == Some(method)
            && own_value(&self.iterator_prototype, &next_key()) == self.next
    }
}

pub(super) fn install(context: &mut Context) {
    let constructors = context.intrinsics().constructors();
    let iterators = context.intrinsics().objects().iterator_prototypes();
    let untouched = Untouched {
        array: Protocol::new(&constructors.array().prototype(), iterators.array()),
        string: Protocol::new(&constructors.string().prototype(), iterators.string()),
        map_next: own_value(&iterators.map(), &next_key()),
        set_next: own_value(&iterators.set(), &next_key()),
    };
    context.insert_data(Rc::new(untouched));
}

fn untouched(context: &Context) -> Rc<Untouched> {
    context.get_data::<Rc<Untouched>>().expect("the repairs are installed").clone()
}

fn iterator_method(iterable: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let method = match iterable.is_null_or_undefined() {
        true => JsValue::undefined(),
        false => iterable.to_object(context)?.get(JsSymbol::iterator(), context)?,
    };
    if method.is_callable() {
        return Ok(method);
    }
    let what = if iterable.is_object() { "object".into() } else { iterable.display().to_string() };
    Err(js_error!(TypeError: "{} is not iterable", what))
}

/// Appends the items of `iterable` to `out`.
pub(crate) fn collect(
    iterable: &JsValue,
    out: &mut Vec<JsValue>,
    context: &mut Context,
) -> JsResult<()> {
    let method = iterator_method(iterable, context)?;
    let untouched = untouched(context);
    if let Some(text) = iterable.as_string().filter(|_| untouched.string.is(&method)) {
        let mut at = 0;
        out.extend(text.code_points().map(|point| {
            at += point.code_unit_count();
            piece(&text, at - point.code_unit_count()..at).into()
        }));
    } else if let Some(array) = array::Dense::of(iterable).filter(|_| untouched.array.is(&method)) {
        array.copy(0..array.len(), out);
    } else {
        let iterator = callable(&method)?.call(iterable, &[], context)?;
        drive(&iterator, context, |item, _| {
            out.push(item);
            Ok(Continue(()))
        })?;
    }
    Ok(())
}

/// Visits the items of `iterable` as they come.
pub(crate) fn for_each_item(
    iterable: &JsValue,
    context: &mut Context,
    mut visit: impl FnMut(JsValue, &mut Context) -> JsResult<()>,
) -> JsResult<()> {
    let method = iterator_method(iterable, context)?;
    if let Some(array) = iterable.as_object().filter(JsObject::is_array)
        && untouched(context).array.is(&method)
    {
        let mut index = 0_usize;
        // An element that is there lies within the length.
        loop {
            let item = match own_value(&array, &index.into()) {
                Some(item) => item,
                None if index < array::length(&array) => array.get(index, context)?,
                None => return Ok(()),
            };
            visit(item, context)?;
            index += 1;
        }
    }
    let iterator = callable(&method)?.call(iterable, &[], context)?;
    drive(&iterator, context, |item, context| visit(item, context).map(Continue)).map(drop)
}

/// Visits the items of an iterator, and closes it if the visitor stops or fails. Returns whether it
/// got to the end.
pub(super) fn drive(
    iterator: &JsValue,
    context: &mut Context,
    mut visit: impl FnMut(JsValue, &mut Context) -> JsResult<ControlFlow<()>>,
) -> JsResult<bool> {
    let object = as_result(iterator)?;
    let next = object.get(next_key(), context)?;
    let untouched = untouched(context);
    let is_next = |known: &Option<JsValue>| known.as_ref() == Some(&next);
    let map = object.clone().downcast::<Walk<true>>().ok().filter(|_| is_next(&untouched.map_next));
    let set =
        object.clone().downcast::<Walk<false>>().ok().filter(|_| is_next(&untouched.set_next));
    loop {
        let item = match (&map, &set) {
            (Some(walk), _) => Walk::advance(walk, context),
            (_, Some(walk)) => Walk::advance(walk, context),
            _ => {
                let result = as_result(&callable(&next)?.call(iterator, &[], context)?)?;
                let done = result.get(js_string!("done"), context)?.to_boolean();
                (!done).then(|| result.get(js_string!("value"), context)).transpose()?
            }
        };
        let Some(item) = item else { return Ok(true) };
        let visited = visit(item, context);
        if let Ok(Break(())) | Err(_) = visited {
            let closed = close(&object, context);
            return visited.and(closed).map(|()| false);
        }
    }
}

/// Tells an iterator that no more is wanted of it.
pub(super) fn close(iterator: &JsObject, context: &mut Context) -> JsResult<()> {
    let Some(method) = get_method(iterator, js_string!("return"), context)? else { return Ok(()) };
    as_result(&method.call(&iterator.clone().into(), &[], context)?).map(drop)
}

fn as_result(value: &JsValue) -> JsResult<JsObject> {
    let refuse = || js_error!(TypeError: "Iterator result {} is not an object", value.display());
    value.as_object().ok_or_else(refuse)
}
