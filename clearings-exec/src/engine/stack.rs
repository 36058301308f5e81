//! Gives errors a `stack` like Node's: the message first, then the author's own lines.

use std::fmt::Write;

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use clearings_core::Program;

use super::positions;
use crate::repairs::rewrites::HELPERS;
use crate::repairs::{define_method, replace};

/// The positions of the program that is running.
struct Positions(String);

pub(super) fn install(context: &mut Context) {
    let error = context.intrinsics().constructors().error();
    let (class, prototype) = (error.constructor(), error.prototype());
    replace(&prototype, js_string!("stack"), stack, context);

    // Error classes written for Node call this. An error has its stack from the start.
    define_method(&class, ("captureStackTrace", 2, |_, _, _| Ok(JsValue::undefined())), context);
}

pub(super) fn bind(context: &mut Context, program: &Program) {
    context.insert_data(Positions(program.positions.clone()));
}

fn stack(
    this: &JsValue,
    _: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let Some(backtrace) = stock.call(this, &[], context)?.as_string() else {
        return Ok(JsValue::undefined());
    };
    let mut text = this.to_string(context)?.to_std_string_lossy();
    let positions = context.get_data::<Positions>().map_or("", |positions| &positions.0);
    for (function, place) in positions::frames(&backtrace.to_std_string_lossy()) {
        if let Some(line) = place.and_then(|place| positions::source_line(positions, place)) {
            let is_named = function != "<main>" && !function.starts_with(HELPERS);
            let _ = write!(
                text,
                "\n    at {} (line {line})",
                if is_named { function } else { "<anonymous>" }
            );
        }
    }
    Ok(JsString::from(text).into())
}
