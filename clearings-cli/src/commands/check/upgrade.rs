//! `check upgrade`.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use clap::Args;
use clearings_core::check::{Manifest, Report, UpgradeOptions};
use clearings_store::read_text;

use crate::context::Context;

#[derive(Debug, Args)]
pub(super) struct Upgrade {
    /// A release's manifest [default: this release's own]
    manifest: Option<PathBuf>,
    /// Stage each routine's renames as a proposal
    #[arg(long)]
    apply: bool,
    /// The major version of Node, for a manifest that needs one [default: that of `node`]
    #[arg(long, value_name = "N")]
    node: Option<u32>,
    /// Exports that other code uses, beside those found in routines
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    exports: Vec<String>,
}

impl Upgrade {
    pub(super) fn report(self, context: &Context) -> Result<Report> {
        let manifest = match &self.manifest {
            Some(path) => Manifest::from_json(&path.to_string_lossy(), &read_text(path)?)?,
            None => Manifest::embedded(),
        };
        let node_major = self.node.or_else(|| manifest.needs_node().then(installed_node)?);
        let exports = self.exports.iter().map(|name| name.trim().to_owned()).collect();
        let options = UpgradeOptions { node_major, exports, apply: self.apply };
        let (library, project) = context.open()?;
        Ok(library.check_upgrade(&project, &manifest, &options)?)
    }
}

fn installed_node() -> Option<u32> {
    let version = Command::new("node").arg("--version").output().ok()?.stdout;
    str::from_utf8(&version).ok()?.strip_prefix('v')?.split('.').next()?.parse().ok()
}
