//! `Intl.NumberFormat`, and `toLocaleString` of numbers and BigInts.

use bigdecimal::{BigDecimal, Zero};
use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::value::PreferredType;
use boa_engine::{Context, JsArgs, JsData, JsObject, JsResult, JsString, JsValue};
use boa_gc::{Finalize, Trace};

use super::options::Options;
use super::rounding::{Rounding, magnitude};
use super::table::{Piece, Table, pieces};
use super::{Parts, joined, parts_array};
use crate::repairs::class::{Class, bound};
use crate::repairs::native::{string, type_error};
use crate::repairs::number::{this_number, to_number};
use crate::repairs::refusal::unsupported;

const NO_BREAK_SPACE: char = '\u{a0}';
const SHORT_THOUSANDS: [&str; 5] = ["", "K", "M", "B", "T"];
const LONG_THOUSANDS: [&str; 5] = ["", " thousand", " million", " billion", " trillion"];

/// A number to format.
struct Amount {
    /// The nearest double, which also carries NaN, the infinities and the sign of zero.
    near: f64,
    /// Absent unless finite.
    exact: Option<BigDecimal>,
}

impl Amount {
    /// A double counts as its shortest decimal, so 1.005 rounds up, unlike in `toFixed`.
    fn of_double(near: f64) -> Self {
        Self { near, exact: JsString::from(near).to_std_string_lossy().parse().ok() }
    }

    /// A BigInt, or a decimal in a string, keeps all its digits.
    fn new(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        let value = value.to_primitive(context, PreferredType::Number)?;
        let near = match value.as_bigint() {
            Some(integer) => integer.to_f64(),
            None => to_number(&value, context)?,
        };
        if value.is_bigint() || value.is_string() && near.is_normal() {
            let text = value.to_string(context)?.to_std_string_lossy();
            if let Ok(exact) = text.trim().parse() {
                return Ok(Self { near, exact: Some(exact) });
            }
        }
        Ok(Self::of_double(near))
    }
}

struct Format {
    table: Table,
    style: &'static str,
    pattern: &'static str,
    rounding: Rounding,
    /// The words for powers of a thousand, in compact notation.
    thousands: Option<[&'static str; 5]>,
    /// The fewest digits that are put in groups.
    grouped_from: usize,
    sign_display: &'static str,
}

impl Format {
    /// Reads `[locales, options]`.
    fn new(args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        let table = Table::new(args.get_or_undefined(0), context)?;
        let mut options = Options::new(args.get_or_undefined(1), context)?;
        options.choice("numberingSystem", &["latn"])?;
        let style = options.choice("style", &["decimal", "percent", "currency"])?;
        let (pattern, usual_digits) = match style {
            Some("currency") => currency(&table, &mut options)?,
            Some("percent") => (table.symbol("percent"), (0, 0)),
            _ => ("{-}{n}", (0, 3)),
        };
        let compact = options.choice("notation", &["standard", "compact"])? == Some("compact");
        let long = options.choice("compactDisplay", &["short", "long"])? == Some("long");
        if compact && (!table.is_american() || style == Some("percent")) {
            let what = "Compact notation for percentages or outside en-US";
            return Err(unsupported(what, "Divide the number and add the suffix yourself."));
        }
        let words =
            if long && style != Some("currency") { LONG_THOUSANDS } else { SHORT_THOUSANDS };
        let grouped_from = match options.value("useGrouping")? {
            Some(value) if !value.to_boolean() => usize::MAX,
            Some(value) if value.is_boolean() => 4,
            _ => match options.choice("useGrouping", &["auto", "always", "min2"])? {
                Some("min2") => 5,
                None | Some("auto") if compact => 5,
                _ => 4,
            },
        };
        let signs = ["auto", "always", "exceptZero", "negative", "never"];
        Ok(Self {
            style: style.unwrap_or("decimal"),
            pattern,
            rounding: Rounding::new(&mut options, usual_digits, compact)?,
            thousands: compact.then_some(words),
            grouped_from,
            sign_display: options.choice("signDisplay", &signs)?.unwrap_or("auto"),
            table,
        })
    }

    fn parts(&self, amount: Amount) -> Parts {
        let (mut digits, is_zero) = match amount.exact {
            Some(exact) => self.digits(exact),
            None if amount.near.is_nan() => (vec![("nan", "NaN".to_owned())], true),
            None => (vec![("infinity", "∞".to_owned())], false),
        };
        let is_negative = amount.near.is_sign_negative() && !amount.near.is_nan();
        let sign = match (self.sign_display, is_negative) {
            ("never", _) | ("auto" | "negative", false) => None,
            ("exceptZero" | "negative", _) if is_zero => None,
            (_, true) => Some(("minusSign", self.table.symbol("minusSign").to_owned())),
            (_, false) => Some(("plusSign", "+".to_owned())),
        };
        let has_digits = digits[0].0 == "integer";
        let symbol = if self.style == "percent" { "percentSign" } else { "currency" };
        let mut parts = Parts::new();
        for piece in pieces(self.pattern) {
            match piece {
                Piece::Placeholder("-") => parts.extend(sign.clone()),
                Piece::Placeholder(_) => parts.append(&mut digits),
                Piece::Text(text) => {
                    let name = text.trim();
                    let before = text.strip_suffix(name).filter(|space| !space.is_empty());
                    // The space after a currency's letters is only there to part them from digits.
                    let after =
                        (has_digits && text.ends_with(NO_BREAK_SPACE)).then_some(NO_BREAK_SPACE);
                    parts.extend(before.map(|space| ("literal", space.to_owned())));
                    parts.push((symbol, name.to_owned()));
                    parts.extend(after.map(|space| ("literal", space.to_string())));
                }
            }
        }
        parts
    }

