//! Themes: the typed values behind every `--clearings-*` token.

mod choice;
mod color;

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

pub use self::choice::{Choice, ThemeFile};
use self::color::Color;

/// The least contrast of any text on anything that it can stand on.
const MIN_CONTRAST: f64 = 4.5;

static PRESETS: LazyLock<Vec<Theme>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("presets.json")).expect("a test reads the presets")
});

/// A look for the workbench. No value can hold anything but what its type names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Theme {
    /// What it is called.
    pub name: String,
    /// What it is like.
    #[serde(default)]
    pub description: String,
    /// Whether it is light or dark.
    pub scheme: Scheme,
    colors: Colors,
    radius_px: u8,
    shadow: Shadow,
    density: Density,
    font_size_px: u8,
    font: Fonts,
    heading_font: Fonts,
    code_font: Fonts,
}

/// Whether a theme is light or dark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scheme {
    /// Dark text on light surfaces.
    Light,
    /// Light text on dark surfaces.
    Dark,
}

impl Scheme {
    /// The word for it, in a theme's file and in CSS.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Light => "light",
            Self::Dark => "dark",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Colors {
    canvas: Color,
    surface: Color,
    sunken: Color,
    border: Color,
    text: Color,
    muted: Color,
    accent: Color,
    on_accent: Color,
    good: Color,
    warn: Color,
    bad: Color,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Shadow {
    None,
    Soft,
    Hard,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Density {
    Compact,
    Regular,
    Roomy,
}

/// Names of installed font families, as CSS lists them without quotes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
struct Fonts(String);

impl TryFrom<String> for Fonts {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let is_name = |family: &str| {
            family.trim_start().starts_with(char::is_alphabetic)
                && family.chars().all(|it| it.is_alphanumeric() || matches!(it, ' ' | '-'))
        };
        if text.len() <= 200 && text.split(',').all(is_name) {
            return Ok(Self(text));
        }
        Err(format!("{text:?} is not a list of font names such as \"Open Sans, sans-serif\""))
    }
}

impl Fonts {
    /// A name with a space is quoted, since a later word may start with a digit.
    fn css(&self) -> String {
        let quoted =
            |name: &str| if name.contains(' ') { format!("\"{name}\"") } else { name.to_owned() };
        self.0.split(',').map(str::trim).map(quoted).collect::<Vec<_>>().join(", ")
    }
}

impl Theme {
    /// The themes that are part of the program.
    pub fn presets() -> &'static [Self] {
        &PRESETS
    }

    /// The preset of this name.
    pub fn preset(name: &str) -> Option<&'static Self> {
        PRESETS.iter().find(|theme| theme.name == name)
    }

