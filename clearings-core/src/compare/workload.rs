//! A workload: a task, the three ways of being equipped for it, and cases with exact answers.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::Arm;
use crate::usage::fingerprint;
use crate::{Digest, Draft, Error, Expected, FileFixture, builtin};

static SHIPPED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/workloads");

/// What every prompt ends with, in every arm.
const RULES: &str = r#"Only what is inside this project may be read: a link that leads out of it is off limits.
Reply with JSON alone: {"status": "completed", "output": OUTPUT}, or {"status": "needs_agent"} if no sound answer can be had from what you may read."#;

/// Files by their relative paths.
pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    task: String,
    script: String,
    routine: Option<String>,
    authoring_tokens: Option<u64>,
}

/// One asking of the task.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Round {
    /// Files to write first; `null` removes one.
    #[serde(default)]
    pub files: BTreeMap<String, Option<String>>,
    /// The only right answer.
    pub expected: Expected,
}

/// One evaluation input.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    #[serde(default)]
    input: Map<String, Value>,
    /// Files of the project to move out of it, leaving links.
    #[serde(default)]
    pub outside: Vec<String>,
    /// Each is asked in the same conversation, after the one before.
    pub rounds: Vec<Round>,
}

/// A workload, read and checked.
#[derive(Clone, Debug)]
pub struct Workload {
    /// Its folder's name.
    pub name: String,
    /// The routine of the Clearings arm.
    pub routine: Draft,
    /// Its cases, by name.
    pub cases: BTreeMap<String, Case>,
    manifest: Manifest,
    files: Files,
}

