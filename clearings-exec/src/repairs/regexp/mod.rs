//! Regular expressions that are compiled once and read their text in place.
//!
//! Stock `exec` clones the compiled pattern and copies the text on every call, and a sticky or
//! anchored pattern that misses goes on to the end of the text.

mod automaton;
mod direct;
mod flags;
mod found;
mod matcher;
mod methods;
mod needle;
mod openers;
mod registry;
mod spelling;
mod subject;
#[cfg(test)]
mod tests;
mod utf8;

use std::rc::Rc;

use boa_engine::builtins::regexp::RegExp;
use boa_engine::property::PropertyKey;
use boa_engine::{
    Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue, NativeFunction, js_error,
    js_string,
};

use self::flags::Flags;
pub(crate) use self::found::Found;
pub(crate) use self::matcher::{Groups, Matcher};
use self::methods::Regexp;
use self::registry::{LAST_INDEX, Registry};
use super::method::{Method, replace_body};
use super::native::{callable, define_accessor, function, prototype_for};
use super::refusal::unsupported;
use super::replace;
use super::string::{delegate, given, this_string};

pub(super) fn install(context: &mut Context) {
    let stock = context.intrinsics().constructors().regexp().clone();
    let prototype = stock.prototype();
    let stock_source = replace(&prototype, js_string!("source"), source, context);
    let methods: [(PropertyKey, Method); _] = [
        (js_string!("exec").into(), methods::exec),
        (js_string!("test").into(), methods::test),
        (JsSymbol::r#match().into(), methods::r#match),
        (JsSymbol::search().into(), methods::search),
        (JsSymbol::replace().into(), methods::replace),
        (JsSymbol::split().into(), methods::split),
        (js_string!("flags").into(), flags),
        (js_string!("compile").into(), compile),
    ];
    for (key, method) in methods {
        replace(&prototype, key, method, context);
    }
    // Boa gives the prototype an enumerable `lastIndex`, which the standard does not.
    prototype.delete_property_or_throw(LAST_INDEX, context).expect("it is configurable");

    let strings = context.intrinsics().constructors().string().prototype();
    let methods: [(JsString, Method); _] = [
        (js_string!("match"), |this, args, _, context| {
            string_method(JsSymbol::r#match(), js_string!(), this, args, context)
        }),
        (js_string!("search"), |this, args, _, context| {
            string_method(JsSymbol::search(), js_string!(), this, args, context)
        }),
        (js_string!("matchAll"), |this, args, _, context| {
            require_global("matchAll", args.get_or_undefined(0), context)?;
            string_method(JsSymbol::match_all(), js_string!("g"), this, args, context)
        }),
    ];
    for (name, method) in methods {
        replace(&strings, name, method, context);
    }

    let constructor = stock.constructor();
    replace_body(&constructor, construct, context);
    refuse_last_match(&constructor, context);
    context.insert_data(Rc::new(Registry::new(constructor, prototype, stock_source)));
}

/// The compiled pattern of `value`, if that is a `RegExp`.
pub(crate) fn matcher_of(value: &JsValue, context: &mut Context) -> JsResult<Option<Rc<Matcher>>> {
    Ok(Regexp::any(value, context)?.map(|regexp| regexp.matcher))
}

/// A new `RegExp`, as a literal or `new RegExp(pattern, flags)` makes it.
pub(crate) fn create(
    pattern: JsString,
    flags: &JsString,
    context: &mut Context,
) -> JsResult<JsObject> {
    create_with(None, pattern, flags, context)
}

fn create_with(
    prototype: Option<JsObject>,
    pattern: JsString,
    flags: &JsString,
    context: &mut Context,
) -> JsResult<JsObject> {
    let flags = Flags::parse(flags.as_str()).ok_or_else(|| {
        let flags = flags.display_escaped();
        js_error!(SyntaxError: "Invalid flags supplied to RegExp constructor '{}'", flags)
    })?;
    let registry = Registry::of(context);
    let compiled = registry.compile(pattern, flags, context)?;
    Ok(registry.create(compiled, prototype.unwrap_or_else(|| registry.prototype.clone()), context))
}

/// `value` as an object, if the standard takes it for a regular expression.
fn as_regexp(value: &JsValue, context: &mut Context) -> JsResult<Option<JsObject>> {
    let Some(object) = value.as_object() else { return Ok(None) };
    let claim = object.get(JsSymbol::r#match(), context)?;
    let is_regexp = if claim.is_undefined() { object.is::<RegExp>() } else { claim.to_boolean() };
    Ok(is_regexp.then_some(object))
}

/// Refuses a regular expression without the `g` flag as the argument of a string's `method`.
pub(super) fn require_global(method: &str, value: &JsValue, context: &mut Context) -> JsResult<()> {
    let Some(object) = as_regexp(value, context)? else { return Ok(()) };
    let flags = object.get(js_string!("flags"), context)?;
    if flags.require_object_coercible()?.to_string(context)?.contains(b'g') {
        return Ok(());
    }
    Err(
        js_error!(TypeError: "String.prototype.{} called with a non-global RegExp argument", method),
    )
}

fn text_or_empty(value: Option<&JsValue>, context: &mut Context) -> JsResult<JsString> {
    let value = value.filter(|value| !value.is_undefined());
    value.map_or(Ok(js_string!()), |value| value.to_string(context))
}

fn construct(
    new_target: &JsValue,
    args: &[JsValue],
    _: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let (mut pattern, mut flags) = (args.get_or_undefined(0).clone(), given(args, 1).cloned());
    let like = as_regexp(&pattern, context)?;
    if let Some(like) = &like
        && new_target.is_undefined()
        && flags.is_none()
        && like.get(js_string!("constructor"), context)?.as_object().as_ref()
            == Some(&Registry::of(context).constructor)
    {
        return Ok(pattern);
    }
    if let Some(matcher) = matcher_of(&pattern, context)? {
        pattern = matcher.source.clone().into();
        flags.get_or_insert_with(|| js_string!(matcher.flags.letters()).into());
    } else if let Some(like) = like {
        pattern = like.get(js_string!("source"), context)?;
        if flags.is_none() {
            flags = Some(like.get(js_string!("flags"), context)?);
        }
    }
    let prototype = prototype_for(new_target, context)?;
    let pattern = text_or_empty(Some(&pattern), context)?;
    let flags = text_or_empty(flags.as_ref(), context)?;
    Ok(create_with(prototype, pattern, &flags, context)?.into())
}

/// `match`, `matchAll` or `search` of a string.
fn string_method(
    protocol: JsSymbol,
    flags: JsString,
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    if let Some(result) = delegate::<1>(protocol.clone(), this, args, context)? {
        return Ok(result);
    }
    let text = this_string(this, context)?;
    let regexp = create(text_or_empty(args.first(), context)?, &flags, context)?;
    callable(&regexp.get(protocol, context)?)?.call(&regexp.into(), &[text.into()], context)
}

fn source(
    this: &JsValue,
    args: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    match matcher_of(this, context)? {
        Some(matcher) => Ok(matcher.source.clone().into()),
        None => stock.call(this, args, context),
    }
}

fn flags(
    this: &JsValue,
    args: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    match Regexp::plain(this, context)? {
        Some(regexp) => Ok(js_string!(regexp.matcher.flags.letters()).into()),
        None => stock.call(this, args, context),
    }
}

fn compile(
    this: &JsValue,
    args: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let result = stock.call(this, args, context);
    if let Some(object) = this.as_object() {
        Registry::of(context).forget(&object);
    }
    result
}

/// Boa keeps no last match, so `RegExp.$1` and its kin would quietly be `undefined`.
fn refuse_last_match(constructor: &JsObject, context: &Context) {
    let refuse = NativeFunction::from_fn_ptr(|_, _, _| {
        let instead = "Keep the result of `exec` or `match`, and read `match[1]`.";
        Err(unsupported("Reading the last match from RegExp, as in RegExp.$1,", instead))
    });
    let refuse = function("", 0, refuse, context);
    let names = "$1 $2 $3 $4 $5 $6 $7 $8 $9 $_ $& $+ $` $' \
                 input lastMatch lastParen leftContext rightContext";
    for name in names.split(' ') {
        define_accessor(constructor, name, refuse.clone(), None);
    }
}
