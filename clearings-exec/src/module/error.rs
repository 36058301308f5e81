//! What the module's functions throw.

use std::fmt::Display;

use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsError, JsNativeError, JsString, JsValue, js_string};
use clearings_core::Failure;

use super::native;

pub(super) type Result<T> = std::result::Result<T, Error>;

/// Why one of the module's functions throws.
#[derive(Debug)]
pub(super) enum Error {
    /// A read failed or was denied. The host knows of it.
    Read(Box<Failure>),
    /// An ordinary exception, which is the routine's to catch.
    Thrown(Box<JsError>),
}

impl Error {
    /// The routine called a function wrongly.
    pub(super) fn usage(message: impl Into<String>) -> Self {
        JsError::from(JsNativeError::typ().with_message(message.into())).into()
    }

    /// A source is malformed or ambiguous at a line.
    pub(super) fn at(source: &str, line: u64, cause: impl Display) -> Self {
        let message = format!("`{source}` line {line}: {cause}");
        JsError::from(JsNativeError::syntax().with_message(message)).into()
    }

    /// The exception. That of a read is an `Error` with `code` and `hint`.
    pub(super) fn into_js(self, context: &Context) -> JsError {
        let failure = match self {
            Self::Thrown(error) => return *error,
            Self::Read(failure) => *failure,
        };
        let code = serde_json::to_value(failure.code).unwrap_or_default();
        let properties = [
            (js_string!("message"), Some(JsString::from(&*failure.message))),
            (js_string!("code"), code.as_str().map(JsString::from)),
            (js_string!("hint"), failure.hint.as_deref().map(JsString::from)),
        ];
        let prototype = context.intrinsics().constructors().error().prototype();
        let error = native::wrap(failure, prototype, context);
        for (key, value) in properties {
            let property = PropertyDescriptor::builder().writable(true).configurable(true);
            let value = value.map(JsValue::from).unwrap_or_default();
            error.insert_property(key, property.enumerable(false).value(value));
        }
        JsError::from_opaque(error.into())
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::Read(Box::new(failure))
    }
}

impl From<JsError> for Error {
    fn from(error: JsError) -> Self {
        Self::Thrown(Box::new(error))
    }
}

/// The failed or denied read that `thrown` stands for, if it does.
pub(crate) fn as_failure(thrown: &JsValue) -> Option<Failure> {
    native::unwrap::<Failure>(thrown).map(|failure| Failure::clone(&failure))
}

/// The start of `text`, short enough for a message or a receipt.
pub(super) fn excerpt(text: &str, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(max_bytes)])
}
