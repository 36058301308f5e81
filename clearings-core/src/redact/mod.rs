//! The one redactor, for everything that is kept or sent on: by key, and by known secret value.

mod keys;
mod pairs;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use serde_json::Value;

use self::keys::Key;
use self::pairs::hide_pairs;

pub(crate) const MARK: &str = "[redacted]";

/// Hides secrets in JSON and in text.
#[derive(Clone, Default)]
pub struct Redactor {
    /// Longest first, so that no secret is left half hidden by one that it contains.
    known: Vec<String>,
}

impl std::fmt::Debug for Redactor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Redactor({} known values)", self.known.len())
    }
}

impl Redactor {
    /// More known values than this would make redaction quadratic. The rest go by key alone.
    const MAX_KNOWN: usize = 256;

    /// A redactor that knows the values of the variables whose names mark them as secrets.
    pub fn for_environment(variables: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut redactor = Self::default();
        for (name, value) in variables {
            // Short values are switches such as `true`, which would blank ordinary words.
            if value.len() >= 8 && (Key::of(&name, &value) == Key::Secret || name.ends_with("_KEY"))
            {
                redactor.learn(&value);
            }
        }
        redactor
    }

    /// Hides this value wherever it appears from now on.
    pub fn learn(&mut self, secret: &str) {
        // Error messages quote values as JSON, and headers put a scheme in front.
        let quoted = Value::from(secret).to_string();
        let bare = secret.trim_prefix("Bearer ");
        for form in [secret, &quoted[1..quoted.len() - 1], bare] {
            let room = self.known.len() < Self::MAX_KNOWN;
            if room && form.len() >= 4 && !self.known.iter().any(|known| known == form) {
                let place = self.known.partition_point(|known| known.len() >= form.len());
                self.known.insert(place, form.to_owned());
            }
        }
    }

    /// Learns every value that stands under a secret key, so that echoes of it are hidden too.
    pub fn learn_from(&mut self, value: &Value) {
        self.learn_under(Key::Plain, value);
    }

    fn learn_under(&mut self, key: Key, value: &Value) {
        match value {
            Value::String(text) if key == Key::Secret => self.learn(text),
            Value::Number(number) if key == Key::Secret => self.learn(number.as_str()),
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.learn_under(key.of_item(items, index), item);
                }
            }
            Value::Object(fields) => {
                for (name, value) in fields {
                    self.learn_under(key.of_field(fields, name, value), value);
                }
            }
            _ => {}
        }
    }

    /// A copy of `value` with its secrets hidden.
    pub fn value(&self, value: &Value) -> Value {
        self.value_under(Key::Plain, value)
    }

    fn value_under(&self, key: Key, value: &Value) -> Value {
        match value {
            Value::String(text) if key == Key::Plain => self.text(text).into(),
            Value::String(_) => MARK.into(),
            Value::Number(_) if key == Key::Secret => MARK.into(),
            Value::Array(items) => (items.iter().enumerate())
                .map(|(index, item)| self.value_under(key.of_item(items, index), item))
                .collect(),
            Value::Object(fields) => (fields.iter())
                .map(|(name, value)| {
                    let key = key.of_field(fields, name, value);
                    (self.known_values(name), self.value_under(key, value))
                })
                .collect(),
            other => other.clone(),
        }
    }

    /// Hides known values, and the values of `key=value` and `key: value` pairs, in free text.
    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let text = self.known_values(text);
        hide_pairs(&text).map_or(text, Cow::Owned)
    }

    /// Whether text has a secret that [`text`](Self::text) hides, or is a table with a column of them.
    pub(crate) fn finds_secret(&self, text: &str) -> bool {
        let (header, rows) = text.split_once('\n').unwrap_or_default();
        let names = || header.split([',', ';', '\t']).map(|name| name.trim().trim_matches('"'));
        let is_name =
            |name: &str| name.chars().all(|c| c.is_alphanumeric() || " _-\u{feff}".contains(c));
        let is_table = !rows.is_empty() && names().count() > 1 && names().all(is_name);
        (is_table && names().any(|name| Key::of(name, "") == Key::Secret))
            || self.text(text) != text
    }

    /// Hides known values only: for source code, where `token = next()` is no secret.
    pub fn known_values<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.known.iter().fold(Cow::Borrowed(text), |text, secret| {
            if text.contains(secret.as_str()) { text.replace(secret, MARK).into() } else { text }
        })
    }
}
