//! `check provider`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clearings_core::authoring::ProviderCheck;
use clearings_core::check::Report;

use crate::commands::authoring::watched;
use crate::context::Context;

#[derive(Debug, Args)]
pub(crate) struct Provider {
    /// Also make the few requests that may cost money
    #[arg(long)]
    spend: bool,
    /// Also activate, undo and remove a routine in this project, which must have none
    #[arg(long, value_name = "DIR", requires = "spend")]
    disposable: Option<PathBuf>,
}

impl Provider {
    pub(super) fn report(self, context: &Context) -> Result<Report> {
        let (library, project) = context.open()?;
        let disposable =
            self.disposable.as_deref().map(clearings_store::open_project).transpose()?;
        let options = ProviderCheck { spend: self.spend, disposable };
        Ok(watched(context.json, |watch| library.check_provider(&project, &options, watch))?)
    }
}
