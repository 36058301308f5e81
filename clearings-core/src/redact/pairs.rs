//! Finding the values of secret keys in text of any format.

use std::ops::Range;

use super::MARK;
use super::keys::{Key, has_spaces, is_header, is_label};

const QUOTES: [char; 3] = ['"', '\'', '\\'];
/// How far before a `value` its name is looked for, and how far after it.
const LABEL_BYTES: usize = 200;
const VALUE_BYTES: usize = 2000;

/// The text with each secret pair's value hidden; none when it has no such pair.
pub(super) fn hide_pairs(text: &str) -> Option<String> {
    let (mut hidden, mut copied) = (String::new(), 0);
    for (at, separator) in text.match_indices([':', '=', ',', '>']) {
        if at < copied {
            continue;
        }
        let (before, after) = (&text[..at], &text[at + 1..]);
        let found = match separator {
            "," => in_tuple(before, after),
            ">" => in_element(before, after),
            _ => in_url(before, after).or_else(|| in_setting(before, after)),
        };
        if let Some(secret) = found.filter(|it| !matches!(after[it.clone()].trim(), "" | MARK)) {
            hidden.extend([&text[copied..at + 1 + secret.start], MARK]);
            copied = at + 1 + secret.end;
        }
    }
    (copied > 0).then(|| hidden + &text[copied..])
}

/// What is ahead of the word that `text` ends in, before any spaces and quotes, and that word.
fn last_word<'a>(text: &'a str, marks: &str) -> (&'a str, &'a str) {
    let text = text.trim_end_matches([' ', '\t', '"', '\'', '\\']);
    text.split_at(
        text.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || marks.contains(c)).len(),
    )
}

/// `["Authorization", "SECRET"]`
fn in_tuple(before: &str, after: &str) -> Option<Range<usize>> {
    let (ahead, name) = last_word(before.strip_suffix('"')?, "_-");
    let is_pair = ahead.trim_end_matches(QUOTES).trim_end().ends_with('[') && is_header(name);
    let value = Written::in_text(after, after.trim_start());
    (is_pair && Key::of_label(name, value.text) == Key::Secret).then(|| value.extent(|_| true))
}

/// `<password>SECRET</password>`
fn in_element(before: &str, after: &str) -> Option<Range<usize>> {
    let (ahead, name) = last_word(before, "_-");
    let is_secret = ahead.ends_with('<') && Key::of(name, after) == Key::Secret;
    let (secret, rest) = is_secret.then(|| after.split_once('<'))??;
    rest.starts_with('/').then_some(0..secret.len())
}

/// `scheme://user:SECRET@host`
fn in_url(before: &str, after: &str) -> Option<Range<usize>> {
    last_word(before, "_-.%+").0.strip_suffix("://")?;
    let end = after.find(|c: char| matches!(c, '@' | '/') || c.is_whitespace())?;
    after[end..].starts_with('@').then_some(0..end)
}

/// `password=SECRET`, `password: SECRET` and `name: password, value: SECRET` in either order
fn in_setting(before: &str, after: &str) -> Option<Range<usize>> {
    let ((ahead, word), value) = (last_word(before, "_-"), Written::in_text(after, after));
    let is = |name: &str| word.eq_ignore_ascii_case(name);
    let label = || label_before(ahead).or_else(|| label_after(&value));
    let key = match is("value").then(label).flatten() {
        Some(label) => Key::of_label(label, value.text),
        None if is("key") && ["api ", "API ", "Api "].iter().any(|it| ahead.ends_with(it)) => {
            Key::Secret
        }
        None => Key::of(word, value.text),
    };
    // `token::Kind` and `token == end` are code, and `//host:port` is an address.
    if key == Key::Plain || after.starts_with([':', '=']) || ahead.ends_with("://") {
        return None;
    }
    let ends_word = |c: char| c.is_whitespace() || "\"',;&}".contains(c);
    let is_only = |word| {
        value.text.strip_prefix(word).is_some_and(|it| it.chars().next().is_none_or(ends_word))
    };
    if ["null", "true", "false"].into_iter().any(is_only) {
        return None;
    }
    // Braces are an object, but quote a value in a connection string.
    if value.text.starts_with('{') {
        return (ahead.ends_with(';') && value.start == 0).then(|| 1..braced_end(after));
    }
    if let Some(block) = block(ahead, after).filter(|_| key == Key::Secret) {
        return Some(block);
    }
    let starts_line = margin(ahead).is_some() && key == Key::Secret;
    let has_spaces = has_spaces(word) || (starts_line && after.starts_with(' '));
    let extent = value.extent(|c| {
        c == '"' || !has_spaces && (c.is_whitespace() || matches!(c, ',' | ';' | '&' | '}'))
    });
    let is_count = key == Key::Tokens && !after[extent.clone()].contains(char::is_alphabetic);
    (!is_count).then_some(extent)
}

