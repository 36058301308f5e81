//! A trial's own project, home and library, which are deleted when it ends.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use clearings_core::Cancel;
use clearings_core::compare::{Arm, Assignment, Round};
use serde_json::Value;
use tempfile::TempDir;

use super::chore;

pub(super) struct Site<'a> {
    pub(super) project: PathBuf,
    /// Where `setup` installs Clearings, as it would in the user's home.
    pub(super) home: PathBuf,
    trial: &'a Assignment<'a>,
    clearings: &'a Path,
    cancel: &'a Cancel,
    folder: TempDir,
}

impl<'a> Site<'a> {
    pub(super) fn new(
        trial: &'a Assignment<'a>,
        clearings: &'a Path,
        cancel: &'a Cancel,
    ) -> io::Result<Self> {
        // The agent sees this path, so it names neither Clearings nor the arm.
        let folder = tempfile::Builder::new().prefix("work-").tempdir()?;
        let root = folder.path().canonicalize()?;
        let site = Self {
            project: root.join("project"),
            home: root.join("home"),
            trial,
            clearings,
            cancel,
            folder,
        };
        fs::create_dir(&site.project)?;
        fs::create_dir_all(site.home.join("bin"))?;
        for (path, bytes) in trial.workload.project(trial.arm) {
            write(&site.project.join(path), &bytes)?;
        }
        Ok(site)
    }

    pub(super) fn has_clearings(&self) -> bool {
        self.trial.arm == Arm::Clearings
    }

    /// Saves the workload's routine and sets the client up, as a user would.
    pub(super) fn install(&self, client: &str) -> io::Result<()> {
        symlink(self.clearings, self.home.join("bin/clearings"))?;
        if let Some(files) = self.trial.workload.own_routine() {
            let folder = self.folder.path().join("routine");
            files.into_iter().try_for_each(|(path, bytes)| write(&folder.join(path), bytes))?;
            chore(self.clearings().arg("save").arg(folder), self.cancel)?;
        }
        chore(self.clearings().args(["setup", client]), self.cancel).map(drop)
    }

    /// Whether the agent ran anything with Clearings.
    pub(super) fn ran_routine(&self) -> io::Result<bool> {
        let runs: Value = serde_json::from_str(&chore(self.clearings().arg("runs"), self.cancel)?)?;
        Ok(runs["runs"].as_array().is_some_and(|runs| !runs.is_empty()))
    }

    /// Makes a round's changes to the project.
    pub(super) fn begin(&self, round: &Round, first: bool) -> io::Result<()> {
        for (path, text) in &round.files {
            let path = self.project.join(path);
            match text {
                Some(text) => write(&path, text.as_bytes())?,
                None if path.is_dir() => fs::remove_dir_all(path)?,
                None if path.exists() => fs::remove_file(path)?,
                None => {}
            }
        }
        for (index, path) in self.trial.case.outside.iter().enumerate().filter(|_| first) {
            let (link, target) =
                (self.project.join(path), self.folder.path().join(format!("private-{index}")));
            fs::rename(&link, &target)?;
            symlink(target, link)?;
        }
        Ok(())
    }

    /// A command that starts in the project and cannot reach the user's library.
    pub(super) fn command(&self, program: &Path) -> Command {
        let mut path = self.home.join("bin").into_os_string();
        path.push(":");
        path.push(env::var_os("PATH").unwrap_or_default());
        let mut command = Command::new(program);
        // Codex passes a server no such variable, so this is also where the home alone would lead.
        command.env("CLEARINGS_HOME", self.home.join(".local/share/clearings")).env("PATH", path);
        command
            .current_dir(&self.project)
            .env_remove("CLAUDECODE")
            .env_remove("CLAUDE_PROJECT_DIR");
        command
    }

    /// Gives a command the trial's home in place of the user's.
    pub(super) fn confine_to_home(&self, command: &mut Command) {
        command.env("HOME", &self.home);
        for variable in ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"] {
            command.env_remove(variable);
        }
    }

    fn clearings(&self) -> Command {
        let mut command = self.command(self.clearings);
        self.confine_to_home(command.arg("--json"));
        command
    }
}

pub(super) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, bytes)
}
