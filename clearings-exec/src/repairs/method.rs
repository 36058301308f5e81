//! Puts a native function in the place of a built-in method, and what such functions share.

use boa_engine::context::intrinsics::StandardConstructor;
use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::object::{FunctionObjectBuilder, NativeObject};
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction, js_error, js_string};

/// A replacement's body. It takes `this`, the arguments and the stock function, which it can call
/// for the cases that it leaves alone.
pub(crate) type Method = fn(&JsValue, &[JsValue], &JsObject, &mut Context) -> JsResult<JsValue>;

/// Replaces the method `key` of `holder`, or its getter if it is an accessor, and returns the new
/// function. That has the stock function's `name` and `length`, and is no constructor.
pub(crate) fn replace(
    holder: &JsObject,
    key: impl Into<PropertyKey>,
    method: Method,
    context: &mut Context,
) -> JsObject {
    let key = key.into();
    let property = holder.borrow().properties().get(&key).expect("Boa has the built-in");
    let stock = property.value().or(property.get()).and_then(JsValue::as_object);
    let stock = stock.expect("the built-in is a function");
    let name = own_value(&stock, &js_string!("name").into()).and_then(|name| name.as_string());
    let length = own_value(&stock, &js_string!("length").into()).and_then(|n| n.as_i32());

    let native = NativeFunction::from_copy_closure_with_captures(method, stock);
    let function: JsObject = FunctionObjectBuilder::new(context.realm(), native)
        .name(name.unwrap_or_default())
        .length(length.and_then(|n| usize::try_from(n).ok()).unwrap_or_default())
        .build()
        .into();

    let builder = PropertyDescriptor::builder()
        .maybe_enumerable(property.enumerable())
        .maybe_configurable(property.configurable());
    let builder = if property.is_accessor_descriptor() {
        builder.get(function.clone()).maybe_set(property.set().cloned())
    } else {
        builder.value(function.clone()).maybe_writable(property.writable())
    };
    holder.insert_property(key, builder);
    function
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

/// Gives a new object a plain property, without the checks of a definition.
pub(crate) fn add_value(object: &JsObject, key: impl Into<PropertyKey>, value: impl Into<JsValue>) {
    let property = PropertyDescriptor::builder().value(value);
    object.insert_property(key, property.writable(true).enumerable(true).configurable(true));
}

/// Puts `body` in the place of a global constructor and returns the new function, which takes over
/// the stock one's prototype and static members. `body` gets `new.target` in the place of `this`.
pub(crate) fn replace_constructor(
    stock: &StandardConstructor,
    body: NativeFunctionPointer,
    context: &mut Context,
) -> JsObject {
    let (old, prototype) = (stock.constructor(), stock.prototype());
    let name = own_value(&old, &js_string!("name").into()).and_then(|name| name.as_string());
    let name = name.expect("a built-in constructor has a name");
    let builder = FunctionObjectBuilder::new(context.realm(), NativeFunction::from_fn_ptr(body));
    let new: JsObject = builder.name(name.clone()).constructor(true).build().into();
    let old = old.borrow();
    for key in old.shape().keys() {
        new.insert_property(key.clone(), old.properties().get(&key).unwrap_or_default());
    }
    set_method(&prototype, js_string!("constructor"), &new);
    set_method(&context.global_object(), name, &new);
    new
}

/// Sets a property with the attributes that built-in methods have.
pub(crate) fn set_method(holder: &JsObject, key: impl Into<PropertyKey>, function: &JsObject) {
    let property = PropertyDescriptor::builder().value(function.clone());
    holder.insert_property(key, property.writable(true).enumerable(false).configurable(true));
}

/// The prototype that `new.target` asks for, if it names one.
pub(crate) fn prototype_for(
    new_target: &JsValue,
    context: &mut Context,
) -> JsResult<Option<JsObject>> {
    let Some(target) = new_target.as_object() else { return Ok(None) };
    Ok(target.get(js_string!("prototype"), context)?.into_object())
}
