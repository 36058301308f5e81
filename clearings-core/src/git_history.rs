//! An example's made-up commits, branches and tags.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// What `git.log`, `git.tags`, `git.mergeBase` and `git.resolve` see in an example.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GitHistory {
    /// Newest first. The first is `HEAD`, unless `refs` says otherwise.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commits: Vec<GitCommit>,
    /// Commit ids by branch, or by any other spelling of a revision.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub refs: BTreeMap<String, String>,
    /// Commit ids by tag.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub tags: BTreeMap<String, String>,
}

impl GitHistory {
    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// One commit, as `git.log` gives it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GitCommit {
    /// Its id, which in an example may be any text.
    pub id: String,
    /// The ids of its parents. An example may leave them out, which means the next commit listed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parents: Option<Vec<String>>,
    /// The author's name.
    #[serde(default)]
    pub author: String,
    /// When it was authored, in ISO 8601.
    #[serde(default)]
    pub date: String,
    /// The first paragraph of its message, on one line.
    #[serde(default)]
    pub subject: String,
    /// The rest of its message.
    #[serde(default)]
    pub body: String,
}
