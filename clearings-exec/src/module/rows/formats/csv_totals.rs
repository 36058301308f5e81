//! The row of totals that a spreadsheet may end in, which would count every amount twice.

use super::csv_cells::Cells;
use crate::module::arguments::Argument;
use crate::module::error::{Error, Result};

const LABELS: [&str; 4] = ["total", "totals", "subtotal", "grand total"];

/// The option `totals`: what to do about a row whose first text is one of [`LABELS`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Totals {
    /// Refuse a file that ends in one.
    Unsettled,
    Drop,
    Keep,
}

impl Totals {
    pub(super) fn new(given: &Argument) -> Result<Self> {
        match given.optional(Argument::string)?.as_deref() {
            None => Ok(Self::Unsettled),
            Some("drop") => Ok(Self::Drop),
            Some("keep") => Ok(Self::Keep),
            Some(_) => Err(given.expected("\"drop\" or \"keep\"")),
        }
    }

    /// Whether a row that starts with this text stands for other rows.
    #[inline]
    pub(super) fn is_label(self, first: &str) -> bool {
        let is_one = |text: &str| LABELS.iter().any(|label| label.eq_ignore_ascii_case(text));
        matches!(first.as_bytes().first(), Some(b'T' | b't' | b'S' | b's' | b'G' | b'g'))
            && self != Self::Keep
            && is_one(first.trim_ascii_end().trim_end_matches(':'))
    }
}

/// Whether a row of a table with `width` columns is a remark, such as the date of a report.
pub(super) fn is_note(cells: &Cells, width: usize) -> bool {
    cells.from(0).filter(|cell| !cell.trim_ascii().is_empty()).count() < width.min(3)
}

/// The error for a file that ends in totals, which are on `line`.
pub(super) fn unsettled(cells: &Cells, line: u64) -> Error {
    let cause = "This row looks like a total of the others. Pass `{totals: \"drop\"}` to leave \
                 it out, or `{totals: \"keep\"}` if it is data.";
    Error::at(&cells.lines.stored().name, line, cause)
}
