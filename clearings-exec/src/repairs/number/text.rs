//! Reads numbers from text.
//!
//! Stock Boa takes `-inf` and `0x+1` for numbers and `1_000` for a BigInt, rounds long integers
//! once for each digit, and copies the whole tail of a text to read the number at its start.

use std::borrow::Cow;

use boa_engine::string::JsStrVariant;
use boa_engine::{JsBigInt, JsStr};

/// Whether a UTF-16 unit is white space or a line end to JavaScript.
pub(crate) fn is_space(unit: u16) -> bool {
    unit == 0xfeff || unit != 0x85 && char::from_u32(unit.into()).is_some_and(char::is_whitespace)
}

/// The standard's `StringToNumber`: what `Number(text)` and `+text` give.
pub(crate) fn string_to_number(text: JsStr<'_>) -> f64 {
    let Some(word) = only_word(text) else { return f64::NAN };
    if word.is_empty() {
        return 0.0;
    }
    match split_radix_prefix(&word) {
        Some((radix, digits)) if all_digits(digits, radix) => integer(digits, radix),
        Some(_) => f64::NAN,
        None => match leading_decimal(&word) {
            Some((value, length)) if length == word.len() => value,
            _ => f64::NAN,
        },
    }
}

/// The standard's `StringToBigInt`.
pub(super) fn string_to_bigint(text: JsStr<'_>) -> Option<JsBigInt> {
    let word = only_word(text)?;
    if word.is_empty() {
        return Some(JsBigInt::zero());
    }
    let (radix, digits) = split_radix_prefix(&word).unwrap_or((10, split_sign(&word).1));
    if !all_digits(digits, radix) {
        return None;
    }
    let size = JsBigInt::from_string_radix(str::from_utf8(digits).ok()?, radix)?;
    Some(if word[0] == b'-' { JsBigInt::neg(&size) } else { size })
}

/// What `parseFloat` gives.
pub(super) fn parse_float(text: JsStr<'_>) -> f64 {
    // Each sign but the first and an exponent's ends the number, as does a second point.
    let (mut signs, mut points) = (0, 0);
    let (word, _) = leading(trim_start(text), |byte| {
        signs += u8::from(matches!(byte, b'+' | b'-'));
        points += u8::from(byte == b'.');
        signs <= 2 && points <= 1 && (byte.is_ascii_digit() || b"+-.eEInfity".contains(&byte))
    });
    leading_decimal(&word).map_or(f64::NAN, |(value, _)| value)
}

/// What `parseInt` gives. A `radix` of zero is one that was left out.
pub(super) fn parse_int(text: JsStr<'_>, radix: u32) -> f64 {
    if radix == 1 || radix > 36 {
        return f64::NAN;
    }
    let text = trim_start(text);
    let first = text.iter().next();
    let signed = first.is_some_and(|unit| unit == u16::from(b'-') || unit == u16::from(b'+'));
    let text = text.get_expect(usize::from(signed)..);
    let prefixed = [b"0x", b"0X"].iter().any(|prefix| text.starts_with(JsStr::latin1(*prefix)));
    let (text, radix) = match radix {
        0 | 16 if prefixed => (text.get_expect(2..), 16),
        0 => (text, 10),
        _ => (text, radix),
    };
    let (digits, _) = leading(text, |byte| char::from(byte).is_digit(radix));
    let size = if digits.is_empty() { f64::NAN } else { integer(&digits, radix) };
    if first == Some(b'-'.into()) { -size } else { size }
}

fn trim_start(text: JsStr<'_>) -> JsStr<'_> {
    text.get_expect(text.iter().take_while(|&unit| is_space(unit)).count()..)
}

/// Splits `text` after the leading bytes that `accept` takes.
fn leading(text: JsStr<'_>, mut accept: impl FnMut(u8) -> bool) -> (Cow<'_, [u8]>, JsStr<'_>) {
    let head: Cow<'_, [u8]> = match text.variant() {
        JsStrVariant::Latin1(bytes) => {
            bytes[..bytes.iter().take_while(|&&byte| accept(byte)).count()].into()
        }
        JsStrVariant::Utf16(units) => {
            units.iter().map_while(|&unit| u8::try_from(unit).ok().filter(|&b| accept(b))).collect()
        }
    };
    let rest = text.get_expect(head.len()..);
    (head, rest)
}

/// The ASCII word that is all of `text` but for white space around it.
fn only_word(text: JsStr<'_>) -> Option<Cow<'_, [u8]>> {
    let (word, rest) = leading(trim_start(text), |byte| byte.is_ascii_graphic());
    rest.iter().all(is_space).then_some(word)
}

fn split_sign(word: &[u8]) -> (f64, &[u8]) {
    match word {
        [b'-', rest @ ..] => (-1.0, rest),
        [b'+', rest @ ..] => (1.0, rest),
        _ => (1.0, word),
    }
}

fn split_radix_prefix(word: &[u8]) -> Option<(u32, &[u8])> {
    match word {
        [b'0', b'x' | b'X', digits @ ..] => Some((16, digits)),
        [b'0', b'o' | b'O', digits @ ..] => Some((8, digits)),
        [b'0', b'b' | b'B', digits @ ..] => Some((2, digits)),
        _ => None,
    }
}

fn all_digits(digits: &[u8], radix: u32) -> bool {
    !digits.is_empty() && digits.iter().all(|&digit| char::from(digit).is_digit(radix))
}

/// The decimal number that `word` starts with, and its length.
fn leading_decimal(word: &[u8]) -> Option<(f64, usize)> {
    match split_sign(word) {
        (_, [b'0'..=b'9' | b'.', ..]) => fast_float2::parse_partial(word).ok(),
        (sign, rest) if rest.starts_with(b"Infinity") => {
            Some((sign * f64::INFINITY, word.len() - rest.len() + "Infinity".len()))
        }
        _ => None,
    }
}

/// The value of `digits`, which are all valid in `radix`.
fn integer(digits: &[u8], radix: u32) -> f64 {
    let value = |digit: &u8| char::from(*digit).to_digit(radix).unwrap_or(0);
    if radix == 10 {
        return fast_float2::parse(digits).unwrap_or(f64::NAN);
    }
    let digits = &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
    if radix.is_power_of_two() {
        // Beyond the first 120 bits, all that counts for rounding is whether any bit is set.
        let (head, tail) = digits.split_at(digits.len().min(120 / radix.ilog2() as usize));
        let head = head.iter().fold(0, |sum, d| sum << radix.ilog2() | u128::from(value(d)));
        let rounded = (head | u128::from(tail.iter().any(|&digit| digit != b'0'))) as f64;
        return tail.iter().fold(rounded, |sum, _| sum * f64::from(radix));
    }
    // The standard lets other radices round as they go. V8 does so once for each such group.
    digits.chunks((u32::MAX / 36).ilog(radix) as usize).fold(0.0, |sum, group| {
        let (part, scale) =
            group.iter().fold((0, 1), |(part, scale), d| (part * radix + value(d), scale * radix));
        sum * f64::from(scale) + f64::from(part)
    })
}
