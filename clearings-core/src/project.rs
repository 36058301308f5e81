//! Where a caller is working.

use std::path::PathBuf;

/// A git repository with all its worktrees, or a plain folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    /// What the library files routines and grants under: the real path of the main checkout.
    pub id: String,
    /// The real path of the folder that calls read: this worktree, or the plain folder.
    pub root: PathBuf,
}
