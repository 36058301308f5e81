//! Says why a text is not JSON: in Node's words for `JSON.parse`, by line and column for data.

use boa_engine::{JsError, JsNativeError, JsStr};

/// Where the parser stopped, and why.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fault {
    pub(super) at: usize,
    /// None if the token there, or the end of the text, is simply unexpected.
    pub(super) reason: Option<&'static str>,
}

pub(super) const TRAILING: &str = "Unexpected non-whitespace character after JSON";
const END: &str = "Unexpected end of JSON input";

/// Why a file or an input is not JSON.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason} at line {line}, column {column}")]
pub(crate) struct DataError {
    pub(crate) reason: String,
    /// Counted from 1.
    pub(crate) line: usize,
    /// Counted from 1, in characters.
    pub(crate) column: usize,
}

impl Fault {
    pub(super) fn in_data(self, text: &str) -> DataError {
        let (before, rest) = text.split_at(text.floor_char_boundary(self.at));
        let reason = match (self.reason, rest.chars().next()) {
            (_, None) => END.to_owned(),
            (Some(reason), _) => reason.to_owned(),
            (None, Some(token)) => format!("Unexpected token {token:?}"),
        };
        let last_line = before.rsplit('\n').next().unwrap_or_default();
        let line = before.matches('\n').count() + 1;
        DataError { reason, line, column: last_line.chars().count() + 1 }
    }

    pub(super) fn in_script(self, text: JsStr<'_>) -> JsError {
        let at = self.at;
        let message = match (self.reason, text.get(at).and_then(|unit| u8::try_from(unit).ok())) {
            (Some(TRAILING), _) => format!("{TRAILING} at position {at}"),
            (Some(reason), _) => format!("{reason} in JSON at position {at}"),
            (None, _) if at == text.len() => END.to_owned(),
            (None, Some(b'"')) => format!("Unexpected string in JSON at position {at}"),
            (None, Some(b'-' | b'0'..=b'9')) => {
                format!("Unexpected number in JSON at position {at}")
            }
            (None, _) => unexpected_token(text, at),
        };
        JsNativeError::syntax().with_message(message).into()
    }
}

fn unexpected_token(text: JsStr<'_>, at: usize) -> String {
    /// How much of a long text is quoted on either side of the token.
    const REACH: usize = 10;
    let quote = |from: usize, to: usize| text.get_expect(from..to).to_std_string_lossy();
    let length = text.len();
    let excerpt = if length <= 2 * REACH {
        let whole = quote(0, length);
        if matches!(&*whole, "undefined" | "NaN" | "Infinity" | "[object Object]") {
            return format!("\"{whole}\" is not valid JSON");
        }
        format!("\"{whole}\"")
    } else if at < REACH {
        format!("\"{}\"...", quote(0, at + REACH))
    } else if at < length - REACH {
        format!("...\"{}\"...", quote(at - REACH, at + REACH))
    } else {
        format!("...\"{}\"", quote(at - REACH, length))
    };
    format!("Unexpected token '{}', {excerpt} is not valid JSON", quote(at, at + 1))
}
