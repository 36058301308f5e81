//! Gives a built-in function a new body.

use boa_engine::native_function::NativeFunctionObject;
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction};

use super::native::{new_object, own_function};

/// What a built-in function returns or throws.
pub(super) type Answer = JsResult<JsValue>;

/// A replacement's body. It takes `this`, the arguments and the stock function, which it can call
/// for the cases that it leaves alone. A constructor's `this` is `new.target`.
pub(crate) type Method = fn(&JsValue, &[JsValue], &JsObject, &mut Context) -> Answer;

/// Replaces the method `key` of `holder`, or its getter if it is an accessor. See [`replace_body`].
pub(crate) fn replace(
    holder: &JsObject,
    key: impl Into<PropertyKey>,
    body: Method,
    context: &Context,
) -> JsObject {
    replace_body(&own_function(holder, &key.into()).expect("Boa has the built-in"), body, context)
}

/// Replaces what a built-in function does, and returns a function that does what it did.
///
/// It keeps its identity and its properties, so its `name`, its `length` and its other names, such
/// as `Symbol.iterator`, need no care.
pub(super) fn replace_body(target: &JsObject, body: Method, context: &Context) -> JsObject {
    let native = |object: &JsObject| {
        object.downcast_ref::<NativeFunctionObject>().expect("the function is native").clone()
    };
    let stock = new_object(None, native(target), context);
    let body = NativeFunction::from_copy_closure_with_captures(body, stock.clone());
    let replacement = FunctionObjectBuilder::new(context.realm(), body);
    let replacement = replacement.constructor(target.is_constructor()).build();
    *target.downcast_mut().expect("the function is native") = native(&replacement);
    stock
}
