//! Puts a native function in the place of a built-in method.

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction, js_string};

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
