//! Makes a whole row into a JavaScript value.

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsValue};

use super::cell::{Cell, Kind};
use super::scan::Field;
use crate::module::error::Result;
use crate::module::native::{self, key};
use crate::repairs::own_value;

/// What a whole row is made of.
pub(super) struct Shape {
    /// Whether the first field is a whole JSON row, which the others replace parts of.
    patched: bool,
    pub(super) fields: Vec<Field>,
    keys: Vec<PropertyKey>,
}

impl Shape {
    pub(super) fn new(patched: bool, fields: Vec<Field>) -> Self {
        Self { patched, keys: fields.iter().map(|field| key(&field.name)).collect(), fields }
    }

    /// Makes the row whose [`Self::fields`] have these values.
    pub(super) fn row<'a>(
        &self,
        cells: impl Iterator<Item = Cell<'a>>,
        context: &mut Context,
    ) -> Result<JsValue> {
        if !self.patched {
            let row = native::object([], context);
            for (key, cell) in self.keys.iter().zip(cells) {
                native::set(&row, key.clone(), cell.to_value(context)?);
            }
            return Ok(row.into());
        }
        let mut parts = self.fields.iter().zip(cells);
        let row = parts.next().map_or(Cell::NULL, |(_, whole)| whole).to_value(context)?;
        for (field, cell) in parts.filter(|(_, cell)| cell.kind == Kind::Text) {
            patch(&row, &field.name, &native::string(cell.text));
        }
        Ok(row)
    }
}

/// Sets the member of `holder` at a dotted path, and says whether there is one.
fn patch(holder: &JsValue, path: &str, value: &JsValue) -> bool {
    let Some(holder) = holder.as_object() else { return false };
    if own_value(&holder, &key(path)).is_some() {
        return native::set(&holder, key(path), value.clone());
    }
    path.rmatch_indices('.').any(|(dot, _)| {
        own_value(&holder, &key(&path[..dot]))
            .is_some_and(|inner| patch(&inner, &path[dot + 1..], value))
    })
}
