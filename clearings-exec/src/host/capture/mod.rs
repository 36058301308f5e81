//! Keeps what a test run reads, as the fixtures of an example that would repeat it.

mod git;

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::FileExt;
use std::path::Path;

use clearings_core::{
    Capture, Failure, FailureCode, FileFixture, Fixtures, HttpFixture, PipedFixture, Timestamp,
};
use serde_json::Value;

use super::world::{self, World, in_memory};
use crate::deadline::Deadline;
use crate::protocol::{GitQuery, Opened, Origin};

pub(super) struct Recorder<'a> {
    /// The fixtures so far, or why there will be none.
    fixtures: Result<Fixtures, String>,
    bytes: u64,
    /// Files that the routine knows to exist, and the sizes that it knows.
    files_seen: BTreeMap<String, u64>,
    folders_seen: BTreeSet<String>,
    git_answers: Vec<(GitQuery, Value)>,
    deadline: Deadline<'a>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(now: Timestamp, deadline: Deadline<'a>) -> Self {
        let fixtures = Ok(Fixtures { now: Some(now), ..Fixtures::default() });
        let (files_seen, folders_seen, git_answers) = <_>::default();
        Self { fixtures, bytes: 0, files_seen, folders_seen, git_answers, deadline }
    }

    /// Copies a source, and gives the routine the copy so that it reads the very bytes that are kept.
    pub(super) fn keep(&mut self, origin: &Origin, opened: Opened) -> Result<Opened, Failure> {
        let Ok(fixtures) = &self.fixtures else { return Ok(opened) };
        let earlier = kept(fixtures, origin);
        if earlier.is_none() {
            self.spend(opened.size);
        } else if opened.size > Capture::MAX_BYTES {
            self.fixtures = Err(CHANGED.to_owned());
        }
        let Ok(fixtures) = &mut self.fixtures else { return Ok(opened) };

        let mut bytes = vec![0; usize::try_from(opened.size).unwrap_or_default()];
        opened.file.read_exact_at(&mut bytes, 0).map_err(|error| {
            Failure::new(
                FailureCode::ReadFailed,
                format!("A source could not be read to its end: {error}."),
            )
        })?;
        let copy = Opened { exit_code: opened.exit_code, ..in_memory(&bytes)? };
        let fixture = FileFixture::Bytes(bytes);
        let refusal = match earlier {
            Some(earlier) => (earlier != fixture).then_some(CHANGED),
            None => add(fixtures, origin, fixture, opened.exit_code).err(),
        };
        if let Some(reason) = refusal {
            self.fixtures = Err(reason.to_owned());
        }
        Ok(copy)
    }

    /// Notes that the routine learnt of a file without reading it; `size` is 0 unless it learnt that.
    pub(super) fn saw_file(&mut self, path: &str, size: u64) {
        if self.fixtures.is_ok() {
            let known = self.files_seen.get(path).copied();
            self.files_seen.insert(path.to_owned(), size.max(known.unwrap_or(0)));
            self.spend(known.map_or(path.len() as u64, |_| 0));
        }
    }

    pub(super) fn saw_folder(&mut self, path: &str) {
        if self.fixtures.is_ok() && self.folders_seen.insert(path.to_owned()) {
            self.spend(path.len() as u64);
        }
    }

    /// Gives each file that was seen and not read a blank stand-in, as its text may be private.
    fn add_unread(&mut self) {
        for (path, size) in std::mem::take(&mut self.files_seen) {
            if self.fixtures.as_ref().is_ok_and(|it| !it.files.contains_key(&path)) {
                self.spend(size);
                let Ok(fixtures) = &mut self.fixtures else { return };
                let blank = vec![b' '; usize::try_from(size).unwrap_or_default()];
                fixtures.files.insert(path, FileFixture::Bytes(blank));
            }
        }
    }

    /// Notes that the routine named a file of the project by its absolute path.
    pub(super) fn used_root(&mut self, root: &Path) {
        if let Ok(fixtures) = &mut self.fixtures {
            fixtures.root.get_or_insert_with(|| root.to_owned());
        }
    }

    /// Keeps a source that the routine knows of, whether or not it read it.
    fn fetch(&mut self, origin: Origin, world: &mut dyn World) -> Result<(), String> {
        if kept(self.fixtures.as_ref()?, &origin).is_none() {
            let opened = world::open(world, &origin).map_err(|failure| failure.message)?;
            self.keep(&origin, opened).map_err(|failure| failure.message)?;
        }
        Ok(())
    }

    fn spend(&mut self, bytes: u64) {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > Capture::MAX_BYTES {
            self.fixtures =
                Err(format!("The reads are larger than {} KiB.", Capture::MAX_BYTES >> 10));
        }
    }

    pub(super) fn finish(self, world: &mut dyn World, failed_read: Option<&Failure>) -> Capture {
        let fixtures = match failed_read {
            Some(failure) => Err(format!("A read did not succeed: {failure}")),
            None if world.read_secret() => Err(READ_SECRET.to_owned()),
            None => self.complete(world),
        };
        fixtures.map_or_else(Capture::Unavailable, |fixtures| Capture::Fixtures(fixtures.into()))
    }

    fn complete(mut self, world: &mut dyn World) -> Result<Fixtures, String> {
        self.add_known(world)?;
        let fixtures = self.fixtures?;
        let implied = |folder: &String| {
            folder == "."
                || fixtures.files.keys().any(|path| path.starts_with(&format!("{folder}/")))
        };
        match self.folders_seen.iter().find(|folder| !implied(folder)) {
            _ if world.read_secret() => Err(READ_SECRET.to_owned()),
            Some(folder) => {
                Err(format!("It looked at the folder `{folder}`, and an example holds only files."))
            }
            None => Ok(fixtures),
        }
    }
}

/// The fixture that already stands for a source.
fn kept(fixtures: &Fixtures, origin: &Origin) -> Option<FileFixture> {
    match origin {
        Origin::File { path } => fixtures.files.get(path).cloned(),
        Origin::Piped => fixtures.piped.as_ref().map(|piped| piped.text.clone()),
        Origin::Git { rev, path } => fixtures.git.get(rev)?.get(path).cloned(),
        Origin::Http { name, query } => world::http::made_up(fixtures, name, query)
            .map(|reply| FileFixture::Bytes(reply.body_text().into_owned().into_bytes())),
    }
}

fn add(
    fixtures: &mut Fixtures,
    origin: &Origin,
    fixture: FileFixture,
    exit_code: Option<i32>,
) -> Result<(), &'static str> {
    match origin.clone() {
        Origin::File { path } => drop(fixtures.files.insert(path, fixture)),
        Origin::Piped => fixtures.piped = Some(PipedFixture { text: fixture, exit_code }),
        Origin::Git { rev, path } => {
            drop(fixtures.git.entry(rev).or_default().insert(path, fixture))
        }
        Origin::Http { name, query } => {
            let body = Some(Value::from(fixture)).filter(Value::is_string).ok_or(NOT_TEXT)?;
            let query = query.into_iter().map(|(key, value)| (key, value.into())).collect();
            fixtures.http.entry(name).or_default().push(HttpFixture { query, body });
        }
    }
    Ok(())
}

const NOT_TEXT: &str = "An endpoint's reply is not UTF-8 text, which is all that an example holds.";
const CHANGED: &str = "A file changed between two reads of it.";
const READ_SECRET: &str = "It read a secret file.";
