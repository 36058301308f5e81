//! The project's repository, less its secrets.

use std::collections::BTreeMap;
use std::rc::Rc;

use clearings_core::{Failure, GitCommit, Problem, ProblemKind};

use super::super::access::Clearance;
use super::super::live::Live;
use super::super::{in_memory, unreadable};
use super::repository::{MAX_OBJECT_BYTES, Repository, damaged};
use super::{Change, Git, failed, missing_at, work_tree};
use crate::protocol::Opened;

const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

impl Live<'_> {
    pub(super) fn find_repository(&mut self) -> Result<Option<Rc<Repository>>, Failure> {
        if self.repository.is_none() {
            self.repository = Repository::open(&self.access)?.map(Rc::new);
        }
        Ok(self.repository.clone())
    }

    fn repository(&mut self) -> Result<Rc<Repository>, Failure> {
        self.find_repository()?.ok_or_else(|| {
            failed("This project is not a git repository.")
                .with_hint("`git.resolve(\"HEAD\")` tells whether there is one.")
        })
    }
}

/// What is at a path of a revision. A link on the way is refused, as it would hide what lies beyond.
fn entry(
    repository: &Repository,
    rev: &str,
    path: &str,
) -> Result<Option<gix::objs::tree::Entry>, Failure> {
    let mut tree = repository.tree(rev)?;
    let mut names = path.split('/').peekable();
    while let Some(name) = names.next() {
        let Some(found) = tree.find_entry(name) else { break };
        let found = gix::objs::tree::Entry::from(found.inner);
        if names.peek().is_none() {
            return Ok(Some(found));
        } else if found.mode.is_blob() {
            break;
        } else if !found.mode.is_tree() {
            let cause = format!("`{name}` is a link or a submodule");
            return Err(unreadable(&format!("{rev}:{path}"), &cause));
        }
        tree = repository.gix.find_tree(found.oid).map_err(damaged)?;
    }
    Ok(None)
}

impl Git for Live<'_> {
    fn resolve(&mut self, rev: &str) -> Result<Option<String>, Failure> {
        Ok(self.find_repository()?.and_then(|it| it.resolve(rev)).map(|id| id.to_string()))
    }

    fn exists_at(&mut self, rev: &str, path: &str) -> Result<bool, Failure> {
        let Some(found) = entry(&*self.repository()?, rev, path)? else { return Ok(false) };
        if !found.mode.is_tree() {
            self.access.judge_name(path, path)?;
        }
        Ok(true)
    }

    fn file_at(&mut self, rev: &str, path: &str) -> Result<Opened, Failure> {
        let clearance = self.access.judge_name(path, path)?;
        let repository = self.repository()?;
        let found = entry(&repository, rev, path)?.ok_or_else(|| missing_at(rev, path))?;
        let refuse = |cause: &str| Err(unreadable(&format!("{rev}:{path}"), &cause));
        if !found.mode.is_blob() {
            return refuse("it is a folder, a link or a submodule");
        }
        if repository.size(found.oid)? > MAX_OBJECT_BYTES {
            return refuse(&format!("it is larger than {} MiB", MAX_OBJECT_BYTES >> 20));
        }
        let content = repository.content(found.oid)?;
        if content.starts_with(LFS_POINTER) {
            return refuse("its content is kept in Git LFS");
        }
        let is_key = clearings_core::holds_private_key(&content[..content.len().min(512)]);
        let clearance = if is_key { self.access.lift(path, path)? } else { clearance };
        self.read_secret |= clearance == Clearance::Lifted;
        in_memory(&content)
    }

    fn changes(&mut self, rev: &str) -> Result<Vec<Change>, Failure> {
        let repository = self.repository()?;
        work_tree::changes(self, &repository, rev)
    }

    fn merge_base(&mut self, a: &str, b: &str) -> Result<Option<String>, Failure> {
        self.repository()?.merge_base(a, b)
    }

    fn log(
        &mut self,
        rev: &str,
        since: Option<&str>,
        limit: usize,
    ) -> Result<Vec<GitCommit>, Failure> {
        let repository = self.repository()?;
        let commits = repository.log(rev, since, limit, &self.deadline)?;
        if commits.len() < limit && repository.is_cut_at(&commits)? {
            let message = "The clone is shallow, so the log lacks older commits.";
            self.problems.push(Problem::new(ProblemKind::LeftOut, "git.log", message));
        }
        Ok(commits)
    }

    fn tags(&mut self) -> Result<BTreeMap<String, String>, Failure> {
        self.repository()?.tags()
    }
}
