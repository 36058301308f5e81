//! Makes and reads the engine's values, properties and errors from Rust.

use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::object::{FunctionObjectBuilder, NativeObject};
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{
    Context, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue, NativeFunction,
    js_error, js_string,
};

pub(super) fn type_error(message: impl Into<String>) -> JsError {
    JsNativeError::typ().with_message(message.into()).into()
}

pub(super) fn range_error(message: impl Into<String>) -> JsError {
    JsNativeError::range().with_message(message.into()).into()
}

/// Rust's text as a JavaScript value.
pub(super) fn string(text: impl AsRef<str>) -> JsValue {
    JsString::from(text.as_ref()).into()
}

/// A required argument as Rust's text. A lone surrogate becomes U+FFFD, as in the web's standards.
pub(super) fn text_argument(
    args: &[JsValue],
    at: usize,
    context: &mut Context,
) -> JsResult<String> {
    let value =
        args.get(at).ok_or_else(|| type_error(format!("Argument {} is missing", at + 1)))?;
    Ok(value.to_string(context)?.to_std_string_lossy())
}

/// A plain object with these properties.
pub(super) fn record<'a>(
    fields: impl IntoIterator<Item = (&'a str, JsValue)>,
    context: &mut Context,
) -> JsValue {
    let object = JsObject::with_object_proto(context.intrinsics());
    for (name, value) in fields {
        add_value(&object, JsString::from(name), value);
    }
    object.into()
}

pub(super) fn function(
    name: &str,
    length: usize,
    body: NativeFunction,
    context: &Context,
) -> JsObject {
    FunctionObjectBuilder::new(context.realm(), body).name(name).length(length).build().into()
}

/// Adds a writable property that loops do not show, as built-ins are.
pub(super) fn define(holder: &JsObject, key: impl Into<PropertyKey>, value: impl Into<JsValue>) {
    holder.insert_property(key, writable(value.into(), false));
}

/// Gives a new object a plain property, without the checks of a definition.
pub(super) fn add_value(object: &JsObject, key: impl Into<PropertyKey>, value: impl Into<JsValue>) {
    object.insert_property(key, writable(value.into(), true));
}

fn writable(value: JsValue, enumerable: bool) -> PropertyDescriptor {
    let property = PropertyDescriptor::builder().value(value).writable(true);
    property.enumerable(enumerable).configurable(true).build()
}

pub(crate) fn define_method(
    holder: &JsObject,
    (name, length, body): (&str, usize, NativeFunctionPointer),
    context: &Context,
) {
    let body = NativeFunction::from_fn_ptr(body);
    define(holder, JsString::from(name), function(name, length, body, context));
}

pub(super) fn define_accessor(holder: &JsObject, name: &str, get: JsObject, set: Option<JsObject>) {
    let set = set.map_or_else(JsValue::undefined, JsValue::from);
    let property = PropertyDescriptor::builder().get(get).set(set);
    holder.insert_property(JsString::from(name), property.enumerable(false).configurable(true));
}

/// The value of an own data property, read without running any JavaScript.
pub(crate) fn own_value(object: &JsObject, key: &PropertyKey) -> Option<JsValue> {
    object.borrow().properties().get(key)?.value().cloned()
}

/// The method `key` of `object`, or none if the property is `null` or `undefined`.
pub(crate) fn get_method(
    object: &JsObject,
    key: impl Into<PropertyKey>,
    context: &mut Context,
) -> JsResult<Option<JsObject>> {
    let value = object.get(key, context)?;
    if value.is_null_or_undefined() { Ok(None) } else { callable(&value).map(Some) }
}

/// `value` as a function, or the error that Node gives for anything else.
pub(crate) fn callable(value: &JsValue) -> JsResult<JsObject> {
    let refuse = || js_error!(TypeError: "{} is not a function", value.display());
    value.as_callable().ok_or_else(refuse)
}

/// A new object that shares its shape with others like it, as the inline caches need.
pub(crate) fn new_object<T: NativeObject>(
    prototype: Option<JsObject>,
    data: T,
    context: &Context,
) -> JsObject {
    JsObject::new(context.root_shape(), prototype, data).upcast()
}

/// The prototype that `new.target` asks for, if it names one.
pub(crate) fn prototype_for(
    new_target: &JsValue,
    context: &mut Context,
) -> JsResult<Option<JsObject>> {
    let Some(target) = new_target.as_object() else { return Ok(None) };
    Ok(target.get(js_string!("prototype"), context)?.into_object())
}

/// The value or the getter of an own property, if that is an object.
pub(super) fn own_function(object: &JsObject, key: &PropertyKey) -> Option<JsObject> {
    let property = object.borrow().properties().get(key)?;
    property.value().or(property.get())?.as_object()
}

/// A number in the form that Boa is quickest with: it turns a float into text to use it as an index.
#[expect(clippy::cast_possible_truncation, reason = "the result is compared with the original")]
pub(super) fn number(value: f64) -> JsValue {
    let integer = value as i32;
    if f64::from(integer).to_bits() == value.to_bits() { integer.into() } else { value.into() }
}
