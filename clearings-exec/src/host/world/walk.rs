//! Finding the real files that a glob matches.
//!
//! As in a shell, `*` goes through a link to a folder and `**` does not.

use std::path::{Path, PathBuf};

use clearings_core::{Failure, FailureCode, Grants};
use ignore::{DirEntry, Walk, WalkBuilder};

use super::live::Live;
use super::patterns::Search;
use super::{Matches, Patterns, unreadable};

/// The most paths that one glob gives.
const MAX_MATCHES: usize = 1_000_000;

pub(super) fn search(
    live: &Live<'_>,
    search: &Search,
    patterns: &Patterns,
    skip_ignored: bool,
    matches: &mut Matches,
) -> Result<(), Failure> {
    let mut walker = Walker { live, search, patterns, skip_ignored, matches };
    if search.depth == Some(0) {
        return walker.consider_link(search.base.clone(), 0);
    }
    match live.reach(&search.base)? {
        Some((base, _)) if base.metadata.is_dir() => walker.walk(&search.base, &base.real_path, 0),
        _ => Ok(()),
    }
}

/// Adds one path, if it is a file that matches.
pub(super) fn one(
    live: &Live<'_>,
    path: &str,
    patterns: &Patterns,
    matches: &mut Matches,
) -> Result<(), Failure> {
    live.deadline.check()?;
    search(live, &Search::exactly(path), patterns, false, matches)
}

struct Walker<'a> {
    live: &'a Live<'a>,
    search: &'a Search,
    patterns: &'a Patterns,
    skip_ignored: bool,
    matches: &'a mut Matches,
}

impl Walker<'_> {
    /// Walks the folder that the routine calls `name`, which lies `depth` below the search's base.
    fn walk(&mut self, name: &str, real: &Path, depth: usize) -> Result<(), Failure> {
        let prefix = PathBuf::from(if name == "." { "" } else { name });
        for entry in self.entries(real, depth) {
            self.live.deadline.check()?;
            let entry = match entry {
                Ok(entry) => entry,
                // A folder that cannot be listed may hold matches, so the list would be partial.
                Err(error)
                    if error
                        .io_error()
                        .is_some_and(|it| it.kind() != std::io::ErrorKind::NotFound) =>
                {
                    return Err(unreadable(name, &error));
                }
                Err(_) => continue,
            };
            let Some(kind) = entry.file_type().filter(|kind| !kind.is_dir()) else { continue };
            let below = prefix.join(entry.path().strip_prefix(real).unwrap_or(entry.path()));
            let path = below.to_string_lossy().into_owned();
            if kind.is_symlink() {
                self.consider_link(path, depth + entry.depth())?;
            } else if self.patterns.is_match(&path) {
                let allowed = kind.is_file()
                    && below.to_str().is_some()
                    && self.live.access.judge(&path, entry.path()).is_ok();
                self.add(path, allowed)?;
            }
        }
        Ok(())
    }

    fn entries(&self, folder: &Path, depth: usize) -> Walk {
        let matcher = |part: &String| {
            Grants::pattern(part).ok().filter(|_| part != "*").map(|glob| glob.compile_matcher())
        };
        let folders: Vec<_> = self.search.folders.iter().skip(depth).map(matcher).collect();
        let may_hold_matches = move |entry: &DirEntry| {
            let wanted =
                entry.depth().checked_sub(1).and_then(|level| folders.get(level)?.as_ref());
            entry.file_name() != ".git"
                && wanted.is_none_or(|folder| folder.is_match(entry.file_name()))
        };
        WalkBuilder::new(folder)
            .standard_filters(false)
            .parents(self.skip_ignored)
            .git_ignore(self.skip_ignored)
            .git_exclude(self.skip_ignored)
            .require_git(self.live.access.root.join(".git").exists())
            .max_depth(self.search.depth.map(|limit| limit - depth))
            .filter_entry(may_hold_matches)
            .build()
    }

    /// Considers a path that may lead anywhere.
    fn consider_link(&mut self, path: String, depth: usize) -> Result<(), Failure> {
        let is_match = self.patterns.is_match(&path);
        let is_fixed_folder = (1..=self.search.folders.len()).contains(&depth);
        match self.live.reach(&path) {
            Ok(Some((found, _))) if found.metadata.is_file() && is_match => self.add(path, true),
            Ok(Some((found, _))) if found.metadata.is_dir() && is_fixed_folder => {
                self.walk(&path, &found.real_path, depth)
            }
            // What a link under `**` leads to is found by its own name, unless it is beyond the search.
            Ok(Some((found, _))) if found.metadata.is_dir() && self.search.depth.is_none() => {
                let base = self.live.access.root.join(&self.search.base);
                if found.real_path.starts_with(base) { Ok(()) } else { self.add(path, false) }
            }
            Ok(_) => Ok(()),
            Err(refusal) if is_match && self.is_wanted_but_outside(&path) => Err(refusal),
            Err(_) if is_match || is_fixed_folder => self.add(path, false),
            Err(_) if self.search.depth.is_none() && self.live.access.root.join(&path).is_dir() => {
                self.add(path, false)
            }
            Err(_) => Ok(()),
        }
    }

    /// Whether this is a link to a file beyond the grants, which a pattern asks for by its name or
    /// ending. Without it a total would be partial. A bare `*` only sweeps a link up, as it does a
    /// virtual environment's `python`.
    fn is_wanted_but_outside(&self, path: &str) -> bool {
        let access = &self.live.access;
        let is_swept_up =
            self.patterns.is_match(&Path::new(path).with_file_name("\0").to_string_lossy());
        let is_outside = |real: PathBuf| real.is_file() && access.check_place(path, &real).is_err();
        !is_swept_up
            && access.judge_name(path, path).is_ok()
            && access.root.join(path).canonicalize().is_ok_and(is_outside)
    }

    fn add(&mut self, path: String, allowed: bool) -> Result<(), Failure> {
        let list = if allowed { &mut self.matches.paths } else { &mut self.matches.left_out };
        list.push(path);
        if list.len() > MAX_MATCHES {
            return Err(Failure::new(
                FailureCode::ReadFailed,
                format!("A glob matches more than {MAX_MATCHES} files."),
            ));
        }
        Ok(())
    }
}
