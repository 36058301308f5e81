//! `sort` and `toSorted`, of arrays and typed arrays.
//!
//! The stock methods use Rust's sort, which panics when a comparator contradicts itself, as
//! `b.ms - a.ms` does if one `ms` is missing. These make the comparisons that Node makes, and so
//! give its order for any comparator.

use boa_engine::object::builtins::{JsArray, JsTypedArray};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_error, js_string};

use super::{Dense, timsort};
use crate::repairs::method::Answer;
use crate::repairs::replace;
use crate::repairs::string::given;

pub(super) fn install(context: &mut Context) {
    let constructors = context.intrinsics().constructors();
    let (arrays, typed) =
        (constructors.array().prototype(), constructors.typed_array().prototype());
    replace(&arrays, js_string!("sort"), sort, context);
    replace(&arrays, js_string!("toSorted"), to_sorted, context);
    replace(&typed, js_string!("sort"), sort_typed, context);
    replace(&typed, js_string!("toSorted"), sort_typed, context);
}

fn comparator(args: &[JsValue]) -> JsResult<Option<JsObject>> {
    let refuse =
        || js_error!(TypeError: "The comparison function must be either a function or undefined");
    given(args, 0).map(|value| value.as_callable().ok_or_else(refuse)).transpose()
}

fn compare(by: &JsObject, a: &JsValue, b: &JsValue, context: &mut Context) -> JsResult<f64> {
    by.call(&JsValue::undefined(), &[a.clone(), b.clone()], context)?.to_number(context)
}

/// The length of something like an array, and its elements without the holes.
fn elements(object: &JsObject, context: &mut Context) -> JsResult<(u64, Vec<JsValue>)> {
    if let Some(array) = Dense::of(&object.clone().into()) {
        return Ok((array.len() as u64, array.to_vec()));
    }
    let length = object.get(js_string!("length"), context)?.to_length(context)?;
    let mut present = Vec::new();
    for index in 0..length {
        if object.has_property(index, context)? {
            present.push(object.get(index, context)?);
        }
    }
    Ok((length, present))
}

fn sorted(
    mut values: Vec<JsValue>,
    by: Option<JsObject>,
    context: &mut Context,
) -> JsResult<Vec<JsValue>> {
    let count = values.len();
    values.retain(|value| !value.is_undefined());
    let mut order: Vec<usize> = (0..values.len()).collect();
    if let Some(by) = by {
        timsort::sort(&mut order, |a, b| Ok(compare(&by, &values[a], &values[b], context)? < 0.0))?;
    } else if values.len() > 1 {
        let texts = values.iter().map(|value| value.to_string(context));
        let texts = texts.collect::<JsResult<Vec<_>>>()?;
        let texts: Vec<_> = texts.iter().map(|text| text.as_str()).collect();
        order.sort_by_key(|&index| texts[index]);
    }
    let mut sorted: Vec<_> = order.into_iter().map(|at| std::mem::take(&mut values[at])).collect();
    sorted.resize(count, JsValue::undefined());
    Ok(sorted)
}

fn sort(this: &JsValue, args: &[JsValue], _: &JsObject, context: &mut Context) -> Answer {
    let by = comparator(args)?;
    let object = this.to_object(context)?;
    let (length, present) = elements(&object, context)?;
    let sorted = sorted(present, by, context)?;
    let count = sorted.len() as u64;
    match Dense::plain(this, context) {
        Some(array) if array.len() == sorted.len() && count == length => {
            array.assign(sorted, context);
        }
        _ if length < 2 => {}
        _ => {
            write(&object, sorted, context)?;
            for hole in count..length {
                object.delete_property_or_throw(hole, context)?;
            }
        }
    }
    Ok(object.into())
}

fn to_sorted(this: &JsValue, args: &[JsValue], _: &JsObject, context: &mut Context) -> Answer {
    let by = comparator(args)?;
    let (length, mut all) = elements(&this.to_object(context)?, context)?;
    let length =
        u32::try_from(length).map_err(|_| js_error!(RangeError: "Invalid array length"))?;
    all.resize(length as usize, JsValue::undefined());
    Ok(JsArray::from_iter(sorted(all, by, context)?, context).into())
}

fn write(object: &JsObject, values: Vec<JsValue>, context: &mut Context) -> JsResult<()> {
    for (index, value) in values.into_iter().enumerate() {
        object.set(index, value, true, context)?;
    }
    Ok(())
}

fn sort_typed(this: &JsValue, args: &[JsValue], stock: &JsObject, context: &mut Context) -> Answer {
    let array = this.as_object().and_then(|object| JsTypedArray::from_object(object).ok());
    let (Some(array), Some(by)) = (array, args.get_or_undefined(0).as_callable()) else {
        return stock.call(this, args, context);
    };
    let values = (0..array.length(context)?).map(|index| JsObject::get(&array, index, context));
    let sorted = merge_sort(values.collect::<JsResult<_>>()?, &by, context)?;
    // Without a comparator the stock method is safe, and gives the array that is to be filled.
    let target = stock.call(this, &[], context)?;
    write(&target.to_object(context)?, sorted, context)?;
    Ok(target)
}

/// Node sorts typed arrays by plain merging.
fn merge_sort(
    mut left: Vec<JsValue>,
    by: &JsObject,
    context: &mut Context,
) -> JsResult<Vec<JsValue>> {
    if left.len() < 2 {
        return Ok(left);
    }
    let mut merged = Vec::with_capacity(left.len());
    let right = left.split_off(left.len() / 2);
    let mut left = merge_sort(left, by, context)?.into_iter().peekable();
    let mut right = merge_sort(right, by, context)?.into_iter().peekable();
    while let (Some(a), Some(b)) = (left.peek(), right.peek()) {
        merged.extend(if compare(by, a, b, context)? > 0.0 { right.next() } else { left.next() });
    }
    merged.extend(left.chain(right));
    Ok(merged)
}
