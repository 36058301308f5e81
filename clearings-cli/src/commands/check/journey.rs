//! `check journey`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clearings_core::check::{self, JourneyOptions, Report, run_journeys};
use clearings_store::read_text;

use crate::commands::authoring::watched;
use crate::context::Context;
use crate::{files, wiring};

#[derive(Debug, Args)]
pub(super) struct Journey {
    /// A JSON file with one journey or a list of them
    file: PathBuf,
    /// The loopback page to start from [default: each journey's `start`]
    #[arg(long)]
    url: Option<String>,
    /// Where screenshots go [default: screenshots]. With it, a failure is pictured too
    #[arg(long, value_name = "DIR")]
    screenshots: Option<PathBuf>,
    /// How long each journey may take, up to 600
    #[arg(long, value_name = "SECONDS", default_value_t = JourneyOptions::USUAL_SECONDS)]
    timeout: u64,
    /// Chromium or Chrome [default: found on the PATH]
    #[arg(long, value_name = "PROGRAM")]
    browser: Option<PathBuf>,
    /// Turn the browser's own sandbox off, for a container in which it cannot start
    #[arg(long)]
    no_sandbox: bool,
}

impl Journey {
    pub(super) fn report(self, context: &Context) -> Result<Report> {
        let journeys =
            check::Journey::all_in(&self.file.to_string_lossy(), &read_text(&self.file)?)?;
        let options = JourneyOptions {
            url: self.url.as_deref(),
            seconds: self.timeout,
            picture_failures: self.screenshots.is_some(),
            variable: &|name| std::env::var(name).ok(),
        };
        let (browser, clock) = wiring::browser(self.browser, self.no_sandbox);
        let (report, screenshots) = watched(context.json, |watch| {
            run_journeys(&browser, &clock, &journeys, &options, watch)
        })?;
        let folder = self.screenshots.unwrap_or_else(|| "screenshots".into());
        let mut written = Vec::new();
        for (name, png) in screenshots {
            let path = folder.join(format!("{name}.png"));
            files::write(&path, &png)?;
            written.push(path.display().to_string());
        }
        Ok(report.with("written", written))
    }
}
