//! Writes what a routine returned as JSON text, refusing what JSON would quietly lose.

use std::fmt::Write;

use boa_engine::builtins::date::Date;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsString, JsSymbol, JsValue, JsVariant, js_string};
use clearings_core::{Failure, FailureCode};

use super::Stop;
use crate::module;

/// How deep arrays and objects may nest.
const DEPTH: usize = 100;

/// The JSON text of `value`, in at most `limit` bytes. Messages call the value `root`.
pub(super) fn write(
    value: &JsValue,
    root: &'static str,
    limit: usize,
    context: &mut Context,
) -> Result<String, Stop> {
    let mut writer = Writer { text: String::new(), limit, root, path: Vec::new(), context };
    let value = writer.prepare(value.clone())?;
    writer.value(&value)?;
    Ok(writer.text)
}

struct Writer<'c> {
    text: String,
    limit: usize,
    root: &'static str,
    /// Each container that is open, with the key being written.
    path: Vec<(JsObject, PropertyKey)>,
    context: &'c mut Context,
}

impl Writer<'_> {
    /// Applies `toJSON`.
    fn prepare(&mut self, value: JsValue) -> Result<JsValue, Stop> {
        let Some(object) = value.as_object() else { return Ok(value) };
        let Some(to_json) = object.get(js_string!("toJSON"), self.context)?.as_callable() else {
            return Ok(value);
        };
        let key = self.path.last().map(|(_, key)| key_text(key)).unwrap_or_default();
        let prepared = to_json.call(&value, &[key.into()], self.context)?;
        if prepared.is_null() && object.is::<Date>() {
            return Err(self.refuse("is an invalid date", "Check the text that it was made from."));
        }
        Ok(prepared)
    }

    fn value(&mut self, value: &JsValue) -> Result<(), Stop> {
        match value.variant() {
            JsVariant::Null => self.text.push_str("null"),
            JsVariant::Boolean(flag) => self.text.push_str(if flag { "true" } else { "false" }),
            JsVariant::Integer32(number) => drop(write!(self.text, "{number}")),
            JsVariant::Float64(number) => {
                let digits = JsString::from(number).to_std_string_lossy();
                if !number.is_finite() {
                    let hint = "Look for a missing field or a division by zero, or return `null`.";
                    return Err(self.refuse(&format!("is {digits}, which JSON cannot hold"), hint));
                }
                self.text.push_str(&digits);
            }
            JsVariant::BigInt(number) => drop(write!(self.text, "\"{number}\"")),
            JsVariant::String(string) => self.string(&string)?,
            JsVariant::Undefined => {
                let hint = "Look for a missing `return`. For no value, use `null`.";
                return Err(self.refuse("is `undefined`, which JSON cannot hold", hint));
            }
            JsVariant::Symbol(_) => {
                return Err(self.refuse("is a symbol, which JSON cannot hold", "Use a string."));
            }
            JsVariant::Object(object) => self.container(&object)?,
        }
        self.make_room(0)
    }

    /// Half of a surrogate pair has no UTF-8 form, and becomes U+FFFD.
    fn string(&mut self, string: &JsString) -> Result<(), Stop> {
        self.make_room(string.len())?;
        let quoted = serde_json::to_string(&string.to_std_string_lossy());
        self.text.push_str(&quoted.expect("a string always has a JSON form"));
        Ok(())
    }

    fn container(&mut self, object: &JsObject) -> Result<(), Stop> {
        if self.path.iter().any(|(open, _)| JsObject::equals(open, object)) {
            let hint = "Leave out the reference back to the parent.";
            return Err(self.refuse("is cyclic: it refers to a value that contains it", hint));
        }
        if self.path.len() == DEPTH {
            self.path.truncate(3);
            return Err(self.refuse(&format!("is nested more than {DEPTH} deep"), "Flatten it."));
        }
        if object.is_array() {
            return self.array(object);
        }
        // An iterable keeps its contents out of its properties.
        let iterable = object.has_property(JsSymbol::iterator(), self.context)?;
        let keys = object.own_property_keys(self.context)?;
        if object.is_ordinary() && !(iterable && keys.is_empty()) {
            return self.object(object, keys);
        }
        Err(self.refuse_object(object, iterable)?)
    }

    fn array(&mut self, array: &JsObject) -> Result<(), Stop> {
        let length = array.get(js_string!("length"), self.context)?.to_u32(self.context)?;
        self.text.push('[');
        for index in 0..length {
            if index > 0 {
                self.text.push(',');
            }
            let mut element = array.get(index, self.context)?;
            if element.is_undefined() && !array.has_property(index, self.context)? {
                element = JsValue::null();
            }
            self.path.push((array.clone(), index.into()));
            let element = self.prepare(element)?;
            self.value(&element)?;
            self.path.pop();
        }
        self.text.push(']');
        Ok(())
    }

    fn object(&mut self, object: &JsObject, keys: Vec<PropertyKey>) -> Result<(), Stop> {
        self.text.push('{');
        let start = self.text.len();
        for key in keys {
            let property = object.borrow().properties().get(&key);
            let Some(property) = property.filter(|it| it.enumerable() == Some(true)) else {
                continue;
            };
            if matches!(key, PropertyKey::Symbol(_)) {
                continue;
            }
            let value = match property.value() {
                Some(value) => value.clone(),
                None => object.get(key.clone(), self.context)?,
            };
            let name = key_text(&key);
            self.path.push((object.clone(), key));
            let value = self.prepare(value)?;
            if !value.is_undefined() {
                if self.text.len() > start {
                    self.text.push(',');
                }
                self.string(&name)?;
                self.text.push(':');
                self.value(&value)?;
            }
            self.path.pop();
        }
        self.text.push('}');
        Ok(())
    }

    fn make_room(&self, bytes: usize) -> Result<(), Stop> {
        if self.text.len() + bytes <= self.limit {
            return Ok(());
        }
        let message =
            format!("The {} is larger than its limit of {} KB", self.root, self.limit / 1024);
        let hint = "Return a summary, or raise `limits.output_kb`.";
        Err(Failure::new(FailureCode::OutputTooLarge, message).with_hint(hint).into())
    }

    fn refuse_object(&mut self, object: &JsObject, iterable: bool) -> Result<Stop, Stop> {
        if module::as_handoff(&object.clone().into()).is_some() {
            return Ok(self.refuse("is a handoff", "Return the handoff itself."));
        }
        if object.is_callable() {
            return Ok(
                self.refuse("is a function, which JSON cannot hold", "Call it, or leave it out.")
            );
        }
        let mut kind = object.get(JsSymbol::to_string_tag(), self.context)?.as_string();
        if kind.is_none()
            && let Some(class) = object.get(js_string!("constructor"), self.context)?.as_object()
        {
            kind = class.get(js_string!("name"), self.context)?.as_string();
        }
        let kind = kind.map_or_else(|| "Object".to_owned(), |kind| kind.to_std_string_lossy());
        let hint = match kind.as_str() {
            "Map" => "Convert it with `Object.fromEntries(map)` or `[...map]`.",
            "Promise" => "Await it. For an array of promises, use `await Promise.all(..)`.",
            _ if kind.ends_with("Error") => "Use its `message`.",
            _ if iterable => "Convert it to an array with `[...value]`.",
            _ => "Convert it to plain objects, arrays, strings and numbers.",
        };
        Ok(self.refuse(&format!("is of type {kind}, whose contents JSON would lose"), hint))
    }

    fn refuse(&self, fault: &str, hint: &str) -> Stop {
        let mut path = self.root.to_owned();
        for (_, key) in &self.path {
            let _ = match key {
                PropertyKey::Index(index) => write!(path, "[{}]", index.get()),
                key => write!(path, ".{key}"),
            };
        }
        Failure::new(FailureCode::InvalidOutput, format!("`{path}` {fault}")).with_hint(hint).into()
    }
}

fn key_text(key: &PropertyKey) -> JsString {
    match key {
        PropertyKey::String(name) => name.clone(),
        key => key.to_string().into(),
    }
}
