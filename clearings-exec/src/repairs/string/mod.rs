//! Linear-time string methods.
//!
//! Stock `index_of` walks from the start of the string to its offset, which makes `split`,
//! `replaceAll` and loops over `indexOf` quadratic.

mod piece;
mod recent;
mod replace;
#[cfg(test)]
mod tests;
mod text;

use boa_engine::object::builtins::JsArray;
use boa_engine::string::JsStrVariant::{Latin1, Utf16};
use boa_engine::value::IntegerOrInfinity;
use boa_engine::{
    Context, JsArgs, JsNativeError, JsObject, JsResult, JsStr, JsString, JsSymbol, JsValue,
    js_string,
};

pub(crate) use self::piece::piece;
pub(crate) use self::recent::Recent;
pub(crate) use self::replace::{Replacement, Splice};
pub(crate) use self::text::Builder;
use self::text::find;
use super::method::{Answer, Method};
use super::native::get_method;
use super::regexp::{self, Found};

/// The longest string that Node makes.
const MAX_LENGTH: usize = (1 << 29) - 24;

pub(super) fn install(context: &mut Context) {
    let prototype = context.intrinsics().constructors().string().prototype();
    let methods: [(JsString, Method); _] = [
        (js_string!("indexOf"), index_of),
        (js_string!("includes"), includes),
        (js_string!("split"), split),
        (js_string!("replace"), replace_first),
        (js_string!("replaceAll"), replace_all),
        (js_string!("slice"), slice),
        (js_string!("substring"), substring),
        (js_string!("substr"), substr),
        (js_string!("repeat"), repeat),
        (js_string!("toLowerCase"), |this, args, stock, context| {
            map_ascii(this, <[u8]>::to_ascii_lowercase)
                .map_or_else(|| stock.call(this, args, context), Ok)
        }),
        (js_string!("toUpperCase"), |this, args, stock, context| {
            map_ascii(this, <[u8]>::to_ascii_uppercase)
                .map_or_else(|| stock.call(this, args, context), Ok)
        }),
    ];
    for (name, method) in methods {
        super::replace(&prototype, name, method, context);
    }
}

/// The string that a method was called on.
pub(super) fn this_string(this: &JsValue, context: &mut Context) -> JsResult<JsString> {
    this.require_object_coercible()?.to_string(context)
}

