//! Keeps what a test run reads, as the fixtures of an example that would repeat it.

use std::collections::BTreeSet;
use std::os::unix::fs::FileExt;

use clearings_core::{
    Capture, Failure, FailureCode, FileFixture, Fixtures, PipedFixture, Timestamp,
};

use super::world::{World, in_memory};
use crate::protocol::{Opened, Origin};

pub(super) struct Recorder {
    /// The fixtures so far, or why there will be none.
    fixtures: Result<Fixtures, String>,
    bytes: u64,
    /// Files that the routine knows to exist. An example needs them, read or not.
    files_seen: BTreeSet<String>,
    folders_seen: BTreeSet<String>,
}

impl Recorder {
    pub(super) fn new(now: Timestamp) -> Self {
        let fixtures = Ok(Fixtures { now: Some(now), ..Fixtures::default() });
        Self { fixtures, bytes: 0, files_seen: BTreeSet::new(), folders_seen: BTreeSet::new() }
    }

    /// Copies a source, and gives the routine the copy so that it reads the very bytes that are kept.
    pub(super) fn keep(&mut self, origin: &Origin, opened: Opened) -> Result<Opened, Failure> {
        let Ok(fixtures) = &self.fixtures else { return Ok(opened) };
        let earlier = match origin {
            Origin::File { path } => fixtures.files.get(path).cloned(),
            _ => fixtures.piped.as_ref().map(|piped| piped.text.clone()),
        };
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
        match origin {
            _ if earlier.is_some_and(|earlier| earlier != fixture) => {
                self.fixtures = Err(CHANGED.to_owned())
            }
            Origin::File { path } => drop(fixtures.files.insert(path.clone(), fixture)),
            _ => fixtures.piped = Some(PipedFixture { text: fixture, exit_code: opened.exit_code }),
        }
        Ok(copy)
    }

    /// Notes that the routine learnt of a path without reading it.
    pub(super) fn saw(&mut self, path: &str, is_folder: bool) {
        let seen = if is_folder { &mut self.folders_seen } else { &mut self.files_seen };
        if self.fixtures.is_ok() && seen.insert(path.to_owned()) {
            self.spend(path.len() as u64);
        }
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
        for path in std::mem::take(&mut self.files_seen) {
            if !self.fixtures.as_ref()?.files.contains_key(&path) {
                let opened = world.file(&path).map_err(|failure| failure.message)?;
                self.keep(&Origin::File { path }, opened).map_err(|failure| failure.message)?;
            }
        }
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

const CHANGED: &str = "A file changed between two reads of it.";
const READ_SECRET: &str = "It read a secret file.";
