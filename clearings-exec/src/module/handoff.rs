//! The value that a routine returns when the agent must take over.

use boa_engine::{Context, JsValue};

use super::arguments::Arguments;
use super::error::Result;
use super::native::{self, key};
use crate::repairs::own_value;

/// Marks the objects that `handoff` made, so that data of the same shape is no handoff.
struct Handoff {
    reason: String,
}

pub(super) fn handoff(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let reason = arguments.get(0, "reason");
    let prototype = context.intrinsics().constructors().object().prototype();
    let handoff = native::wrap(Handoff { reason: reason.string()? }, prototype, context);
    native::set(&handoff, key("reason"), reason.value);
    native::set(&handoff, key("context"), arguments.get(1, "context").value);
    Ok(handoff.into())
}

/// The reason and the context, `null` when there is none, of a value that `handoff` made.
pub(crate) fn as_handoff(value: &JsValue) -> Option<(String, JsValue)> {
    let handoff = native::unwrap::<Handoff>(value)?;
    let context = own_value(&value.as_object()?, &key("context"));
    let context = context.filter(|context| !context.is_undefined()).unwrap_or(JsValue::null());
    Some((handoff.reason.clone(), context))
}