    /// Every reason that the theme cannot be used.
    pub fn problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        for (key, value, range) in
            [("radius_px", self.radius_px, 0..=20), ("font_size_px", self.font_size_px, 13..=20)]
        {
            if !range.contains(&value) {
                let (least, most) = range.into_inner();
                problems.push(format!("`{key}` is {value}; it must be from {least} to {most}."));
            }
        }
        let on_accent = (("on_accent", self.colors.on_accent), ("accent", self.colors.accent));
        let pairs = self.inks().into_iter().filter_map(|ink| {
            let contrast = |(_, ground): &(&str, Color)| ink.1.contrast(*ground);
            let worst =
                self.grounds().into_iter().min_by(|a, b| contrast(a).total_cmp(&contrast(b)));
            Some((ink, worst?))
        });
        for ((ink, ink_color), (ground, ground_color)) in pairs.chain([on_accent]) {
            let contrast = ink_color.contrast(ground_color);
            if contrast < MIN_CONTRAST {
                let shown = (contrast * 100.0).floor() / 100.0;
                problems.push(format!(
                    "`{ink}` ({ink_color}) on `{ground}` ({ground_color}) has a contrast of {shown}:1; text needs {MIN_CONTRAST}:1."
                ));
            }
        }
        problems
    }

    /// The colours that text is written in.
    fn inks(&self) -> [(&'static str, Color); 6] {
        let Colors { text, muted, accent, good, warn, bad, .. } = self.colors;
        [
            ("text", text),
            ("muted", muted),
            ("accent", accent),
            ("good", good),
            ("warn", warn),
            ("bad", bad),
        ]
    }

    /// The colours that text stands on. Tints are mixed here, not in CSS, so that they are checked.
    fn grounds(&self) -> [(&'static str, Color); 7] {
        let Colors { canvas, surface, sunken, accent, good, warn, bad, .. } = self.colors;
        [
            ("canvas", canvas),
            ("surface", surface),
            ("sunken", sunken),
            ("accent-tint", surface.tinted(accent)),
            ("good-tint", surface.tinted(good)),
            ("warn-tint", surface.tinted(warn)),
            ("bad-tint", surface.tinted(bad)),
        ]
    }

    /// The CSS rule that sets every token.
    fn css(&self) -> String {
        let Colors { border, on_accent, .. } = self.colors;
        let colors = (self.inks().into_iter().chain(self.grounds()))
            .chain([("border", border), ("on-accent", on_accent)])
            .map(|(token, color)| (token, color.to_string()));
        let shadow = match self.shadow {
            Shadow::None => "none".to_owned(),
            Shadow::Soft => "0 1px 2px #0000000d, 0 4px 14px -6px #00000014".to_owned(),
            Shadow::Hard => format!("3px 3px 0 {border}"),
        };
        let space = match self.density {
            Density::Compact => "3.25px",
            Density::Regular => "4px",
            Density::Roomy => "4.75px",
        };
        let others = [
            ("radius", format!("{}px", self.radius_px)),
            ("shadow", shadow),
            ("overlay", "#00000066".to_owned()),
            ("space", space.to_owned()),
            ("font-size", format!("{}rem", f64::from(self.font_size_px) / 16.0)),
            ("font", self.font.css()),
            ("heading-font", self.heading_font.css()),
            ("code-font", self.code_font.css()),
        ];
        let tokens: String = (colors.chain(others))
            .map(|(token, value)| format!("  --clearings-{token}: {value};\n"))
            .collect();
        format!(":root {{\n  color-scheme: {};\n{tokens}}}\n", self.scheme.as_str())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn meadow_with(pointer: &str, value: Value) -> Result<Theme, serde_json::Error> {
        let mut theme = json!(Theme::preset("meadow").unwrap());
        *theme.pointer_mut(pointer).unwrap() = value;
        serde_json::from_value(theme)
    }

    #[test]
    fn five_light_and_five_dark_presets_are_readable() {
        let light = Theme::presets().iter().filter(|theme| theme.scheme == Scheme::Light);
        assert_eq!((Theme::presets().len(), light.count()), (10, 5));
        for theme in Theme::presets() {
            assert_eq!(theme.problems(), [""; 0], "{}", theme.name);
        }
    }

    #[test]
    fn faint_text_is_named_with_its_contrast() {
        let problems = meadow_with("/colors/muted", json!("#aaaaaa")).unwrap().problems();
        std::assert_matches!(&problems[..], [only] if only.starts_with("`muted` (#aaaaaa) on"));
        assert_eq!(meadow_with("/colors/on_accent", json!("#337755")).unwrap().problems().len(), 1);
    }

    #[test]
    fn a_value_cannot_leave_its_declaration() {
        for font in ["url(x)", "a; color: red", "a } b {", "a\"", "a,,b", "a\\", "a\nb", ""] {
            assert!(meadow_with("/font", json!(font)).is_err(), "{font}");
        }
        let theme = meadow_with("/font", json!("Source Sans 3, serif")).unwrap();
        assert!(theme.css().contains("--clearings-font: \"Source Sans 3\", serif;"));
    }
}
