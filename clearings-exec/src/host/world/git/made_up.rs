//! An example's repository: `git` holds its files by revision, `history` its commits and tags, and
//! `files` is its working tree.

use std::collections::{BTreeMap, BTreeSet};

use clearings_core::{Failure, FileFixture, GitCommit};

use super::super::fixtures::{FixtureWorld, by_spelling, bytes};
use super::super::in_memory;
use super::{Change, Git, failed, lines, missing_at, unknown_revision};
use crate::protocol::Opened;

impl<'a> FixtureWorld<'a> {
    /// A key of `git` that `history` does not speak of is its own id.
    fn find_commit(&self, rev: &str) -> Option<String> {
        let (git, history) = (&self.fixtures.git, &self.fixtures.history);
        let tag = || history.tags.get(rev.trim_prefix("refs/tags/"));
        let head = || history.commits.first().map(|it| &it.id).filter(|_| rev == "HEAD");
        let mut ids = (history.commits.iter().map(|commit| &commit.id))
            .chain(history.refs.values())
            .chain(history.tags.values())
            .chain(git.keys());
        let has_head = !git.is_empty() || !history.is_empty();
        let named = history.refs.get(rev).or_else(tag).or_else(head).cloned();
        named.or_else(|| {
            (ids.any(|id| id == rev) || rev == "HEAD" && has_head).then(|| rev.to_owned())
        })
    }

    fn commit(&self, rev: &str) -> Result<String, Failure> {
        self.find_commit(rev).ok_or_else(|| {
            unknown_revision(rev).with_hint("An example knows only its own `git` and `history`.")
        })
    }

    fn files_at(&self, rev: &str) -> Result<BTreeMap<String, &'a FileFixture>, Failure> {
        let (id, git) = (Some(self.commit(rev)?), &self.fixtures.git);
        let by_id = || git.iter().find(|(key, _)| self.find_commit(key) == id).map(|(_, it)| it);
        let files = git.get(rev).or_else(by_id);
        files.map(by_spelling).ok_or_else(|| failed(format!("The example's `git` lacks `{rev}`.")))
    }

    /// The commits that `id` reaches, itself included, in their listed order and with their parents.
    fn ancestry(&self, id: String) -> (BTreeSet<String>, Vec<GitCommit>) {
        let listed = &self.fixtures.history.commits;
        let parents = |index: usize| {
            let next = || listed.get(index + 1).map(|it| it.id.clone()).into_iter().collect();
            listed[index].parents.clone().unwrap_or_else(next)
        };
        let (mut reached, mut waiting) = (BTreeSet::new(), vec![id]);
        while let Some(id) = waiting.pop() {
            let index = listed.iter().position(|commit| commit.id == id);
            if reached.insert(id) {
                waiting.extend(index.into_iter().flat_map(parents));
            }
        }
        let commits = (listed.iter().enumerate())
            .filter(|(_, commit)| reached.contains(&commit.id))
            .map(|(index, commit)| GitCommit { parents: Some(parents(index)), ..commit.clone() })
            .collect();
        (reached, commits)
    }
}

impl Git for FixtureWorld<'_> {
    fn resolve(&mut self, rev: &str) -> Result<Option<String>, Failure> {
        Ok(self.find_commit(rev))
    }

    fn exists_at(&mut self, rev: &str, path: &str) -> Result<bool, Failure> {
        let (files, folder) = (self.files_at(rev)?, format!("{path}/"));
        Ok(files.keys().any(|file| file == path || file.starts_with(&folder)))
    }

    fn file_at(&mut self, rev: &str, path: &str) -> Result<Opened, Failure> {
        let fixture = self.files_at(rev)?.remove(path).ok_or_else(|| missing_at(rev, path))?;
        in_memory(bytes(path, fixture)?)
    }

    fn changes(&mut self, rev: &str) -> Result<Vec<Change>, Failure> {
        let old = self.files_at(rev)?;
        let is_untracked = |path: &&String| !path.starts_with('/') && !self.is_ignored(path);
        let paths: BTreeSet<_> = old.keys().chain(self.files.keys().filter(is_untracked)).collect();
        let mut changes = Vec::new();
        for path in paths {
            let [before, after] = [&old, &self.files]
                .map(|files| files.get(path).map(|fixture| bytes(path, fixture)).transpose());
            changes.extend(lines::compare(path, before?, after?, &self.deadline)?);
        }
        Ok(changes)
    }

    fn merge_base(&mut self, a: &str, b: &str) -> Result<Option<String>, Failure> {
        let (a, b) = (self.commit(a)?, self.commit(b)?);
        // With no commits to go by, the working tree has grown from the revision that is not `HEAD`.
        if self.fixtures.history.commits.is_empty() {
            return Ok(Some(if a == "HEAD" { b } else { a }));
        }
        let ((_, commits), (shared, _)) = (self.ancestry(a), self.ancestry(b));
        Ok(commits.into_iter().map(|commit| commit.id).find(|id| shared.contains(id)))
    }

    fn log(
        &mut self,
        rev: &str,
        since: Option<&str>,
        limit: usize,
    ) -> Result<Vec<GitCommit>, Failure> {
        let since = since.map(|since| self.commit(since)).transpose()?;
        let (hidden, _) = since.map(|id| self.ancestry(id)).unwrap_or_default();
        let (_, commits) = self.ancestry(self.commit(rev)?);
        Ok(commits.into_iter().filter(|commit| !hidden.contains(&commit.id)).take(limit).collect())
    }

    fn tags(&mut self) -> Result<BTreeMap<String, String>, Failure> {
        Ok(self.fixtures.history.tags.clone())
    }
}
