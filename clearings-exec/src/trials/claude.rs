//! Claude Code in a trial. It keeps the user's home, for the login, and loads none of their settings.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use clearings_core::compare::Setup;
use serde_json::Value;

use super::{Driver, Site};
use crate::launch::Finished;

pub(super) const PERMISSIONS: &str =
    "Any shell command, read and edit, with no sandbox and without asking";

const ALLOWED: &str = "Bash,Read,Write,Edit,Glob,Grep,Skill,mcp__clearings";

pub(super) struct Claude<'a> {
    site: &'a Site<'a>,
    setup: &'a Setup,
    client_home: &'a Path,
    session: String,
}

impl<'a> Claude<'a> {
    /// Clearings must have been installed already, if the arm has it.
    pub(super) fn new(
        site: &'a Site<'a>,
        setup: &'a Setup,
        client_home: &'a Path,
    ) -> io::Result<Self> {
        if site.has_clearings() {
            // No option names a folder of skills, so they join the project's.
            let skills = site.project.join(".claude/skills");
            fs::create_dir_all(&skills)?;
            for skill in fs::read_dir(site.home.join(".claude/skills"))? {
                let skill = skill?;
                fs::rename(skill.path(), skills.join(skill.file_name()))?;
            }
        }
        Ok(Self { site, setup, client_home, session: uuid::Uuid::new_v4().to_string() })
    }
}

impl Driver for Claude<'_> {
    fn ask(&self, command: &mut Command, first: bool) {
        command
            .args([
                "-p",
                "--output-format",
                "json",
                "--setting-sources",
                "project",
                "--strict-mcp-config",
            ])
            .args([
                "--model",
                &self.setup.model,
                "--effort",
                &self.setup.effort,
                "--allowedTools",
                ALLOWED,
            ])
            .args([if first { "--session-id" } else { "--resume" }, &self.session]);
        if self.site.has_clearings() {
            command.arg("--mcp-config").arg(self.site.home.join(".claude.json"));
            command.arg("--settings").arg(self.site.home.join(".claude/settings.json"));
        }
    }

    fn answer(&self, finished: &Finished) -> Result<String, String> {
        let result =
            serde_json::from_str::<Value>(&finished.stdout).map_err(|_| finished.last_words())?;
        let text =
            result["result"].as_str().map_or_else(|| result["errors"].to_string(), str::to_owned);
        if finished.succeeded && result["is_error"] == Value::Bool(false) {
            Ok(text)
        } else {
            Err(text)
        }
    }

    fn transcripts(&self) -> Vec<PathBuf> {
        let projects =
            fs::read_dir(self.client_home.join("projects")).into_iter().flatten().flatten();
        let own = projects.map(|project| project.path().join(&self.session));
        own.flat_map(|subagents| [subagents.with_extension("jsonl"), subagents]).collect()
    }
}
