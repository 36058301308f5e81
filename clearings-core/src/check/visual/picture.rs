//! Reads a PNG of any kind, or pixels written as JSON, as bands of 8-bit rows.

use std::fmt::{self, Display};
use std::io::Cursor;

use png::{DecodeOptions, Decoder, Limits, Reader, Transformations};
use serde::Deserialize;

use crate::Error;
use crate::check::Finding;
use crate::draft::parse;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const MAX_PIXELS: usize = 1 << 24;
/// Small enough for a band to stay in the processor's cache.
const BAND_PIXELS: usize = 1 << 15;

/// Whole rows of grey, grey and alpha, RGB or RGBA samples.
#[derive(Debug)]
pub struct Band {
    pub(super) samples: Vec<u8>,
    pub(super) channels: usize,
}

/// A picture whose structure and size have been checked, and whose pixels have yet to be read.
pub struct Picture<'a> {
    name: &'a str,
    width: usize,
    height: usize,
    channels: usize,
    animated: bool,
    rows_read: usize,
    pixels: Pixels<'a>,
}

enum Pixels<'a> {
    Streamed(Box<Reader<Cursor<&'a [u8]>>>),
    Whole(Vec<u8>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    width: usize,
    height: usize,
    rgba: Vec<u8>,
}

impl<'a> Picture<'a> {
    /// The largest file that is read.
    pub const MAX_BYTES: u64 = 16 << 20;

    /// Opens a PNG. Errors call it `name`, and come before any room is made for pixels.
    pub fn from_png(name: &'a str, bytes: &'a [u8]) -> Result<Self, Error> {
        let refuse = |cause: &dyn Display| unreadable(name, cause);
        check_chunks(bytes).map_err(|cause| refuse(&cause))?;
        let mut options = DecodeOptions::default();
        options.set_ignore_crc(true);
        options.set_ignore_adler32(false);
        options.set_ignore_text_chunk(true);
        options.set_ignore_iccp_chunk(true);
        let mut decoder = Decoder::new_with_options(Cursor::new(bytes), options);
        decoder.set_limits(Limits { bytes: MAX_PIXELS * 16 });
        decoder.set_transformations(Transformations::normalize_to_color8());
        let (width, height) = decoder.read_header_info().map_err(|error| refuse(&error))?.size();
        let (width, height) = (width as usize, height as usize);
        check_size(width, height).map_err(|cause| refuse(&cause))?;

        let mut reader = decoder.read_info().map_err(|error| refuse(&error))?;
        let channels = reader.output_color_type().0.samples();
        let animated = reader.info().is_animated();
        let pixels = if reader.info().interlaced {
            let mut whole = vec![0; width * height * channels];
            reader.next_frame(&mut whole).map_err(|error| refuse(&error))?;
            Pixels::Whole(whole)
        } else {
            Pixels::Streamed(Box::new(reader))
        };
        Ok(Self { name, width, height, channels, animated, rows_read: 0, pixels })
    }

    /// Opens `{"width", "height", "rgba": [BYTE, ..]}`.
    pub fn from_json(name: &'a str, text: &str) -> Result<Self, Error> {
        let Written { width, height, rgba } = parse(name, text)?;
        check_size(width, height).map_err(|cause| unreadable(name, &cause))?;
        if rgba.len() != width * height * 4 {
            return Err(unreadable(name, &"`rgba` must have four numbers for each pixel"));
        }
        let pixels = Pixels::Whole(rgba);
        Ok(Self { name, width, height, channels: 4, animated: false, rows_read: 0, pixels })
    }

    pub(super) fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    pub(super) fn caveat(&self) -> Option<Finding> {
        let message = format!("{} is animated, and only its still image is compared.", self.name);
        self.animated.then(|| Finding::warning("animated", message))
    }

    fn read(&mut self, rows: usize) -> Result<Vec<u8>, Error> {
        let (row_bytes, first) = (self.width * self.channels, self.rows_read);
        self.rows_read += rows;
        let reader = match &mut self.pixels {
            Pixels::Whole(all) => return Ok(all[first * row_bytes..][..rows * row_bytes].to_vec()),
            Pixels::Streamed(reader) => reader,
        };
        let damaged = |error| unreadable(self.name, &error);
        let mut samples = vec![0; rows * row_bytes];
        for row in samples.chunks_exact_mut(row_bytes) {
            let read = reader.read_row(row).map_err(damaged)?;
            read.ok_or_else(|| unreadable(self.name, &"it has too few rows"))?;
        }
        if self.rows_read == self.height {
            // Asking for one more row has the decoder verify the checksum of them all.
            reader.next_row().map_err(damaged)?;
            reader.finish().map_err(damaged)?;
        }
        Ok(samples)
    }
}

impl Iterator for Picture<'_> {
    type Item = Result<Band, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let rows = BAND_PIXELS.div_ceil(self.width).min(self.height - self.rows_read);
        let channels = self.channels;
        (rows > 0).then(|| self.read(rows).map(|samples| Band { samples, channels }))
    }
}

impl fmt::Debug for Picture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({}, {}x{})", self.name, self.width, self.height)
    }
}

fn check_size(width: usize, height: usize) -> Result<(), String> {
    match width.checked_mul(height) {
        Some(1..=MAX_PIXELS) => Ok(()),
        _ => Err(format!("it is {width}x{height}, and must have from 1 to 16,777,216 pixels")),
    }
}

/// Verifies every chunk's length and checksum, up to the last.
fn check_chunks(bytes: &[u8]) -> Result<(), String> {
    const CUT: &str = "it is truncated";
    if bytes.len() as u64 > Picture::MAX_BYTES {
        return Err(format!("it is larger than {} MiB", Picture::MAX_BYTES >> 20));
    }
    let mut rest = bytes.strip_prefix(SIGNATURE).ok_or("it is not a PNG")?;
    loop {
        let (length, after) = rest.split_first_chunk().ok_or(CUT)?;
        let length = (u32::from_be_bytes(*length) as usize).saturating_add(4);
        let (chunk, after) = after.split_at_checked(length).ok_or(CUT)?;
        let (checksum, after) = after.split_first_chunk().ok_or(CUT)?;
        if crc32fast::hash(chunk) != u32::from_be_bytes(*checksum) {
            return Err(format!("its {} chunk has a bad CRC checksum", chunk[..4].escape_ascii()));
        }
        if chunk == b"IEND" {
            return Ok(());
        }
        rest = after;
    }
}

fn unreadable(name: &str, cause: &dyn Display) -> Error {
    let cause = cause.to_string();
    Error::bad_request(format!("Cannot read {name}: {}.", cause.trim_end_matches('.')))
}
