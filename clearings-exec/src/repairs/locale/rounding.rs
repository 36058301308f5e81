//! Rounds a decimal as the digit options of `Intl.NumberFormat` ask.

use bigdecimal::{BigDecimal, RoundingMode, Zero};
use boa_engine::JsResult;

use super::options::Options;
use crate::repairs::native::range_error;

/// The supported values of `roundingMode`, the default first.
const MODES: [(&str, RoundingMode); 7] = [
    ("halfExpand", RoundingMode::HalfUp),
    ("halfTrunc", RoundingMode::HalfDown),
    ("halfEven", RoundingMode::HalfEven),
    ("ceil", RoundingMode::Ceiling),
    ("floor", RoundingMode::Floor),
    ("expand", RoundingMode::Up),
    ("trunc", RoundingMode::Down),
];

/// The least and the most digits to show.
#[derive(Clone, Copy)]
enum Precision {
    Fraction(u8, u8),
    Significant(u8, u8),
    /// The whole number, but at least two significant digits.
    Compact,
}

pub(super) struct Rounding {
    precision: Precision,
    mode: RoundingMode,
    least_integer_digits: u8,
    strips_zeros_of_integers: bool,
}

impl Rounding {
    /// `usual` is the least and the most fraction digits of the style, in standard notation.
    pub(super) fn new(options: &mut Options<'_>, usual: (u8, u8), compact: bool) -> JsResult<Self> {
        options.choice("roundingIncrement", &["1"])?;
        options.choice("roundingPriority", &["auto"])?;
        let usual = if compact { (0, 3) } else { usual };
        let significant = (
            options.count("minimumSignificantDigits", 1..=21)?,
            options.count("maximumSignificantDigits", 1..=21)?,
        );
        let precision = match significant {
            (None, None) => match (
                options.count("minimumFractionDigits", 0..=100)?,
                options.count("maximumFractionDigits", 0..=100)?,
            ) {
                (None, None) if compact => Precision::Compact,
                (least, Some(most)) => {
                    Precision::Fraction(least.unwrap_or(usual.0.min(most)), most)
                }
                (least, None) => {
                    let least = least.unwrap_or(usual.0);
                    Precision::Fraction(least, usual.1.max(least))
                }
            },
            (least, most) => Precision::Significant(least.unwrap_or(1), most.unwrap_or(21)),
        };
        if let Precision::Fraction(least, most) | Precision::Significant(least, most) = precision
            && least > most
        {
            return Err(range_error("The maximum number of digits is below the minimum"));
        }
        let mode = options.choice("roundingMode", &MODES.map(|(name, _)| name))?;
        let zeros = options.choice("trailingZeroDisplay", &["auto", "stripIfInteger"])?;
        Ok(Self {
            precision,
            mode: MODES.iter().find(|(name, _)| Some(*name) == mode).unwrap_or(&MODES[0]).1,
            least_integer_digits: options.count("minimumIntegerDigits", 1..=21)?.unwrap_or(1),
            strips_zeros_of_integers: zeros == Some("stripIfInteger"),
        })
    }

    pub(super) fn round(&self, value: &BigDecimal) -> BigDecimal {
        let places = match self.precision {
            Precision::Fraction(_, most) => most.into(),
            Precision::Significant(_, most) => i64::from(most) - 1 - magnitude(value),
            Precision::Compact => (1 - magnitude(value)).max(0),
        };
        value.with_scale_round(places, self.mode)
    }

    /// The digits before and after the point of a rounded value, padded with zeros.
    pub(super) fn digits(&self, rounded: &BigDecimal) -> (String, String) {
        let least_places = match self.precision {
            _ if self.strips_zeros_of_integers && rounded.is_integer() => 0,
            Precision::Fraction(least, _) => least.into(),
            Precision::Significant(least, _) => i64::from(least) - 1 - magnitude(rounded),
            Precision::Compact => 0,
        };
        let places = rounded.normalized().fractional_digit_count().max(least_places).max(0);
        let (digits, _) = rounded.with_scale(places).into_bigint_and_scale();
        let places = usize::try_from(places).expect("it is not negative");
        let digits = digits.magnitude().to_string();
        let width = places + usize::from(self.least_integer_digits);
        let mut integer = "0".repeat(width.saturating_sub(digits.len())) + &digits;
        let fraction = integer.split_off(integer.len() - places);
        (integer, fraction)
    }
}

/// The power of ten of the first digit, and zero for zero.
pub(super) fn magnitude(value: &BigDecimal) -> i64 {
    if value.is_zero() {
        0
    } else {
        value.digits().cast_signed() - 1 - value.fractional_digit_count()
    }
}
