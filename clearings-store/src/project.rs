//! Which project a folder belongs to.

use std::fs;
use std::path::{Path, PathBuf};

use clearings_core::{Error, Project};

use crate::text::unreadable;

/// The project that `folder` is: its git repository, or else the folder itself.
pub fn open_project(folder: &Path) -> Result<Project, Error> {
    find_project(folder, || Ok(Vec::new()))
}

/// The project that someone working in `folder` means: its git repository, or else the nearest
/// folder at or above it that is among the `known` project ids, or else the folder itself.
pub fn find_project(
    folder: &Path,
    known: impl FnOnce() -> Result<Vec<String>, Error>,
) -> Result<Project, Error> {
    let folder = fs::canonicalize(folder).map_err(|error| unreadable(folder, &error))?;
    if !folder.is_dir() {
        return Err(unreadable(&folder, &"it is not a folder"));
    }
    let too_wide = too_wide();
    let candidates: Vec<_> = folder
        .ancestors()
        .take_while(|it| !too_wide.iter().any(|wide| wide.starts_with(it)))
        .collect();
    if candidates.is_empty() {
        return Err(Error::with_hint(
            format!(
                "{} cannot be a project: routines could read far too much from there.",
                folder.display()
            ),
            "Change to a project's folder, or name one with `--project DIR`.",
        ));
    }
    if let Some(root) = candidates.iter().find(|it| it.join(".git").exists()) {
        return project(root, main_checkout(root).as_deref().unwrap_or(root));
    }
    let known = known()?;
    let root = candidates.iter().find(|it| known.iter().any(|id| Path::new(id) == **it));
    let root = root.unwrap_or(&candidates[0]);
    project(root, root)
}

/// Folders that hold a person's unrelated files. Neither they nor any above them is a project.
fn too_wide() -> Vec<PathBuf> {
    let folders = [
        dirs::home_dir(),
        Some(std::env::temp_dir()),
        Some("/tmp".into()),
        Some("/var/tmp".into()),
    ];
    folders.into_iter().flatten().filter_map(|folder| fs::canonicalize(folder).ok()).collect()
}

/// The repository that `root` is a linked worktree of.
fn main_checkout(root: &Path) -> Option<PathBuf> {
    let follow = |from: &Path, file: &str, prefix: &str| {
        let link = fs::read_to_string(from.join(file)).ok()?;
        fs::canonicalize(from.join(link.strip_prefix(prefix)?.trim())).ok()
    };
    let private = follow(root, ".git", "gitdir:")?;
    let common = follow(&private, "commondir", "")?;
    // An unpacked archive can claim any repository. Only one that lists it back lends its grants.
    let listed = private.parent()? == common.join("worktrees")
        && follow(&private, "gitdir", "")? == root.join(".git");
    listed.then(|| match common.parent() {
        Some(checkout) if common.ends_with(".git") => checkout.to_owned(),
        _ => common.clone(),
    })
}

fn project(root: &Path, main: &Path) -> Result<Project, Error> {
    let id = main.to_str().ok_or_else(|| unreadable(main, &"its path is not UTF-8"))?;
    Ok(Project { id: id.to_owned(), root: root.to_owned() })
}
