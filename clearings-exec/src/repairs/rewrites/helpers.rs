//! The native functions that rewritten code calls.

use std::ops::ControlFlow::{Break, Continue};

use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::object::ObjectInitializer;
use boa_engine::object::builtins::JsArray;
use boa_engine::value::{Numeric, PreferredType};
use boa_engine::{
    Context, JsArgs, JsNativeError, JsObject, JsResult, JsString, JsSymbol, JsValue, NativeFunction,
};

use super::{deletes, rope};
use crate::repairs::array::Dense;
use crate::repairs::native::number;
use crate::repairs::number::{pow, string_to_number};
use crate::repairs::{iteration, regexp};

/// The object that rewritten code knows as [`super::HELPERS`].
pub(crate) fn helpers(context: &mut Context) -> JsObject {
    let functions: [(&str, NativeFunctionPointer); _] = [
        ("append", rope::append),
        ("comparable", comparable),
        ("concat", rope::concat),
        ("dictionary", deletes::dictionary),
        ("flat", rope::flat),
        ("iterable", iterable),
        ("chain", chain),
        ("length", rope::length),
        ("missing", missing),
        ("numeric", |_, args, context| Ok(numeric(args.get_or_undefined(0), context)?.into())),
        ("peek", rope::peek),
        ("plus", plus),
        ("power", power),
        ("pull", pull),
        ("regexp", literal),
        ("spread", spread),
        ("store", rope::store),
        ("tail", rope::tail),
        ("text", rope::text),
    ];
    let mut object = ObjectInitializer::new(context);
    for (name, function) in functions {
        object.function(NativeFunction::from_fn_ptr(function), JsString::from(name), 0);
    }
    object.build()
}

fn numeric(value: &JsValue, context: &mut Context) -> JsResult<Numeric> {
    let value = value.to_primitive(context, PreferredType::Number)?;
    match value.as_string() {
        Some(text) => Ok(Numeric::Number(string_to_number(text.as_str()))),
        None => value.to_numeric(context),
    }
}

/// `+value`.
fn plus(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let value = JsValue::from(numeric(args.get_or_undefined(0), context)?);
    value.to_number(context).map(number)
}

/// A value that is about to be compared with one of another type, which may be given second. A
/// string stays one, as a BigInt or an object needs, unless Boa would misread it.
fn comparable(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    let value = args.get_or_undefined(0);
    let is_nan = value.as_string().is_some_and(|text| string_to_number(text.as_str()).is_nan());
    Ok(if is_nan && !args.get_or_undefined(1).is_object() { JsValue::nan() } else { value.clone() })
}

/// `base ** exponent`.
fn power(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    match (numeric(args.get_or_undefined(0), context)?, numeric(args.get_or_undefined(1), context)?)
    {
        (Numeric::Number(base), Numeric::Number(exponent)) => Ok(number(pow(base, exponent))),
        (base, exponent) => JsValue::from(base).pow(&exponent.into(), context),
    }
}

fn type_error(text: &JsValue, fault: &str) -> JsResult<JsValue> {
    let text = text.as_string().unwrap_or_default().to_std_string_lossy();
    Err(JsNativeError::typ().with_message(format!("{text} {fault}")).into())
}

/// Throws for a pattern whose value, given as source text, is missing.
fn missing(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    type_error(args.get_or_undefined(0), "is undefined or null, and cannot be destructured")
}

/// Returns a value if a loop can go over it. The second argument is its source text.
fn iterable(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let value = args.get_or_undefined(0);
    let is_iterable = match value.as_object() {
        Some(object) => {
            !object.is_ordinary() || object.has_property(JsSymbol::iterator(), context)?
        }
        None => value.is_string(),
    };
    if is_iterable {
        Ok(value.clone())
    } else {
        type_error(args.get_or_undefined(1), "is not iterable")
    }
}

/// The first values of an iterable as an array, or all of them for a count of -1.
fn pull(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let value = args.get_or_undefined(0);
    let Some(iterable) = value.as_object().filter(|object| !object.is_array()) else {
        return Ok(value.clone());
    };
    let count = usize::try_from(args.get_or_undefined(1).to_i32(context)?).unwrap_or(usize::MAX);
    let Some(start) = iterable.get(JsSymbol::iterator(), context)?.as_callable() else {
        return Ok(value.clone());
    };
    let (iterator, mut values) = (start.call(value, &[], context)?, Vec::new());
    if count == 0 {
        iteration::close(&iterator.to_object(context)?, context)?;
    } else {
        iteration::drive(&iterator, context, |item, _| {
            values.push(item);
            Ok(if values.len() < count { Continue(()) } else { Break(()) })
        })?;
    }
    Ok(JsArray::from_iter(values, context).into())
}

/// `[...iterable]`. The second argument is its source text.
fn spread(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut items = Vec::new();
    iteration::collect(&iterable(this, args, context)?, &mut items, context)?;
    Ok(JsArray::from_iter(items, context).into())
}

/// The elements of some new arrays, in one.
fn chain(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut all = Vec::new();
    args.iter().filter_map(Dense::of).for_each(|part| part.copy(0..part.len(), &mut all));
    Ok(JsArray::from_iter(all, context).into())
}

/// A literal's `RegExp`, from its pattern and its flags.
fn literal(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let [pattern, flags] =
        [0, 1].map(|at| args.get_or_undefined(at).as_string().unwrap_or_default());
    regexp::create(pattern, &flags, context).map(JsValue::from)
}
