//! `localeCompare` and `Intl.Collator`, on ICU4X.

use std::cell::RefCell;

use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::{Context, JsArgs, JsData, JsObject, JsResult, JsString, JsValue};
use boa_gc::{Finalize, Trace};
use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::{CollationCaseFirst, CollationNumericOrdering};
use icu_collator::{CollatorBorrowed, CollatorPreferences};
use icu_locale_core::extensions::unicode::key;
use icu_locale_core::{Locale, locale};

use super::options::{Options, requested_locale};
use crate::repairs::class::{Class, bound};
use crate::repairs::native::{record, string};
use crate::repairs::refusal::unsupported;

/// The languages whose order is tested against Node's.
pub(super) const LANGUAGES: &str = "ar bg ca cs da de el en es et fa fi fr he hi hr hu id is it ja \
    ko lt lv ms nb nl nn no pl pt ro ru sk sl sr sv tr uk vi zh";

thread_local! {
    /// The order last used, since a sort asks for the same one at every comparison.
    static LAST: RefCell<Option<(Order, CollatorBorrowed<'static>)>> = const { RefCell::new(None) };
}

#[derive(Clone, PartialEq)]
struct Order {
    locale: Locale,
    sensitivity: &'static str,
    ignore_punctuation: bool,
    numeric: Option<bool>,
    case_first: Option<&'static str>,
}

impl Order {
    /// Reads `[locales, options]`.
    fn new(args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        let locale = requested_locale(args.get_or_undefined(0), context)?;
        locale.as_ref().map(check_locale).transpose()?;
        let mut options = Options::new(args.get_or_undefined(1), context)?;
        options.choice("usage", &["sort"])?;
        options.choice("collation", &["default"])?;
        let sensitivity = options.choice("sensitivity", &["base", "accent", "case", "variant"])?;
        Ok(Self {
            locale: locale.unwrap_or(locale!("en-US")),
            sensitivity: sensitivity.unwrap_or("variant"),
            ignore_punctuation: options.flag("ignorePunctuation")?.unwrap_or(false),
            numeric: options.flag("numeric")?,
            case_first: options.choice("caseFirst", &["upper", "lower", "false"])?,
        })
    }

    fn load(&self) -> CollatorBorrowed<'static> {
        let mut preferences = CollatorPreferences::from(&self.locale);
        if let Some(numeric) = self.numeric {
            use CollationNumericOrdering::{False, True};
            preferences.numeric_ordering = Some(if numeric { True } else { False });
        }
        match self.case_first {
            Some("upper") => preferences.case_first = Some(CollationCaseFirst::Upper),
            Some("lower") => preferences.case_first = Some(CollationCaseFirst::Lower),
            Some(_) => preferences.case_first = Some(CollationCaseFirst::False),
            None => {}
        }
        let mut options = CollatorOptions::default();
        options.strength = Some(match self.sensitivity {
            "base" | "case" => Strength::Primary,
            "accent" => Strength::Secondary,
            _ => Strength::Tertiary,
        });
        options.case_level = (self.sensitivity == "case").then_some(CaseLevel::On);
        options.alternate_handling = self.ignore_punctuation.then_some(AlternateHandling::Shifted);
        CollatorBorrowed::try_new(preferences, options).expect("the data is compiled in")
    }

    fn compare(&self, left: &JsString, right: &JsString) -> JsValue {
        LAST.with_borrow_mut(|last| {
            last.take_if(|(order, _)| order != self);
            let (_, collator) = last.get_or_insert_with(|| (self.clone(), self.load()));
            let (left, right) = (left.as_str(), right.as_str());
            let ordering = match (left.as_latin1(), right.as_latin1()) {
                (Some(a), Some(b)) if a.is_ascii() && b.is_ascii() => collator.compare_utf8(a, b),
                _ => collator.compare_utf16(&left.to_vec(), &right.to_vec()),
            };
            (ordering as i32).into()
        })
    }
}

fn check_locale(locale: &Locale) -> JsResult<()> {
    let mut keywords = locale.extensions.unicode.keywords.iter();
    if LANGUAGES.split(' ').any(|language| language == locale.id.language.as_str())
        && locale.id.script.is_none()
        && locale.id.variants.is_empty()
        && keywords.all(|(name, _)| [key!("kn"), key!("kf")].contains(name))
    {
        return Ok(());
    }
    let instead = format!("Use one of these languages, with or without a region: {LANGUAGES}.");
    Err(unsupported(format_args!("Sorting in the locale \"{locale}\""), &instead))
}

pub(super) fn locale_compare(
    this: &JsValue,
    args: &[JsValue],
    _: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let left = this.require_object_coercible()?.to_string(context)?;
    let right = args.get_or_undefined(0).to_string(context)?;
    Ok(Order::new(args.get(1..).unwrap_or_default(), context)?.compare(&left, &right))
}

#[derive(Trace, Finalize, JsData)]
pub(super) struct Collator {
    // It holds no JavaScript value.
    #[unsafe_ignore_trace]
    order: Order,
}

impl Class for Collator {
    const NAME: &'static str = "Intl.Collator";
    const CALLABLE: bool = true;
    const METHODS: &'static [(&'static str, usize, NativeFunctionPointer)] =
        &[("resolvedOptions", 0, resolved_options)];
    const GETTERS: &'static [(&'static str, NativeFunctionPointer)] =
        &[("compare", |this, _, context| Ok(bound(this, 2, compare, context)))];

    fn construct(args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        Ok(Self { order: Order::new(args, context)? })
    }
}

fn compare(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let left = args.get_or_undefined(0).to_string(context)?;
    let right = args.get_or_undefined(1).to_string(context)?;
    Ok(Collator::this(this)?.borrow().data().order.compare(&left, &right))
}

fn resolved_options(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let order = Collator::this(this)?.borrow().data().order.clone();
    if ![locale!("en"), locale!("en-US")].contains(&order.locale) {
        let what = format_args!("resolvedOptions() in the locale \"{}\"", order.locale);
        return Err(unsupported(what, "Keep the options that you passed."));
    }
    let fields = [
        ("locale", string(order.locale.to_string())),
        ("usage", string("sort")),
        ("sensitivity", string(order.sensitivity)),
        ("ignorePunctuation", order.ignore_punctuation.into()),
        ("collation", string("default")),
        ("numeric", order.numeric.unwrap_or(false).into()),
        ("caseFirst", string(order.case_first.unwrap_or("false"))),
    ];
    Ok(record(fields, context))
}
