//! `Intl`, and the methods that take a locale.
//!
//! Stock Boa ignores locales and options unless it is built with 14 MB of data. Here each request
//! gets Node's text or an error that says what to write instead.

mod collate;
mod date_format;
mod number_format;
mod options;
mod rounding;
mod table;
#[cfg(test)]
mod tests;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::object::builtins::JsArray;
use boa_engine::{
    Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue, NativeFunction, js_string,
};

use self::collate::Collator;
use self::date_format::DateTimeFormat;
use self::number_format::NumberFormat;
use super::class::{Class, define_lazy_global};
use super::native::{define, record, string};
use super::refusal::unsupported;
use super::replace;

/// The members of `Intl` that throw, each with what to write instead.
const REFUSED: [(&str, &str); 9] = [
    ("DisplayNames", "Keep the names in an object of your own."),
    ("DurationFormat", "Divide the milliseconds and add the units yourself."),
    ("ListFormat", "Use `items.join(\", \")`."),
    ("Locale", "Pass the locale as a string."),
    ("PluralRules", "Write `count === 1 ? one : other`."),
    ("RelativeTimeFormat", "Subtract the times and write the words yourself."),
    ("Segmenter", "Use `[...text]` for code points, or a regular expression for words."),
    ("getCanonicalLocales", "Pass the locale as a string."),
    ("supportedValuesOf", "Keep the values in an array of your own."),
];

pub(super) fn install(context: &mut Context) {
    let constructors = context.intrinsics().constructors();
    let [string, number, bigint, date, array, typed_array] = [
        constructors.string().prototype(),
        constructors.number().prototype(),
        constructors.bigint().prototype(),
        constructors.date().prototype(),
        constructors.array().prototype(),
        constructors.typed_array().prototype(),
    ];
    let name = js_string!("toLocaleString");
    replace(&string, js_string!("localeCompare"), collate::locale_compare, context);
    replace(&string, js_string!("toLocaleUpperCase"), change_case, context);
    replace(&string, js_string!("toLocaleLowerCase"), change_case, context);
    replace(&number, name.clone(), number_format::of_number, context);
    replace(&bigint, name.clone(), number_format::of_bigint, context);
    replace(&date, name.clone(), date_format::OF_DATE_AND_TIME, context);
    replace(&date, js_string!("toLocaleDateString"), date_format::OF_DATE, context);
    replace(&date, js_string!("toLocaleTimeString"), date_format::OF_TIME, context);
    replace(&array, name.clone(), list_to_locale_string, context);
    replace(&typed_array, name, list_to_locale_string, context);
    define_lazy_global("Intl", intl, context);
}

fn intl(context: &mut Context) -> JsObject {
    let intl = JsObject::with_object_proto(context.intrinsics());
    define(&intl, JsSymbol::to_string_tag(), string("Intl"));
    define(&intl, js_string!("Collator"), Collator::constructor(context));
    define(&intl, js_string!("DateTimeFormat"), DateTimeFormat::constructor(context));
    define(&intl, js_string!("NumberFormat"), NumberFormat::constructor(context));
    for (name, instead) in REFUSED {
        let refuse = NativeFunction::from_copy_closure(move |_, _, _| {
            Err(unsupported(format_args!("Intl.{name}"), instead))
        });
        let builder = FunctionObjectBuilder::new(context.realm(), refuse);
        define(&intl, JsString::from(name), builder.name(name).constructor(true).build());
    }
    intl
}

/// The pieces of a formatted value, each with its `type`.
type Parts = Vec<(&'static str, String)>;

fn joined(parts: Parts) -> String {
    parts.into_iter().map(|(_, text)| text).collect()
}

/// What `formatToParts` returns.
fn parts_array(parts: Parts, context: &mut Context) -> JsValue {
    let parts: Vec<_> = parts
        .into_iter()
        .map(|(kind, text)| record([("type", string(kind)), ("value", string(text))], context))
        .collect();
    JsArray::from_iter(parts, context).into()
}

/// Four languages have rules of case of their own, which stock Boa ignores.
fn change_case(
    this: &JsValue,
    args: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    if let Some(locale) = options::requested_locale(args.get_or_undefined(0), context)?
        && ["az", "el", "lt", "tr"].contains(&locale.id.language.as_str())
    {
        let instead = "Replace its special letters first, then use toUpperCase or toLowerCase.";
        return Err(unsupported(format_args!("Changing case in the locale \"{locale}\""), instead));
    }
    stock.call(this, &[], context)
}

fn list_to_locale_string(
    this: &JsValue,
    args: &[JsValue],
    _: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let list = this.to_object(context)?;
    let args = [args.get_or_undefined(0).clone(), args.get_or_undefined(1).clone()];
    let mut text = Vec::new();
    for index in 0..list.get(js_string!("length"), context)?.to_length(context)? {
        text.extend((index > 0).then_some(u16::from(b',')));
        let item = list.get(index, context)?;
        if !item.is_null_or_undefined() {
            let method = item.to_object(context)?.get(js_string!("toLocaleString"), context)?;
            let piece = method.to_object(context)?.call(&item, &args, context)?;
            text.extend(piece.to_string(context)?.iter());
        }
    }
    Ok(JsString::from(&text[..]).into())
}
