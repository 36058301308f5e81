//! What git ignores, where that is more than `.gitignore` files say: never a tracked file, and
//! also what the user's own rules name.

use std::path::Path;

use clearings_core::{Failure, Problem, ProblemKind};
use gix::bstr::ByteSlice;
use gix::index::entry::Mode;

use super::super::live::Live;
use super::super::{Matches, Patterns, walk};
use super::repository::damaged;

impl Live<'_> {
    /// Corrects what a walk that skipped ignored files has found.
    pub(in crate::host::world) fn agree_with_git(
        &mut self,
        patterns: &Patterns,
        matches: &mut Matches,
    ) -> Result<(), Failure> {
        let repository = self.find_repository().unwrap_or_else(|failure| {
            let message = format!("A tracked file may pass for ignored. {}", failure.message);
            self.problems.push(Problem::new(ProblemKind::LeftOut, "skipIgnored", message));
            None
        });
        let Some(repository) = repository else { return Ok(()) };
        let index = repository.gix.index_or_empty().map_err(damaged)?;
        let mut rules = repository.ignore_rules(&index)?;
        let is_submodule = |folder: &Path| {
            let entry = index.entry_by_path(folder.as_os_str().as_encoded_bytes().as_bstr());
            entry.is_some_and(|entry| entry.mode.is_submodule())
        };
        for list in [&mut matches.paths, &mut matches.left_out] {
            list.sort_unstable();
            list.retain(|path| {
                path.starts_with('/')
                    || index.entry_by_path(path.as_str().into()).is_some()
                    || !rules.at_path(path, Some(Mode::FILE)).is_ok_and(|it| it.is_excluded())
                    || Path::new(path).ancestors().any(is_submodule)
            });
        }
        let tracked = index.entries().iter().filter_map(|entry| entry.path(&index).to_str().ok());
        let is_missed = |path: &&str| {
            patterns.is_match(path)
                && matches.paths.binary_search_by(|it| (**it).cmp(path)).is_err()
        };
        let missed: Vec<_> = tracked.filter(is_missed).collect();
        missed.into_iter().try_for_each(|path| walk::one(self, path, patterns, matches))
    }
}
