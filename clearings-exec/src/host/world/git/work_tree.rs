//! The working tree against a revision.
//!
//! gix's own status would run the repository's filters, so this compares the bytes as they are. A
//! file that the index shows to be untouched is not read.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use clearings_core::{Failure, FailureCode, Problem, ProblemKind};
use gix::ObjectId;
use gix::index::entry::{Flags, Mode, Stat, stat};

use super::super::live::Live;
use super::super::{World, unreadable};
use super::repository::{Repository, damaged};
use super::{Change, failed, lines};

/// The most files that a revision or the working tree may have.
const MAX_FILES: usize = 1_000_000;
/// A larger file is compared whole, and not line by line.
const MAX_COMPARED_BYTES: u64 = 16 << 20;

/// Files by their path, which need not be UTF-8.
type Files = BTreeMap<Vec<u8>, Content>;

/// Where a file's content is to be had.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Blob(ObjectId),
    Submodule(ObjectId),
    OnDisk,
}

/// A file's content, as far as it is compared.
enum Loaded {
    Bytes(Vec<u8>),
    Opaque(ObjectId),
    Large(File, u64),
}

pub(super) fn changes(
    live: &mut Live<'_>,
    repository: &Repository,
    rev: &str,
) -> Result<Vec<Change>, Failure> {
    let mut tree = WorkTree { live, repository, large: Vec::new() };
    let (mut old, mut new) = (Files::new(), Files::new());
    tree.list_tree(repository.tree(rev)?.id, Vec::new(), &mut old)?;
    let index = repository.gix.index_or_empty().map_err(damaged)?;
    tree.list_tracked(&index, &mut new)?;
    tree.list_untracked(&index, &mut new)?;

    let differs = |path: &&Vec<u8>| old.get(*path) != new.get(*path);
    let (mut changes, mut left_out) = (Vec::new(), Vec::new());
    for path in old.keys().chain(new.keys()).filter(differs).collect::<BTreeSet<_>>() {
        let Ok(name) = str::from_utf8(path) else {
            left_out.push(String::from_utf8_lossy(path).into_owned());
            continue;
        };
        match tree.compare(name, old.get(path), new.get(path)) {
            Ok(change) => changes.extend(change),
            Err(failure) if failure.code == FailureCode::Denied => left_out.push(name.to_owned()),
            Err(failure) => return Err(failure),
        }
    }
    let too_large = format!("No lines are given for files over {} MiB.", MAX_COMPARED_BYTES >> 20);
    let unlisted = "Secrets, denied files and names that are not UTF-8 are left out.".to_owned();
    for (mut samples, message) in [(tree.large, too_large), (left_out, unlisted)] {
        if let count @ 1.. = samples.len() as u64 {
            samples.truncate(5);
            let problem = Problem::new(ProblemKind::LeftOut, "git.changes", message);
            live.problems.push(Problem { count: Some(count), samples, ..problem });
        }
    }
    Ok(changes)
}

struct WorkTree<'a, 'world> {
    live: &'a mut Live<'world>,
    repository: &'a Repository,
    /// The changed files that were too large to compare by line.
    large: Vec<String>,
}

impl WorkTree<'_, '_> {
    /// Adds the files of a tree, whose paths start with `prefix`.
    fn list_tree(&self, id: ObjectId, prefix: Vec<u8>, files: &mut Files) -> Result<(), Failure> {
        let mut folders = vec![(id, prefix)];
        while let Some((id, prefix)) = folders.pop() {
            self.check_size(files.len() + folders.len())?;
            for entry in self.repository.gix.find_tree(id).map_err(damaged)?.iter() {
                let entry = entry.map_err(damaged)?.inner;
                let (id, mut path) = (entry.oid.to_owned(), [&prefix, &**entry.filename].concat());
                if entry.mode.is_tree() {
                    path.push(b'/');
                    folders.push((id, path));
                } else if entry.mode.is_commit() {
                    files.insert(path, Content::Submodule(id));
                } else {
                    files.insert(path, Content::Blob(id));
                }
            }
        }
        Ok(())
    }

    fn list_tracked(&self, index: &gix::index::State, files: &mut Files) -> Result<(), Failure> {
        let exact = stat::Options { use_nsec: true, ..stat::Options::default() };
        for entry in index.entries() {
            self.check_size(files.len())?;
            let path = entry.path(index).to_vec();
            if path.starts_with(b"/") || path.split(|byte| *byte == b'/').any(|name| name == b"..")
            {
                return Err(damaged("its index names a path outside it"));
            }
            let content = if entry.mode.is_sparse() {
                self.list_tree(entry.id, path, files)?;
                continue;
            } else if entry.mode.is_submodule() {
                Content::Submodule(entry.id)
            } else if entry.flags.contains(Flags::SKIP_WORKTREE) {
                Content::Blob(entry.id)
            } else {
                let found = gix::index::fs::Metadata::from_path_no_follow(&self.on_disk(&path));
                let Some(found) = unless_gone(found, &path)? else { continue };
                if !found.is_file() && !found.is_symlink() {
                    continue;
                }
                let is_untouched = entry.stage_raw() == 0
                    && !entry.flags.contains(Flags::INTENT_TO_ADD)
                    && !entry.stat.is_racy(index.timestamp(), exact)
                    && Stat::from_fs(&found).is_ok_and(|now| now.matches(&entry.stat, exact));
                if is_untouched { Content::Blob(entry.id) } else { Content::OnDisk }
            };
            files.insert(path, content);
        }
        Ok(())
    }

