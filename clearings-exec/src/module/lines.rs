//! Streams a source in blocks of whole lines, or line by line.

use std::io;
use std::ops::Range;
use std::rc::Rc;

use memchr::{memchr, memrchr};

use super::error::{Error, Result};
use super::stored::Stored;
use super::text::{OnInvalid, Text, count_lines};

/// The longest line, and so the most that a stream holds at once.
pub(super) const MAX_LINE_BYTES: usize = 64 << 20;

/// One pass over a source, a block of whole lines at a time.
pub(super) struct Blocks {
    text: Text,
    /// Where the current block ends in the text's buffer.
    end: usize,
    /// Whether lines end in a bare carriage return. The first piece with a line end decides.
    bare_returns: Option<bool>,
    /// Whether the last piece ended in a return that was replaced, which may be half of a CRLF.
    after_return: bool,
}

impl Blocks {
    pub(super) fn new(text: Text) -> Self {
        Self { text, end: 0, bare_returns: None, after_return: false }
    }

    /// The current block. It ends in a line feed unless the source does not.
    pub(super) fn block(&self) -> &str {
        &self.text.buffer[..self.end]
    }

    /// The number of the block's first line.
    pub(super) fn first_line(&self) -> u64 {
        self.text.first_line
    }

    /// Moves to the next block, if there is one.
    pub(super) fn advance(&mut self) -> Result<bool> {
        self.text.first_line += count_lines(self.block());
        self.text.buffer.drain(..self.end);
        self.end = 0;
        while !self.text.ended {
            let searched = self.text.buffer.len();
            if searched > MAX_LINE_BYTES {
                let (line, limit) = (self.first_line(), MAX_LINE_BYTES >> 20);
                let cause = format!("line {line} is longer than {limit} MiB");
                return Err(self.text.stored.failed(io::Error::other(cause)));
            }
            self.text.extend()?;
            self.replace_bare_returns(searched);
            if let Some(last) = memrchr(b'\n', &self.text.buffer.as_bytes()[searched..]) {
                self.end = searched + last + 1;
                return Ok(true);
            }
        }
        self.end = self.text.buffer.len();
        Ok(self.end > 0)
    }

    /// Spreadsheets on macOS still offer such files. Elsewhere a bare return redraws its line.
    fn replace_bare_returns(&mut self, from: usize) {
        let new = &self.text.buffer[from..];
        if self.bare_returns.is_none() {
            if new.contains('\n') {
                self.bare_returns = Some(false);
            } else if new.trim_end_matches('\r').contains('\r') {
                self.bare_returns = Some(true);
            }
        }
        if self.bare_returns == Some(true) {
            let rest = new.strip_prefix('\n').filter(|_| self.after_return).unwrap_or(new);
            self.after_return = new.ends_with('\r');
            let replaced = rest.replace("\r\n", "\n").replace('\r', "\n");
            self.text.buffer.replace_range(from.., &replaced);
        }
    }
}

/// One pass over a source, a line at a time.
pub(super) struct Lines {
    blocks: Blocks,
    /// The current line within the block, without its line end.
    line: Range<usize>,
    /// Where the next line starts.
    next: usize,
    number: u64,
}

impl Lines {
    pub(super) fn open(stored: &Rc<Stored>, on_invalid: OnInvalid) -> Result<Self> {
        let blocks = Blocks::new(Text::open(stored, on_invalid)?);
        Ok(Self { blocks, line: 0..0, next: 0, number: 0 })
    }

    /// Moves to the next line, if there is one.
    #[inline]
    pub(super) fn advance(&mut self) -> Result<bool> {
        if self.next == self.blocks.end {
            (self.line, self.next) = (0..0, 0);
            if !self.blocks.advance()? {
                return Ok(false);
            }
        }
        (self.line, self.next) = line_from(self.blocks.block(), self.next);
        self.number += 1;
        Ok(true)
    }

    /// The current line, without its line end.
    #[inline]
    pub(super) fn line(&self) -> &str {
        &self.blocks.text.buffer[self.line.clone()]
    }

    /// The current line and whatever has been read after it.
    #[inline]
    pub(super) fn ahead(&self) -> &[u8] {
        &self.blocks.text.buffer.as_bytes()[self.line.start..]
    }

    /// The number of the current line, from 1.
    pub(super) fn number(&self) -> u64 {
        self.number
    }

    /// Whether the current line has a line end. Only the last can lack one.
    pub(super) fn is_terminated(&self) -> bool {
        self.blocks.block()[..self.next].ends_with('\n')
    }

    pub(super) fn stored(&self) -> &Rc<Stored> {
        &self.blocks.text.stored
    }

    /// An error that names the current line.
    pub(super) fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at(&self.stored().name, self.number, cause)
    }

    /// How many lines are left.
    pub(super) fn count(&mut self) -> Result<u64> {
        let mut count = 0;
        loop {
            let rest = &self.blocks.block()[self.next..];
            count += count_lines(rest) + u64::from(!rest.is_empty() && !rest.ends_with('\n'));
            (self.line, self.next) = (0..0, 0);
            if !self.blocks.advance()? {
                return Ok(count);
            }
        }
    }
}

/// The line of `block` that starts at `start`, without its line end, and the start of the next.
#[inline]
pub(super) fn line_from(block: &str, start: usize) -> (Range<usize>, usize) {
    let bytes = block.as_bytes();
    let (mut end, next) = match memchr(b'\n', &bytes[start..]) {
        Some(length) => (start + length, start + length + 1),
        None => (bytes.len(), bytes.len()),
    };
    // Windows programs that translate line ends twice write two returns.
    while end > start && bytes[end - 1] == b'\r' {
        end -= 1;
    }
    (start..end, next)
}
