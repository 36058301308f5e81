//! `setup`, and what `doctor` says of each client.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use anyhow::{Context as _, Result};
use clap::{Args, ValueEnum};
use clearings_core::usage::Client;
use clearings_core::{Error, Library};
use clearings_store::clients::setup::{self, Edit, Standing, Wiring};
use serde::Serialize;
use serde_json::json;

use super::doctor::Diagnosis;
use crate::context::Context;
use crate::report::{self, Status};
use crate::terminal::{Screen, Tone};
use crate::wiring;

/// What tells the server where the library and the clients' settings are.
const PLACE_VARIABLES: [&str; 4] =
    ["CLAUDE_CONFIG_DIR", "CLEARINGS_HOME", "CODEX_HOME", "XDG_DATA_HOME"];

#[derive(Debug, Args)]
pub(crate) struct Setup {
    /// The client [default: each one that is found]
    client: Option<NamedClient>,
    /// Take out Clearings' own entries, and nothing else
    #[arg(long)]
    remove: bool,
}

/// A coding client, as an argument.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub(super) enum NamedClient {
    Claude,
    Codex,
}

impl From<NamedClient> for Client {
    fn from(named: NamedClient) -> Self {
        match named {
            NamedClient::Claude => Self::Claude,
            NamedClient::Codex => Self::Codex,
        }
    }
}

/// What set-up did for one client.
#[derive(Debug, Serialize)]
struct Done {
    client: Client,
    #[serde(rename = "changes", serialize_with = "as_changes")]
    edits: Vec<Edit>,
    /// What the user must still do or know.
    left_to_you: Vec<String>,
}

fn as_changes<S: serde::Serializer>(edits: &[Edit], serializer: S) -> Result<S::Ok, S::Error> {
    let change = |edit: &Edit| json!({"what": edit.what, "path": edit.path().to_string_lossy()});
    serializer.collect_seq(edits.iter().map(change))
}

impl Setup {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let wiring = match self.remove {
            true => None,
            false => {
                Some(Wiring { program: program()?, variables: variables(context.library()?)? })
            }
        };
        let mut setup = setup::Setup::new(&wiring::home()?)?;
        let mut all = Vec::new();
        for client in self.clients()? {
            let standing = setup::standing(client)?;
            // Beside the plugin's, our entries would give the agent every tool twice.
            let wanted = wiring.as_ref().filter(|_| !standing.has_plugin);
            let left_to_you = left_to_user(client, &standing, self.remove);
            all.push(Done { client, edits: setup.plan(client, wanted)?, left_to_you });
        }
        setup.apply(all.iter().flat_map(|done| &done.edits))?;
        context.answer(&json!({"ok": true, "clients": all}), |screen| {
            all.iter().for_each(|done| view(screen, done, self.remove));
        });
        Ok(Status::Passed)
    }

    fn clients(&self) -> Result<Vec<Client>, Error> {
        let found: Vec<_> = match self.client {
            Some(named) => vec![named.into()],
            None => Client::ALL.into_iter().filter(|it| self.remove || is_found(*it)).collect(),
        };
        if found.is_empty() {
            return Err(Error::with_hint(
                "Neither Claude Code nor Codex was found.",
                "Install one, or name it: `clearings setup claude` or `clearings setup codex`.",
            ));
        }
        Ok(found)
    }
}

fn view(screen: &mut Screen, done: &Done, remove: bool) {
    screen.heading(done.client);
    for edit in &done.edits {
        let label = if remove { "removed" } else { "updated" };
        screen.labelled(
            Tone::Good,
            label,
            format_args!("{}: {}", edit.what, edit.path().display()),
        );
    }
    if done.edits.is_empty() {
        screen.line("Nothing needed changing.");
    }
    for step in &done.left_to_you {
        screen.labelled(Tone::Accent, "Left to you:", step);
    }
}

fn left_to_user(client: Client, standing: &Standing, remove: bool) -> Vec<String> {
    let step = match (remove, standing.has_plugin, client) {
        (true, false, _) => return Vec::new(),
        (true, true, _) => "The Clearings plugin is still enabled. Remove it in the client.",
        (false, true, _) => {
            "Nothing: the Clearings plugin already brings the server, hooks and skills."
        }
        (false, false, Client::Claude) => {
            "Restart Claude Code and approve each tool when it asks, or allow `mcp__clearings` in /permissions."
        }
        (false, false, Client::Codex) => {
            "Restart Codex and trust the two hooks in /hooks. Until then it skips them without a word."
        }
    };
    let ignored = standing.ignored_file.as_deref().filter(|_| !remove);
    [step.to_owned()].into_iter().chain(ignored.map(|file| ignored_file(client, file))).collect()
}

