//! What `git` reads: the project's repository, or an example's made-up one.

mod ignored;
mod lines;
mod live;
mod made_up;
mod repository;
mod work_tree;

use std::collections::BTreeMap;

use clearings_core::json::{abridge, to_value};
use clearings_core::{Failure, FailureCode, GitCommit};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(super) use self::repository::Repository;
use crate::protocol::{GitQuery, Opened};

/// A repository. Every method but `resolve` fails on an unknown revision.
pub(in crate::host) trait Git {
    /// The id of the commit that `rev` names; none if there is no such commit, or no repository.
    fn resolve(&mut self, rev: &str) -> Result<Option<String>, Failure>;
    /// Whether a file or folder is there.
    fn exists_at(&mut self, rev: &str, path: &str) -> Result<bool, Failure>;
    fn file_at(&mut self, rev: &str, path: &str) -> Result<Opened, Failure>;
    /// The working tree against `rev`, in path order.
    fn changes(&mut self, rev: &str) -> Result<Vec<Change>, Failure>;
    fn merge_base(&mut self, a: &str, b: &str) -> Result<Option<String>, Failure>;
    /// Up to `limit` of the commits that `rev` reaches and `since` does not, newest first.
    fn log(
        &mut self,
        rev: &str,
        since: Option<&str>,
        limit: usize,
    ) -> Result<Vec<GitCommit>, Failure>;
    /// Commit ids by tag.
    fn tags(&mut self) -> Result<BTreeMap<String, String>, Failure>;
}

/// How one file differs from a revision.
#[derive(Serialize, Deserialize)]
pub(in crate::host) struct Change {
    pub(in crate::host) path: String,
    pub(in crate::host) status: Status,
    /// The new or changed lines, as inclusive ranges from 1.
    lines: Vec<[usize; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::host) enum Status {
    Added,
    Modified,
    Deleted,
}

impl Change {
    /// A change that has no lines to show.
    fn whole(path: &str, was_there: bool, is_there: bool) -> Self {
        let status = match (was_there, is_there) {
            (false, _) => Status::Added,
            (_, false) => Status::Deleted,
            _ => Status::Modified,
        };
        Self { path: path.to_owned(), status, lines: Vec::new() }
    }
}

/// The answer that the routine is given.
pub(in crate::host) fn answer(git: &mut dyn Git, query: &GitQuery) -> Result<Value, Failure> {
    Ok(match query {
        GitQuery::Resolve { rev } => git.resolve(rev)?.into(),
        GitQuery::Exists { rev, path } => git.exists_at(rev, path)?.into(),
        GitQuery::Changes { rev } => to_value(&git.changes(rev)?),
        GitQuery::MergeBase { a, b } => git.merge_base(a, b)?.into(),
        GitQuery::Log { rev, since, limit } => {
            let limit = limit.map_or(usize::MAX, |limit| limit as usize);
            to_value(&git.log(rev, since.as_deref(), limit)?)
        }
        GitQuery::Tags => {
            let tag = |(name, commit)| json!({"name": name, "commit": commit});
            git.tags()?.into_iter().map(tag).collect()
        }
    })
}

fn failed(message: impl Into<String>) -> Failure {
    Failure::new(FailureCode::ReadFailed, message.into())
}

fn unknown_revision(rev: &str) -> Failure {
    failed(format!("`{}` is an unknown revision: it names no commit.", abridge(rev, 200)))
}

fn missing_at(rev: &str, path: &str) -> Failure {
    failed(format!("There is no file `{path}` at `{rev}`."))
        .with_hint("`git.file(rev, path).exists()` tells whether there is.")
}
