//! `jsonl()`: one JSON value a line.

use std::rc::Rc;
use std::sync::LazyLock;

use jiter::JiterError;
use regex::{Captures, Regex};

use super::json_fields::Fields;
use super::{Records, WHOLE_ROW};
use crate::module::call::{Counted, Tally};
use crate::module::error::Result;
use crate::module::lines::Lines;
use crate::module::rows::cell::{Cell, Kind};
use crate::module::stored::Stored;
use crate::module::text::OnInvalid;

pub(super) struct Jsonl {
    lines: Lines,
    fields: Fields,
    /// The current line as it had to be changed for the scanner, if it had to be.
    mended: Option<String>,
    partial_tail: bool,
    partial: bool,
}

impl Jsonl {
    pub(super) fn open(stored: &Rc<Stored>, partial_tail: bool) -> Result<Self> {
        let lines = Lines::open(stored, OnInvalid::RefuseUnlessCut)?;
        Ok(Self { lines, fields: Fields::default(), mended: None, partial_tail, partial: false })
    }

    fn text(&self) -> &str {
        self.mended.as_deref().unwrap_or_else(|| self.lines.line())
    }

    /// Deals with a line that the scanner refused, and says whether it is a row after all.
    #[cold]
    fn recover(&mut self, error: &JiterError) -> Result<bool> {
        let mended = mend(self.lines.line());
        if mended.trim_ascii().is_empty() {
            return Ok(false);
        }
        let again = (mended != self.lines.line()).then(|| self.fields.scan(&mended));
        let error = match &again {
            Some(Ok(())) => {
                self.mended = Some(mended);
                return Ok(true);
            }
            Some(Err(error)) => error,
            None => error,
        };
        let cause = &error.error_type;
        if self.lines.is_terminated() {
            return Err(self.lines.error(format!("The line is not one JSON value: {cause}.")));
        }
        if !self.partial_tail {
            return Err(self.lines.error(format!(
                "The last line is not whole JSON: {cause}. If it is still being written, leave it \
                 out with `{{partialTail: true}}`."
            )));
        }
        let (stored, number) = (self.lines.stored(), self.lines.number());
        Tally::new(&stored.call, Counted::PartialTail, &stored.name)
            .add(|| format!("line {number}"));
        self.partial = true;
        Ok(false)
    }
}

/// Takes out what valid files have and the scanner refuses: the byte-order mark of a file that was
/// appended, and the half of a surrogate pair that is left when JavaScript cuts a string.
fn mend(line: &str) -> String {
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})")
            .expect("the pattern is valid")
    });
    let line = line.trim_start_matches('\u{feff}');
    if !line.contains("\\u") {
        return line.to_owned();
    }
    let mend = |found: &Captures<'_>| found.get(1).map_or(&found[0], |_| r"\ufffd").to_owned();
    ESCAPES.replace_all(line, mend).into_owned()
}

impl Records for Jsonl {
    fn columns(&self) -> Option<&[String]> {
        None
    }

    fn want(&mut self, name: &str) -> Option<usize> {
        Some(self.fields.want(name))
    }

    fn advance(&mut self) -> Result<bool> {
        self.mended = None;
        while self.lines.advance()? {
            let Err(error) = self.fields.scan(self.lines.line()) else { return Ok(true) };
            if self.recover(&error)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn cell(&self, slot: usize) -> Cell<'_> {
        match slot {
            WHOLE_ROW => Cell { kind: Kind::Json, text: self.text() },
            _ => self.fields.get(slot, self.text()).unwrap_or(Cell::NULL),
        }
    }

    fn has(&self, slot: usize) -> bool {
        self.fields.get(slot, self.text()).is_some()
    }

    fn line(&self) -> u64 {
        self.lines.number()
    }

    fn is_partial(&self) -> bool {
        self.partial
    }
}
