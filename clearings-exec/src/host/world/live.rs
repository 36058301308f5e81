//! The real machine, as far as a project's grants reach.

use std::fs::{self, File, Metadata};
use std::io::ErrorKind;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use clearings_core::{Execution, Failure, LiveWorld, Piped, Problem, holds_private_key};

use super::access::{Access, Clearance, denied};
use super::git::Repository;
use super::http::{Endpoints, Parameters};
use super::{Matches, Patterns, Stat, World, missing, unreadable, walk};
use crate::deadline::Deadline;
use crate::linux::{self, Pinned};
use crate::protocol::Opened;

pub(super) struct Live<'a> {
    pub(super) access: Access<'a>,
    pub(super) deadline: Deadline<'a>,
    piped: Option<&'a Piped>,
    endpoints: Endpoints<'a>,
    /// Opened when it is first needed.
    pub(super) repository: Option<Rc<Repository>>,
    /// For the receipt.
    pub(super) problems: Vec<Problem>,
    pub(super) read_secret: bool,
}

impl<'a> Live<'a> {
    pub(super) fn new(world: LiveWorld<'a>, home: &'a Path, deadline: Deadline<'a>) -> Self {
        Self {
            access: Access::new(world, home),
            deadline,
            piped: world.piped,
            endpoints: Endpoints::new(world.grants, deadline),
            repository: None,
            problems: Vec::new(),
            read_secret: false,
        }
    }

    /// The file or folder at a path, if there is one and it may be read.
    pub(super) fn reach(&self, path: &str) -> Result<Option<(Pinned, Clearance)>, Failure> {
        let absolute = self.access.root.join(path);
        let pinned = match Pinned::new(&absolute) {
            Ok(pinned) => pinned,
            Err(error) => {
                // What is missing outside the grants is as little a routine's business as what is there.
                let nearest = absolute.ancestors().skip(1).find_map(|folder| {
                    Some(fs::canonicalize(folder).ok()?.join(absolute.strip_prefix(folder).ok()?))
                });
                self.access.check_place(path, nearest.as_deref().unwrap_or(&absolute))?;
                return match error.kind() {
                    ErrorKind::NotFound | ErrorKind::NotADirectory => Ok(None),
                    _ => Err(unreadable(path, &error)),
                };
            }
        };
        let clearance = if pinned.metadata.is_dir() {
            // Its name says nothing: `.env` is also what people call a virtual environment.
            self.access.check_place(path, &pinned.real_path).map(|()| Clearance::Ordinary)?
        } else {
            self.access.judge(path, &pinned.real_path)?
        };
        if !pinned.metadata.is_file() && !pinned.metadata.is_dir() {
            return Err(denied(path, "it is a pipe, a socket or a device"));
        }
        Ok(Some((pinned, clearance)))
    }

    /// The regular file at a path that may be read, with where it really is.
    fn open(&self, path: &str) -> Result<(File, Metadata, PathBuf, Clearance), Failure> {
        let absolute = self.access.root.join(path);
        if let Ok(clearance) = self.access.judge(path, &absolute)
            && let Some((file, metadata)) = linux::open_direct(&absolute)
        {
            return Ok((file, metadata, absolute, clearance));
        }
        let (pinned, clearance) = self.reach(path)?.ok_or_else(|| missing(path))?;
        if pinned.metadata.is_dir() {
            return Err(unreadable(path, &"it is a folder"));
        }
        let file = pinned.open().map_err(|error| unreadable(path, &error))?;
        Ok((file, pinned.metadata, pinned.real_path, clearance))
    }
}

impl World for Live<'_> {
    fn root(&self) -> Option<&Path> {
        Some(self.access.root)
    }

    fn file(&mut self, path: &str) -> Result<Opened, Failure> {
        let (file, metadata, real_path, clearance) = self.open(path)?;
        let mut clearance =
            clearance.max(self.access.judge_links(path, &metadata, &self.deadline)?);
        let mut start = [0; 512];
        let length = file.read_at(&mut start, 0).map_err(|error| unreadable(path, &error))?;
        if clearance == Clearance::Ordinary && holds_private_key(&start[..length]) {
            clearance = self.access.lift(path, &self.access.name(&real_path))?;
        }
        self.read_secret |= clearance == Clearance::Lifted;
        Ok(Opened { file, size: metadata.len(), exit_code: None })
    }

    fn stat(&mut self, path: &str) -> Result<Option<Stat>, Failure> {
        Ok(self.reach(path)?.map(|(Pinned { metadata, .. }, _)| Stat {
            is_folder: metadata.is_dir(),
            size: if metadata.is_dir() { 0 } else { metadata.len() },
            modified_ms: metadata.mtime().saturating_mul(1000) + metadata.mtime_nsec() / 1_000_000,
        }))
    }

    fn glob(&mut self, patterns: &Patterns, skip_ignored: bool) -> Result<Matches, Failure> {
        let mut matches = Matches::default();
        for search in &patterns.searches {
            walk::search(self, search, patterns, skip_ignored, &mut matches)?;
        }
        if skip_ignored {
            self.agree_with_git(patterns, &mut matches)?;
        }
        Ok(matches)
    }

    fn piped(&mut self) -> Result<Option<Opened>, Failure> {
        let open = |piped: &Piped| {
            let (file, size) = (linux::read_only(&piped.file)?, piped.file.metadata()?.len());
            Ok(Opened { file, size, exit_code: piped.exit_code })
        };
        self.piped
            .map(open)
            .transpose()
            .map_err(|error: std::io::Error| unreadable("(piped)", &error))
    }

    fn http(&mut self, name: &str, query: &Parameters) -> Result<Opened, Failure> {
        self.endpoints.get(name, query)
    }

    fn account(&mut self, execution: &mut Execution) {
        execution.secrets.append(&mut self.endpoints.tokens);
        for problem in self.problems.drain(..).chain(self.endpoints.problems.drain(..)) {
            execution.receipt.note_problem(problem);
        }
    }

    fn read_secret(&self) -> bool {
        self.read_secret
    }
}
