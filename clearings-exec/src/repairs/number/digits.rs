//! Writes a number with a given count of significant digits.
//!
//! Stock Boa's `toPrecision` loses numbers below 1e-100, and its `toExponential` rounds a half to
//! even where the standard rounds it up.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};

use super::{this_number, to_number};
use crate::repairs::native::{range_error, string};
use crate::repairs::replace;

/// No double has more significant decimal digits.
const EXACT_DIGITS: usize = 767;

pub(super) fn install(context: &mut Context) {
    let prototype = context.intrinsics().constructors().number().prototype();
    replace(&prototype, js_string!("toPrecision"), write::<false>, context);
    replace(&prototype, js_string!("toExponential"), write::<true>, context);
}

/// `toExponential`, or else `toPrecision`.
fn write<const EXPONENTIAL: bool>(
    this: &JsValue,
    args: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let (value, count) = (this_number(this)?, args.get_or_undefined(0));
    if count.is_undefined() || !value.is_finite() {
        return stock.call(this, args, context);
    }
    let (name, least) = if EXPONENTIAL { ("toExponential", 0) } else { ("toPrecision", 1) };
    let count = JsValue::from(to_number(count, context)?).to_integer_or_infinity(context)?;
    let count = count.as_integer().and_then(|count| usize::try_from(count).ok());
    let Some(count) = count.filter(|count| (least..=100).contains(count)) else {
        return Err(range_error(format!("{name}() argument must be between {least} and 100")));
    };
    let (mut digits, exponent) = rounded(value.abs(), count + 1 - least);
    let places = exponent.unsigned_abs();
    let scientific = EXPONENTIAL || exponent < -6 || exponent >= 0 && places >= count;
    let point = if scientific || exponent < 0 { 1 } else { places + 1 };
    if !scientific && exponent < 0 {
        digits.insert_str(0, &"0".repeat(places));
    }
    if point < digits.len() {
        digits.insert(point, '.');
    }
    let sign = if value < 0.0 { "-" } else { "" };
    let suffix = if scientific { format!("e{exponent:+}") } else { String::new() };
    Ok(string(format!("{sign}{digits}{suffix}")))
}

/// The first `count` digits of `value`, a half rounded up, and the power of ten of the first.
fn rounded(value: f64, count: usize) -> (String, isize) {
    let even = rounded_to_even(value, count);
    if !rounded_to_even(value, count + 1).0.ends_with('5') {
        return even;
    }
    // This may be an exact half. Rust has then gone the other way if it only cut the digits off,
    // and the last of them is even, so raising it carries nothing.
    let (mut exact, exponent) = rounded_to_even(value, EXACT_DIGITS);
    if exact.trim_end_matches('0').len() != count + 1 || !exact.starts_with(&even.0) {
        return even;
    }
    let raised = char::from(exact.as_bytes()[count - 1] + 1);
    exact.truncate(count - 1);
    exact.push(raised);
    (exact, exponent)
}

fn rounded_to_even(value: f64, count: usize) -> (String, isize) {
    let text = format!("{value:.*e}", count - 1);
    let (digits, exponent) = text.split_once('e').expect("the format has an exponent");
    (digits.replace('.', ""), exponent.parse().expect("the exponent is an integer"))
}
