//! `check`: each kind gives a report, and all share one view and one exit status.

mod contract;
mod journey;
mod parity;
mod provider;
mod schema;
mod upgrade;
mod view;
mod visual;

use anyhow::Result;
use clap::{Args, Subcommand};

pub(crate) use self::view::show_findings;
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
    /// Label the changes between two SQLite schemas or two contracts, and rehearse the migration
    Schema(schema::Schema),
    /// Say whether this project's routines will work on another machine
    Parity(parity::Parity),
    /// Say what a release's changes mean for the stored routines
    Upgrade(upgrade::Upgrade),
    /// Test the authoring connection
    Provider(provider::Provider),
    /// Compare two PNG pictures
    Visual(visual::Visual),
    /// Take written steps through a loopback page in Chromium
    Journey(journey::Journey),
}

impl Check {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let report = match self.kind {
            Kind::Contract(check) => check.report(context)?,
            Kind::Schema(check) => check.report(context)?,
            Kind::Parity(check) => match check.report(context)? {
                Some(report) => report,
                None => return Ok(Status::Passed),
            },
            Kind::Upgrade(check) => check.report(context)?,
            Kind::Journey(check) => check.report(context)?,
            Kind::Provider(check) => check.report(context)?,
            Kind::Visual(check) => check.report()?,
        };
        context.answer(&report, |screen| view::show(screen, &report));
        Ok(Status::verdict(report.ok))
    }
}
