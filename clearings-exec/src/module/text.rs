//! Turns a source's bytes into text, piece by piece.

use std::io::{self, Read};
use std::rc::Rc;

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use super::call::{Counted, Tally};
use super::error::{Error, Result};
use super::stored::Stored;

/// Small enough to stay in the processor's cache.
const PIECE_BYTES: usize = 64 << 10;
/// The most that an archive may unpack to when it is read whole.
const MAX_UNPACKED_BYTES: usize = 128 << 20;

/// What to do about a byte that is not valid in the encoding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OnInvalid {
    Refuse,
    /// Replace only a character that the end of the source cuts in two.
    RefuseUnlessCut,
    /// Replace it, and count it for the receipt.
    Replace,
}

/// One pass over a source's text.
pub(super) struct Text {
    pub(super) stored: Rc<Stored>,
    /// What has been decoded and not yet discarded.
    pub(super) buffer: String,
    /// The number of the line that `buffer` starts with.
    pub(super) first_line: u64,
    /// Whether `buffer` reaches the end of the source.
    pub(super) ended: bool,
    input: Box<dyn Read>,
    piece: Vec<u8>,
    /// How much of `piece` is waiting to be decoded.
    waiting: usize,
    decoder: Decoder,
    on_invalid: OnInvalid,
    replaced: Option<Tally>,
    started: bool,
}

impl Text {
    pub(super) fn open(stored: &Rc<Stored>, on_invalid: OnInvalid) -> Result<Self> {
        let size = usize::try_from(stored.size()?).unwrap_or(usize::MAX);
        let piece_bytes = if stored.is_packed() { PIECE_BYTES } else { size.min(PIECE_BYTES) };
        let mut text = Self {
            stored: Rc::clone(stored),
            buffer: String::new(),
            first_line: 1,
            ended: false,
            input: stored.unpacked()?,
            piece: vec![0; piece_bytes],
            waiting: 0,
            decoder: stored.encoding.unwrap_or(UTF_8).new_decoder(),
            on_invalid,
            replaced: None,
            started: false,
        };
        text.read_piece()?;
        Ok(text)
    }

    /// The first bytes, until [`Self::extend`] is called.
    pub(super) fn head(&self) -> &[u8] {
        &self.piece[..self.waiting]
    }

    /// Whether the start is not text: an archive, or with a NUL and not UTF-8, or unmarked UTF-16.
    pub(super) fn is_binary(&self) -> bool {
        let invalid = || str::from_utf8(self.head()).is_err_and(|e| e.error_len().is_some());
        let has_nul = || self.is_unlabelled() && memchr::memchr(0, self.head()).is_some();
        self.archive().is_some() || has_nul() && (invalid() || self.unmarked_utf16().is_some())
    }

    /// Uses the encoding that the content declares, unless the routine or a mark has settled it.
    pub(super) fn declare(&mut self, encoding: &'static Encoding) {
        if self.is_unlabelled() {
            self.decoder = encoding.new_decoder();
        }
    }

    /// All of the text.
    pub(super) fn into_string(mut self) -> Result<String> {
        if !self.stored.is_packed() {
            let size = usize::try_from(self.stored.size()?).unwrap_or(usize::MAX);
            self.buffer.reserve_exact(size.saturating_add(16));
        }
        while !self.ended {
            self.extend()?;
            if self.buffer.len() > MAX_UNPACKED_BYTES && self.stored.is_packed() {
                let limit = MAX_UNPACKED_BYTES >> 20;
                let cause = format!("it expands past {limit} MiB, which only a stream may do");
                return Err(self.stored.failed(io::Error::other(cause)));
            }
        }
        Ok(self.buffer)
    }

    /// Appends the next piece to `buffer`, or sets `ended`.
    pub(super) fn extend(&mut self) -> Result<()> {
        if self.started {
            self.read_piece()?;
        } else if let Some(kind) = self.archive() {
            let cause =
                format!("it is {kind}, and only names that end in .gz or .zst are unpacked");
            return Err(self.stored.failed(io::Error::other(cause)));
        } else if let Some(label) = self.unmarked_utf16() {
            let cause =
                format!("This looks like UTF-16 with no mark. Pass `{{encoding: \"{label}\"}}`.");
            return Err(Error::at(&self.stored.name, 1, cause));
        }
        self.started = true;
        self.ended = self.waiting == 0;
        let mut done = 0;
        loop {
            let input = &self.piece[done..self.waiting];
            self.buffer.reserve(input.len() + 8);
            let (result, read) = self.decoder.decode_to_string_without_replacement(
                input,
                &mut self.buffer,
                self.ended,
            );
            done += read;
            match result {
                DecoderResult::InputEmpty => return Ok(()),
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) => self.note_invalid()?,
            }
        }
    }

    fn read_piece(&mut self) -> Result<()> {
        self.waiting = self.input.read(&mut self.piece).map_err(|e| self.stored.failed(e))?;
        Ok(())
    }

    fn note_invalid(&mut self) -> Result<()> {
        let Self { stored, buffer, first_line, .. } = self;
        let line = || *first_line + count_lines(buffer);
        match self.on_invalid {
            OnInvalid::Replace => {
                let new = || Tally::new(&stored.call, Counted::InvalidBytes, &stored.name);
                self.replaced.get_or_insert_with(new).add(|| format!("line {}", line()));
            }
            OnInvalid::RefuseUnlessCut if self.ended => {}
            OnInvalid::Refuse | OnInvalid::RefuseUnlessCut => {
                let cause = format!(
                    "A byte is not valid {}. If the encoding is another, name it, as in \
                     `file(path, {{encoding: \"windows-1252\"}})`.",
                    self.decoder.encoding().name()
                );
                return Err(Error::at(&stored.name, line(), cause));
            }
        }
        buffer.push(char::REPLACEMENT_CHARACTER);
        Ok(())
    }

    fn is_unlabelled(&self) -> bool {
        self.stored.encoding.is_none()
            && !self.stored.is_string()
            && Encoding::for_bom(self.head()).is_none()
    }

    /// Read as a log, an archive would give lines of noise.
    fn archive(&self) -> Option<&'static str> {
        match self.head() {
            _ if self.stored.is_string() => None,
            [0x1f, 0x8b, 8, ..] => Some("a gzip archive"),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Some("a Zstandard archive"),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some("an xz archive"),
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', b'&', ..] => Some("a bzip2 archive"),
            [b'P', b'K', 3, 4, ..] => Some("a ZIP archive, such as an .xlsx workbook"),
            _ => None,
        }
    }

    /// Such text is also valid UTF-8, in which nothing would match.
    fn unmarked_utf16(&self) -> Option<&'static str> {
        let label = match self.head().first_chunk()?.map(|byte| byte.min(1)) {
            [1, 0, 1, 0, 1, 0] => "utf-16le",
            [0, 1, 0, 1, 0, 1] => "utf-16be",
            _ => return None,
        };
        self.is_unlabelled().then_some(label)
    }
}

/// The whole text of a source, in which an invalid byte is an error.
pub(super) fn read(stored: &Rc<Stored>) -> Result<String> {
    Text::open(stored, OnInvalid::Refuse)?.into_string()
}

/// How many line feeds `text` holds.
pub(super) fn count_lines(text: &str) -> u64 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64
}

/// The number of the line of `text` that holds the byte at `offset`.
pub(super) fn line_at(text: &str, offset: usize) -> u64 {
    1 + count_lines(&text[..text.floor_char_boundary(offset)])
}