fn ignored_file(client: Client, file: &Path) -> String {
    format!("{client} ignores all of {} while it has comments or trailing commas.", file.display())
}

fn is_found(client: Client) -> bool {
    setup::has_files(client) || wiring::locate(client.command()).is_some()
}

/// This program, by its place on the PATH if it has one: a link there outlasts an upgrade.
fn program() -> Result<String> {
    let real = env::current_exe().context("Cannot find this program's own path")?;
    let linked = wiring::locate("clearings")
        .filter(|link| fs::canonicalize(link).is_ok_and(|it| it == real));
    let program = linked.unwrap_or(real).into_os_string().into_string();
    program.ok().context("This program's path is not UTF-8")
}

/// The names of the variables that the server needs: never their values.
fn variables(library: &Library) -> Result<BTreeSet<String>, Error> {
    let mut names = BTreeSet::from(PLACE_VARIABLES.map(str::to_owned));
    names.extend(library.authoring_settings()?.connection.and_then(|it| it.key_env));
    for id in library.projects()? {
        let grants = library.grants(&clearings_core::Project { root: id.clone().into(), id })?;
        names.extend(grants.http.into_values().filter_map(|grant| grant.token_env));
    }
    Ok(names)
}

/// Has Codex, if it is set up, pass the server the variables that the connection and the grants now
/// name. What came of it goes to stderr, since the caller's own change has been made either way.
pub(crate) fn keep_codex_current(library: &Library) {
    let update = || -> Result<Option<Edit>> {
        let mut setup = setup::Setup::new(&wiring::home()?)?;
        let edit = setup.plan_variables(variables(library)?)?;
        setup.apply(&edit)?;
        Ok(edit)
    };
    let mut screen = Screen::stderr();
    match update() {
        Ok(None) => {}
        Ok(Some(edit)) => screen.line(format_args!(
            "Updated the variables that Codex passes to Clearings, in {}. Restart Codex.",
            edit.path().display()
        )),
        Err(error) => {
            let cause = report::refusal(&error).message;
            screen.labelled(Tone::Warn, "Warning:", format_args!("Codex was not updated. {cause}"));
        }
    }
    screen.show();
}

/// A client that was never set up is no fault. One that is half set up is.
pub(crate) fn diagnose(client: Client) -> Diagnosis {
    let name = client.command();
    let mend = format!("Run `clearings setup {name}`.");
    let broken = |message: String| Err(Error::with_hint(message, &mend).into());
    let is_missing =
        |program: &str| !Path::new(program).is_file() && wiring::locate(program).is_none();
    let trust =
        if client == Client::Codex { "; its hooks run once you trust them in /hooks" } else { "" };
    let found = setup::standing(client).map_err(Into::into).and_then(|standing| match standing {
        Standing { program: None, has_hooks: false, has_plugin: false, .. } => {
            Ok(match is_found(client) {
                true => format!("not wired up; `clearings setup {name}` does that"),
                false => "not found".to_owned(),
            })
        }
        Standing { ignored_file: Some(file), .. } => {
            Err(Error::bad_request(ignored_file(client, &file)).into())
        }
        Standing { has_plugin: true, program: Some(_), .. } => broken(
            "It has both the plugin and a server entry, so every tool comes twice.".to_owned(),
        ),
        Standing { has_plugin: true, .. } if is_missing("clearings") => {
            Err(Error::bad_request("The plugin needs `clearings` on the PATH.").into())
        }
        Standing { has_plugin: true, .. } => Ok(format!("wired up by the plugin{trust}")),
        Standing { program: None, .. } => {
            broken("It has the hooks, but not the server.".to_owned())
        }
        Standing { has_hooks: false, .. } => {
            broken("It has the server, but not the hooks.".to_owned())
        }
        Standing { program: Some(program), .. } if is_missing(&program) => {
            broken(format!("It starts {program}, which is gone."))
        }
        Standing { program: Some(program), .. } => Ok(format!("wired up to {program}{trust}")),
    });
    Diagnosis::of(name, found)
}
