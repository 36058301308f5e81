//! Colours, and how well one reads on another.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An opaque sRGB colour, written `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Color([u8; 3]);

impl Color {
    /// The contrast ratio of WCAG 2, from 1 to 21.
    pub(super) fn contrast(self, other: Self) -> f64 {
        let (one, other) = (self.luminance() + 0.05, other.luminance() + 0.05);
        one.max(other) / one.min(other)
    }

    /// This colour with a tenth of `tint` mixed in.
    pub(super) fn tinted(self, tint: Self) -> Self {
        Self([0, 1, 2].map(|at| {
            let mixed = (9 * u16::from(self.0[at]) + u16::from(tint.0[at]) + 5) / 10;
            u8::try_from(mixed).expect("a mean of bytes is a byte")
        }))
    }

    fn luminance(self) -> f64 {
        let [red, green, blue] = self.0.map(|channel| match f64::from(channel) / 255.0 {
            low if low <= 0.04045 => low / 12.92,
            high => ((high + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.strip_prefix('#')
            .filter(|hex| hex.len() == 6 && hex.bytes().all(|byte| byte.is_ascii_hexdigit()))
            .and_then(|hex| u32::from_str_radix(hex, 16).ok())
            .map(u32::to_be_bytes)
            .map(|[_, red, green, blue]| Self([red, green, blue]))
            .ok_or_else(|| format!("{text:?} is not a colour such as \"#1f6f4a\""))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        color.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn color(text: &str) -> Result<Color, String> {
        text.to_owned().try_into()
    }

    #[test]
    fn contrast_follows_wcag() {
        let on_white = |text| color(text).unwrap().contrast(color("#FFFFFF").unwrap());
        assert!((on_white("#000000") - 21.0).abs() < 1e-9);
        assert!(on_white("#767676") > 4.5 && on_white("#777777") < 4.5);
    }

    #[test]
    fn nothing_but_six_digits_is_a_colour() {
        for bad in ["banana", "url(x)", "#fff", "#+12345", "#12345678", "#123456;", ""] {
            assert!(color(bad).is_err(), "{bad}");
        }
    }
}
