//! One JSON parser, for `JSON.parse` and for data, and a quick path for `JSON.stringify`.
//!
//! Stock `JSON.parse` compiles its text as a script. It is slow, and refuses lone surrogates and
//! more than 128 levels.

mod error;
mod parser;
mod source;
#[cfg(test)]
mod tests;
mod writer;

use boa_engine::property::PropertyKey;
use boa_engine::string::JsStrVariant::{Latin1, Utf16};
use boa_engine::{
    Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_error, js_string,
};

pub(crate) use self::error::DataError;
use self::source::Script;
use super::native::add_value;
use super::{own_value, replace};

/// How deep a reviver is taken. Node's stack ends at about this depth.
const REVIVER_DEPTH: usize = 3000;

/// How much stack a replacer is followed for: several times the depth that Node reaches.
const REPLACER_STACK_BYTES: usize = 16 << 20;

pub(super) fn install(context: &mut Context) {
    let json = context.intrinsics().objects().json();
    replace(&json, js_string!("parse"), parse, context);
    replace(&json, js_string!("stringify"), stringify, context);
}

fn stringify(
    this: &JsValue,
    args: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let [value, replacer, space] = [0, 1, 2].map(|at| args.get_or_undefined(at));
    let spaces = if space.is_undefined() { Some(0) } else { space.as_i32() };
    if let Some(indent @ ..=10) = spaces.and_then(|count| usize::try_from(count).ok())
        && replacer.is_null_or_undefined()
        && !value.is_undefined()
        && let Some(text) = writer::write(value, indent, context)
    {
        return Ok(text.into());
    }
    match replacer.as_callable() {
        Some(replacer) => {
            stock.call(this, &[value.clone(), bounded(replacer, context), space.clone()], context)
        }
        None => stock.call(this, args, context),
    }
}

/// A replacer can make new levels for ever, and the stock writer would follow it off the stack.
fn bounded(replacer: JsObject, context: &Context) -> JsValue {
    let floor = stacker::remaining_stack().map(|bytes| bytes.saturating_sub(REPLACER_STACK_BYTES));
    let guard = NativeFunction::from_copy_closure_with_captures(
        move |this, args, replacer: &JsObject, context| {
            if stacker::remaining_stack() < floor {
                return Err(js_error!(RangeError: "Maximum call stack size exceeded"));
            }
            replacer.call(this, args, context)
        },
        replacer,
    );
    guard.to_js_function(context.realm()).into()
}

/// Parses a file or an input. Integers that a number cannot hold exactly become `BigInt`, and
/// `NaN`, `Infinity` and `-Infinity` are read as Python writes them.
pub(crate) fn parse_data(text: &str, context: &mut Context) -> Result<JsValue, DataError> {
    parser::parse(text, context).map_err(|fault| fault.in_data(text))
}

fn parse(
    this: &JsValue,
    args: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let reviver = args.get_or_undefined(1).as_callable();
    // Only the stock parser keeps each value's source text for a reviver's third parameter.
    let parameters = reviver.as_ref().and_then(|f| own_value(f, &js_string!("length").into()));
    if parameters.and_then(|count| count.as_i32()) > Some(2) {
        return stock.call(this, args, context);
    }
    let text = args.get_or_undefined(0).to_string(context)?;
    let value = match text.variant() {
        Latin1(bytes) => parser::parse(&Script(&text, bytes), context),
        Utf16(units) => parser::parse(&Script(&text, units), context),
    }
    .map_err(|fault| fault.in_script(text.as_str()))?;
    let Some(reviver) = reviver else { return Ok(value) };
    let root = JsObject::with_object_proto(context.intrinsics());
    add_value(&root, js_string!(), value);
    revive(&root, js_string!().into(), &reviver, 0, context)
}

fn revive(
    holder: &JsObject,
    key: PropertyKey,
    reviver: &JsObject,
    depth: usize,
    context: &mut Context,
) -> JsResult<JsValue> {
    if depth > REVIVER_DEPTH {
        return Err(js_error!(RangeError: "Maximum call stack size exceeded"));
    }
    let value = holder.get(key.clone(), context)?;
    if let Some(object) = value.as_object() {
        for key in member_keys(&object, context)? {
            let revived = revive(&object, key.clone(), reviver, depth + 1, context)?;
            if revived.is_undefined() {
                // A reviver may have frozen the object, and the standard then carries on.
                object.delete_property_or_throw(key, context).ok();
            } else {
                object.create_data_property(key, revived, context)?;
            }
        }
    }
    let name = JsValue::from(key).to_string(context)?;
    reviver.call(&holder.clone().into(), &[name.into(), value], context)
}

/// The indices of an array, or the enumerable names of another object.
fn member_keys(object: &JsObject, context: &mut Context) -> JsResult<Vec<PropertyKey>> {
    if object.is_array() {
        let length = object.get(js_string!("length"), context)?.to_length(context)?;
        return Ok((0..length).map(PropertyKey::from).collect());
    }
    let mut keys = object.own_property_keys(context)?;
    let object = object.borrow();
    keys.retain(|key| {
        let enumerable = object.properties().get(key).and_then(|property| property.enumerable());
        !matches!(key, PropertyKey::Symbol(_)) && enumerable != Some(false)
    });
    Ok(keys)
}
