//! The readers that parse a whole source into one value.

mod toml;
mod xml;
mod yaml;

use boa_engine::{Context, JsValue};

pub(super) use self::toml::toml;
pub(super) use self::xml::xml;
pub(super) use self::yaml::yaml;
use super::arguments::Arguments;
use super::error::{Error, Result};
use super::source::stored;
use super::text;
use crate::repairs::json::{DataError, parse_data};

pub(super) fn json(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let stored = stored(arguments)?;
    let text = text::read(&stored)?;
    parse_data(&text, context).map_err(|DataError { reason, line, column }| {
        Error::at(&stored.name, line as u64, format!("Invalid JSON at column {column}: {reason}."))
    })
}
