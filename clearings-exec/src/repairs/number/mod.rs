//! Conversions between numbers and text, and `Math`.

mod digits;
mod math;
#[cfg(test)]
mod tests;
mod text;

use boa_engine::value::PreferredType;
use boa_engine::{Context, JsArgs, JsNativeError, JsObject, JsResult, JsValue};

pub(crate) use self::math::pow;
pub(crate) use self::text::{is_space, string_to_number};
use super::method::{Method, replace_body};
use super::native::{self, type_error};

pub(super) fn install(context: &mut Context) {
    let constructors = context.intrinsics().constructors();
    let objects = context.intrinsics().objects();
    let replacements: [(JsObject, Method); 6] = [
        (constructors.number().constructor(), number),
        (constructors.bigint().constructor(), bigint),
        (objects.parse_int().into(), parse_int),
        (objects.parse_float().into(), parse_float),
        (objects.is_nan().into(), |_, args, _, context| {
            Ok(to_number(args.get_or_undefined(0), context)?.is_nan().into())
        }),
        (objects.is_finite().into(), |_, args, _, context| {
            Ok(to_number(args.get_or_undefined(0), context)?.is_finite().into())
        }),
    ];
    for (function, body) in replacements {
        replace_body(&function, body, context);
    }
    digits::install(context);
    math::install(context);
}

/// The standard's `ToNumber`.
pub(crate) fn to_number(value: &JsValue, context: &mut Context) -> JsResult<f64> {
    if let Some(number) = value.as_number() {
        return Ok(number);
    }
    let value = value.to_primitive(context, PreferredType::Number)?;
    match value.as_string() {
        Some(text) => Ok(string_to_number(text.as_str())),
        None => value.to_number(context),
    }
}

/// The number that a method of `Number.prototype` was called on.
pub(super) fn this_number(this: &JsValue) -> JsResult<f64> {
    let boxed = || this.as_object()?.downcast_ref::<f64>().map(|number| *number);
    this.as_number().or_else(boxed).ok_or_else(|| type_error("'this' is not a number"))
}

fn number(
    new_target: &JsValue,
    args: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let value = match args.first() {
        Some(value) => value.to_primitive(context, PreferredType::Number)?,
        None => 0.into(),
    };
    let value = match value.as_bigint() {
        Some(integer) => integer.to_f64().into(),
        None => native::number(to_number(&value, context)?),
    };
    match new_target.as_object() {
        Some(new_target) => Ok(stock.construct(&[value], Some(&new_target), context)?.into()),
        None => Ok(value),
    }
}

fn bigint(
    new_target: &JsValue,
    args: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    if new_target.is_object() {
        return Err(type_error("BigInt is not a constructor"));
    }
    let value = args.get_or_undefined(0).to_primitive(context, PreferredType::Number)?;
    let Some(text) = value.as_string() else { return stock.call(new_target, &[value], context) };
    text::string_to_bigint(text.as_str()).map(JsValue::from).ok_or_else(|| {
        let message = format!("Cannot convert {} to a BigInt", text.to_std_string_lossy());
        JsNativeError::syntax().with_message(message).into()
    })
}

fn parse_int(
    _: &JsValue,
    args: &[JsValue],
    _: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let text = args.get_or_undefined(0).to_string(context)?;
    let radix = args.get_or_undefined(1).to_u32(context)?;
    Ok(native::number(text::parse_int(text.as_str(), radix)))
}

fn parse_float(
    _: &JsValue,
    args: &[JsValue],
    _: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    Ok(text::parse_float(args.get_or_undefined(0).to_string(context)?.as_str()).into())
}