/// Hands the call to the first argument, if that is an object with the method `protocol`.
pub(super) fn delegate<const ARGS: usize>(
    protocol: JsSymbol,
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<Option<JsValue>> {
    this.require_object_coercible()?;
    let Some(pattern) = args.get_or_undefined(0).as_object() else { return Ok(None) };
    let Some(method) = get_method(&pattern, protocol, context)? else { return Ok(None) };
    let passed = [this.clone(), args.get_or_undefined(1).clone()];
    method.call(&args[0], &passed[..ARGS], context).map(Some)
}

/// An argument as an integer. Infinities become the nearest `i64`.
fn integer(value: &JsValue, context: &mut Context) -> JsResult<i64> {
    if let Some(small) = value.as_i32() {
        return Ok(small.into());
    }
    Ok(match value.to_integer_or_infinity(context)? {
        IntegerOrInfinity::Integer(integer) => integer,
        IntegerOrInfinity::PositiveInfinity => i64::MAX,
        IntegerOrInfinity::NegativeInfinity => i64::MIN,
    })
}

/// An argument as a position from 0 to `length`.
pub(super) fn position(value: &JsValue, length: usize, context: &mut Context) -> JsResult<usize> {
    Ok(usize::try_from(integer(value, context)?).map_or(0, |at| at.min(length)))
}

/// An argument as a position from 0 to `length`, counted from the end if it is negative.
pub(super) fn relative(value: &JsValue, length: usize, context: &mut Context) -> JsResult<usize> {
    let integer = integer(value, context)?;
    let distance = usize::try_from(integer.unsigned_abs()).map_or(length, |n| n.min(length));
    Ok(if integer < 0 { length - distance } else { distance })
}

/// The argument at `index`, unless it is missing or `undefined`.
pub(super) fn given(args: &[JsValue], index: usize) -> Option<&JsValue> {
    args.get(index).filter(|value| !value.is_undefined())
}

fn search(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<Option<usize>> {
    let text = this_string(this, context)?;
    let needle = args.get_or_undefined(0).to_string(context)?;
    let from = given(args, 1).map_or(Ok(0), |from| position(from, text.len(), context))?;
    Ok(find(text.as_str(), needle.as_str(), from))
}

fn index_of(this: &JsValue, args: &[JsValue], _: &JsObject, context: &mut Context) -> Answer {
    Ok(search(this, args, context)?.map_or(JsValue::new(-1), JsValue::new))
}

fn includes(this: &JsValue, args: &[JsValue], stock: &JsObject, context: &mut Context) -> Answer {
    if args.get_or_undefined(0).is_object() {
        return stock.call(this, args, context);
    }
    Ok(search(this, args, context)?.is_some().into())
}

/// The `limit` argument of `split`.
pub(super) fn split_limit(args: &[JsValue], context: &mut Context) -> JsResult<usize> {
    Ok(given(args, 1).map_or(Ok(u32::MAX), |limit| limit.to_u32(context))? as usize)
}

fn split(this: &JsValue, args: &[JsValue], _: &JsObject, context: &mut Context) -> Answer {
    if let Some(result) = delegate::<2>(JsSymbol::split(), this, args, context)? {
        return Ok(result);
    }
    let text = this.to_string(context)?;
    let limit = split_limit(args, context)?;
    let Some(separator) = given(args, 0) else {
        return Ok(JsArray::from_iter([text.into()].into_iter().take(limit), context).into());
    };
    let separator = separator.to_string(context)?;
    if separator.is_empty() {
        let units = (0..text.len().min(limit)).map(|at| piece(&text, at..at + 1).into());
        return Ok(JsArray::from_iter(units, context).into());
    }
    let mut next = Some(0);
    let pieces = std::iter::from_fn(|| {
        let start = next?;
        let end = find(text.as_str(), separator.as_str(), start);
        next = end.map(|end| end + separator.len());
        Some(piece(&text, start..end.unwrap_or(text.len())).into())
    });
    Ok(JsArray::from_iter(pieces.take(limit), context).into())
}

fn replace_first(this: &JsValue, args: &[JsValue], _: &JsObject, context: &mut Context) -> Answer {
    replace_up_to(1, this, args, context)
}

fn replace_all(this: &JsValue, args: &[JsValue], _: &JsObject, context: &mut Context) -> Answer {
    regexp::require_global("replaceAll", args.get_or_undefined(0), context)?;
    replace_up_to(usize::MAX, this, args, context)
}

fn replace_up_to(count: usize, this: &JsValue, args: &[JsValue], context: &mut Context) -> Answer {
    if let Some(result) = delegate::<2>(JsSymbol::replace(), this, args, context)? {
        return Ok(result);
    }
    let text = this.to_string(context)?;
    let needle = args.get_or_undefined(0).to_string(context)?;
    let replacement = Replacement::new(args.get_or_undefined(1), context)?;
    let mut splice = Splice::new(&text, &replacement);
    let mut from = 0;
    for _ in 0..count {
        let Some(at) = find(text.as_str(), needle.as_str(), from) else { break };
        let groups = [Some(at..at + needle.len())];
        splice.replace(Found { text: &text, groups: &groups, names: &[] }, context)?;
        from = at + needle.len().max(1);
    }
    Ok(splice.finish())
}

fn slice(this: &JsValue, args: &[JsValue], _: &JsObject, context: &mut Context) -> Answer {
    let text = this_string(this, context)?;
    let start = relative(args.get_or_undefined(0), text.len(), context)?;
    let end = given(args, 1).map_or(Ok(text.len()), |end| relative(end, text.len(), context))?;
    Ok(piece(&text, start..end.max(start)).into())
}

fn substring(this: &JsValue, args: &[JsValue], _: &JsObject, context: &mut Context) -> Answer {
    let text = this_string(this, context)?;
    let start = position(args.get_or_undefined(0), text.len(), context)?;
    let end = given(args, 1).map_or(Ok(text.len()), |end| position(end, text.len(), context))?;
    Ok(piece(&text, start.min(end)..start.max(end)).into())
}

fn substr(this: &JsValue, args: &[JsValue], _: &JsObject, context: &mut Context) -> Answer {
    let text = this_string(this, context)?;
    let start = relative(args.get_or_undefined(0), text.len(), context)?;
    let rest = text.len() - start;
    let length = given(args, 1).map_or(Ok(rest), |length| position(length, rest, context))?;
    Ok(piece(&text, start..start + length).into())
}

fn repeat(this: &JsValue, args: &[JsValue], _: &JsObject, context: &mut Context) -> Answer {
    let refuse = |message: String| Err(JsNativeError::range().with_message(message).into());
    let text = this_string(this, context)?;
    let number = JsValue::new(args.get_or_undefined(0).to_number(context)?);
    let count = usize::try_from(integer(&number, context)?).ok();
    let Some(count) = count.filter(|_| number != JsValue::positive_infinity()) else {
        return refuse(format!("Invalid count value: {}", number.display()));
    };
    if text.len().saturating_mul(count) > MAX_LENGTH {
        return refuse("Invalid string length".into());
    }
    Ok(match text.variant() {
        _ if text.is_empty() => text.into(),
        Latin1(bytes) => JsStr::latin1(&bytes.repeat(count)).into(),
        Utf16(units) => JsStr::utf16(&units.repeat(count)).into(),
    })
}

/// Changes the case of an ASCII string without the stock detour through UTF-8 and UTF-16.
fn map_ascii(this: &JsValue, map: fn(&[u8]) -> Vec<u8>) -> Option<JsValue> {
    match this.as_string()?.variant() {
        Latin1(bytes) if bytes.is_ascii() => Some(JsStr::latin1(&map(bytes)).into()),
        _ => None,
    }
}
