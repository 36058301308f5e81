//! The errors for what Node does and Clearings does not.
//!
//! A routine that catches one goes down a path that it would not take on Node, so the first is
//! remembered and fails the call.

use std::cell::RefCell;
use std::fmt::Display;

use boa_engine::JsError;

use super::native::range_error;

thread_local! {
    static FIRST: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// The error for `what`, with what to write `instead`.
pub(crate) fn unsupported(what: impl Display, instead: &str) -> JsError {
    let message = format!("{what} is not supported. {instead}");
    FIRST.set(FIRST.take().or_else(|| Some(message.clone())));
    range_error(message)
}

/// The message of the first refusal since this was last asked.
pub(crate) fn take() -> Option<String> {
    FIRST.take()
}
