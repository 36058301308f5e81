//! Readings kept between runs. They hold no text of any conversation, and can always be made again.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::reading::Reading;

/// Another release may read transcripts differently, so it starts afresh.
const HEADER: &[u8] =
    concat!("clearings transcripts ", env!("CARGO_PKG_VERSION"), " 1\n").as_bytes();

/// The readings in `file`; none if it is missing, damaged or another release's.
pub(super) fn load(file: &Path) -> Option<Vec<Reading>> {
    let bytes = fs::read(file).ok()?;
    let (sum, body) = bytes.strip_prefix(HEADER)?.split_first_chunk()?;
    (checksum(body) == *sum).then(|| postcard::from_bytes_exact(body).ok())?
}

/// Replaces `file` whole, so that a reader sees the old readings or the new.
pub(super) fn save(file: &Path, readings: &[Reading]) -> io::Result<()> {
    let folder = file.parent().ok_or(io::ErrorKind::NotFound)?;
    crate::create_private_folder(folder)?;
    let body = postcard::to_vec(readings).map_err(io::Error::other)?;
    let mut new = tempfile::NamedTempFile::new_in(folder)?;
    for part in [HEADER, &checksum(&body), &body] {
        new.write_all(part)?;
    }
    new.persist(file).map(drop).map_err(|failure| failure.error)
}

fn checksum(body: &[u8]) -> [u8; 4] {
    let mut sum = flate2::Crc::new();
    sum.update(body);
    sum.sum().to_le_bytes()
}
