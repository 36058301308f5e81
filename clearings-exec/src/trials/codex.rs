//! Codex in a trial. It gets a home of its own, with only the user's provider and a link to the login.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use clearings_core::compare::Setup;
use serde_json::Value;
use toml::Table;

use super::{Driver, Site, site};
use crate::launch::Finished;

pub(super) const PERMISSIONS: &str =
    "Any command, in Codex's workspace-write sandbox and without asking";

/// The user's settings that say how a model is reached, and what else may be contacted.
const CARRIED: &[&str] = &[
    "model_provider",
    "model_providers",
    "openai_base_url",
    "chatgpt_base_url",
    "forced_login_method",
    "analytics",
    "check_for_update_on_startup",
];

pub(super) struct Codex<'a> {
    site: &'a Site<'a>,
}

impl<'a> Codex<'a> {
    /// Clearings is installed afterwards, into the settings that this writes.
    pub(super) fn new(site: &'a Site<'a>, setup: &Setup, client_home: &Path) -> io::Result<Self> {
        let (theirs, login) = (client_home.join("config.toml"), client_home.join("auth.json"));
        let text = if theirs.exists() { fs::read_to_string(&theirs)? } else { String::new() };
        // The parser's whole message quotes the file, which may hold a key.
        let unreadable = |error: toml::de::Error| {
            io::Error::other(format!("{}: {}", theirs.display(), error.message()))
        };
        let mut settings: Table = text.parse().map_err(unreadable)?;
        settings.retain(|key, _| CARRIED.contains(&key));
        let fixed = [
            ("model", setup.model.as_str()),
            ("model_reasoning_effort", &setup.effort),
            ("approval_policy", "never"),
            ("sandbox_mode", "workspace-write"),
        ];
        settings.extend(fixed.map(|(key, value)| (key.to_owned(), value.into())));
        site::write(&site.home.join(".codex/config.toml"), settings.to_string().as_bytes())?;
        if login.exists() {
            symlink(std::path::absolute(login)?, site.home.join(".codex/auth.json"))?;
        }
        Ok(Self { site })
    }
}

impl Driver for Codex<'_> {
    fn ask(&self, command: &mut Command, first: bool) {
        self.site.confine_to_home(command);
        command.args(["exec", "--json", "--skip-git-repo-check"]);
        if self.site.has_clearings() {
            // The only hook in this home is the one that `setup` has just written.
            command.arg("--dangerously-bypass-hook-trust");
        }
        command.args(if first { &["-"][..] } else { &["resume", "--last", "-"] });
    }

    fn answer(&self, finished: &Finished) -> Result<String, String> {
        let events: Vec<Value> =
            finished.stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        if let Some(failure) = events.iter().find(|event| event["type"] == "turn.failed") {
            return Err(failure["error"]["message"].as_str().unwrap_or_default().to_owned());
        }
        let last = events.iter().rfind(|event| event["item"]["type"] == "agent_message");
        let text = last.and_then(|event| event["item"]["text"].as_str()).unwrap_or_default();
        if finished.succeeded { Ok(text.to_owned()) } else { Err(finished.last_words()) }
    }

    fn transcripts(&self) -> Vec<PathBuf> {
        vec![self.site.home.join(".codex/sessions")]
    }
}
