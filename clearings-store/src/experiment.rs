//! An experiment on disk: workload folders, and the journal of finished trials.

use std::fs::{self, OpenOptions};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use clearings_core::compare::{Files, Journal, Trial, Workload};
use clearings_core::json::to_text;
use clearings_core::{Digest, Error};
use serde::{Deserialize, Serialize};

use crate::text::{read_text, unreadable};

/// The most that a workload's folder may hold, as all of it is copied for every trial.
const MAX_BYTES: u64 = 256 << 20;
const MAX_DEPTH: usize = 32;

/// The workload that `folder` is, or else those that are directly in it.
pub fn read_workloads(folder: &Path) -> Result<Vec<Workload>, Error> {
    let is_workload = |folder: &PathBuf| folder.join("workload.json").exists();
    let folder = fs::canonicalize(folder).map_err(|error| unreadable(folder, &error))?;
    let mut folders = if is_workload(&folder) { vec![folder.clone()] } else { entries(&folder)? };
    folders.retain(is_workload);
    if folders.is_empty() {
        return Err(unreadable(&folder, &"neither it nor a folder in it has a workload.json"));
    }
    let read = |folder: &PathBuf| {
        let (mut files, mut room) = (Files::new(), MAX_BYTES);
        gather(folder, "", &mut files, &mut room)?;
        Workload::from_files(&folder.file_name().unwrap_or_default().to_string_lossy(), files)
    };
    folders.iter().map(read).collect()
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let listed =
        fs::read_dir(folder).and_then(|entries| entries.map(|it| Ok(it?.path())).collect());
    let mut paths: Vec<_> = listed.map_err(|error| unreadable(folder, &error))?;
    paths.sort();
    Ok(paths)
}

fn gather(folder: &Path, prefix: &str, files: &mut Files, room: &mut u64) -> Result<(), Error> {
    for path in entries(folder)? {
        let name = format!("{prefix}{}", path.file_name().unwrap_or_default().to_string_lossy());
        let metadata = fs::metadata(&path).map_err(|error| unreadable(&path, &error))?;
        if metadata.is_dir() && name.matches('/').count() >= MAX_DEPTH {
            return Err(unreadable(&path, &format!("it is more than {MAX_DEPTH} folders deep")));
        } else if metadata.is_dir() {
            gather(&path, &format!("{name}/"), files, room)?;
        } else if metadata.is_file() {
            let too_large =
                || unreadable(&path, &format!("the workload is over {} MiB", MAX_BYTES >> 20));
            *room = room.checked_sub(metadata.len()).ok_or_else(too_large)?;
            // What Clearings reads itself is text. What the agent is given stays as it is.
            let is_text = name == "workload.json"
                || ((name.starts_with("cases/") || name.starts_with("routine/"))
                    && !name.contains("/."));
            let bytes = match is_text {
                true => read_text(&path)?.into_bytes(),
                false => fs::read(&path).map_err(|error| unreadable(&path, &error))?,
            };
            files.insert(name, bytes);
        }
    }
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Entry<T> {
    plan: Digest,
    trial: T,
}

/// A [`Journal`] in a file of JSON lines.
#[derive(Clone, Debug)]
pub struct JournalFile(pub PathBuf);

impl JournalFile {
    /// Its whole lines. One that a crash left unfinished is as if it were not there.
    fn text(&self) -> Result<String, Error> {
        let mut bytes = match fs::read(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|error| unreadable(&self.0, &error))?,
        };
        bytes.truncate(memchr::memrchr(b'\n', &bytes).map_or(0, |last| last + 1));
        String::from_utf8(bytes).map_err(|error| unreadable(&self.0, &error))
    }
}

impl Journal for JournalFile {
    fn trials(&self, plan: &Digest) -> Result<Vec<Trial>, Error> {
        let read = |line| match serde_json::from_str::<Entry<Trial>>(line) {
            Ok(entry) if entry.plan == *plan => Ok(entry.trial),
            Ok(_) => Err(Error::with_hint(
                format!(
                    "{} holds trials of other workloads, settings or versions.",
                    self.0.display()
                ),
                "Choose another folder with `--out`.",
            )),
            Err(error) => Err(unreadable(&self.0, &error)),
        };
        self.text()?.lines().map(read).collect()
    }

    fn add(&self, plan: &Digest, trial: &Trial) -> Result<(), Error> {
        let (whole, entry) = (self.text()?.len() as u64, Entry { plan: plan.clone(), trial });
        let append = || {
            let mut file = OpenOptions::new().create(true).append(true).open(&self.0)?;
            file.set_len(whole)?;
            file.write_all((to_text(&entry) + "\n").as_bytes())?;
            file.sync_data()
        };
        append().map_err(|error| {
            Error::bad_request(format!("Cannot write {}: {error}.", self.0.display()))
        })
    }
}
