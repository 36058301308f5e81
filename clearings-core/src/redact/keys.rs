//! What a name says of the value that goes with it.

use serde_json::{Map, Value};

const SECRET_WORDS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "secret",
    "authorization",
    "authorisation",
    "cookie",
    "apikey",
    "accesskey",
    "accountkey",
    "privatekey",
    "secretkey",
    "credential",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Plain,
    /// Such as `input_tokens`: a number there is a count, and text is a secret.
    Tokens,
    Secret,
}

impl Key {
    /// `value` is how the value's text starts, which tells a working directory from a password.
    pub(super) fn of(key: &str, value: &str) -> Self {
        let letters = letters(key);
        if ends_secretly(key, &letters, value) || SECRET_WORDS.iter().any(|it| letters.contains(it))
        {
            Self::Secret
        } else if letters.contains("token") && !letters.contains("tokeni") {
            Self::Tokens
        } else {
            Self::Plain
        }
    }

    /// A name that is itself data, such as `Secretary` or `COOKIE_DOMAIN`, counts only by its end.
    pub(super) fn of_label(label: &str, value: &str) -> Self {
        let letters = letters(label);
        let is_secret = SECRET_WORDS.iter().any(|word| letters.ends_with(word));
        if is_secret || ends_secretly(label, &letters, value) { Self::Secret } else { Self::Plain }
    }

    /// The key of a field of an object that stands under this one. A schema's `type` is no secret.
    pub(super) fn of_field(self, fields: &Map<String, Value>, name: &str, value: &Value) -> Self {
        let label = || fields.iter().find_map(|(name, it)| it.as_str().filter(|_| is_label(name)));
        match value.as_str() {
            Some("string" | "number" | "integer" | "object" | "array") if name == "type" => {
                Self::Plain
            }
            Some(text) if name.eq_ignore_ascii_case("value") => {
                label().map_or(self, |label| self.max(Self::of_label(label, text)))
            }
            text => self.max(Self::of(name, text.unwrap_or_default())),
        }
    }

    /// A header's name and its value also come as a pair. Other names may be a list of columns.
    pub(super) fn of_item(self, items: &[Value], index: usize) -> Self {
        match items {
            [Value::String(name), Value::String(text)] if index == 1 && is_header(name) => {
                self.max(Self::of_label(name, text))
            }
            _ => self,
        }
    }
}

fn letters(key: &str) -> String {
    let mut letters = key.to_ascii_lowercase();
    letters.retain(|c| c.is_ascii_alphabetic());
    letters
}

/// The words that mark a secret only at a key's end. A lower-case `pass` may be a compiler's.
fn ends_secretly(key: &str, letters: &str, value: &str) -> bool {
    let is_path = value.starts_with(['/', '$', '~']) || value.get(1..3) == Some(":\\");
    let is_folder = matches!(key, "pwd" | "PWD" | "OLDPWD") && is_path;
    letters.ends_with("token") || key.ends_with("_PASS") || (letters.ends_with("pwd") && !is_folder)
}

/// Whether a field names its neighbour `value`, as in a list of headers or variables.
pub(super) fn is_label(name: &str) -> bool {
    name.eq_ignore_ascii_case("name") || name.eq_ignore_ascii_case("key")
}

/// Whether a name is spelt as an HTTP header's.
pub(super) fn is_header(name: &str) -> bool {
    name.contains('-') || has_spaces(name)
}

/// Whether this is a header whose one value has spaces in it.
pub(super) fn has_spaces(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.contains("authori") || name.contains("cookie")
}
