//! What a release changes for those who use it.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;
use serde::Deserialize;

use crate::Error;
use crate::draft::parse;

/// One release's changes. Clank's manifests have a part of these fields.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Manifest {
    pub(super) from: Version,
    pub(super) to: Version,
    pub(super) minimum_runtime: Option<Version>,
    pub(super) minimum_node_major: Option<u32>,
    #[serde(default)]
    pub(super) removed_exports: BTreeSet<String>,
    #[serde(default)]
    pub(super) renamed_exports: BTreeMap<String, String>,
    #[serde(default)]
    pub(super) config_changes: Vec<String>,
    #[serde(default)]
    pub(super) migration_notes: Vec<String>,
}

impl Manifest {
    /// The manifest of this release.
    pub fn embedded() -> Self {
        Self::from_json("release.json", include_str!("release.json")).expect("a test reads it")
    }

    /// Reads a manifest, which errors call `name`.
    pub fn from_json(name: &str, text: &str) -> Result<Self, Error> {
        let manifest: Self = parse(name, text)?;
        let mut exports = manifest.removed_exports.iter().chain(manifest.renamed_exports.keys());
        if let Some(padded) = exports.find(|export| export.trim() != *export) {
            return Err(Error::bad_request(format!("{name}: \"{padded}\" has spaces around it.")));
        }
        for (old, new) in &manifest.renamed_exports {
            let fault = if manifest.removed_exports.contains(new) {
                "which is removed"
            } else if !new.rsplit('.').next().is_some_and(is_identifier) || owner(old) != owner(new)
            {
                "which is no name in the same place"
            } else {
                continue;
            };
            return Err(Error::bad_request(format!(
                "{name}: `{old}` is renamed to `{new}`, {fault}."
            )));
        }
        Ok(manifest)
    }

    /// Whether it states the least version of Node, as Clank's do.
    pub fn needs_node(&self) -> bool {
        self.minimum_node_major.is_some()
    }
}

/// `git` for `git.log`.
fn owner(export: &str) -> Option<&str> {
    export.rsplit_once('.').map(|(owner, _)| owner)
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_numeric())
        && name.chars().all(|c| c.is_alphanumeric() || "_$".contains(c))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_embedded_manifest_is_this_releases() {
        assert_eq!(super::Manifest::embedded().to.to_string(), env!("CARGO_PKG_VERSION"));
    }
}
