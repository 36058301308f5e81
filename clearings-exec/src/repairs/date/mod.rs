//! Reads and writes dates as Node does in UTC.
//!
//! Stock Boa reads three spellings of a date and gives NaN for the rest, and leaves the zone's
//! name out when it writes one.

mod fields;
mod parse;
#[cfg(test)]
mod tests;

use boa_engine::builtins::date::Date;
use boa_engine::value::PreferredType;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};

use self::parse::parse;
use super::method::replace_body;
use super::replace;

pub(super) fn install(context: &mut Context) {
    let date = context.intrinsics().constructors().date();
    let (constructor, prototype) = (date.constructor(), date.prototype());
    replace_body(&constructor, construct, context);
    replace(&constructor, js_string!("parse"), date_parse, context);
    replace(&prototype, js_string!("toString"), with_zone_name, context);
    replace(&prototype, js_string!("toTimeString"), with_zone_name, context);
}

fn construct(
    new_target: &JsValue,
    args: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let Some(target) = new_target.as_object() else {
        return with_zone_name(new_target, &[], stock, context);
    };
    let date = match args {
        [value] if !value.as_object().is_some_and(|object| object.is::<Date>()) => {
            let value = value.to_primitive(context, PreferredType::Default)?;
            let time = value
                .as_string()
                .map_or(Ok(value), |text| parse(text.as_str()).map(JsValue::from))?;
            stock.construct(&[time], Some(&target), context)
        }
        _ => stock.construct(args, Some(&target), context),
    };
    Ok(date?.into())
}

fn date_parse(
    _: &JsValue,
    args: &[JsValue],
    _: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    Ok(parse(args.get_or_undefined(0).to_string(context)?.as_str())?.into())
}

fn with_zone_name(
    this: &JsValue,
    _: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let text = stock.call(this, &[], context)?.to_string(context)?;
    if text == "Invalid Date" {
        return Ok(text.into());
    }
    Ok(js_string!(&text, &js_string!(" (Coordinated Universal Time)")).into())
}
