//! The `clearings` module, as a routine imports it.
//!
//! It reaches the outside only through a [`Host`]. `sdk.d.ts` in core declares what is built here.

mod arguments;
mod call;
mod console;
mod diff;
mod documents;
mod error;
mod exports;
mod git;
mod grep;
mod handoff;
mod images;
mod lines;
mod native;
mod rows;
mod source;
mod stored;
mod stream;
#[cfg(test)]
mod tests;
mod text;

use std::rc::Rc;

use boa_engine::{Context, JsObject};

use self::call::Call;
pub(crate) use self::error::as_failure;
pub(crate) use self::handoff::as_handoff;
use crate::protocol::Host;

/// The names that a routine may import.
pub(crate) const EXPORTS: &[&str] =
    &["diff", "file", "git", "glob", "grep", "handoff", "http", "images", "piped", "source"];

/// Installs `console` and returns the object that holds the module's exports.
pub(crate) fn install(context: &mut Context) -> JsObject {
    console::install(context);
    source::install(context);
    rows::install(&stream::install(context), context);
    exports::namespace(context)
}

/// Connects the module to the host of the call that is about to start.
pub(crate) fn bind(context: &mut Context, host: Rc<dyn Host>) {
    context.insert_data(Rc::new(Call::new(host)));
}

/// Sends the host what the readers have counted. Call it however the routine ended.
pub(crate) fn finish(context: &mut Context) {
    if let Some(call) = context.remove_data::<Rc<Call>>() {
        call.finish();
    }
}
