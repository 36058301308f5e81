//! What `where` asks of one field.

use std::rc::Rc;

use boa_engine::Context;
use rustc_hash::FxHashSet;

use super::cell::{Cell, Kind};
use super::number::{Ambiguous, Mark, Number};
use crate::module::arguments::Argument;
use crate::module::error::Result;
use crate::repairs::regexp::Matcher;

/// The values that a field may have, or a pattern for it.
pub(super) enum Condition {
    OneOf(Values),
    Matches(Rc<Matcher>),
}

#[derive(Default)]
pub(super) struct Values {
    texts: FxHashSet<String>,
    numbers: FxHashSet<(bool, i128)>,
    booleans: Vec<&'static str>,
    null: bool,
}

impl Condition {
    pub(super) fn new(given: &Argument, context: &mut Context) -> Result<Self> {
        if given.value.is_regexp() {
            return Ok(Self::Matches(given.regex(context)?));
        }
        let mut values = Values::default();
        for item in given.items(context)? {
            let value = &item.value;
            if let Some(text) = value.as_string() {
                values.texts.insert(text.to_std_string_lossy());
            } else if let Some(number) = value.as_number() {
                values.numbers.insert(Number::Float(number).identity());
            } else if let Some(number) = value.as_bigint() {
                values.numbers.extend(Number::parse(&number.to_string()).map(Number::identity));
            } else if let Some(boolean) = value.as_boolean() {
                values.booleans.push(if boolean { "true" } else { "false" });
            } else if value.is_null() {
                values.null = true;
            } else {
                return Err(item.expected("a value, an array of values or a regex in each field"));
            }
        }
        Ok(Self::OneOf(values))
    }

    /// Whether `cell` meets it. Where the format has only text, as `untyped` says with the decimal
    /// mark, text also equals the number or boolean that it spells, and empty text is `null`.
    #[inline]
    pub(super) fn holds(
        &self,
        cell: Cell<'_>,
        untyped: Option<Mark>,
    ) -> std::result::Result<bool, Ambiguous> {
        let values = match self {
            Self::Matches(pattern) => {
                return Ok(cell.kind != Kind::Null && pattern.is_match(cell.text));
            }
            Self::OneOf(values) => values,
        };
        Ok(match (cell.kind, untyped) {
            (Kind::Null, _) => values.null,
            (Kind::Number, _) => values.has_number(cell.text),
            (Kind::Json, _) => values.has_boolean(cell.text),
            (Kind::Text, _) if values.texts.contains(cell.text) => true,
            (Kind::Text, None) => false,
            (Kind::Text, Some(mark)) => {
                (values.null && cell.is_empty())
                    || values.has_boolean(cell.text)
                    || (!values.numbers.is_empty() && values.has_number(&mark.plain(cell.text)?))
            }
        })
    }
}

impl Values {
    fn has_number(&self, plain: &str) -> bool {
        Number::parse(plain).is_some_and(|number| self.numbers.contains(&number.identity()))
    }

    /// Spreadsheets write `TRUE`, and Python `True`.
    fn has_boolean(&self, text: &str) -> bool {
        self.booleans.iter().any(|boolean| boolean.eq_ignore_ascii_case(text))
    }
}