/// Where `{SECRET}` ends, within its line. A brace in it is doubled.
fn braced_end(text: &str) -> usize {
    let mut ends = text.match_indices(['}', '\n', '\r']).map(|(at, _)| at);
    loop {
        match ends.next() {
            Some(at) if text[at..].starts_with("}}") => drop(ends.next()),
            end => return end.unwrap_or(text.len()),
        }
    }
}

/// YAML's `|` or `>`, with the lines below it that are indented further than their key.
fn block(ahead: &str, after: &str) -> Option<Range<usize>> {
    let margin = margin(ahead)?;
    let marker = after.strip_prefix(' ')?.trim_start_matches(' ').strip_prefix(['|', '>'])?;
    let mut lines = marker.split_inclusive('\n');
    let first = lines.next()?;
    let is_inside =
        |line: &&str| line.trim().is_empty() || line.len() - line.trim_start().len() > margin;
    let length = first.len() + lines.take_while(is_inside).map(str::len).sum::<usize>();
    let start = after.len() - marker.len();
    Some(start - 1..start + marker[..length].trim_end().len())
}

/// How far a key is indented, if it is the first in its line.
fn margin(ahead: &str) -> Option<usize> {
    let above = ahead.trim_end_matches([' ', '-']);
    (above.is_empty() || above.ends_with('\n')).then_some(ahead.len() - above.len())
}

/// The NAME of a value that `, name: NAME` or ` key="NAME"` follows.
fn label_after<'a>(value: &Written<'a>) -> Option<&'a str> {
    let near =
        Written { text: &value.text[..value.text.floor_char_boundary(VALUE_BYTES)], ..*value };
    let rest = &near.text[near.extent(|c| c == ',').len()..];
    let is_filler = |c: char| c.is_whitespace() || c == ',' || QUOTES.contains(&c);
    let (field, rest) = rest.trim_start_matches(is_filler).split_once([':', '='])?;
    let mut words = rest.trim_start_matches(is_filler).split(|c| is_filler(c) || c == '}');
    words.next().filter(|_| is_label(field.trim_end_matches(is_filler)))
}

/// The NAME of a text that ends in `name: NAME, ` or `key="NAME" `.
fn label_before(text: &str) -> Option<&str> {
    let near = &text[text.floor_char_boundary(text.len().saturating_sub(LABEL_BYTES))..];
    let line = near.trim_end_matches(QUOTES).trim_end().lines().next_back()?;
    let (ahead, name) = last_word(line.split(" #").next()?.trim_end_matches(','), "_-.:[]");
    let ahead = ahead.trim_end_matches(QUOTES).trim_end().strip_suffix([':', '='])?;
    is_label(last_word(ahead, "_-").1).then_some(name)
}

/// A value, from after its opening quote to the end of all the text.
struct Written<'a> {
    start: usize,
    quote: Option<char>,
    text: &'a str,
}

impl<'a> Written<'a> {
    /// The first value in `rest`, which `whole` ends in.
    fn in_text(whole: &str, rest: &'a str) -> Self {
        let spaced = rest.trim_start_matches([' ', '\t', '>', '\\']);
        let quote = spaced.chars().next().filter(|c| matches!(c, '"' | '\''));
        let text = &spaced[quote.map_or(0, char::len_utf8)..];
        Self { start: whole.len() - text.len(), quote, text }
    }

    /// Where it is: up to its closing quote, or with none up to where it `ends`, within its line.
    fn extent(&self, ends: impl Fn(char) -> bool) -> Range<usize> {
        let mut escaped = false;
        let is_end = |c: char| match self.quote {
            _ if matches!(c, '\n' | '\r') => true,
            Some(quote) => {
                let closes = c == quote && !escaped;
                escaped = c == '\\' && !escaped;
                closes
            }
            None => ends(c),
        };
        self.start..self.start + self.text.find(is_end).unwrap_or(self.text.len())
    }
}
