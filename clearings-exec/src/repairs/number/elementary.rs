//! The logarithms, circular and hyperbolic functions, rounded as V8 rounds them.
//!
//! Stock Boa calls the system's C library, whose last bit differs from Node's and from one machine
//! to the next. V8 follows fdlibm 5.3. The `libm` crate descends from it and serves wherever it
//! still gives the same bits; these are the functions whose order of operations has since changed.

use std::f64::consts::{E, FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, LN_2, LOG10_E};

const LN_2_HIGH: f64 = 0.693_147_180_369_123_8;
const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;
const LOG_SERIES: [f64; 7] = [
    0.666_666_666_666_673_5,
    0.399_999_999_994_094_2,
    0.285_714_287_436_623_9,
    0.222_221_984_321_497_84,
    0.181_835_721_616_180_5,
    0.153_138_376_992_093_73,
    0.147_981_986_051_165_86,
];
/// Below this, an odd function is its argument.
const TINY: f64 = 1.0 / LARGE;
const LARGE: f64 = 268_435_456.0;
/// The largest angle that [`sin`] and [`cos`] reduce accurately.
pub(super) const LARGEST_ANGLE: f64 = 1e15;

/// The sign, the exponent and the upper 20 bits of the fraction.
pub(super) fn high_word(x: f64) -> u32 {
    (x.to_bits() >> 32) as u32
}

pub(super) fn with_high_word(x: f64, word: u32) -> f64 {
    f64::from_bits(u64::from(word) << 32 | x.to_bits() & 0xffff_ffff)
}

/// A positive `x` as a fraction in 1..2 and a power of two.
pub(super) fn split_exponent(x: f64) -> (f64, f64) {
    let (fraction, exponent) = libm::frexp(x);
    (fraction * 2.0, f64::from(exponent - 1))
}

/// Horner's rule, with the constant term first.
pub(super) fn polynomial(x: f64, coefficients: &[f64]) -> f64 {
    coefficients.iter().rev().fold(0.0, |sum, coefficient| coefficient + x * sum)
}

pub(super) fn exp(x: f64) -> f64 {
    if x == 1.0 { E } else { libm::exp(x) }
}

pub(super) fn log(x: f64) -> f64 {
    if x <= 0.0 || !x.is_finite() {
        return libm::log(x);
    }
    let (x, k) = split_exponent(x);
    let bits = high_word(x) & 0xf_ffff;
    let (f, k) = if bits >= 0x6_a09c { (x / 2.0 - 1.0, k + 1.0) } else { (x - 1.0, k) };
    if (bits + 2) & 0xf_ffff < 3 {
        let r = f * f * (0.5 - (1.0 / 3.0) * f);
        return k * LN_2_HIGH - ((r - k * LN_2_LOW) - f);
    }
    let s = f / (2.0 + f);
    let z = s * s;
    let w = z * z;
    let [c1, c2, c3, c4, c5, c6, c7] = LOG_SERIES;
    let r = z * polynomial(w, &[c1, c3, c5, c7]) + w * polynomial(w, &[c2, c4, c6]);
    if (0x6_147a..=0x6_b851).contains(&bits) {
        let half_square = 0.5 * f * f;
        k * LN_2_HIGH - ((half_square - (s * (half_square + r) + k * LN_2_LOW)) - f)
    } else {
        k * LN_2_HIGH - ((s * (f - r) - k * LN_2_LOW) - f)
    }
}

pub(super) fn log10(x: f64) -> f64 {
    if x <= 0.0 || !x.is_finite() {
        return libm::log10(x);
    }
    let (x, k) = split_exponent(x);
    let (x, k) = if k < 0.0 { (x / 2.0, k + 1.0) } else { (x, k) };
    (k * 3.694_239_077_158_931e-13 + LOG10_E * log(x)) + k * 0.301_029_995_663_611_77
}

