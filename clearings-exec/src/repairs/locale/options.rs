//! Reads the `locales` and `options` arguments.

use std::ops::RangeInclusive;

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use icu_locale_core::Locale;

use crate::repairs::native::{range_error, type_error};
use crate::repairs::number::to_number;
use crate::repairs::refusal::unsupported;

/// The first locale that was asked for, or `None` for the default.
pub(super) fn requested_locale(
    locales: &JsValue,
    context: &mut Context,
) -> JsResult<Option<Locale>> {
    let tag = match locales.as_object() {
        Some(list) if list.get(js_string!("length"), context)?.to_length(context)? == 0 => {
            return Ok(None);
        }
        Some(list) => list.get(0, context)?.as_string(),
        None if locales.is_null() => None,
        None if locales.is_string() => locales.as_string(),
        None => return Ok(None),
    };
    let tag = tag.ok_or_else(|| type_error("A locale must be a string"))?.to_std_string_lossy();
    // This is a well-formed tag of no language, which is why people use it to get the default.
    if tag == "default" {
        return Ok(None);
    }
    let invalid = |_| range_error(format!("Incorrect locale information provided: \"{tag}\""));
    Locale::try_from_str(&tag).map(Some).map_err(invalid)
}

/// An `options` argument.
pub(super) struct Options<'a> {
    object: Option<JsObject>,
    context: &'a mut Context,
}

impl<'a> Options<'a> {
    pub(super) fn new(value: &JsValue, context: &'a mut Context) -> JsResult<Self> {
        let object = if value.is_undefined() { None } else { Some(value.to_object(context)?) };
        Ok(Self { object, context })
    }

    pub(super) fn value(&mut self, name: &str) -> JsResult<Option<JsValue>> {
        let Some(object) = &self.object else { return Ok(None) };
        let value = object.get(JsString::from(name), self.context)?;
        Ok((!value.is_undefined()).then_some(value))
    }

    pub(super) fn flag(&mut self, name: &str) -> JsResult<Option<bool>> {
        Ok(self.value(name)?.map(|value| value.to_boolean()))
    }

    pub(super) fn text(&mut self, name: &str) -> JsResult<Option<String>> {
        let text = self.value(name)?.map(|value| value.to_string(self.context)).transpose()?;
        Ok(text.map(|text| text.to_std_string_lossy()))
    }

    /// The option's value if it is one of `supported`. Any other is refused.
    pub(super) fn choice(
        &mut self,
        name: &str,
        supported: &[&'static str],
    ) -> JsResult<Option<&'static str>> {
        let Some(text) = self.text(name)? else { return Ok(None) };
        supported.iter().copied().find(|choice| *choice == text).map(Some).ok_or_else(|| {
            let instead = match supported {
                [] => "Leave it out and add that part yourself.".to_owned(),
                _ => format!("Use one of {supported:?}."),
            };
            unsupported(format_args!("The option {name}: \"{text}\""), &instead)
        })
    }

    /// A count of digits.
    pub(super) fn count(&mut self, name: &str, range: RangeInclusive<u8>) -> JsResult<Option<u8>> {
        let Some(value) = self.value(name)? else { return Ok(None) };
        let value = to_number(&value, self.context)?;
        let (least, most) = range.clone().into_inner();
        let count = range.rev().find(|&count| f64::from(count) <= value && value <= most.into());
        let message = || format!("{name} value is out of range. It goes from {least} to {most}.");
        count.map(Some).ok_or_else(|| range_error(message()))
    }
}
