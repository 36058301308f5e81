//! Array methods that work on the elements directly.
//!
//! The stock methods look up each element as a property, at some fifty times the cost. They remain
//! for arrays with holes, getters or a subclass.

mod callbacks;
mod dense;
mod sort;
#[cfg(test)]
mod tests;
mod timsort;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsResult, JsString, JsSymbol, JsValue, js_string};

pub(super) use self::dense::{Dense, length};
use super::method::Method;
use super::replace;
use super::string::{Builder, given, position, relative};

/// A quick path, which gives none to leave the call to the stock method.
type Quick = JsResult<Option<JsValue>>;

macro_rules! or_stock {
    ($name:literal, $quick:expr) => {
        (js_string!($name), |this, args, stock, context| match $quick(this, args, context)? {
            Some(result) => Ok(result),
            None => stock.call(this, args, context),
        })
    };
}

pub(super) fn install(context: &mut Context) {
    dense::install(context);
    sort::install(context);
    let prototype = context.intrinsics().constructors().array().prototype();
    let methods: [(JsString, Method); _] = [
        or_stock!("includes", includes),
        or_stock!("indexOf", index_of),
        or_stock!("join", join),
        or_stock!("slice", slice),
        or_stock!("concat", concat),
        or_stock!("push", push),
        or_stock!("shift", shift),
        or_stock!("unshift", unshift),
        or_stock!("splice", splice),
        or_stock!("reverse", reverse),
        or_stock!("forEach", callbacks::for_each),
        or_stock!("some", callbacks::until::<true>),
        or_stock!("every", callbacks::until::<false>),
        or_stock!("filter", callbacks::filter),
        or_stock!("map", callbacks::map),
    ];
    for (name, method) in methods {
        replace(&prototype, name, method, context);
    }
}

/// Whether converting these arguments runs no JavaScript, which could change the array.
fn are_primitive(args: &[JsValue], indices: std::ops::Range<usize>) -> bool {
    indices.into_iter().all(|index| !args.get_or_undefined(index).is_object())
}

fn search(
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<Option<Option<usize>>> {
    let array = Dense::of(this).filter(|array| array.len() > 0 && are_primitive(args, 1..2));
    let Some(array) = array else { return Ok(None) };
    let from = given(args, 1).map_or(Ok(0), |from| relative(from, array.len(), context))?;
    Ok(Some(array.position(args.get_or_undefined(0), from)))
}

fn includes(this: &JsValue, args: &[JsValue], context: &mut Context) -> Quick {
    Ok(search(this, args, context)?.map(|found| found.is_some().into()))
}

fn index_of(this: &JsValue, args: &[JsValue], context: &mut Context) -> Quick {
    if args.get_or_undefined(0).as_number().is_some_and(f64::is_nan) {
        return Ok(None);
    }
    Ok(search(this, args, context)?.map(|found| found.map_or(JsValue::new(-1), JsValue::new)))
}

fn join(this: &JsValue, args: &[JsValue], context: &mut Context) -> Quick {
    let elements = Dense::of(this).filter(|_| are_primitive(args, 0..1)).map(|all| all.to_vec());
    let Some(elements) = elements.filter(|all| are_primitive(all, 0..all.len())) else {
        return Ok(None);
    };
    let separator = given(args, 0).map_or(Ok(js_string!(",")), |text| text.to_string(context))?;
    let mut out = Builder::with_capacity(8 * elements.len());
    for (index, element) in elements.iter().enumerate() {
        if index > 0 {
            out.push(separator.as_str());
        }
        if !element.is_null_or_undefined() {
            out.push(element.to_string(context)?.as_str());
        }
    }
    Ok(Some(out.finish().into()))
}

fn slice(this: &JsValue, args: &[JsValue], context: &mut Context) -> Quick {
    let array = Dense::plain_species(this, context)?.filter(|_| are_primitive(args, 0..2));
    let Some(array) = array else { return Ok(None) };
    let start = relative(args.get_or_undefined(0), array.len(), context)?;
    let end = given(args, 1).map_or(Ok(array.len()), |end| relative(end, array.len(), context))?;
    let mut part = Vec::new();
    array.copy(start..end.max(start), &mut part);
    Ok(Some(JsArray::from_iter(part, context).into()))
}

fn concat(this: &JsValue, args: &[JsValue], context: &mut Context) -> Quick {
    let Some(array) = Dense::plain_species(this, context)? else { return Ok(None) };
    let prototype = context.intrinsics().constructors().array().prototype();
    if prototype.has_property(JsSymbol::is_concat_spreadable(), context)? {
        return Ok(None);
    }
    let mut all = array.to_vec();
    for arg in args {
        match Dense::plain(arg, context) {
            Some(more) => more.copy(0..more.len(), &mut all),
            None if arg.is_object() => return Ok(None),
            None => all.push(arg.clone()),
        }
    }
    Ok(Some(JsArray::from_iter(all, context).into()))
}

fn push(this: &JsValue, args: &[JsValue], context: &mut Context) -> Quick {
    Ok(Dense::plain(this, context).map(|array| array.push(args).into()))
}

/// The stock method is quick once the elements are in order.
fn shift(this: &JsValue, _: &[JsValue], context: &mut Context) -> Quick {
    if let Some(array) = Dense::plain(this, context).filter(Dense::is_scattered) {
        let all = array.to_vec();
        array.assign(all, context);
    }
    Ok(None)
}

fn unshift(this: &JsValue, args: &[JsValue], context: &mut Context) -> Quick {
    let Some(array) = Dense::plain(this, context) else { return Ok(None) };
    let mut all = args.to_vec();
    array.copy(0..array.len(), &mut all);
    let len = all.len();
    array.assign(all, context);
    Ok(Some(len.into()))
}

fn splice(this: &JsValue, args: &[JsValue], context: &mut Context) -> Quick {
    /// About how many elements can be copied while the stock method moves one.
    const STOCK_COST: usize = 32;
    let array = Dense::plain_species(this, context)?.filter(|_| are_primitive(args, 0..2));
    let Some(array) = array else { return Ok(None) };
    let start = relative(args.get_or_undefined(0), array.len(), context)?;
    let rest = array.len() - start;
    let (count, items) = match args {
        [] => return Ok(None),
        [_] => (rest, &[][..]),
        [_, count, items @ ..] => (position(count, rest, context)?, items),
    };
    let touched = if count == items.len() { count } else { rest + items.len() };
    if touched * STOCK_COST < array.len() {
        return Ok(None);
    }
    let mut all = array.to_vec();
    let removed = JsArray::from_iter(all.splice(start..start + count, items.to_vec()), context);
    array.assign(all, context);
    Ok(Some(removed.into()))
}

fn reverse(this: &JsValue, _: &[JsValue], context: &mut Context) -> Quick {
    let Some(array) = Dense::plain(this, context) else { return Ok(None) };
    let all = array.to_vec();
    array.assign(all.into_iter().rev(), context);
    Ok(Some(this.clone()))
}
