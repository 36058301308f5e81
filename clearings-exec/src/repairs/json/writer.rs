//! Writes plain data as JSON into one buffer. Stock `JSON.stringify` copies each value's text again
//! at every level above it.
//!
//! This runs no JavaScript, so it can give up at any point and leave the call to the stock method.

use boa_engine::property::PropertyKey;
use boa_engine::string::JsStrVariant::{Latin1, Utf16};
use boa_engine::{Context, JsObject, JsStr, JsString, JsValue, JsVariant, js_string};

use crate::repairs::array::Dense;
use crate::repairs::object::members;
use crate::repairs::string::Builder;

/// A deeper value may be cyclic.
const MAX_DEPTH: usize = 200;

/// The text of `value` with `indent` spaces a level, unless it holds more than plain data.
pub(super) fn write(value: &JsValue, indent: usize, context: &mut Context) -> Option<JsString> {
    let constructors = context.intrinsics().constructors();
    let mut writer = Writer {
        out: Builder::with_capacity(128),
        indent,
        objects: constructors.object().prototype(),
        arrays: constructors.array().prototype(),
        to_json: js_string!("toJSON").into(),
    };
    if writer.converts(&writer.objects) || !writer.is_plain(&writer.arrays, &writer.objects) {
        return None;
    }
    writer.value(value, 0, context)?;
    Some(writer.out.finish())
}

struct Writer {
    out: Builder,
    indent: usize,
    /// The prototypes of plain data.
    objects: JsObject,
    arrays: JsObject,
    to_json: PropertyKey,
}

impl Writer {
    fn converts(&self, object: &JsObject) -> bool {
        object.borrow().properties().contains_key(&self.to_json)
    }

    fn is_plain(&self, object: &JsObject, prototype: &JsObject) -> bool {
        object.prototype().as_ref() == Some(prototype) && !self.converts(object)
    }

    fn value(&mut self, value: &JsValue, depth: usize, context: &mut Context) -> Option<()> {
        match value.variant() {
            JsVariant::String(text) => self.string(text.as_str()),
            JsVariant::Null | JsVariant::Undefined => self.ascii("null"),
            JsVariant::Float64(number) if !number.is_finite() => self.ascii("null"),
            JsVariant::Boolean(_) | JsVariant::Integer32(_) | JsVariant::Float64(_) => {
                self.out.push(value.to_string(context).ok()?.as_str());
            }
            JsVariant::Object(object) if depth < MAX_DEPTH => {
                if self.is_plain(&object, &self.objects) {
                    let members = members(&object, context)?.into_iter();
                    let shown = members.filter(|(_, value)| !value.is_undefined());
                    let items = shown.map(|(name, value)| (Some(name), value));
                    return self.list(["{", "}"], items, depth, context);
                }
                let array = Dense::of(value).filter(|_| self.is_plain(&object, &self.arrays))?;
                let items = array.to_vec().into_iter().map(|value| (None, value));
                return self.list(["[", "]"], items, depth, context);
            }
            _ => return None,
        }
        Some(())
    }

    fn list(
        &mut self,
        [open, close]: [&str; 2],
        items: impl Iterator<Item = (Option<JsString>, JsValue)>,
        depth: usize,
        context: &mut Context,
    ) -> Option<()> {
        self.ascii(open);
        let mut is_empty = true;
        for (name, value) in items {
            if !std::mem::take(&mut is_empty) {
                self.ascii(",");
            }
            self.new_line(depth + 1);
            if let Some(name) = name {
                self.string(name.as_str());
                self.ascii(if self.indent > 0 { ": " } else { ":" });
            }
            self.value(&value, depth + 1, context)?;
        }
        if !is_empty {
            self.new_line(depth);
        }
        self.ascii(close);
        Some(())
    }

    fn new_line(&mut self, depth: usize) {
        if self.indent > 0 {
            self.ascii("\n");
            (0..depth * self.indent).for_each(|_| self.ascii(" "));
        }
    }

    fn string(&mut self, text: JsStr<'_>) {
        self.ascii("\"");
        let needs_care = match text.variant() {
            Latin1(bytes) => bytes.iter().fold(false, |any, &byte| any | is_special(byte.into())),
            Utf16(units) => units.iter().fold(false, |any, &unit| any | is_special(unit)),
        };
        if needs_care {
            char::decode_utf16(text.iter())
                .for_each(|point| self.escape(point.map_err(|half| half.unpaired_surrogate())));
        } else {
            self.out.push(text);
        }
        self.ascii("\"");
    }

    /// Writes a character, or half of a surrogate pair.
    fn escape(&mut self, point: Result<char, u16>) {
        match point {
            Ok('"') => self.ascii("\\\""),
            Ok('\\') => self.ascii("\\\\"),
            Ok('\u{8}') => self.ascii("\\b"),
            Ok('\u{c}') => self.ascii("\\f"),
            Ok('\n') => self.ascii("\\n"),
            Ok('\r') => self.ascii("\\r"),
            Ok('\t') => self.ascii("\\t"),
            Ok(control @ ..' ') => self.ascii(&format!("\\u{:04x}", u32::from(control))),
            Ok(other) => self.out.push(JsStr::utf16(other.encode_utf16(&mut [0; 2]))),
            Err(half) => self.ascii(&format!("\\u{half:04x}")),
        }
    }

    fn ascii(&mut self, text: &str) {
        self.out.push(JsStr::latin1(text.as_bytes()));
    }
}

fn is_special(unit: u16) -> bool {
    matches!(unit, ..0x20 | 0x22 | 0x5C | 0xD800..0xE000)
}