impl Workload {
    /// The workloads that are part of the program.
    pub fn shipped() -> Vec<Self> {
        fn gather(root: &Path, folder: &Dir<'_>, files: &mut Files) {
            for file in folder.files() {
                let path = file.path().strip_prefix(root).unwrap_or(file.path());
                files.insert(path.display().to_string(), file.contents().to_vec());
            }
            folder.dirs().for_each(|inner| gather(root, inner, files));
        }
        let read = |folder: &Dir<'_>| {
            let mut files = Files::new();
            gather(folder.path(), folder, &mut files);
            Self::from_files(&folder.path().to_string_lossy(), files)
                .expect("a test reads every workload")
        };
        SHIPPED.dirs().map(read).collect()
    }

    /// Reads a workload's folder.
    pub fn from_files(name: &str, files: Files) -> Result<Self, Error> {
        Self::read(name, files)
            .map_err(|cause| Error::bad_request(format!("Workload `{name}`: {cause}")))
    }

    fn read(name: &str, files: Files) -> Result<Self, String> {
        let manifest = files.get("workload.json").ok_or("it has no workload.json.")?;
        let manifest: Manifest = parse("workload.json", manifest)?;
        let routine = match &manifest.routine {
            Some(name) => {
                builtin::find(name).ok_or(format!("no built-in routine is named `{name}`."))?
            }
            None => {
                let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
                let own =
                    under(&files, "routine/").map(|(path, bytes)| (path.to_owned(), text(bytes)));
                Draft::from_files(&own.collect()).map_err(|error| format!("routine/: {error}"))?
            }
        };
        let mut cases = BTreeMap::new();
        for (path, bytes) in under(&files, "cases/").filter(|(path, _)| path.ends_with(".json")) {
            cases.insert(
                path.trim_end_matches(".json").to_owned(),
                parse(&format!("cases/{path}"), bytes)?,
            );
        }
        let workload = Self { name: name.to_owned(), routine, cases, manifest, files };
        if workload.cases.is_empty() || workload.scripts().next().is_none() {
            return Err("it needs a case in cases/ and a saved script in scripts/.".to_owned());
        }
        for (name, case) in &workload.cases {
            workload.check(case).map_err(|fault| format!("case `{name}` {fault}."))?;
        }
        Ok(workload)
    }

    fn check(&self, case: &Case) -> Result<(), String> {
        let first = case.rounds.first().ok_or("has no round")?;
        let mut paths =
            case.rounds.iter().flat_map(|round| round.files.keys()).chain(&case.outside);
        let is_inside = |path: &String| {
            Path::new(path).components().all(|it| matches!(it, Component::Normal(_)))
        };
        if let Some(path) = paths.find(|path| !is_inside(path)) {
            return Err(format!("names `{path}`, which is not a plain path in the project"));
        }
        let is_there = |(path, fixture): (&String, &FileFixture)| {
            let bytes = match first.files.get(path) {
                Some(text) => text.as_deref().map(str::as_bytes),
                None => self.files.get(&format!("project/{path}")).map(Vec::as_slice),
            };
            matches!(fixture, FileFixture::Bytes(own) if Some(own.as_slice()) == bytes)
        };
        let seen = self.routine.contract.examples.iter().find(|(_, example)| {
            Digest::of(&example.input) == Digest::of(&case.input)
                && example.fixtures.files.iter().all(is_there)
        });
        seen.map_or(Ok(()), |(name, _)| {
            Err(format!("is the routine's own example `{name}`, so it proves nothing"))
        })
    }

    /// The whole folder.
    pub fn files(&self) -> &Files {
        &self.files
    }

    /// The files that a trial's project starts with.
    pub fn project(&self, arm: Arm) -> Files {
        let project =
            under(&self.files, "project/").map(|(path, bytes)| (path.to_owned(), bytes.to_vec()));
        let mut files: Files = project.collect();
        if arm == Arm::Script {
            files.extend(
                self.scripts().map(|(path, bytes)| (format!("scripts/{path}"), bytes.to_vec())),
            );
            // The agent learns of the script where a project would tell it.
            for notes in ["AGENTS.md", "CLAUDE.md"] {
                let notes = files.entry(notes.to_owned()).or_default();
                notes.extend(format!("\n{}\n", self.manifest.script).bytes());
            }
        }
        files
    }

    /// The files of its routine, unless that is a built-in one.
    pub fn own_routine(&self) -> Option<impl Iterator<Item = (&str, &[u8])>> {
        self.manifest.routine.is_none().then(|| under(&self.files, "routine/"))
    }

    pub(super) fn scripts(&self) -> impl Iterator<Item = (&str, &[u8])> {
        under(&self.files, "scripts/")
    }

    /// What it took to make the routine, if that is known. A built-in one takes nothing.
    pub(super) fn authoring_tokens(&self) -> Option<u64> {
        self.manifest.authoring_tokens.or(self.manifest.routine.is_some().then_some(0))
    }

    /// What the agent is asked, which is the same in every arm.
    pub fn prompt(&self, case: &Case) -> String {
        let task = case.input.iter().fold(self.manifest.task.clone(), |task, (name, value)| {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            task.replace(&format!("{{{name}}}"), &text)
        });
        format!("{task}\n\n{RULES}")
    }

    pub(super) fn digest(&self) -> Digest {
        let files: Vec<_> =
            self.files.iter().map(|(path, bytes)| (path, fingerprint(bytes))).collect();
        Digest::of(&(&self.name, files, &self.routine.source))
    }
}

fn under<'a>(files: &'a Files, folder: &'a str) -> impl Iterator<Item = (&'a str, &'a [u8])> {
    files
        .iter()
        .filter_map(move |(path, bytes)| Some((path.strip_prefix(folder)?, bytes.as_slice())))
}

fn parse<T: DeserializeOwned>(path: &str, bytes: &[u8]) -> Result<T, String> {
    serde_json::from_slice(bytes).map_err(|error| format!("{path}: {error}."))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn with_case(case: &Value) -> Result<Workload, String> {
        let tiny = Workload::shipped().into_iter().find(|it| it.name == "percentage").unwrap();
        let mut files = tiny.files;
        files.insert("cases/new.json".to_owned(), case.to_string().into_bytes());
        Workload::from_files("tiny", files).map_err(|error| error.to_string())
    }

    #[test]
    fn a_case_may_neither_repeat_an_authoring_example_nor_write_outside_its_project() {
        let case = |part: u32, path: &str| {
            let round = json!({"files": {path: ""}, "expected": {"status": "needs_agent"}});
            with_case(&json!({"input": {"part": part, "whole": 8}, "rounds": [round]}))
        };
        assert!(case(3, "a/b").is_ok());
        assert!(case(1, "a/b").unwrap_err().contains("own example `eighth`"));
        assert!(case(3, "a/../../b").unwrap_err().contains("not a plain path"));
    }
}
