//! Names that are safe as a file name, a shell word and a part of a link.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

macro_rules! name {
    ($(#[$doc:meta])* $name:ident, $what:literal, $rule:literal, $allowed:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            /// The name as text.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = Error;

            fn try_from(text: String) -> Result<Self, Error> {
                let starts_well = text.starts_with(char::is_alphanumeric);
                if starts_well && text.len() <= 64 && text.chars().all($allowed) {
                    return Ok(Self(text));
                }
                Err(Error::bad_request(format!(
                    "{:?} cannot name {}: use up to 64 {}, starting with a letter or digit.",
                    crate::json::abridge(&text, 80), $what, $rule,
                )))
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                text.to_owned().try_into()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

name!(
    /// The name of a routine.
    RoutineName,
    "a routine",
    "lower-case letters, digits, `-` and `_`",
    |c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_')
);

name!(
    /// The name of an example, which is also its file's stem.
    ExampleName,
    "an example",
    "letters, digits, spaces and `-_.,+()`",
    |c| c.is_alphanumeric() || " -_.,+()".contains(c)
);

/// The few of `known` that `wanted` may be a slip for, nearest first.
pub(crate) fn near_misses<'a>(wanted: &str, known: impl Iterator<Item = &'a str>) -> Vec<String> {
    let wanted = wanted.to_lowercase();
    let mut scored: Vec<_> = known
        .map(|name| (strsim::normalized_damerau_levenshtein(&wanted, name), name))
        .filter(|(score, name)| *score >= 0.6 || (wanted.len() > 2 && name.contains(&wanted)))
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(3).map(|(_, name)| name.to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_cannot_be_paths_or_options() {
        for bad in ["", "../x", "a/b", "-x", ".hidden", "a\n", &"a".repeat(65)] {
            assert!(bad.parse::<RoutineName>().is_err(), "{bad}");
            assert!(bad.parse::<ExampleName>().is_err(), "{bad}");
        }
        assert!("error-count_2".parse::<RoutineName>().is_ok());
        assert!("Größe (2)".parse::<ExampleName>().is_ok());
    }

    #[test]
    fn slips_are_suggested_and_strangers_are_not() {
        let known = ["error-count", "log-summary"];
        assert_eq!(near_misses("eror-cuont", known.into_iter()), ["error-count"]);
        assert_eq!(near_misses("log", known.into_iter()), ["log-summary"]);
        assert!(near_misses("deploy", known.into_iter()).is_empty());
    }
}
