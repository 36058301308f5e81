//! Text files as people save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use clearings_core::Error;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The largest contract, example, source or input file.
const MAX_BYTES: u64 = 32 << 20;

/// Reads a UTF-8 file, or a UTF-16 one with a byte-order mark. The mark is dropped.
pub fn read_text(path: &Path) -> Result<String, Error> {
    let file = File::open(path).map_err(|error| unreadable(path, &error))?;
    read_text_from(file, path)
}

/// Like [`read_text`], from a stream that errors call `name`.
pub fn read_text_from(stream: impl Read, name: &Path) -> Result<String, Error> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream);
    let (mut bounded, mut text) = (decoded.take(MAX_BYTES + 1), String::new());
    let read = bounded.read_to_string(&mut text);
    if bounded.limit() == 0 {
        return Err(unreadable(name, &format!("it is larger than {} MiB", MAX_BYTES >> 20)));
    }
    read.map(|_| text).map_err(|error| unreadable(name, &error))
}

pub(crate) fn unreadable(path: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error::bad_request(format!("Cannot read {}: {cause}.", path.display()))
}
