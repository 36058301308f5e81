//! What set-up made that does not bear Clearings' name, so that removal takes that and no more.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use clearings_core::json::to_file_text;
use clearings_core::{Digest, Error};
use serde::{Deserialize, Serialize};

use super::files::{TextFile, replace};
use crate::clients::unparsable;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Record {
    #[serde(skip)]
    home: PathBuf,
    /// The record as it was read.
    #[serde(skip)]
    before: String,
    /// Folders, files, and parts of files as `PATH#PART`.
    made: BTreeSet<String>,
    /// The skills as they were written, by path. One that differs has been edited by its user.
    pub(super) skills: BTreeMap<String, Digest>,
}

const FILE: &str = "setup.json";

fn key(path: &Path, part: &str) -> String {
    format!("{}#{part}", path.display())
}

impl Record {
    pub(super) fn read(home: &Path) -> Result<Self, Error> {
        let file = TextFile::read(&home.join(FILE))?;
        let record = match file.exists() {
            true => {
                serde_json::from_str(file.text()).map_err(|error| unparsable(&file.path, &error))?
            }
            false => Self::default(),
        };
        Ok(Self { home: home.to_owned(), before: to_file_text(&record), ..record })
    }

    pub(super) fn write(&self) -> Result<(), Error> {
        let (path, text) = (self.home.join(FILE), to_file_text(self));
        if text == self.before {
            return Ok(());
        }
        crate::create_private_folder(&self.home).and_then(|()| replace(&path, &text)).map_err(
            |error| Error::bad_request(format!("Cannot write {}: {error}.", path.display())),
        )
    }

    pub(super) fn note_made(&mut self, path: &Path, part: &str) {
        self.made.insert(key(path, part));
    }

    pub(super) fn was_made(&self, path: &Path, part: &str) -> bool {
        self.made.contains(&key(path, part))
    }

    /// Drops a note, and says whether there was one.
    pub(super) fn forget(&mut self, path: &Path, part: &str) -> bool {
        self.made.remove(&key(path, part))
    }
}
