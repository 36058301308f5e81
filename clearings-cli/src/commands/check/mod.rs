//! `check`: each kind gives a report, and all share one view and one exit status.

mod contract;
mod files;
mod view;
mod visual;

use anyhow::Result;
use clap::{Args, Subcommand};

use crate::context::Context;
use crate::report::Status;

#[derive(Debug, Args)]
pub(crate) struct Check {
    #[command(subcommand)]
    kind: Kind,
}

#[derive(Debug, Subcommand)]
enum Kind {
    /// Try a routine on inputs made from its schema, and on damaged fixtures
    Contract(contract::Contract),
    /// Compare two PNG pictures
    Visual(visual::Visual),
}

impl Check {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let report = match self.kind {
            Kind::Contract(check) => check.report(context)?,
            Kind::Visual(check) => check.report()?,
        };
        context.answer(&report, |screen| view::show(screen, &report));
        Ok(Status::verdict(report.ok))
    }
}