    /// Adds the files that are neither tracked, nor ignored, nor within another repository.
    fn list_untracked(&self, index: &gix::index::State, files: &mut Files) -> Result<(), Failure> {
        let mut ignored = self.repository.ignore_rules(index)?;
        let mut folders = vec![Vec::new()];
        while let Some(prefix) = folders.pop() {
            self.check_size(files.len())?;
            let list = |entry: io::Result<fs::DirEntry>| {
                entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?)))
            };
            let entries = fs::read_dir(self.on_disk(&prefix))
                .and_then(|entries| entries.map(list).collect::<io::Result<Vec<_>>>());
            let entries = unless_gone(entries, &prefix)?.unwrap_or_default();
            if !prefix.is_empty() && entries.iter().any(|(name, _)| name == ".git") {
                continue;
            }
            for (name, kind) in entries {
                let mut path = [&prefix, name.as_bytes()].concat();
                if name == ".git" || files.contains_key(&path) {
                    continue;
                }
                let mode = if kind.is_dir() { Mode::DIR } else { Mode::FILE };
                let rules = ignored.at_path(Path::new(OsStr::from_bytes(&path)), Some(mode));
                if rules.map_err(damaged)?.is_excluded() {
                    continue;
                }
                if kind.is_dir() {
                    path.push(b'/');
                    folders.push(path);
                } else if kind.is_file() || kind.is_symlink() {
                    files.insert(path, Content::OnDisk);
                }
            }
        }
        Ok(())
    }

    fn compare(
        &mut self,
        path: &str,
        old: Option<&Content>,
        new: Option<&Content>,
    ) -> Result<Option<Change>, Failure> {
        self.live.deadline.check()?;
        self.live.access.judge_name(path, path)?;
        let whole = Change::whole(path, old.is_some(), new.is_some());
        let Some(new) = new else { return Ok(Some(whole)) };
        let after = self.load(path, *new)?;
        let before = old.map(|old| self.load(path, *old)).transpose()?;
        let deadline = &self.live.deadline;
        match (before, after) {
            (None, Loaded::Bytes(after)) => lines::compare(path, None, Some(&after), deadline),
            (Some(Loaded::Bytes(before)), Loaded::Bytes(after)) => {
                lines::compare(path, Some(&before), Some(&after), deadline)
            }
            (Some(Loaded::Opaque(id)), Loaded::Large(file, size)) if is_blob(&file, size, id) => {
                Ok(None)
            }
            _ if matches!(new, Content::Submodule(_)) => Ok(Some(whole)),
            _ => {
                self.large.push(path.to_owned());
                Ok(Some(whole))
            }
        }
    }

    fn load(&mut self, path: &str, content: Content) -> Result<Loaded, Failure> {
        match content {
            Content::Blob(id) if self.repository.size(id)? <= MAX_COMPARED_BYTES => {
                return self.repository.content(id).map(Loaded::Bytes);
            }
            Content::Blob(id) | Content::Submodule(id) => return Ok(Loaded::Opaque(id)),
            Content::OnDisk => {}
        }
        // To git, a link's content is the path that it holds.
        if let Ok(target) = fs::read_link(self.on_disk(path.as_bytes())) {
            self.live.reach(path.rsplit_once('/').map_or(".", |(folder, _)| folder))?;
            return Ok(Loaded::Bytes(target.into_os_string().into_vec()));
        }
        let opened = self.live.file(path)?;
        if opened.size > MAX_COMPARED_BYTES {
            return Ok(Loaded::Large(opened.file, opened.size));
        }
        let mut bytes = Vec::new();
        let read = opened.file.take(opened.size).read_to_end(&mut bytes);
        read.map(|_| Loaded::Bytes(bytes)).map_err(|error| unreadable(path, &error))
    }

    fn on_disk(&self, path: &[u8]) -> PathBuf {
        self.live.access.root.join(OsStr::from_bytes(path))
    }

    fn check_size(&self, files: usize) -> Result<(), Failure> {
        if files > MAX_FILES {
            return Err(failed(format!("The repository has more than {MAX_FILES} files.")));
        }
        self.live.deadline.check()
    }
}

/// What was found at a path, unless nothing is there.
fn unless_gone<T>(found: io::Result<T>, path: &[u8]) -> Result<Option<T>, Failure> {
    match found {
        Ok(found) => Ok(Some(found)),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(error) => Err(unreadable(&String::from_utf8_lossy(path), &error)),
    }
}

/// Whether a file's content is the blob with this id.
fn is_blob(mut file: &File, size: u64, id: ObjectId) -> bool {
    let (kind, quiet) = (gix::objs::Kind::Blob, &mut gix::progress::Discard);
    gix::objs::compute_stream_hash(id.kind(), kind, &mut file, size, quiet, || false)
        .is_ok_and(|hash| hash == id)
}
