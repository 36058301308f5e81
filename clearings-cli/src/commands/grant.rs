//! `grant` and `revoke`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use clap::{Args, Subcommand};
use clearings_core::{Grant, Grants, HttpGrant, Project};

use crate::context::Context;
use crate::report::Status;

#[derive(Debug, Args)]
pub(crate) struct Give {
    #[command(subcommand)]
    what: Option<Given>,
}

#[derive(Debug, Subcommand)]
enum Given {
    /// Allow reading another folder, less its secrets
    Dir {
        /// The folder
        dir: PathBuf,
    },
    /// Allow reading files that count as secrets
    Secret {
        /// Their paths, from the project's folder or absolute
        glob: String,
    },
    /// Allow GET requests to one fixed URL
    Http {
        /// What contracts call it, after `http:`
        name: String,
        /// HTTPS, or HTTP on loopback
        url: String,
        /// Query keys that a routine may set
        #[arg(long, value_name = "KEY", value_delimiter = ',')]
        query: Vec<String>,
        /// The environment variable that holds a bearer token, which only the host sees
        #[arg(long, value_name = "VAR")]
        token_env: Option<String>,
    },
}

#[derive(Debug, Args)]
pub(crate) struct Revoke {
    #[command(subcommand)]
    what: Revoked,
}

#[derive(Debug, Subcommand)]
enum Revoked {
    /// Stop reading a folder
    Dir {
        /// The folder
        dir: PathBuf,
    },
    /// Protect secrets again
    Secret {
        /// The glob, as it was granted
        glob: String,
    },
    /// Stop requests to an endpoint
    Http {
        /// Its name
        name: String,
    },
}

impl Give {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let (library, project) = context.open()?;
        let grant = match self.what {
            None => return show(context, &project, &library.grants(&project)?),
            Some(Given::Dir { dir }) => Grant::Dir(real_folder(&dir)?),
            Some(Given::Secret { glob }) => Grant::Secret(glob),
            Some(Given::Http { name, url, query, token_env }) => {
                let target = HttpGrant { url, query: query.into_iter().collect(), token_env };
                Grant::Http { name, target: Some(target) }
            }
        };
        changed(context, &project, &grant, &library.grant(&project, &grant)?)
    }
}

impl Revoke {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let (library, project) = context.open()?;
        let grant = match self.what {
            // The folder may be gone by now.
            Revoked::Dir { dir } => {
                Grant::Dir(real_folder(&dir).unwrap_or_else(|_| dir.display().to_string()))
            }
            Revoked::Secret { glob } => Grant::Secret(glob),
            Revoked::Http { name } => Grant::Http { name, target: None },
        };
        changed(context, &project, &grant, &library.revoke(&project, &grant)?)
    }
}

fn real_folder(dir: &Path) -> Result<String> {
    let real = dir.canonicalize().with_context(|| format!("Cannot find {}", dir.display()))?;
    ensure!(real.is_dir(), "{} is not a folder.", dir.display());
    Ok(real
        .to_str()
        .with_context(|| format!("{} is not a UTF-8 path.", real.display()))?
        .to_owned())
}

/// An endpoint's token is in a variable, which Codex must be told to pass on.
fn changed(context: &Context, project: &Project, grant: &Grant, now: &Grants) -> Result<Status> {
    if matches!(grant, Grant::Http { .. }) {
        super::setup::keep_codex_current(context.library()?);
    }
    show(context, project, now)
}

fn show(context: &Context, project: &Project, grants: &Grants) -> Result<Status> {
    context.answer(grants, |screen| {
        let mut lines = vec![("project", format!("{}, less its secrets", project.root.display()))];
        lines.extend(grants.dirs.iter().map(|dir| ("dir", dir.clone())));
        lines.extend(grants.secrets.iter().map(|glob| ("secret", glob.clone())));
        lines.extend(grants.http.iter().map(|(name, HttpGrant { url, query, token_env })| {
            let keys = query.iter().map(|key| format!(" --query {key}"));
            let token = token_env.iter().map(|variable| format!(" --token-env {variable}"));
            ("http", format!("{name} {url}{}", keys.chain(token).collect::<String>()))
        }));
        screen.fields(&lines);
    });
    Ok(Status::Passed)
}
