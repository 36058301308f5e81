//! Finding transcripts, and telling which of their working folders are a project's.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use clearings_core::Project;
use clearings_core::usage::{Client, Ledger};

use super::reading::Stamp;
use crate::open_project;

/// Deeper than either client nests its files, and the end of any loop of links.
const MAX_DEPTH: usize = 8;

/// A transcript as it stands.
#[derive(Debug)]
pub(super) struct Found {
    pub(super) path: PathBuf,
    pub(super) client: Client,
    pub(super) stamp: Stamp,
}

/// The transcripts under `roots` by path, and an empty ledger for each thing that cannot be listed.
pub(super) fn find(roots: &[(Client, PathBuf)]) -> (Vec<Found>, Vec<Ledger>) {
    let (mut found, mut closed) = (Vec::new(), Vec::new());
    let mut waiting: Vec<_> =
        roots.iter().map(|(client, root)| (*client, root.clone(), 0)).collect();
    while let Some((client, path, depth)) = waiting.pop() {
        let mut visit = || {
            let metadata = fs::metadata(&path)?;
            if metadata.is_dir() && depth < MAX_DEPTH {
                for entry in fs::read_dir(&path)? {
                    let entry = entry?;
                    if !entry.file_type()?.is_file() || is_transcript(&entry.path()) {
                        waiting.push((client, entry.path(), depth + 1));
                    }
                }
            } else if metadata.is_file() && is_transcript(&path) {
                found.push(Found { path: path.clone(), client, stamp: Stamp::from(&metadata) });
            }
            std::io::Result::Ok(())
        };
        if let Some(error) = visit().err().filter(|error| error.kind() != ErrorKind::NotFound) {
            let mut ledger = Ledger::new(path.display().to_string(), client);
            ledger.problems.push(format!("it cannot be listed: {error}"));
            closed.push(ledger);
        }
    }
    found.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
    (found, closed)
}

/// While Codex packs or unpacks a rollout it has both files, and the plain one is the true one.
fn is_transcript(path: &Path) -> bool {
    let name = path.as_os_str().as_encoded_bytes();
    name.ends_with(b".jsonl")
        || (name.ends_with(b".jsonl.zst") && !path.with_extension("").exists())
}

/// Whether work in `folder` is the project's: in any of its worktrees, and in no other repository.
pub(super) fn is_within(folder: &Path, project: &Project) -> bool {
    if !folder.is_absolute() {
        return false;
    }
    match open_project(folder) {
        Ok(found) if found.root.join(".git").exists() => found.id == project.id,
        found => {
            let folder = found.map_or_else(|_| folder.to_owned(), |found| found.root);
            folder.starts_with(&project.root) || folder.starts_with(&project.id)
        }
    }
}
