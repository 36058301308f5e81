//! Words from a transcript, made fit to show and to send.

use crate::Redactor;
use crate::authoring::holds_token;
use crate::json::abridge;
use crate::usage::Act;

const MAX_CHARS: usize = 2000;
const MARK: &str = "[redacted]";

/// A call, as a line of evidence.
pub(super) fn spell(act: &Act) -> String {
    match act {
        Act::Shell(command) => format!("$ {}", command.trim()),
        Act::Read(path) => format!("read {path}"),
        Act::Search { pattern, path } => format!("search {path} for {pattern}"),
        Act::Edit | Act::Clearings { .. } | Act::Other => String::new(),
    }
}

/// Hides what the redactor does, words shaped like keys, and the values of options that take one.
pub(super) fn redact(text: &str, redactor: &Redactor) -> String {
    if text.contains("PRIVATE KEY-----") {
        return MARK.to_owned();
    }
    let (mut hidden, mut before) = (String::new(), "");
    for piece in redactor.text(text).split_inclusive(char::is_whitespace) {
        let word = piece.trim_end();
        let pair = format!("{before}=x");
        let is_value = (before.starts_with("--") && redactor.text(&pair) != pair)
            || (matches!(before, "-u" | "--user") && word.contains(':'))
            || before.ends_with("Bearer");
        let is_secret = !word.is_empty() && (is_value || holds_token(word));
        hidden += if is_secret { MARK } else { word };
        hidden += &piece[word.len()..];
        before = if word.is_empty() { before } else { word };
    }
    abridge(&hidden, MAX_CHARS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_go_by_key_by_option_and_by_shape_and_the_rest_stays() {
        let command = format!(
            "API_KEY=one curl -u me:two --token  three -H 'X: ghp_{}' | sort -u a.csv",
            "a1".repeat(18)
        );
        assert_eq!(
            redact(&command, &Redactor::default()),
            "API_KEY=[redacted] curl -u [redacted] --token  [redacted] -H 'X: [redacted] | sort -u a.csv"
        );
    }
}
