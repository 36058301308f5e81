//! Raises to a power with V8's rounding.
//!
//! V8 follows fdlibm's method and coefficients, but groups the last division differently, so that
//! `10 ** -5` is 0.000009999999999999999. No library gives those bits. The order of every
//! operation here matters.

use std::f64::consts::{LN_2, LOG2_E};

use super::elementary::{high_word, polynomial, split_exponent, with_high_word};

/// `base ** exponent`, to the last bit as Node has it.
pub(crate) fn pow(base: f64, exponent: f64) -> f64 {
    let size = base.abs();
    if exponent.is_nan() || size == 1.0 && exponent.is_infinite() {
        return f64::NAN;
    }
    let huge_exponent = high_word(exponent.abs()) > 0x41e0_0000;
    let near_one = (0x3fef_ffff..=0x3ff0_0000).contains(&high_word(size));
    if !base.is_finite()
        || !exponent.is_finite()
        || [0.0, 1.0].contains(&size)
        || [0.0, 1.0, -1.0, 2.0, 0.5].contains(&exponent)
        || base < 0.0 && exponent.fract() != 0.0
        || huge_exponent && !near_one
    {
        return libm::pow(base, exponent);
    }
    let (log_high, log_low) = if huge_exponent { log2_near_one(size) } else { log2(size) };
    let high = head(exponent) * log_high;
    let low = (exponent - head(exponent)) * log_high + exponent * log_low;
    if high + low >= 1024.0 || high + low <= -1075.0 {
        return libm::pow(base, exponent);
    }
    let result = exp2(high, low);
    if base < 0.0 && exponent % 2.0 != 0.0 { -result } else { result }
}

/// The upper 21 bits of `x`. The product of two such heads is exact.
fn head(x: f64) -> f64 {
    f64::from_bits(x.to_bits() & !0xffff_ffff)
}

/// `a + b` as a head and the rest.
fn split_sum(a: f64, b: f64) -> (f64, f64) {
    let high = head(a + b);
    (high, b - (high - a))
}

/// The binary logarithm, in two parts, of an `x` within 2^-20 of one.
fn log2_near_one(x: f64) -> (f64, f64) {
    let t = x - 1.0;
    let series = (t * t) * (0.5 - t * (1.0 / 3.0 - t * 0.25));
    split_sum(head(LOG2_E) * t, t * 1.925_962_991_126_617_5e-8 - series * LOG2_E)
}

/// The binary logarithm of a positive `x`, in two parts.
fn log2(x: f64) -> (f64, f64) {
    const SERIES: [f64; 6] = [
        0.599_999_999_999_994_6,
        0.428_571_428_578_550_2,
        0.333_333_329_818_377_43,
        0.272_728_123_808_534,
        0.230_660_745_775_561_75,
        0.206_975_017_800_338_42,
    ];
    /// 2 / (3 ln 2), whole and in two parts.
    const SCALE: [f64; 3] =
        [0.961_796_693_925_975_6, 0.961_796_700_954_437_3, -7.028_461_650_952_758e-9];

    // The series is taken around 1 or 1.5, whichever is nearer.
    let (x, twos) = split_exponent(x);
    let (x, twos, centre, centre_high, centre_low) = match high_word(x) & 0xf_ffff {
        ..=0x3_988e => (x, twos, 1.0, 0.0, 0.0),
        0x3_988f..0xb_b67a => (x, twos, 1.5, 0.584_962_487_220_764_2, 1.350_039_202_129_749e-8),
        _ => (x / 2.0, twos + 1.0, 1.0, 0.0, 0.0),
    };
    let inverse = 1.0 / (x + centre);
    let s = (x - centre) * inverse;
    let s_high = head(s);
    let offset = if centre == 1.0 { 0x8_0000 } else { 0xc_0000 };
    let sum_high = with_high_word(0.0, ((high_word(x) >> 1) | 0x2000_0000) + offset);
    let sum_low = x - (sum_high - centre);
    let s_low = inverse * (((x - centre) - s_high * sum_high) - s_high * sum_low);

    let square = s * s;
    let tail = square * square * polynomial(square, &SERIES) + s_low * (s_high + s);
    let factor_high = head(3.0 + s_high * s_high + tail);
    let factor_low = tail - ((factor_high - 3.0) - s_high * s_high);
    let (high, low) = split_sum(s_high * factor_high, s_low * factor_high + factor_low * s);

    let scaled_high = SCALE[1] * high;
    let scaled_low = SCALE[2] * high + low * SCALE[0] + centre_low;
    let total = head(((scaled_high + scaled_low) + centre_high) + twos);
    (total, scaled_low - (((total - twos) - centre_high) - scaled_high))
}

/// Two to the power of `high + low`, which lies between -1075 and 1024.
#[expect(clippy::cast_possible_truncation, reason = "the power is a small whole number")]
fn exp2(high: f64, low: f64) -> f64 {
    const SERIES: [f64; 5] = [
        0.166_666_666_666_666_02,
        -0.002_777_777_777_701_559_3,
        6.613_756_321_437_934e-5,
        -1.653_390_220_546_525_2e-6,
        4.138_136_797_057_238_5e-8,
    ];
    const LN_2_HIGH: f64 = 0.693_147_182_464_599_6;
    const LN_2_LOW: f64 = -1.904_654_299_957_768e-9;

    let sum = low + high;
    let twos = if high_word(sum.abs()) > 0x3fe0_0000 { sum.round() } else { 0.0 };
    let (high, low) = split_sum(high - twos, low);
    let (u, v) = (high * LN_2_HIGH, low * LN_2 + high * LN_2_LOW);
    let z = u + v;
    let error = v - (z - u);
    let t = z - z * z * polynomial(z * z, &SERIES);
    let r = (z * t) / ((t - 2.0) - (error + z * error));
    libm::scalbn(1.0 - (r - z), twos as i32)
}
