//! The small globals of Node that are no part of the language, and so none of Boa.

mod clone;
mod encoding;
mod search_params;
#[cfg(test)]
mod tests;
mod url;

use boa_engine::job::PromiseJob;
use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::{Context, JsArgs, JsError, JsNativeError, JsResult, JsValue, js_string};

use super::class::{Class, define_lazy_global};
use super::native::{define, define_method, string, type_error};

const FUNCTIONS: [(&str, usize, NativeFunctionPointer); 4] = [
    ("atob", 1, encoding::atob),
    ("btoa", 1, encoding::btoa),
    ("queueMicrotask", 1, queue_microtask),
    ("structuredClone", 1, clone::structured_clone),
];

pub(super) fn install(context: &mut Context) {
    for function in FUNCTIONS {
        define_method(&context.global_object(), function, context);
    }
    define_lazy_global("TextDecoder", encoding::TextDecoder::constructor, context);
    define_lazy_global("TextEncoder", encoding::TextEncoder::constructor, context);
    define_lazy_global("URL", url::Url::constructor, context);
    define_lazy_global("URLSearchParams", search_params::SearchParams::constructor, context);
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
