//! The formats that give rows.

mod csv;
mod csv_cells;
mod csv_totals;
mod json_fields;
mod jsonl;
mod matches;

use std::rc::Rc;

pub(super) use self::csv::CsvOptions;
pub(super) use self::matches::MatchOptions;
use super::cell::Cell;
use super::number::Mark;
use crate::module::error::Result;
use crate::module::stored::Stored;

/// How a source is divided into rows.
pub(super) enum Format {
    Csv(CsvOptions),
    Jsonl { partial_tail: bool },
    Match(Rc<MatchOptions>),
}

impl Format {
    pub(super) fn open(&self, stored: &Rc<Stored>) -> Result<Box<dyn Records>> {
        Ok(match self {
            Self::Csv(options) => Box::new(csv::Csv::open(stored, options)?),
            Self::Jsonl { partial_tail } => Box::new(jsonl::Jsonl::open(stored, *partial_tail)?),
            Self::Match(options) => Box::new(matches::Matches::open(stored, options)?),
        })
    }
}

/// One pass over the rows of a source. The fields of interest are named before the first row.
pub(super) trait Records {
    /// The fields of every row, if the format fixes them. All are text then.
    fn columns(&self) -> Option<&[String]>;

    /// The slot from which [`Self::cell`] will give the field `name`, unless no row can have it.
    fn want(&mut self, name: &str) -> Option<usize>;

    /// Moves to the next row, if there is one.
    fn advance(&mut self) -> Result<bool>;

    /// A field of the current row. Where there are no columns, [`WHOLE_ROW`] is a slot too.
    fn cell(&self, slot: usize) -> Cell<'_>;

    /// Whether the current row has the field, even as `null`.
    fn has(&self, _slot: usize) -> bool {
        true
    }

    /// The line that the current row starts on.
    fn line(&self) -> u64;

    /// The decimal mark of numbers that are held as text.
    fn mark(&self) -> Mark {
        Mark::LikelyPoint
    }

    /// Whether a half-written last line has been left out.
    fn is_partial(&self) -> bool {
        false
    }
}

/// The slot of a row that is one JSON value.
pub(super) const WHOLE_ROW: usize = usize::MAX;