pub(super) fn log1p(x: f64) -> f64 {
    if x <= -1.0 || !x.is_finite() || x.abs() < TINY * TINY * 4.0 {
        return libm::log1p(x);
    }
    if x.abs() < TINY / 2.0 {
        return x - x * x * 0.5;
    }
    let unscaled = high_word(x.abs()) < if x > 0.0 { 0x3fda_827a } else { 0x3fd2_bec5 };
    let (f, k, correction, near_power_of_two) = if unscaled {
        (x, 0.0, 0.0, false)
    } else {
        let exact = high_word(x.abs()) >= 0x4340_0000;
        let sum = if exact { x } else { 1.0 + x };
        let (u, k) = split_exponent(sum);
        let lost = if k > 0.0 { 1.0 - (sum - x) } else { x - (sum - 1.0) };
        let correction = if exact { 0.0 } else { lost / sum };
        match high_word(u) & 0xf_ffff {
            bits @ ..0x6_a09e => (u - 1.0, k, correction, bits == 0),
            bits => (u / 2.0 - 1.0, k + 1.0, correction, bits > 0xf_fffc),
        }
    };
    let half_square = 0.5 * f * f;
    let low = if k == 0.0 { 0.0 } else { k * LN_2_LOW + correction };
    if near_power_of_two {
        return k * LN_2_HIGH - ((half_square * (1.0 - (2.0 / 3.0) * f) - low) - f);
    }
    let s = f / (2.0 + f);
    let r = s * s * polynomial(s * s, &LOG_SERIES);
    k * LN_2_HIGH - ((half_square - (s * (half_square + r) + low)) - f)
}

pub(super) fn sin(x: f64) -> f64 {
    if x.abs() < TINY * 2.0 { x } else { x.signum() * shifted_sine(x.abs(), 0.0) }
}

pub(super) fn cos(x: f64) -> f64 {
    shifted_sine(x.abs(), 1.0)
}

/// The sine of `x` plus a number of right angles.
fn shifted_sine(x: f64, right_angles: f64) -> f64 {
    const SINE: [f64; 5] = [
        0.008_333_333_333_322_49,
        -0.000_198_412_698_298_579_5,
        2.755_731_370_707_006_8e-6,
        -2.505_076_025_340_686_3e-8,
        1.589_690_995_211_55e-10,
    ];
    const SINE_CUBIC: f64 = -0.166_666_666_666_666_32;
    const COSINE: [f64; 6] = [
        0.041_666_666_666_666_6,
        -0.001_388_888_888_887_411,
        2.480_158_728_947_673e-5,
        -2.755_731_435_139_066_3e-7,
        2.087_572_321_298_175e-9,
        -1.135_964_755_778_819_5e-11,
    ];
    if !x.is_finite() {
        return f64::NAN;
    }
    let (turns, x, tail) = reduce_angle(x);
    let quadrant = (turns + right_angles) % 4.0;
    let z = x * x;
    let value = if quadrant % 2.0 == 1.0 {
        // An exact part of x²/2 is taken from both sides, to lose less in the subtraction.
        let part = match high_word(x.abs()) {
            ..0x3fd3_3333 => 0.0,
            word @ 0x3fd3_3333..=0x3fe9_0000 => with_high_word(0.0, word - 0x20_0000),
            _ => 0.28125,
        };
        (1.0 - part) - ((0.5 * z - part) - (z * (z * polynomial(z, &COSINE)) - x * tail))
    } else if turns == 0.0 {
        x + z * x * (SINE_CUBIC + z * polynomial(z, &SINE))
    } else {
        x - ((z * (0.5 * tail - z * x * polynomial(z, &SINE)) - tail) - z * x * SINE_CUBIC)
    };
    if quadrant < 2.0 { value } else { -value }
}

/// A positive angle as a number of right angles and what is left, in two parts.
fn reduce_angle(x: f64) -> (f64, f64, f64) {
    /// π/2 in pieces of 33 bits, each with all that follows it.
    const PIECES: [(f64, f64); 3] = [
        (1.570_796_326_734_125_6, 6.077_100_506_506_192e-11),
        (6.077_100_506_303_966e-11, 2.022_266_248_795_950_6e-21),
        (2.022_266_248_711_166_5e-21, 8.478_427_660_368_9e-32),
    ];
    if high_word(x) <= high_word(FRAC_PI_4) {
        return (0.0, x, 0.0);
    }
    let turns = (x * FRAC_2_PI + 0.5).floor();
    if high_word(x) > 0x4139_21fb {
        return reduce_large_angle(x, turns);
    }
    let mut rest = x - turns * PIECES[0].0;
    let mut small = turns * PIECES[0].1;
    for ((piece, after), most_cancelled_bits) in PIECES[1..].iter().zip([16, 49]) {
        let cancelled = (high_word(x) >> 20).saturating_sub(high_word((rest - small).abs()) >> 20);
        if cancelled <= most_cancelled_bits {
            break;
        }
        let before = rest;
        rest = before - turns * piece;
        small = turns * after - ((before - rest) - turns * piece);
    }
    let left = rest - small;
    (turns, left, (rest - left) - small)
}

