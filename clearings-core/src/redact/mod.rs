//! The one redactor, for everything that is kept or sent on: by key, and by known secret value.

use std::borrow::Cow;

use serde_json::{Map, Value};

pub(crate) const MARK: &str = "[redacted]";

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
    "privatekey",
    "credential",
];

/// What a key says of its value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Plain,
    /// Such as `input_tokens`: a number there is a count, and text is a secret.
    Tokens,
    Secret,
}

/// The fields that name their neighbour `value`, as in a list of headers or variables.
const LABELS: [&str; 2] = ["name", "key"];

impl Key {
    /// `value` is how the value's text starts, which tells a working directory from a password.
    fn of(key: &str, value: &str) -> Self {
        let mut key = key.to_ascii_lowercase();
        key.retain(|c| c.is_ascii_alphabetic());
        let is_folder = matches!(key.as_str(), "pwd" | "oldpwd") && value.starts_with('/');
        let is_pwd = key.ends_with("pwd") && !is_folder;
        if is_pwd || key.ends_with("token") || SECRET_WORDS.iter().any(|word| key.contains(word)) {
            Self::Secret
        } else if key.contains("token") && !key.contains("tokeni") {
            Self::Tokens
        } else {
            Self::Plain
        }
    }

    fn of_field(fields: &Map<String, Value>, name: &str, value: &Value) -> Self {
        let is_label = |name: &str| LABELS.iter().any(|it| name.eq_ignore_ascii_case(it));
        let labels = || fields.iter().filter(|(name, _)| is_label(name));
        let label =
            name.eq_ignore_ascii_case("value").then(|| labels().find_map(|it| it.1.as_str()));
        Self::of(label.flatten().unwrap_or(name), value.as_str().unwrap_or_default())
    }

    /// A header's name and its value also come as a pair. Other names may be a list of columns.
    fn of_item(items: &[Value], index: usize) -> Self {
        match items {
            [Value::String(name), Value::String(text)] if index == 1 && is_header(name) => {
                Self::of(name, text)
            }
            _ => Self::Plain,
        }
    }
}

