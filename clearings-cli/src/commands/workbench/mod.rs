//! `workbench`: one detached server for each project folder, started on demand and then reused.

mod browser;
mod record;

use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};
use clearings_core::{Error, Project, Refusal};
use clearings_web::theme::ThemeFile;
use clearings_web::{Lifespan, Server, Workbench};
use serde::Deserialize;
use serde_json::json;

use self::record::{Place, Traits};
use crate::context::Context;
use crate::report::Status;
use crate::terminal::Tone;
use crate::wiring;

#[derive(Debug, clap::Args)]
pub(crate) struct Open {
    /// Serve from this process, in place of any running workbench
    #[arg(long)]
    foreground: bool,
    /// Listen on this port of 127.0.0.1 [default: the last one, or any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Also open the page in your browser
    #[arg(long)]
    open: bool,
    /// Have a new server stop sooner than after 30 minutes without use
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1800))]
    idle_seconds: Option<u64>,
    /// Be the server that another `workbench` command waits for, while that holds the turn
    #[arg(long, hide = true)]
    detached: bool,
}

impl Open {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let (library, project) = context.open()?;
        let traits = Traits::here(library, &project)?;
        let home = wiring::home()?;
        let place = Place::of(&home, &project)?;
        let turn = (!self.detached).then(|| place.take_turn()).transpose()?;
        if !self.foreground && !self.detached {
            let url = match place.reusable(&traits, self.port()) {
                Some(link) => link.url(),
                None => self.detach(&project)?,
            };
            self.announce(context, &place, &url);
            return Ok(Status::Passed);
        }
        if self.detached {
            rustix::process::setsid().context("Cannot leave the caller's session")?;
        }
        let usual = Lifespan::default();
        let lifespan =
            Lifespan { idle: self.idle_seconds.map_or(usual.idle, Duration::from_secs), ..usual };
        let theme = ThemeFile::new(&home);
        let surroundings = Arc::new(wiring::ThisMachine);
        let workbench =
            Workbench { library: library.clone(), project, theme, lifespan, surroundings };
        let server = self.bind(&workbench, &place)?;
        let _alive = place.record(server.link(), &traits)?;
        drop(turn);
        self.announce(context, &place, &server.link().url());
        server.run().context("The workbench stopped")?;
        Ok(Status::Passed)
    }

    fn port(&self) -> Option<u16> {
        self.port.filter(|port| *port != 0)
    }

    /// Takes the last server's port if it can, so that an expired page can go on with the new link.
    fn bind(&self, workbench: &Workbench, place: &Place) -> Result<Server> {
        let bind = |port| Server::bind(workbench.clone(), port);
        let last = place.last_port();
        let failed = |port| format!("Cannot listen on port {port} of 127.0.0.1");
        // A port that cannot be had must not cost the person the workbench that they have.
        let other = self.port().filter(|port| Some(*port) != last);
        let other = other.map(|port| bind(port).with_context(|| failed(port))).transpose()?;
        place.retire();
        let port = last.unwrap_or(0);
        match other.map_or_else(|| bind(port), Ok) {
            Err(_) if self.port().is_none() => bind(0).context("Cannot listen on 127.0.0.1"),
            bound => bound.with_context(|| failed(port)),
        }
    }

    fn detach(&self, project: &Project) -> Result<String, Error> {
        let mut command = workbench_command(&project.root)?;
        command.arg("--detached");
        command.args(self.port.map(|port| format!("--port={port}")));
        command.args(self.idle_seconds.map(|seconds| format!("--idle-seconds={seconds}")));
        read_url(command.spawn().map_err(not_started)?.stdout.take())
    }

    fn announce(&self, context: &Context, place: &Place, url: &str) {
        let opened = self.open && browser::open(&place.redirect(), url).is_ok();
        context.answer(&json!({"url": url}), |screen| {
            screen.toned(Tone::Accent, url);
            if self.open && !opened {
                screen.line("No browser could be started, so open the link yourself.");
            }
            if screen.is_terminal() {
                screen
                    .toned(Tone::Quiet, "The link is private, and expires when it is left unused.");
            }
        });
    }
}

/// A link to the project's workbench, for a process that lives long, such as the MCP server. The
/// installed program makes it, which may be newer than this one, and the server is no child of ours.
pub(crate) fn link(project: &Project) -> Result<String, Error> {
    let output = workbench_command(&project.root)?.output().map_err(not_started)?;
    read_url(Some(&output.stdout[..]))
}

fn not_started(error: io::Error) -> Error {
    Error::bad_request(format!("The workbench cannot be started: {error}."))
}

/// The program's file as it is now. Linux marks the path of one that has been replaced.
fn installed_program() -> io::Result<PathBuf> {
    let running = std::env::current_exe()?;
    let replaced = running.to_str().and_then(|path| path.strip_suffix(" (deleted)"));
    Ok(replaced.map(PathBuf::from).unwrap_or(running))
}

fn workbench_command(root: &Path) -> Result<Command, Error> {
    let mut command = Command::new(installed_program().map_err(not_started)?);
    command.args(["workbench", "--json", "--project"]).arg(root);
    command.env("CLEARINGS_HOME", wiring::home()?).current_dir(root);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    Ok(command)
}

/// Reads the one line that `workbench --json` prints.
fn read_url(output: Option<impl io::Read>) -> Result<String, Error> {
    #[derive(Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Printed {
        Url(String),
        Error(Refusal),
    }
    let line = output.and_then(|output| BufReader::new(output).lines().next()?.ok());
    match serde_json::from_str(&line.unwrap_or_default()) {
        Ok(Printed::Url(url)) => Ok(url),
        Ok(Printed::Error(Refusal { message, hint, .. })) => {
            Err(Error::BadRequest { message, hint })
        }
        Err(_) => Err(Error::with_hint(
            "The workbench ended before it gave a link.",
            "`clearings workbench --foreground` shows why.",
        )),
    }
}
