//! Reads numbers as people and spreadsheets write them, and refuses the ambiguous ones.

use std::borrow::Cow;
use std::cmp::Ordering;

use boa_engine::JsValue;

use crate::module::native;

/// An integer stays exact for as long as it can.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Number {
    Integer(i128),
    Float(f64),
}

impl Number {
    /// Reads the notation of programs: no grouping, and a decimal point.
    #[inline]
    pub(super) fn parse(plain: &str) -> Option<Self> {
        Self::short(plain).or_else(|| match plain.parse() {
            Ok(integer) => Some(Self::Integer(integer)),
            Err(_) => fast_float2::parse(plain).ok().map(Self::Float),
        })
    }

    /// The same for the commonest numbers alone: a few digits, with or without a point.
    #[inline]
    pub(super) fn short(plain: &str) -> Option<Self> {
        match short_decimal(plain)? {
            (digits, 0) => Some(Self::Integer(digits.into())),
            // Both are exact as floats, so their quotient is correctly rounded.
            (digits, scale) => (digits.unsigned_abs() < 1 << 53)
                .then(|| Self::Float(digits as f64 / POWERS_OF_TEN[scale as usize] as f64)),
        }
    }

    #[inline]
    pub(super) fn to_f64(self) -> f64 {
        match self {
            // The narrower conversion is one instruction.
            Self::Integer(n) => i64::try_from(n).map_or_else(|_| wide_to_f64(n), |n| n as f64),
            Self::Float(n) => n,
        }
    }

    pub(super) fn is_nan(self) -> bool {
        matches!(self, Self::Float(n) if n.is_nan())
    }

    #[inline]
    pub(super) fn add(self, other: Self) -> Self {
        if let (Self::Integer(a), Self::Integer(b)) = (self, other)
            && let Some(sum) = a.checked_add(b)
        {
            return Self::Integer(sum);
        }
        Self::Float(self.to_f64() + other.to_f64())
    }

    #[inline]
    pub(super) fn compare(self, other: Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => Some(a.cmp(&b)),
            _ => self.to_f64().partial_cmp(&other.to_f64()),
        }
    }

    /// The same for equal numbers, however they are written: `1`, `1.0` and `1e0`.
    #[expect(clippy::cast_possible_truncation, reason = "the float is whole and in range")]
    pub(super) fn identity(self) -> (bool, i128) {
        match self {
            Self::Integer(n) => (true, n),
            Self::Float(n) if n.fract() == 0.0 && n.abs() < 1e38 => (true, n as i128),
            Self::Float(n) => (false, n.to_bits().into()),
        }
    }

    pub(super) fn to_value(self) -> JsValue {
        match self {
            Self::Integer(n) => native::whole(n),
            Self::Float(n) => n.into(),
        }
    }
}

#[cold]
#[inline(never)]
fn wide_to_f64(integer: i128) -> f64 {
    integer as f64
}

pub(super) const POWERS_OF_TEN: [i64; 19] = {
    let (mut powers, mut index) = ([1; 19], 1);
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

/// The digits of a short number such as `-12.50`, and how many of them follow the point.
#[inline]
pub(super) fn short_decimal(plain: &str) -> Option<(i64, u32)> {
    let unsigned = plain.trim_prefix('-').as_bytes();
    if !(1..=18).contains(&unsigned.len()) {
        return None;
    }
    let (mut digits, mut scale) = (0_i64, 0);
    for (index, &byte) in unsigned.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + i64::from(byte - b'0'),
            b'.' if scale == 0 && index + 1 < unsigned.len() => scale = unsigned.len() - index - 1,
            _ => return None,
        }
    }
    Some((if unsigned.len() < plain.len() { -digits } else { digits }, scale.try_into().ok()?))
}

/// What is known about the decimal mark of a source's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    /// The routine named it.
    Given(char),
    /// Nothing suggests a comma.
    LikelyPoint,
    /// Cells are separated by semicolons, as they are where the comma is the decimal mark.
    Either,
}

/// Its separators could be read in two ways, or do not fit the given mark.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Ambiguous;

const GROUPERS: [char; 8] = [',', '.', ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

impl Mark {
    /// Whether a number with only a point means what it does to a program.
    #[inline]
    pub(super) fn is_point(self) -> bool {
        matches!(self, Self::LikelyPoint | Self::Given('.'))
    }

    /// Rewrites a number in the notation of programs. Other text comes back as it is.
    #[inline]
    pub(super) fn plain(self, text: &str) -> Result<Cow<'_, str>, Ambiguous> {
        let point = self.is_point();
        if text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-' || (point && byte == b'.'))
        {
            return Ok(text.into());
        }
        self.rewrite(text.trim())
    }

    fn rewrite(self, text: &str) -> Result<Cow<'_, str>, Ambiguous> {
        let unsigned = text.trim_prefix(['-', '+', '−']);
        let sign = if text.starts_with(['-', '−']) { "-" } else { "" };
        let (digits, exponent) =
            unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
        let numeric = |c: char| c.is_ascii_digit() || GROUPERS.contains(&c);
        if !digits.chars().all(numeric) || !digits.ends_with(|c: char| c.is_ascii_digit()) {
            return Ok(text.into());
        }
        let (point, comma) = (ungroup(digits, '.'), ungroup(digits, ','));
        let plain = match (self, point, comma) {
            (_, None, None) => return Ok(text.into()),
            (Self::Given('.'), point, _) => point,
            (Self::Given(_), _, comma) => comma,
            (_, Some(point), Some(comma)) if point == comma => Some(point),
            (Self::LikelyPoint, point, _) if !digits.contains(',') => point,
            (_, point, None) => point,
            (Self::Either, None, comma) => comma,
            _ => None,
        };
        Ok(format!("{sign}{}{exponent}", plain.ok_or(Ambiguous)?).into())
    }
}

/// `digits` without grouping and with a point, if it is a number whose decimal mark is `mark`.
fn ungroup(digits: &str, mark: char) -> Option<String> {
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let groups: Vec<_> = match whole.chars().find(|c| !c.is_ascii_digit()) {
        Some(grouper) => whole.split(grouper).collect(),
        None => vec![whole],
    };
    // Indian notation groups by two, but for the last three digits.
    let regular = match groups[..] {
        [first, ref middle @ .., last] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && middle.iter().all(|group| (2..=3).contains(&group.len()))
                && last.len() == 3
        }
        _ => true,
    };
    let only_digits = |part: &&str| part.bytes().all(|byte| byte.is_ascii_digit());
    let point = if fraction.is_empty() { "" } else { "." };
    (regular && groups.iter().chain([&fraction]).all(only_digits))
        .then(|| format!("{}{point}{fraction}", groups.concat()))
}
