//! Adds decimal numbers without rounding.

use bigdecimal::BigDecimal;

use super::number::{POWERS_OF_TEN, short_decimal};

/// An exponent beyond this would take far more memory than its text.
const MAX_EXPONENT: u64 = 1000;

/// A sum that keeps as many decimals as its most precise term.
#[derive(Clone, Default)]
pub(super) struct ExactSum {
    /// The short terms, in units of the last of `scale` decimals.
    short: i128,
    scale: u32,
    /// Whatever did not fit there.
    long: BigDecimal,
    /// The terms that are NaN or infinite.
    non_finite: f64,
}

impl ExactSum {
    /// Adds a number in the notation of programs, or gives nothing if `plain` is none.
    pub(super) fn add(&mut self, plain: &str) -> Option<()> {
        if let Some((digits, scale)) = short_decimal(plain) {
            if scale > self.scale {
                self.long += BigDecimal::new(self.short.into(), self.scale.into());
                (self.short, self.scale) = (0, scale);
            }
            let term =
                i128::from(digits) * i128::from(POWERS_OF_TEN[(self.scale - scale) as usize]);
            if let Some(sum) = self.short.checked_add(term) {
                self.short = sum;
                return Some(());
            }
        }
        let float: f64 = fast_float2::parse(plain).ok()?;
        if !plain.contains(|c: char| c.is_ascii_digit()) {
            self.non_finite += float;
            return Some(());
        }
        let term: BigDecimal = plain.parse().ok()?;
        (term.fractional_digit_count().unsigned_abs() <= MAX_EXPONENT).then(|| self.long += term)
    }

    pub(super) fn to_text(&self) -> String {
        if !self.non_finite.is_finite() {
            return self.non_finite.to_string().replace("inf", "Infinity");
        }
        let scale = self.long.fractional_digit_count().max(self.scale.into());
        let sum = &self.long + BigDecimal::new(self.short.into(), self.scale.into());
        sum.with_scale(scale).to_plain_string()
    }
}
