//! One field of one row, as it stands in the source.

use boa_engine::{Context, JsValue};

use crate::module::error::{Error, Result};
use crate::module::native;
use crate::repairs::json::parse_data;

/// What a cell's text stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    /// Missing, or `null`. The text is empty.
    #[default]
    Null,
    Text,
    /// A JSON number.
    Number,
    /// Any other JSON: a boolean, an array or an object.
    Json,
}

/// A field's value, borrowed from the reader.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cell<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
}

impl<'a> Cell<'a> {
    pub(super) const NULL: Self = Self { kind: Kind::Null, text: "" };

    pub(super) fn text(text: &'a str) -> Self {
        Self { kind: Kind::Text, text }
    }

    /// Whether aggregates skip it.
    pub(super) fn is_empty(self) -> bool {
        self.text.trim_ascii_start().is_empty()
    }

    pub(super) fn to_value(self, context: &mut Context) -> Result<JsValue> {
        match self.kind {
            Kind::Null => Ok(JsValue::null()),
            Kind::Text => Ok(native::string(self.text)),
            Kind::Number | Kind::Json => {
                parse_data(self.text, context).map_err(|error| Error::usage(error.to_string()))
            }
        }
    }
}

/// A cell that outlives its row.
#[derive(Clone, Debug, Default)]
pub(super) struct Kept {
    pub(super) kind: Kind,
    pub(super) text: String,
}

impl Kept {
    /// Becomes `cell`, in the memory that it already has.
    pub(super) fn set(&mut self, cell: Cell<'_>) {
        self.kind = cell.kind;
        cell.text.clone_into(&mut self.text);
    }

    pub(super) fn get(&self) -> Cell<'_> {
        Cell { kind: self.kind, text: &self.text }
    }
}
