//! Turns what a routine threw into a failure that its author can act on.

use boa_engine::error::{EngineError, RuntimeLimitError};
use boa_engine::{Context, JsError, JsObject, JsValue, js_string};
use clearings_core::{Failure, FailureCode, Program};

use super::realm::CALL_DEPTH;
use super::{culprit, positions};
use crate::module;
use crate::repairs::own_value;

/// The longest description of a thrown value, in characters.
const MESSAGE_CHARS: usize = 2_000;

/// Describes an uncaught error, with its line in the author's source.
pub(super) fn failure(error: JsError, program: &Program, context: &mut Context) -> Failure {
    let too_deep =
        matches!(error.as_engine(), Some(EngineError::RuntimeLimit(RuntimeLimitError::Recursion)));
    let printed = error.to_string();
    let thrown = error.into_opaque(context);
    // An error of the routine's own class is made inside its constructors, which are not to blame.
    let classes = thrown.as_ref().map(class_names).unwrap_or_default();
    let mut frames =
        positions::frames(&printed).skip_while(|(name, _)| classes.iter().any(|it| it == name));
    let place = frames.find_map(|(_, place)| place);

    let mut failure = match thrown {
        Ok(value) => module::as_failure(&value).unwrap_or_else(|| exception(describe(&value, context))),
        Err(_) if too_deep => {
            exception(format!("RangeError: Maximum call stack size exceeded: recursion went more than {CALL_DEPTH} calls deep"))
                .with_hint("Check that the recursion ends, or use a loop with an explicit stack.")
        }
        Err(error) => exception(error.to_string().lines().take(1).collect()),
    };
    culprit::explain(&mut failure, &program.code, place);
    if let Some(line) = place.and_then(|place| positions::source_line(&program.positions, place)) {
        failure.message = format!("{} (line {line})", failure.message);
    }
    failure
}

fn class_names(value: &JsValue) -> Vec<String> {
    let prototypes = std::iter::successors(value.as_object(), JsObject::prototype);
    let name = |prototype| {
        let class = own_value(&prototype, &js_string!("constructor").into())?.as_object()?;
        Some(own_value(&class, &js_string!("name").into())?.as_string()?.to_std_string_lossy())
    };
    prototypes.filter_map(name).collect()
}

fn exception(message: String) -> Failure {
    Failure::new(FailureCode::Exception, message.chars().take(MESSAGE_CHARS).collect::<String>())
}

/// `Name: message` for an error, and a rendering of anything else.
fn describe(value: &JsValue, context: &mut Context) -> String {
    let prototype = context.intrinsics().constructors().error().constructor();
    let is_error = value.instance_of(&prototype.into(), context).unwrap_or(false);
    match is_error.then(|| value.to_string(context)) {
        Some(Ok(text)) => text.to_std_string_lossy(),
        _ => format!("Uncaught {}", value.display()),
    }
}
