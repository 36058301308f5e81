//! The functions of `Math`, with Node's reading of text.
//!
//! Stock Boa calls the system's C library, whose last bit differs from one machine to the next.
//! `libm` gives the same bits everywhere, and nearly always Node's.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue};

use super::to_number;
use crate::repairs::method::{Method, replace};
use crate::repairs::native::number;

/// A body that converts one argument and applies `$function` to it.
macro_rules! unary {
    ($function:expr) => {
        |_, args, _, context| Ok(number($function(to_number(args.get_or_undefined(0), context)?)))
    };
}

const FUNCTIONS: &[(&str, Method)] = &[
    ("abs", unary!(f64::abs)),
    ("acos", unary!(libm::acos)),
    ("acosh", unary!(acosh)),
    ("asin", unary!(libm::asin)),
    ("asinh", unary!(libm::asinh)),
    ("atan", unary!(libm::atan)),
    ("atan2", |_, args, _, context| binary(libm::atan2, args, context)),
    ("atanh", unary!(libm::atanh)),
    ("cbrt", unary!(libm::cbrt)),
    ("ceil", unary!(f64::ceil)),
    ("clz32", stock_on_numbers),
    ("cos", unary!(libm::cos)),
    ("cosh", unary!(libm::cosh)),
    ("exp", unary!(exp)),
    ("expm1", unary!(libm::expm1)),
    ("floor", unary!(f64::floor)),
    ("fround", stock_on_numbers),
    ("hypot", |_, args, _, context| Ok(number(hypot(&numbers(args, context)?)))),
    ("log", unary!(libm::log)),
    ("log10", unary!(libm::log10)),
    ("log1p", unary!(libm::log1p)),
    ("log2", unary!(libm::log2)),
    ("max", |_, args, _, context| extreme(libm::fmaximum, f64::NEG_INFINITY, args, context)),
    ("min", |_, args, _, context| extreme(libm::fminimum, f64::INFINITY, args, context)),
    ("pow", |_, args, _, context| binary(pow, args, context)),
    ("round", unary!(round)),
    ("sign", stock_on_numbers),
    ("sin", unary!(libm::sin)),
    ("sinh", unary!(libm::sinh)),
    ("sqrt", unary!(f64::sqrt)),
    ("tan", unary!(libm::tan)),
    ("tanh", unary!(libm::tanh)),
    ("trunc", unary!(f64::trunc)),
];

pub(super) fn install(context: &mut Context) {
    let math = context.intrinsics().objects().math();
    for &(name, body) in FUNCTIONS {
        replace(&math, JsString::from(name), body, context);
    }
}

fn numbers(args: &[JsValue], context: &mut Context) -> JsResult<Vec<f64>> {
    args.iter().map(|value| to_number(value, context)).collect()
}

fn stock_on_numbers(
    this: &JsValue,
    args: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    stock.call(this, &[to_number(args.get_or_undefined(0), context)?.into()], context)
}

fn binary(
    apply: fn(f64, f64) -> f64,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let first = to_number(args.get_or_undefined(0), context)?;
    Ok(number(apply(first, to_number(args.get_or_undefined(1), context)?)))
}

fn extreme(
    pick: fn(f64, f64) -> f64,
    start: f64,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let step = |best, value| to_number(value, context).map(|value| pick(best, value));
    args.iter().try_fold(start, step).map(number)
}

/// A half goes towards positive infinity.
fn round(x: f64) -> f64 {
    if x.fract() == -0.5 { x.ceil() } else { x.round() }
}

/// `base ** exponent`. Unlike C, JavaScript gives NaN for `1 ** NaN` and `1 ** Infinity`.
pub(crate) fn pow(base: f64, exponent: f64) -> f64 {
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { libm::pow(base, exponent) }
}

fn acosh(x: f64) -> f64 {
    if x < 1.0 { f64::NAN } else { libm::acosh(x) }
}

fn exp(x: f64) -> f64 {
    if x == 1.0 { std::f64::consts::E } else { libm::exp(x) }
}

/// The root of the sum of squares, scaled by the largest and summed with Kahan's compensation.
fn hypot(values: &[f64]) -> f64 {
    let largest = values.iter().fold(0.0, |largest, value| value.abs().max(largest));
    if largest.is_finite() && values.iter().any(|value| value.is_nan()) {
        return f64::NAN;
    }
    if largest == 0.0 || largest.is_infinite() {
        return largest;
    }
    let (sum, _) = values.iter().fold((0.0, 0.0), |(sum, compensation): (f64, f64), value| {
        let summand = (value / largest) * (value / largest) - compensation;
        (sum + summand, ((sum + summand) - sum) - summand)
    });
    sum.sqrt() * largest
}
