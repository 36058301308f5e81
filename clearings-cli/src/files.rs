//! The files that commands read and write.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use anyhow::{Context as _, Result, ensure};

/// The first `limit` bytes of a file.
pub(crate) fn head(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let read = || -> std::io::Result<_> {
        let file = File::open(path)?;
        let mut bytes =
            Vec::with_capacity(file.metadata()?.len().min(limit).try_into().unwrap_or(0));
        file.take(limit).read_to_end(&mut bytes).map(|_| bytes)
    };
    read().with_context(|| format!("Cannot read {}", path.display()))
}

/// Writes or replaces a file.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::write(path, bytes).with_context(|| format!("Cannot write {}", path.display()))
}

/// Likewise, and makes the folders above it.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)
            .with_context(|| format!("Cannot create {}", folder.display()))?;
    }
    replace(path, bytes)
}

/// Writes a file that only its owner can read. One that exists is never replaced.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> Result<()> {
    let file = File::options().write(true).create_new(true).mode(0o600).open(path);
    let written = file.and_then(|mut file| {
        // Half a migration must not be left to be taken for a whole one.
        file.write_all(bytes).inspect_err(|_| drop(fs::remove_file(path)))
    });
    written.with_context(|| format!("Cannot create {}", path.display()))
}

/// Refuses a path that holds anything but an earlier `kind` of file, which begins with `start`.
pub(crate) fn require_replaceable(path: &Path, kind: &str, start: &[u8]) -> Result<()> {
    let is_other = path.is_file() && !start.starts_with(&head(path, start.len() as u64)?);
    ensure!(!is_other, "{} is not a {kind}, so it is not replaced.", path.display());
    Ok(())
}

/// Whether two paths lead to one file.
pub(crate) fn are_same(a: &Path, b: &Path) -> bool {
    let identity = |path| fs::metadata(path).ok().map(|it| (it.dev(), it.ino()));
    identity(a).is_some_and(|a| Some(a) == identity(b))
}
