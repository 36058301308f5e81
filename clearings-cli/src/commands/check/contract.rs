//! `check contract`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use clap::Args;
use clearings_core::check::Report;
use clearings_core::json::to_file_text;
use clearings_core::{Digest, RoutineName};
use clearings_store::folder;

use crate::context::Context;
use crate::files;

#[derive(Debug, Args)]
pub(super) struct Contract {
    /// A routine folder, or the name of a saved routine
    #[arg(value_name = "DIR|NAME")]
    target: String,
    /// The same seed gives the same cases
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Write each finding's case to this folder, as an example that requires a handoff
    #[arg(long, value_name = "DIR")]
    examples: Option<PathBuf>,
}

impl Contract {
    pub(super) fn report(self, context: &Context) -> Result<Report> {
        let (library, path) = (context.library()?, Path::new(&self.target));
        let draft = match self.target.parse::<RoutineName>() {
            Ok(name) if !folder::is_routine(path) => {
                library.export(&context.project()?, name.as_str())?
            }
            _ => folder::read(path)?,
        };
        let report = library.check_contract(&draft, self.seed)?;
        let Some(folder) = self.examples else { return Ok(report) };
        let written = write_examples(&report, &folder)?;
        Ok(report.with("written", written))
    }
}

/// Files are named by their case, so that one that a person has edited is left alone next time.
fn write_examples(report: &Report, folder: &Path) -> Result<Vec<String>> {
    let mut written = Vec::new();
    for finding in &report.findings {
        let Some(example) = finding.details.get("example") else { continue };
        let digest = Digest::of(example);
        let tag = &digest.as_str()[digest.as_str().len() - 8..];
        let path = folder.join(format!("{}-{tag}.json", finding.kind));
        if !path.exists() {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("Cannot create {}", folder.display()))?;
            files::create(&path, to_file_text(example).as_bytes())?;
            written.push(path.display().to_string());
        }
    }
    Ok(written)
}
