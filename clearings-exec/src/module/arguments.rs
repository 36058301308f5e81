//! Checks what a routine passes to the module. Nothing is coerced, and no option is ignored.

use std::any::Any;
use std::rc::Rc;

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsValue};

use super::error::{Error, Result};
use super::native;
use crate::repairs::regexp::{Matcher, matcher_of};

/// The receiver and the arguments of one function call.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a> {
    pub(super) function: &'static str,
    pub(super) this: &'a JsValue,
    pub(super) values: &'a [JsValue],
}

impl Arguments<'_> {
    /// The Rust value inside the receiver.
    pub(super) fn this<T: Any>(self) -> Result<Rc<T>> {
        native::unwrap(self.this).ok_or_else(|| {
            Error::usage(format!("`{}` was called apart from its object.", self.function))
        })
    }

    /// The argument at `index`, which messages call `name`.
    pub(super) fn get(self, index: usize, name: &'static str) -> Argument {
        let value = self.values.get(index).cloned().unwrap_or_default();
        Argument { function: self.function, name, value }
    }
}

/// One argument, or a part of one.
pub(super) struct Argument {
    function: &'static str,
    name: &'static str,
    pub(super) value: JsValue,
}

impl Argument {
    /// The error that says what this argument must be.
    pub(super) fn expected(&self, what: &str) -> Error {
        let Self { function, name, value } = self;
        let given = match value.as_object() {
            Some(object) if object.is_array() => "an array".to_owned(),
            Some(object) if object.is_callable() => "a function".to_owned(),
            Some(_) => "an object".to_owned(),
            None => super::error::excerpt(&value.display().to_string(), 60),
        };
        Error::usage(format!("`{function}` needs {what} for `{name}`, not {given}."))
    }

    /// Reads the argument with `read`, unless it was left out.
    pub(super) fn optional<T>(&self, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        if self.value.is_null_or_undefined() { Ok(None) } else { read(self).map(Some) }
    }

    pub(super) fn string(&self) -> Result<String> {
        let text = self.value.as_string().ok_or_else(|| self.expected("a string"))?;
        Ok(text.to_std_string_lossy())
    }

    /// A boolean that is false when left out.
    pub(super) fn flag(&self) -> Result<bool> {
        let read = |flag: &Self| flag.value.as_boolean().ok_or_else(|| flag.expected("a boolean"));
        Ok(self.optional(read)?.unwrap_or(false))
    }

    /// A whole number from zero up.
    pub(super) fn count(&self) -> Result<u32> {
        let count = self.value.as_i32().and_then(|count| u32::try_from(count).ok());
        count.ok_or_else(|| self.expected("a whole number"))
    }

    /// The compiled pattern of a `RegExp`.
    pub(super) fn regex(&self, context: &mut Context) -> Result<Rc<Matcher>> {
        matcher_of(&self.value, context)?.ok_or_else(|| self.expected("a regex"))
    }

    /// The items of an array, or else the argument alone.
    pub(super) fn items(&self, context: &mut Context) -> Result<Vec<Self>> {
        let Some(array) = self.value.as_object().and_then(|o| JsArray::from_object(o).ok()) else {
            return Ok(vec![self.part(self.name, self.value.clone())]);
        };
        let length = array.length(context)?;
        (0..length).map(|index| Ok(self.part(self.name, array.get(index, context)?))).collect()
    }

    /// An array of strings, or one string.
    pub(super) fn strings(&self, context: &mut Context) -> Result<Vec<String>> {
        self.items(context)?.iter().map(Self::string).collect()
    }

    /// The properties of a plain object, which may be left out.
    pub(super) fn entries(&self, context: &mut Context) -> Result<Vec<(String, Self)>> {
        if self.value.is_null_or_undefined() {
            return Ok(Vec::new());
        }
        let object = self.value.as_object().filter(|object| object.is_ordinary());
        let object = object.ok_or_else(|| self.expected("a plain object"))?;
        let keys = object.own_property_keys(context)?.into_iter();
        keys.filter(|key| !matches!(key, PropertyKey::Symbol(_)))
            .map(|key| Ok((key.to_string(), self.part(self.name, object.get(key, context)?))))
            .collect()
    }

    /// The options called `names`, in that order. Any other is an error.
    pub(super) fn options<const N: usize>(
        &self,
        names: [&'static str; N],
        context: &mut Context,
    ) -> Result<[Self; N]> {
        let mut options = names.map(|name| self.part(name, JsValue::undefined()));
        for (name, given) in self.entries(context)? {
            let Some(option) = options.iter_mut().find(|option| option.name == name) else {
                let (function, known) = (self.function, names.join("`, `"));
                let message = format!("`{function}` has no option `{name}`. It takes `{known}`.");
                return Err(Error::usage(message));
            };
            option.value = given.value;
        }
        Ok(options)
    }

    fn part(&self, name: &'static str, value: JsValue) -> Self {
        Self { function: self.function, name, value }
    }
}