/// Whether a name is that of an HTTP header, whose value may have spaces.
fn is_header(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.contains("authori") || name.contains("cookie") || name.starts_with("x-")
}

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
        let bare = secret.strip_prefix("Bearer ").unwrap_or(secret);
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
                    self.learn_under(key.max(Key::of_item(items, index)), item);
                }
            }
            Value::Object(fields) => {
                for (name, value) in fields {
                    self.learn_under(key.max(Key::of_field(fields, name, value)), value);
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
                .map(|(index, item)| self.value_under(key.max(Key::of_item(items, index)), item))
                .collect(),
            Value::Object(fields) => (fields.iter())
                .map(|(name, value)| {
                    let key = key.max(Key::of_field(fields, name, value));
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

    /// Hides known values only: for source code, where `token = next()` is no secret.
    pub fn known_values<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.known.iter().fold(Cow::Borrowed(text), |text, secret| {
            if text.contains(secret.as_str()) { text.replace(secret, MARK).into() } else { text }
        })
    }
}

/// The text with each secret pair's value hidden; none when it has no such pair.
fn hide_pairs(text: &str) -> Option<String> {
    let (mut hidden, mut copied) = (String::new(), 0);
    for (at, separator) in text.match_indices([':', '=', ',']) {
        if at < copied {
            continue;
        }
        let (before, after) = (&text[..at], &text[at + 1..]);
        // A comma parts a key from its value only in `["Authorization", ".."]`.
        let opens_pair = || {
            let start = before.strip_suffix('"').map(last_word);
            start.is_some_and(|(ahead, name)| is_header(name) && opens_list(ahead))
        };
        if separator == "," && !opens_pair() {
            continue;
        }
        if let Some((start, length)) = secret_after(before, after) {
            hidden.push_str(&text[copied..at + 1 + start]);
            hidden.push_str(MARK);
            copied = at + 1 + start + length;
        }
    }
    (copied > 0).then(|| hidden + &text[copied..])
}

/// The word that `text` ends in, before any spaces and quotes, and what is ahead of it.
fn last_word(text: &str) -> (&str, &str) {
    let in_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    let text = text.trim_end_matches([' ', '\t', '"', '\'', '\\']);
    text.split_at(text.trim_end_matches(in_word).len())
}

fn opens_list(text: &str) -> bool {
    text.trim_end_matches(['"', '\\']).trim_end().ends_with('[')
}

/// The NAME of a text that ends in `name: NAME, ` or `key="NAME" `.
fn label(text: &str) -> Option<&str> {
    let (ahead, name) =
        last_word(text.trim_end_matches(['"', '\'', '\\']).trim_end().trim_end_matches(','));
    let ahead = ahead.trim_end_matches([' ', '"', '\'', '\\']).strip_suffix([':', '='])?;
    LABELS.iter().any(|it| last_word(ahead).1.eq_ignore_ascii_case(it)).then_some(name)
}

/// The start and length of the secret in `after`, given the text before the separator.
fn secret_after(before: &str, after: &str) -> Option<(usize, usize)> {
    let (ahead, word) = last_word(before);
    if ahead.ends_with("://") {
        // The password of `scheme://user:password@host`.
        let end = after.find(|c: char| matches!(c, '@' | '/') || c.is_whitespace())?;
        return (end > 0 && after[end..].starts_with('@')).then_some((0, end));
    }
    let word = word.eq_ignore_ascii_case("value").then(|| label(ahead)).flatten().unwrap_or(word);
    let spaced = after.trim_start_matches([' ', '\t', '>', '\\']);
    let quote = spaced.chars().next().filter(|c| matches!(c, '"' | '\''));
    let value = &spaced[quote.map_or(0, char::len_utf8)..];
    let spaced_key = word.eq_ignore_ascii_case("key")
        && ["api ", "API ", "Api "].iter().any(|start| ahead.ends_with(start));
    let key = if spaced_key { Key::Secret } else { Key::of(word, value) };
    // `token::Kind` and `token == end` are code.
    if key == Key::Plain || after.starts_with([':', '=']) {
        return None;
    }
    let is_header = is_header(word);
    let mut escaped = false;
    let ends = |c: char| match quote {
        _ if matches!(c, '\n' | '\r') => true,
        Some(quote) => {
            let closes = c == quote && !escaped;
            escaped = c == '\\' && !escaped;
            closes
        }
        None if is_header => c == '"',
        None => c.is_whitespace() || matches!(c, ',' | ';' | '&' | '"' | '}'),
    };
    let secret = &value[..value.find(ends).unwrap_or(value.len())];
    let is_count = key == Key::Tokens && !secret.contains(|c: char| c.is_alphabetic());
    let is_empty =
        matches!(secret, "" | "null" | "true" | "false" | MARK) || secret.starts_with('{');
    (!is_count && !is_empty).then_some((after.len() - value.len(), secret.len()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    #[test]
    fn secret_keys_are_hidden_in_any_spelling() {
        let keys = "password DB_PASSWORD accessToken x-api-key apiKey API.KEY client_secret \
                    Authorization Set-Cookie refresh_tokens tokenValue db_pwd";
        for key in keys.split_whitespace() {
            let hidden = Redactor::default().value(&json!({"outer": [{key: ["hunter2"]}]}));
            assert_eq!(hidden, json!({"outer": [{key: [MARK]}]}));
        }
        assert_eq!(Redactor::default().value(&json!({"token": 1234})), json!({"token": MARK}));
    }

    #[test]
    fn a_value_is_hidden_when_its_neighbour_names_it() {
        let pairs = |secret: &str| {
            json!([
                {"name": "Authorization", "value": secret}, {"Key": "DB_PASSWORD", "Value": secret},
                ["x-api-key", secret], {"pwd": secret},
                {"name": "Accept", "value": "text"}, ["password", "email"], {"PWD": "/home"},
            ])
        };
        let redactor = Redactor::default();
        assert_eq!(redactor.value(&pairs("a b")), pairs(MARK));
        assert_eq!(redactor.text(&pairs("a b").to_string()), pairs(MARK).to_string());
        for text in [
            "- name: DB_PASSWORD\r\n  value: SECRET\r\n",
            "{\n  \"name\": \"Cookie\",\n  \"value\": \"SECRET\"\n}",
            r#"<add key="ApiKey" value="SECRET"/>"#,
            "Uid=app;Pwd=SECRET;",
        ] {
            assert_eq!(redactor.text(text), text.replace("SECRET", MARK));
        }
    }

    #[test]
    fn counters_and_ordinary_text_stay_readable() {
        let value = json!({
            "input_tokens": 12, "maxTokens": 3, "token_count": 4, "tokenizer": "bpe",
            "output_tokens_details": {"reasoning_tokens": 5}, "has_password": true,
            "note": "input_tokens=12 at 14:07:09 from http://host:8080/a@b, token::Kind",
        });
        assert_eq!(Redactor::default().value(&value), value);
    }

    #[test]
    fn pairs_in_text_are_hidden() {
        for (text, hidden) in [
            ("login password=hunter2 failed", "login password=[redacted] failed"),
            (r#"{"api_key": "a \"b", "n": 1}"#, r#"{"api_key": "[redacted]", "n": 1}"#),
            ("Authorization: Bearer abc\nnext", "Authorization: [redacted]\nnext"),
            ("GET /?token=abc&page=2", "GET /?token=[redacted]&page=2"),
            ("bad API key: sk-1", "bad API key: [redacted]"),
            ("postgres://app:pw@db/x", "postgres://app:[redacted]@db/x"),
        ] {
            assert_eq!(Redactor::default().text(text), hidden);
        }
    }

    #[test]
    fn known_values_are_hidden_under_any_key() {
        let variables = [("MY_TOKEN", "s3cr3t-value"), ("HOME", "/home/someone")];
        let mut redactor = Redactor::for_environment(variables.map(|(k, v)| (k.into(), v.into())));
        redactor.learn_from(&json!({"password": "hun\"ter"}));
        let text = r#"s3cr3t-value in /home/someone: "hun\"ter" is too short"#;
        assert_eq!(
            redactor.text(text),
            r#"[redacted] in /home/someone: "[redacted]" is too short"#
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_pair_is_hidden_wherever_it_stands(
            before in "[a-cé :=/@\"'\\\\]{0,12}", separator in " ?[:=] ?\"?", after in "[a-cé :=/@\"'\n]{0,12}",
        ) {
            let text = format!("{before} password{separator}XYZXYZ{after}");
            prop_assert!(!Redactor::default().text(&text).contains("XYZ"));
        }
    }
}
