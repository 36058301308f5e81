//! `check parity`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use clearings_core::check::{Machine, Report, compare_machines};
use clearings_core::json::to_file_text;
use clearings_store::read_text;

use crate::context::Context;
use crate::files;
use crate::wiring;

#[derive(Debug, Args)]
pub(super) struct Parity {
    /// The snapshot of a machine where the routines work; this machine, when only one is given
    #[arg(required_unless_present = "capture")]
    a: Option<PathBuf>,
    /// The snapshot of the machine in question
    b: Option<PathBuf>,
    /// Print this machine's snapshot, or write it to a new file
    #[arg(long, value_name = "FILE", conflicts_with = "a")]
    capture: Option<Option<PathBuf>>,
    /// Where this machine is
    #[arg(long, conflicts_with = "b")]
    region: Option<String>,
}

impl Parity {
    /// There is no report when the snapshot itself is the answer.
    pub(super) fn report(self, context: &Context) -> Result<Option<Report>> {
        let this = || capture(context, self.region.clone());
        Ok(Some(match (&self.a, &self.b, self.capture.as_ref().and_then(Option::as_ref)) {
            (Some(a), Some(b), _) => compare_machines(&read(a)?, &read(b)?),
            (Some(other), None, _) => compare_machines(&this()?, &read(other)?),
            (None, _, Some(path)) => {
                files::create(path, to_file_text(&this()?).as_bytes())?;
                let report = Report::new("parity", "This machine is captured.", Vec::new());
                report.with("written", [path.to_string_lossy()])
            }
            (None, _, None) => {
                let machine = this()?;
                context.answer(&machine, |screen| screen.line(to_file_text(&machine).trim_end()));
                return Ok(None);
            }
        }))
    }
}

fn read(path: &Path) -> Result<Machine> {
    Ok(Machine::from_json(&path.to_string_lossy(), &read_text(path)?)?)
}

fn capture(context: &Context, region: Option<String>) -> Result<Machine> {
    let (library, project) = context.open()?;
    Ok(library.capture_machine(&project, wiring::installation(region))?)
}
