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
    /// Whether the record needed the parser, so that `cells` lie in `unquoted` and not in the line.
    quoted: bool,
    unquoted: String,
    /// Building its tables takes longer than reading a small file.
    parser: Option<Box<Reader>>,
    output: Vec<u8>,
    /// Where the parser found the delimiters of the current line.
    delimiters: Vec<usize>,
}

impl Cells {
    pub(super) fn new(lines: Lines, delimiter: u8) -> Self {
        let (cells, unquoted, output, delimiters) = <_>::default();
        let (line, padded, quoted, parser) = (0, false, false, None);
        Self { lines, line, padded, delimiter, cells, quoted, unquoted, parser, output, delimiters }
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len()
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
        let mut start = 0;
        for_each_position(self.delimiter, self.lines.ahead(), line.len(), |end| {
            self.cells.push(start..end);
            start = end + 1;
        });
        self.cells.push(start..line.len());
        self.quoted = memchr(b'"', line).is_some() && !strip_quotes(line, &mut self.cells);
        if self.quoted {
            self.cells.clear();
            return self.split_quoted();
        }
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
            self.keep_stray_quotes();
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

    /// Puts back, as it is written, a cell such as `"a" or "b"`, whose first quotes the parser drops.
    fn keep_stray_quotes(&mut self) {
        let (line, mut start) = (self.lines.line(), 0);
        let ends = self.delimiters.iter().copied().chain([line.len()]);
        for (cell, end) in self.cells.iter_mut().zip(ends) {
            let written = &line[start..end];
            start = end + 1;
            let Some(rest) = written.trim_ascii().strip_prefix('"') else { continue };
            let paired = |inner: &str| inner.split('"').skip(1).step_by(2).all(str::is_empty);
            if !rest.strip_suffix('"').is_some_and(paired) {
                *cell = self.unquoted.len()..self.unquoted.len() + written.len();
                self.unquoted.push_str(written);
            }
        }
    }

    /// Parses the current line, and returns how much output there now is.
    fn feed_line(&mut self, mut written: usize) -> usize {
        let mut input = self.lines.line().as_bytes();
        self.delimiters.clear();
        if self.output.len() <= written + input.len() {
            self.output.resize(2 * (written + input.len() + 1), 0);
        }
        let parser = self.parser.get_or_insert_with(|| {
            let mut builder = ReaderBuilder::new();
            Box::new(builder.delimiter(self.delimiter).terminator(Terminator::Any(b'\n')).build())
        });
        let mut start = self.cells.last().map_or(0, |cell| cell.end);
        loop {
            if self.padded && start == written && self.delimiter != b' ' {
                input = &input[input.iter().take_while(|byte| **byte == b' ').count()..];
            }
            // Empty input would tell the parser that the source has ended.
            if input.is_empty() {
                return written;
            }
            let (result, read, wrote) = parser.read_field(input, &mut self.output[written..]);
            (input, written) = (&input[read..], written + wrote);
            if let ReadFieldResult::Field { .. } = result {
                self.cells.push(start..written);
                self.delimiters.push(self.lines.line().len() - input.len() - 1);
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

/// Takes the quotes off whole cells, joining the pieces of one that holds a delimiter, and says
/// whether `line` has no other quotes.
fn strip_quotes(line: &[u8], cells: &mut Vec<Range<usize>>) -> bool {
    let (mut quotes, mut pieces, mut kept) = (memchr::memchr_iter(b'"', line), 0..cells.len(), 0);
    let mut next_quote = quotes.next();
    while let Some(piece) = pieces.next() {
        let mut cell = cells[piece].clone();
        if next_quote == Some(cell.start) {
            let Some(close) = quotes.next() else { return false };
            let mut ends = [cell.end].into_iter().chain(pieces.by_ref().map(|at| cells[at].end));
            if ends.find(|&end| end > close) != Some(close + 1) {
                return false;
            }
            (cell, next_quote) = (cell.start + 1..close, quotes.next());
        }
        cells[kept] = cell;
        kept += 1;
    }
    cells.truncate(kept);
    next_quote.is_none()
}

/// Calls `found` with each position of `byte` among the first `length` bytes of `text`.
///
/// Cells are too short for a search apiece to pay, so this compares 64 bytes at once.
#[inline]
fn for_each_position(byte: u8, text: &[u8], length: usize, mut found: impl FnMut(usize)) {
    /// Gathers the lowest bit of each of eight bytes in the highest byte of a product.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    for start in (0..length).step_by(64) {
        let Some(chunk) = text[start..].first_chunk::<64>() else {
            return (start..length).filter(|&at| text[at] == byte).for_each(found);
        };
        let equal: [u8; 64] = std::array::from_fn(|at| u8::from(chunk[at] == byte));
        let mut bits = 0;
        for (index, word) in equal.as_chunks().0.iter().enumerate() {
            bits |= u64::from_le_bytes(*word).wrapping_mul(GATHER) >> 56 << (8 * index);
        }
        bits &= u64::MAX >> (64 - (length - start).min(64));
        while bits != 0 {
            found(start + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}