    /// The rounded digits without a sign, and whether they are all zeros.
    fn digits(&self, value: BigDecimal) -> (Parts, bool) {
        let value = if self.style == "percent" { value * 100_u8 } else { value };
        let (rounded, word) = self.abbreviate(&value);
        let (integer, fraction) = self.rounding.digits(&rounded);
        let width = if integer.len() >= self.grouped_from { 3 } else { integer.len() };
        let mut parts = Parts::new();
        for group in integer.as_bytes().rchunks(width).rev() {
            if !parts.is_empty() {
                parts.push(("group", self.table.symbol("group").to_owned()));
            }
            parts.push(("integer", String::from_utf8_lossy(group).into_owned()));
        }
        if !fraction.is_empty() {
            parts
                .extend([("decimal", self.table.symbol("decimal").into()), ("fraction", fraction)]);
        }
        parts.extend(word.starts_with(' ').then(|| ("literal", " ".to_owned())));
        parts.extend((!word.is_empty()).then(|| ("compact", word.trim().to_owned())));
        (parts, rounded.is_zero())
    }

    /// Rounds `value`, in compact notation as a count of the power of a thousand that it names.
    fn abbreviate(&self, value: &BigDecimal) -> (BigDecimal, &'static str) {
        let words = self.thousands.as_ref().map_or(&[""][..], |words| words);
        let mut value = value.clone();
        let mut words = words.iter().peekable();
        loop {
            let (rounded, word) = (self.rounding.round(&value), words.next().unwrap_or(&""));
            if magnitude(&rounded) < 3 || words.peek().is_none() {
                return (rounded, word);
            }
            let (digits, places) = value.into_bigint_and_scale();
            value = BigDecimal::new(digits, places + 3);
        }
    }

    fn text(&self, amount: Amount) -> JsValue {
        string(joined(self.parts(amount)))
    }
}

/// The pattern of a currency, and its least and most fraction digits.
fn currency(table: &Table, options: &mut Options<'_>) -> JsResult<(&'static str, (u8, u8))> {
    let missing = || type_error("Currency code is required with currency style.");
    let code = options.text("currency")?.ok_or_else(missing)?.to_ascii_uppercase();
    options.choice("currencySign", &["standard"])?;
    let display = options.choice("currencyDisplay", &["symbol", "narrowSymbol", "code"])?;
    let pattern = table.get(&format!("{code} {}", display.unwrap_or("symbol")));
    let digits = table.get(&format!("{code} digits")).and_then(|digits| digits.parse().ok());
    pattern.zip(digits.map(|digits| (digits, digits))).ok_or_else(|| {
        let instead = "Format the amount with minimumFractionDigits and add the symbol yourself.";
        unsupported(format_args!("The currency \"{code}\""), instead)
    })
}

pub(super) fn of_number(
    this: &JsValue,
    args: &[JsValue],
    _: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let amount = Amount::of_double(this_number(this)?);
    Ok(Format::new(args, context)?.text(amount))
}

pub(super) fn of_bigint(
    this: &JsValue,
    args: &[JsValue],
    _: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let amount = Amount::new(&this.to_bigint(context)?.into(), context)?;
    Ok(Format::new(args, context)?.text(amount))
}

#[derive(Trace, Finalize, JsData)]
pub(super) struct NumberFormat {
    // It holds no JavaScript value.
    #[unsafe_ignore_trace]
    format: Format,
}

impl Class for NumberFormat {
    const NAME: &'static str = "Intl.NumberFormat";
    const CALLABLE: bool = true;
    const METHODS: &'static [(&'static str, usize, NativeFunctionPointer)] = &[
        ("formatToParts", 1, format_to_parts),
        ("formatRange", 2, |_, _, _| Err(unsupported("formatRange", "Format each end by itself."))),
        ("resolvedOptions", 0, |_, _, _| {
            let what = "resolvedOptions() of a number format";
            Err(unsupported(what, "Keep the options that you passed."))
        }),
    ];
    const GETTERS: &'static [(&'static str, NativeFunctionPointer)] =
        &[("format", |this, _, context| Ok(bound(this, 1, format, context)))];

    fn construct(args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        Ok(Self { format: Format::new(args, context)? })
    }
}

fn format(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let amount = Amount::new(args.get_or_undefined(0), context)?;
    Ok(NumberFormat::this(this)?.borrow().data().format.text(amount))
}

fn format_to_parts(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let amount = Amount::new(args.get_or_undefined(0), context)?;
    let parts = NumberFormat::this(this)?.borrow().data().format.parts(amount);
    Ok(parts_array(parts, context))
}
