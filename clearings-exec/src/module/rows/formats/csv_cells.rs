//! Divides delimited text into records and cells.

use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};
use memchr::memchr;

use crate::module::error::{Error, Result};
use crate::module::lines::{Lines, MAX_LINE_BYTES};

/// The cells of the record that starts on the current line.
pub(super) struct Cells {
    pub(super) lines: Lines,
    /// The line that the record starts on.
    pub(super) line: u64,
    /// Whether the spaces around a cell are layout and not content.
    pub(super) padded: bool,
    delimiter: u8,
    cells: Vec<Range<usize>>,
    /// Whether the record has quotes, so that `cells` lie in `unquoted` and not in the line.
    quoted: bool,
    unquoted: String,
    /// Building its tables takes longer than reading a small file.
    parser: Option<Box<Reader>>,
    output: Vec<u8>,
}

impl Cells {
    pub(super) fn new(lines: Lines, delimiter: u8) -> Self {
        let (cells, unquoted, output) = <_>::default();
        let (line, padded, quoted, parser) = (0, false, false, None);
        Self { lines, line, padded, delimiter, cells, quoted, unquoted, parser, output }
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    pub(super) fn is_quoted(&self) -> bool {
        self.quoted
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> Option<&str> {
        let text = if self.quoted { &self.unquoted } else { self.lines.line() };
        let cell = &text[self.cells.get(index)?.clone()];
        Some(if self.padded { cell.trim_ascii() } else { cell })
    }

    /// The cells from `index` on.
    pub(super) fn from(&self, index: usize) -> impl Iterator<Item = &str> {
        (index..).map_while(|index| self.get(index))
    }

    /// An error that names the record's first line.
    pub(super) fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at(&self.lines.stored().name, self.line, cause)
    }

    /// Reads the record that starts on the current line, moving on if quotes hold a line end.
    #[inline]
    pub(super) fn split(&mut self) -> Result<()> {
        self.line = self.lines.number();
        self.cells.clear();
        let line = self.lines.line().as_bytes();
        self.quoted = memchr(b'"', line).is_some();
        if self.quoted {
            return self.split_quoted();
        }
        let mut start = 0;
        for_each_position(self.delimiter, line, |end| {
            self.cells.push(start..end);
            start = end + 1;
        });
        self.cells.push(start..line.len());
        Ok(())
    }

    fn split_quoted(&mut self) -> Result<()> {
        let mut written = self.feed_line(0);
        let mut raw = String::new();
        while !self.end_line(&mut written) {
            raw.extend([self.lines.line(), "\n"]);
            if raw.len() > MAX_LINE_BYTES || !self.lines.advance()? {
                return Err(self.error("A quote opens here and never closes."));
            }
            written = self.feed_line(written);
        }
        let unquoted = str::from_utf8(&self.output[..written]).expect("only ASCII was taken out");
        unquoted.clone_into(&mut self.unquoted);
        if raw.is_empty() {
            return Ok(());
        }
        // The parser lets any later quote close a stray one, which would swallow the rows between.
        raw.push_str(self.lines.line());
        let cells = self.cells.iter().map(|cell| &self.unquoted[cell.clone()]);
        let mut multiline = cells.filter(|cell| cell.contains('\n'));
        if multiline.all(|cell| raw.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))) {
            return Ok(());
        }
        Err(self.error("A quote opens here and does not close at the end of a cell."))
    }

    /// Parses the current line, and returns how much output there now is.
    fn feed_line(&mut self, mut written: usize) -> usize {
        let mut input = self.lines.line().as_bytes();
        if self.output.len() <= written + input.len() {
            self.output.resize(2 * (written + input.len() + 1), 0);
        }
        let parser = self.parser.get_or_insert_with(|| {
            let mut builder = ReaderBuilder::new();
            Box::new(builder.delimiter(self.delimiter).terminator(Terminator::Any(b'\n')).build())
        });
        let mut start = self.cells.last().map_or(0, |cell| cell.end);
        loop {
            while self.padded && start == written && self.delimiter != b' ' {
                let Some(rest) = input.strip_prefix(b" ") else { break };
                input = rest;
            }
            // Empty input would tell the parser that the source has ended.
            if input.is_empty() {
                return written;
            }
            let (result, read, wrote) = parser.read_field(input, &mut self.output[written..]);
            (input, written) = (&input[read..], written + wrote);
            if let ReadFieldResult::Field { .. } = result {
                self.cells.push(start..written);
                start = written;
            }
        }
    }

    /// Parses a line end, and says whether it ends the record.
    fn end_line(&mut self, written: &mut usize) -> bool {
        let parser = self.parser.as_mut().expect("a line has been fed");
        let (result, _, wrote) = parser.read_field(b"\n", &mut self.output[*written..]);
        *written += wrote;
        let ended = matches!(result, ReadFieldResult::Field { .. });
        if ended {
            self.cells.push(self.cells.last().map_or(0, |cell| cell.end)..*written);
        }
        ended
    }
}

/// Calls `found` with each position of `byte`. Cells are too short for a search apiece to pay.
#[inline]
fn for_each_position(byte: u8, text: &[u8], mut found: impl FnMut(usize)) {
    for position in memchr::memchr_iter(byte, text) {
        found(position);
    }
}
