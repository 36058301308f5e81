//! Strings that can grow without being copied, for the code that [`super::appends`] writes.
//!
//! A rope is an object that stands for a string. It lives only in variables whose every read is
//! rewritten, or behind an accessor, so a routine never sees one.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::value::PreferredType;
use boa_engine::{
    Context, Finalize, JsArgs, JsData, JsNativeError, JsObject, JsResult, JsString, JsValue,
    NativeFunction, Trace, js_string,
};

use super::tails::TAIL;
use crate::repairs::own_value;
use crate::repairs::string::Builder;

/// A shorter string is cheaper to copy than to keep as a rope.
pub(super) const SHORTEST: usize = 2048;

/// The first `length` units of a buffer that longer ropes may share.
#[derive(Trace, Finalize, JsData)]
struct Rope {
    // Neither this nor `flat` holds a collected value.
    #[unsafe_ignore_trace]
    buffer: Rc<RefCell<Builder>>,
    length: usize,
    #[unsafe_ignore_trace]
    flat: OnceCell<JsString>,
}

impl Rope {
    fn new(start: &JsString) -> Self {
        let mut buffer = Builder::with_capacity(2 * start.len());
        buffer.push(start.as_str());
        Self { buffer: Rc::new(RefCell::new(buffer)), length: start.len(), flat: OnceCell::new() }
    }

    fn flat(&self) -> &JsString {
        self.flat.get_or_init(|| self.buffer.borrow().text().get_expect(..self.length).into())
    }

    fn with(&self, piece: &JsString) -> JsValue {
        if self.buffer.borrow().text().len() != self.length {
            // Another append got to the end of the buffer first.
            return Self::new(self.flat()).with(piece);
        }
        self.buffer.borrow_mut().push(piece.as_str());
        let (buffer, length) = (Rc::clone(&self.buffer), self.length + piece.len());
        JsObject::from_proto_and_data(None, Self { buffer, length, flat: OnceCell::new() }).into()
    }
}

fn with_rope<T>(value: &JsValue, read: impl FnOnce(&Rope) -> T) -> Option<T> {
    Some(read(&*value.as_object()?.downcast_ref::<Rope>()?))
}

fn flatten(value: &JsValue) -> JsValue {
    with_rope(value, |rope| rope.flat().clone().into()).unwrap_or_else(|| value.clone())
}

fn is_text(value: &JsValue) -> bool {
    value.is_string() || with_rope(value, |_| ()).is_some()
}

/// `left + piece` for a `left` that is a string or a rope.
fn join(left: &JsValue, piece: &JsString) -> JsValue {
    match left.as_string() {
        Some(text) if text.len() < SHORTEST => js_string!(&text, piece).into(),
        Some(text) => Rope::new(&text).with(piece),
        None => with_rope(left, |rope| rope.with(piece)).unwrap_or_default(),
    }
}

fn add(left: &JsValue, right: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    if !is_text(left) {
        return left.add(right, context);
    }
    Ok(join(left, &right.to_primitive(context, PreferredType::Default)?.to_string(context)?))
}

/// `left + right`, where `left` and the result may be ropes.
pub(super) fn append(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    add(args.get_or_undefined(0), args.get_or_undefined(1), context)
}

/// `left.concat(right)`, where `left` and the result may be ropes.
pub(super) fn concat(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (left, right) = (args.get_or_undefined(0), args.get_or_undefined(1));
    if is_text(left) {
        return Ok(join(left, &right.to_string(context)?));
    }
    let method = left.to_object(context)?.get(js_string!("concat"), context)?.as_callable();
    let method =
        method.ok_or_else(|| JsNativeError::typ().with_message("concat is not a function"))?;
    method.call(left, std::slice::from_ref(right), context)
}

/// The string that a rope stands for. Any other value is returned as it is.
pub(super) fn flat(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    Ok(flatten(args.get_or_undefined(0)))
}

/// The last [`TAIL`] units of a rope. Any other value is returned as it is.
pub(super) fn tail(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    let value = args.get_or_undefined(0);
    let end = |rope: &Rope| {
        let range = rope.length - usize::from(TAIL)..rope.length;
        JsString::from(rope.buffer.borrow().text().get_expect(range)).into()
    };
    Ok(with_rope(value, end).unwrap_or_else(|| value.clone()))
}

/// `` `${value}` ``, where the value and the result may be ropes.
pub(super) fn text(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let value = args.get_or_undefined(0);
    if is_text(value) { Ok(value.clone()) } else { value.to_string(context).map(JsValue::from) }
}

/// `value.length`, where the value may be a rope.
pub(super) fn length(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let value = args.get_or_undefined(0);
    match with_rope(value, |rope| rope.length) {
        Some(length) => Ok(length.into()),
        None => value.to_object(context)?.get(js_string!("length"), context),
    }
}

/// The object whose element 0 is the value of a property that has held a rope. It is in turn
/// element 0 of the property's getter.
fn cell(object: &JsValue, key: &PropertyKey) -> Option<JsObject> {
    let getter = object.as_object()?.borrow().properties().get(key)?.get()?.as_object()?;
    own_value(&getter, &0.into())?.as_object()
}

/// `object[key]`, which may be a rope.
pub(super) fn peek(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (object, key) =
        (args.get_or_undefined(0), args.get_or_undefined(1).to_property_key(context)?);
    match cell(object, &key) {
        Some(cell) => cell.get(0, context),
        None => object.to_object(context)?.get(key, context),
    }
}

/// `object[key] = left + right`, where `left` may be a rope. A plain property that comes to hold a
/// rope is turned into an accessor that gives the string.
pub(super) fn store(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (object, key) =
        (args.get_or_undefined(0), args.get_or_undefined(1).to_property_key(context)?);
    let value = add(args.get_or_undefined(2), args.get_or_undefined(3), context)?;
    if let Some(cell) = cell(object, &key) {
        return cell.set(0, value, true, context).map(JsValue::from);
    }
    let Some(object) = object.as_object() else {
        return Err(JsNativeError::typ()
            .with_message(format!("cannot set {key} on a primitive"))
            .into());
    };
    let is_plain = || {
        let property = object.borrow().properties().get(&key);
        object.is_ordinary() && property.is_some_and(|it| it.writable() == Some(true))
    };
    if !(value.is_object() && is_plain()) {
        return object.set(key, flatten(&value), true, context).map(JsValue::from);
    }

    let cell = JsObject::with_null_proto();
    cell.set(0, value, true, context)?;
    let accessor = |function: fn(&JsValue, &[JsValue], &JsObject, &mut Context) -> _| {
        let function = NativeFunction::from_copy_closure_with_captures(function, cell.clone());
        FunctionObjectBuilder::new(context.realm(), function).build()
    };
    let getter = accessor(|_, _, cell, context| Ok(flatten(&cell.get(0, context)?)));
    let setter = accessor(|_, args, cell, context| {
        cell.set(0, args.get_or_undefined(0).clone(), true, context).map(JsValue::from)
    });
    getter.set(0, cell, true, context)?;
    let accessor = PropertyDescriptor::builder().get(getter).set(setter);
    object.define_property_or_throw(key, accessor, context).map(JsValue::from)
}
