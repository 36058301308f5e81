//! The functions of `Math`, with Node's reading of text and Node's last bit.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue};

use super::{elementary, pow, to_number};
use crate::repairs::method::{Method, replace};
use crate::repairs::native::unsupported;

/// A body that converts one argument and applies `$function` to it.
macro_rules! unary {
    ($function:expr) => {
        |_, args, _, context| Ok($function(to_number(args.get_or_undefined(0), context)?).into())
    };
}

const FUNCTIONS: &[(&str, Method)] = &[
    ("abs", unary!(f64::abs)),
    ("acos", unary!(libm::acos)),
    ("acosh", unary!(elementary::acosh)),
    ("asin", unary!(libm::asin)),
    ("asinh", unary!(elementary::asinh)),
    ("atan", unary!(libm::atan)),
    ("atan2", |_, args, _, context| binary(libm::atan2, args, context)),
    ("atanh", unary!(elementary::atanh)),
    ("cbrt", unary!(libm::cbrt)),
    ("ceil", unary!(f64::ceil)),
    ("clz32", stock_on_numbers),
    ("cos", |_, args, _, context| circular(elementary::cos, args, context)),
    ("cosh", unary!(elementary::cosh)),
    ("exp", unary!(elementary::exp)),
    ("expm1", unary!(libm::expm1)),
    ("floor", unary!(f64::floor)),
    ("fround", stock_on_numbers),
    ("hypot", |_, args, _, context| Ok(elementary::hypot(&numbers(args, context)?).into())),
    ("log", unary!(elementary::log)),
    ("log10", unary!(elementary::log10)),
    ("log1p", unary!(elementary::log1p)),
    ("log2", unary!(libm::log2)),
    ("max", |_, args, _, context| extreme(libm::fmaximum, f64::NEG_INFINITY, args, context)),
    ("min", |_, args, _, context| extreme(libm::fminimum, f64::INFINITY, args, context)),
    ("pow", |_, args, _, context| binary(pow, args, context)),
    ("round", unary!(round)),
    ("sign", stock_on_numbers),
    ("sin", |_, args, _, context| circular(elementary::sin, args, context)),
    ("sinh", unary!(elementary::sinh)),
    ("sqrt", unary!(f64::sqrt)),
    ("tan", unary!(libm::tan)),
    ("tanh", unary!(elementary::tanh)),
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
    Ok(apply(first, to_number(args.get_or_undefined(1), context)?).into())
}

fn extreme(
    pick: fn(f64, f64) -> f64,
    start: f64,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let step = |best, value| to_number(value, context).map(|value| pick(best, value));
    Ok(args.iter().try_fold(start, step)?.into())
}

fn circular(apply: fn(f64) -> f64, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let angle = to_number(args.get_or_undefined(0), context)?;
    if angle.is_finite() && angle.abs() > elementary::LARGEST_ANGLE {
        let instead = "Reduce it first, with `angle % (2 * Math.PI)`.";
        return Err(unsupported("The sine or cosine of an angle beyond 1e15", instead));
    }
    Ok(apply(angle).into())
}

/// A half goes towards positive infinity.
fn round(x: f64) -> f64 {
    if x.fract() == -0.5 { x.ceil() } else { x.round() }
}
