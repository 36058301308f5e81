//! The small globals of Node that are no part of the language, and so none of Boa.

mod clone;
mod encoding;
mod search_params;
#[cfg(test)]
mod tests;
mod url;

use boa_engine::job::PromiseJob;
use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::{
    Context, JsArgs, JsError, JsNativeError, JsResult, JsValue, NativeFunction, js_string,
};

use super::native::{
    Class, define, define_accessor, define_lazy_global, define_method, function, string,
    type_error, unsupported,
};

const FUNCTIONS: [(&str, usize, NativeFunctionPointer); 4] = [
    ("atob", 1, encoding::atob),
    ("btoa", 1, encoding::btoa),
    ("queueMicrotask", 1, queue_microtask),
    ("structuredClone", 1, clone::structured_clone),
];

/// The properties in which Node's `RegExp` keeps the last match.
const LAST_MATCH: &str =
    "$1 $2 $3 $4 $5 $6 $7 $8 $9 $_ $& $+ $` $' input lastMatch lastParen leftContext rightContext";

pub(super) fn install(context: &mut Context) {
    for function in FUNCTIONS {
        define_method(&context.global_object(), function, context);
    }
    define_lazy_global("TextDecoder", encoding::TextDecoder::constructor, context);
    define_lazy_global("TextEncoder", encoding::TextEncoder::constructor, context);
    define_lazy_global("URL", url::Url::constructor, context);
    define_lazy_global("URLSearchParams", search_params::SearchParams::constructor, context);

    let refuse = NativeFunction::from_fn_ptr(|_, _, _| {
        let instead = "Keep the result of `exec` or `match`, and read `match[1]`.";
        Err(unsupported("Reading the last match from RegExp, as in RegExp.$1,", instead))
    });
    let refuse = function("", 0, refuse, context);
    let regexp = context.intrinsics().constructors().regexp().constructor();
    for name in LAST_MATCH.split(' ') {
        define_accessor(&regexp, name, refuse.clone(), None);
    }
}

fn queue_microtask(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let task = args.get_or_undefined(0).as_callable();
    let task = task.ok_or_else(|| type_error("queueMicrotask needs a function"))?;
    let job = PromiseJob::new(move |context| task.call(&JsValue::undefined(), &[], context));
    context.enqueue_job(job.into());
    Ok(JsValue::undefined())
}

/// `error` with one more property, such as the `code` or `name` by which Node's are told apart.
fn marked(error: JsNativeError, (key, value): (&str, &str), context: &mut Context) -> JsError {
    let error = error.into_opaque(context);
    define(&error, js_string!(key), string(value));
    JsError::from_opaque(error.into())
}

/// What stands for a `DOMException` of that name.
fn named_error(name: &str, message: String, context: &mut Context) -> JsError {
    marked(JsNativeError::error().with_message(message), ("name", name), context)
}
