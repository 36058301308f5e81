//! `toml()`.

use boa_engine::{Context, JsValue};
use toml::de::{DeTable, DeValue};

use crate::module::arguments::Arguments;
use crate::module::error::{Error, Result};
use crate::module::native::{self, key};
use crate::module::source::stored;
use crate::module::text;

pub(in crate::module) fn toml(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let stored = stored(arguments)?;
    let text = text::read(&stored)?;
    // Multi-line strings would otherwise keep the line ends that the file was saved with.
    let text = if text.contains('\r') { text.replace("\r\n", "\n") } else { text };
    let table = DeTable::parse(&text).map_err(|error| {
        let line = text::line_at(&text, error.span().map_or(0, |span| span.start));
        Error::at(&stored.name, line, format!("Invalid TOML: {}.", error.message()))
    })?;
    Ok(convert(&DeValue::Table(table.into_inner()), context))
}

/// The parser bounds the depth.
fn convert(value: &DeValue<'_>, context: &mut Context) -> JsValue {
    match value {
        DeValue::String(text) => native::string(text),
        DeValue::Integer(integer) => {
            native::integer(integer.as_str(), integer.radix()).unwrap_or(JsValue::nan())
        }
        DeValue::Float(float) => float.as_str().parse().unwrap_or(f64::NAN).into(),
        DeValue::Boolean(boolean) => (*boolean).into(),
        DeValue::Datetime(date) => native::string(&date.to_string()),
        DeValue::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| convert(item.get_ref(), context)).collect();
            native::array(items, context)
        }
        DeValue::Table(table) => {
            let object = native::object([], context);
            for (name, value) in table {
                native::set(&object, key(name.get_ref()), convert(value.get_ref(), context));
            }
            object.into()
        }
    }
}
