//! Another program's text file: read as it is, and replaced in one step.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clearings_core::Error;
use tempfile::NamedTempFile;

use super::record::Record;
use crate::clients::is_there;
use crate::text::unreadable;

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Debug)]
pub(super) struct TextFile {
    pub(super) path: PathBuf,
    /// None when there is no such file.
    stored: Option<String>,
}

impl TextFile {
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        let stored = is_there(path).then(|| fs::read_to_string(path)).transpose();
        Ok(Self {
            path: path.to_owned(),
            stored: stored.map_err(|error| unreadable(path, &error))?,
        })
    }

    pub(super) fn exists(&self) -> bool {
        self.stored.is_some()
    }

    pub(super) fn text(&self) -> &str {
        self.stored.as_deref().unwrap_or_default().trim_start_matches(BYTE_ORDER_MARK)
    }

    /// The edit that gives it this text, or with none deletes it. None if that changes nothing.
    pub(super) fn becomes(self, text: Option<String>, what: &'static str) -> Option<Edit> {
        let has_mark = self.stored.as_ref().is_some_and(|it| it.starts_with(BYTE_ORDER_MARK));
        let after =
            text.map(|text| if has_mark { format!("{BYTE_ORDER_MARK}{text}") } else { text });
        (after != self.stored).then_some(Edit { what, file: self, after })
    }
}

/// A change to one file.
#[derive(Debug)]
pub struct Edit {
    /// Which of Clearings' entries it concerns.
    pub what: &'static str,
    file: TextFile,
    after: Option<String>,
}

impl Edit {
    /// The file.
    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub(super) fn apply(&self, record: &mut Record) -> Result<(), Error> {
        let path = self.path();
        let now = TextFile::read(path)?.stored;
        // Two clients may share a file through a link.
        if now == self.after {
            return Ok(());
        }
        if now != self.file.stored {
            let message = format!("{} changed while it was being edited.", path.display());
            return Err(Error::with_hint(message, "Try again."));
        }
        let done = match &self.after {
            Some(text) => make_folders(path, record).and_then(|()| replace(path, text)),
            None => fs::remove_file(path).map(|()| remove_folders(path, record)),
        };
        done.map_err(|error| {
            Error::bad_request(format!("Cannot write {}: {error}.", path.display()))
        })
    }
}

fn make_folders(file: &Path, record: &mut Record) -> io::Result<()> {
    let missing: Vec<_> = file.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
    for folder in missing.into_iter().rev().filter(|folder| !folder.is_empty()) {
        fs::create_dir(folder)?;
        record.note_made(folder, "");
    }
    Ok(())
}

/// Removes the folders that were made for the file, as far as they are empty.
fn remove_folders(file: &Path, record: &mut Record) {
    for folder in file.ancestors().skip(1) {
        if !record.was_made(folder, "") || fs::remove_dir(folder).is_err() {
            return;
        }
        record.forget(folder, "");
    }
}

/// Keeps the file's permissions, and a link to it, as dotfile managers make.
pub(super) fn replace(path: &Path, text: &str) -> io::Result<()> {
    let existing = path.symlink_metadata().is_ok();
    let path = if existing { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let mut new = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    if existing {
        new.as_file().set_permissions(fs::metadata(&path)?.permissions())?;
    }
    new.write_all(text.as_bytes())?;
    new.as_file().sync_all()?;
    new.persist(path).map(drop).map_err(|error| error.error)
}
