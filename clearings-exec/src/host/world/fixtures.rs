//! An example's made-up world.

use std::collections::BTreeMap;
use std::path::Path;

use clearings_core::{Failure, FailureCode, FileFixture, Fixtures, Timestamp};
use ignore::gitignore::GitignoreBuilder;

use super::http::{self, Parameters};
use super::{Matches, Patterns, Stat, World, in_memory, missing, normalise, unreadable};
use crate::deadline::Deadline;
use crate::protocol::Opened;

pub(in crate::host) struct FixtureWorld<'a> {
    pub(super) fixtures: &'a Fixtures,
    pub(super) files: BTreeMap<String, &'a FileFixture>,
    pub(super) deadline: Deadline<'a>,
    now: Timestamp,
}

/// Files by their one spelling.
pub(super) fn by_spelling(files: &BTreeMap<String, FileFixture>) -> BTreeMap<String, &FileFixture> {
    files.iter().filter_map(|(path, file)| Some((normalise(path, None).ok()?, file))).collect()
}

impl<'a> FixtureWorld<'a> {
    pub(in crate::host) fn new(
        fixtures: &'a Fixtures,
        now: Timestamp,
        deadline: Deadline<'a>,
    ) -> Self {
        Self { fixtures, files: by_spelling(&fixtures.files), deadline, now }
    }

    fn is_folder(&self, path: &str) -> bool {
        let prefix = format!("{path}/");
        path == "."
            || self
                .files
                .range(prefix.clone()..)
                .next()
                .is_some_and(|(path, _)| path.starts_with(&prefix))
    }

    /// Whether the nearest `.gitignore` that speaks of the path ignores it.
    pub(super) fn is_ignored(&self, path: &str) -> bool {
        let verdict = |folder: &Path| {
            let FileFixture::Bytes(rules) = self.files.get(folder.join(".gitignore").to_str()?)?
            else {
                return None;
            };
            let mut builder = GitignoreBuilder::new("");
            String::from_utf8_lossy(rules)
                .lines()
                .for_each(|line| drop(builder.add_line(None, line)));
            let rules = builder.build().ok()?;
            let found = rules
                .matched_path_or_any_parents(Path::new(path).strip_prefix(folder).ok()?, false);
            (!found.is_none()).then(|| found.is_ignore())
        };
        Path::new(path).ancestors().skip(1).find_map(verdict).unwrap_or(false)
    }
}

pub(super) fn bytes<'a>(path: &str, fixture: &'a FileFixture) -> Result<&'a [u8], Failure> {
    match fixture {
        FileFixture::Bytes(bytes) => Ok(bytes),
        FileFixture::Denied => {
            Err(Failure::new(FailureCode::Denied, format!("`{path}` may not be read.")))
        }
        FileFixture::ReadFailed => Err(unreadable(path, &"the example says that this read fails")),
    }
}

impl World for FixtureWorld<'_> {
    fn root(&self) -> Option<&Path> {
        self.fixtures.root.as_deref()
    }

    fn file(&mut self, path: &str) -> Result<Opened, Failure> {
        let fixture = self.files.get(path);
        let fixture = fixture
            .ok_or_else(|| missing(path).with_hint("An example sees only its own `files`."))?;
        in_memory(bytes(path, fixture)?)
    }

    fn stat(&mut self, path: &str) -> Result<Option<Stat>, Failure> {
        let (is_folder, size) = match self.files.get(path) {
            Some(FileFixture::ReadFailed) => (false, 0),
            Some(fixture) => (false, bytes(path, fixture)?.len() as u64),
            None if self.is_folder(path) => (true, 0),
            None => return Ok(None),
        };
        Ok(Some(Stat { is_folder, size, modified_ms: self.now.0 }))
    }

    fn glob(&mut self, patterns: &Patterns, skip_ignored: bool) -> Result<Matches, Failure> {
        let wanted =
            |path: &&String| patterns.is_match(path) && !(skip_ignored && self.is_ignored(path));
        Ok(Matches {
            paths: self.files.keys().filter(wanted).cloned().collect(),
            left_out: Vec::new(),
        })
    }

    fn piped(&mut self) -> Result<Option<Opened>, Failure> {
        let Some(piped) = &self.fixtures.piped else { return Ok(None) };
        Ok(Some(Opened {
            exit_code: piped.exit_code,
            ..in_memory(bytes("(piped)", &piped.text)?)?
        }))
    }

    fn http(&mut self, name: &str, query: &Parameters) -> Result<Opened, Failure> {
        let reply = http::made_up(self.fixtures, name, query).ok_or_else(|| {
            let cause = format!("the example has no reply to the query {query:?}");
            unreadable(&format!("http:{name}"), &cause)
        })?;
        in_memory(reply.body_text().as_bytes())
    }

    fn read_secret(&self) -> bool {
        false
    }
}