/// As [`reduce_angle`], where the products need fused arithmetic to stay exact.
fn reduce_large_angle(x: f64, estimate: f64) -> (f64, f64, f64) {
    const SECOND: f64 = 6.123_233_995_736_766e-17;
    const THIRD: f64 = -1.497_384_904_859_169_8e-33;
    let overshoot = estimate.mul_add(-FRAC_PI_2, x) - estimate * SECOND;
    let turns = estimate + (overshoot * FRAC_2_PI).round();
    let rest = turns.mul_add(-FRAC_PI_2, x);
    let small = turns * SECOND;
    let sum = rest - small;
    let part = sum - rest;
    let lost = (rest - (sum - part)) - (small + part);
    let tail = lost - turns.mul_add(SECOND, -small) - turns * THIRD;
    let left = sum + tail;
    (turns, left, (sum - left) + tail)
}

/// Half of e^x for a large `x`, without overflowing early.
fn half_exp(x: f64) -> f64 {
    if x <= 709.782_226_562_5 { 0.5 * exp(x) } else { 0.5 * exp(0.5 * x) * exp(0.5 * x) }
}

pub(super) fn sinh(x: f64) -> f64 {
    let t = libm::expm1(x.abs());
    let size = match x.abs() {
        size @ ..TINY => size,
        ..1.0 => 0.5 * (2.0 * t - t * t / (t + 1.0)),
        ..22.0 => 0.5 * (t + t / (t + 1.0)),
        size => half_exp(size),
    };
    size.copysign(x)
}

pub(super) fn cosh(x: f64) -> f64 {
    let x = x.abs();
    if high_word(x) < 0x3fd6_2e43 {
        let t = libm::expm1(x);
        1.0 + (t * t) / (2.0 * (1.0 + t))
    } else if x < 22.0 {
        0.5 * exp(x) + 0.5 / exp(x)
    } else {
        half_exp(x)
    }
}

pub(super) fn tanh(x: f64) -> f64 {
    let size = match x.abs() {
        size @ ..TINY => size,
        size @ ..1.0 => {
            let t = libm::expm1(-2.0 * size);
            -t / (t + 2.0)
        }
        22.0.. => 1.0,
        size => 1.0 - 2.0 / (libm::expm1(2.0 * size) + 2.0),
    };
    size.copysign(x)
}

pub(super) fn asinh(x: f64) -> f64 {
    let (size, square) = (x.abs(), x * x);
    let result = match high_word(size) {
        ..0x3e30_0000 => size,
        0x3e30_0000..=0x4000_0000 => log1p(size + square / (1.0 + (1.0 + square).sqrt())),
        0x4000_0001..=0x41b0_0000 => log(2.0 * size + 1.0 / ((square + 1.0).sqrt() + size)),
        _ => log(size) + LN_2,
    };
    result.copysign(x)
}

pub(super) fn acosh(x: f64) -> f64 {
    let t = x - 1.0;
    match x {
        ..1.0 => f64::NAN,
        LARGE.. => log(x) + LN_2,
        _ if high_word(x) > 0x4000_0000 => log(2.0 * x - 1.0 / (x + (x * x - 1.0).sqrt())),
        _ => log1p(t + (2.0 * t + t * t).sqrt()),
    }
}

pub(super) fn atanh(x: f64) -> f64 {
    let result = match x.abs() {
        size @ ..TINY => size,
        size @ ..0.5 => 0.5 * log1p(2.0 * size + 2.0 * size * size / (1.0 - size)),
        size => 0.5 * log1p(2.0 * size / (1.0 - size)),
    };
    result.copysign(x)
}

/// The root of the sum of squares, scaled by the largest and summed with Kahan's compensation.
pub(super) fn hypot(values: &[f64]) -> f64 {
    let largest = values.iter().fold(0.0, |largest, value| value.abs().max(largest));
    if largest.is_finite() && values.iter().any(|value| value.is_nan()) {
        return f64::NAN;
    }
    if largest == 0.0 || largest.is_infinite() {
        return largest;
    }
    let (sum, _) = values.iter().fold((0.0, 0.0), |(sum, compensation): (f64, f64), value| {
        let summand = (value / largest) * (value / largest) - compensation;
        (sum + summand, ((sum + summand) - sum) - summand)
    });
    sum.sqrt() * largest
}
