//! What a call reads from: the real machine under a project's grants, or an example's fixtures.

mod access;
mod fixtures;
pub(super) mod git;
pub(super) mod http;
mod live;
mod patterns;
mod walk;

use std::path::Path;

use clearings_core::{Execution, Failure, FailureCode, Job};

pub(super) use self::fixtures::FixtureWorld;
pub(super) use self::patterns::Patterns;
use crate::deadline::Deadline;
use crate::linux;
use crate::protocol::{Opened, Origin};

/// The longest path or pattern, as on Linux.
const MAX_PATH_BYTES: usize = 4096;

/// A source of reads. Every path it is given has been through [`normalise`].
pub(super) trait World: git::Git {
    /// The real folder that relative paths start from, if there is one.
    fn root(&self) -> Option<&Path>;
    fn file(&mut self, path: &str) -> Result<Opened, Failure>;
    /// None if nothing is there.
    fn stat(&mut self, path: &str) -> Result<Option<Stat>, Failure>;
    fn glob(&mut self, patterns: &Patterns, skip_ignored: bool) -> Result<Matches, Failure>;
    /// None if nothing was piped.
    fn piped(&mut self) -> Result<Option<Opened>, Failure>;
    fn http(&mut self, name: &str, query: &http::Parameters) -> Result<Opened, Failure>;
    /// Adds what only the world saw, once the call is over.
    fn account(&mut self, _execution: &mut Execution) {}
    /// Whether a secret that a grant had lifted has been opened.
    fn read_secret(&self) -> bool;
}

pub(super) struct Stat {
    pub(super) is_folder: bool,
    pub(super) size: u64,
    pub(super) modified_ms: i64,
}

/// What a glob found, in any order.
#[derive(Default)]
pub(super) struct Matches {
    pub(super) paths: Vec<String>,
    pub(super) left_out: Vec<String>,
}

pub(super) fn of<'a>(
    job: &'a Job<'a>,
    home: &'a Path,
    deadline: Deadline<'a>,
) -> Box<dyn World + 'a> {
    match job.world {
        clearings_core::World::Fixtures(fixtures) => {
            Box::new(FixtureWorld::new(fixtures, job.now, deadline))
        }
        clearings_core::World::Live(live) => Box::new(live::Live::new(live, home, deadline)),
    }
}

/// Gives a path one spelling: no `.` or empty parts, and relative if it is within `root`.
/// The root itself is `.`.
pub(super) fn normalise(path: &str, root: Option<&Path>) -> Result<String, Failure> {
    if path.is_empty() || path.len() > MAX_PATH_BYTES || path.contains('\0') {
        let message = format!("{:?} is not a path.", clearings_core::json::abridge(path, 80));
        return Err(Failure::new(FailureCode::ReadFailed, message));
    }
    let within =
        root.and_then(|root| Path::new(path).strip_prefix(root).ok()?.to_str()).unwrap_or(path);
    let parts: Vec<_> = within.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    if parts.contains(&"..") {
        return Err(Failure::new(FailureCode::Denied, format!("`{path}` may not be read, because it has `..` in it."))
            .with_hint("Give a path from the project's folder, or an absolute one within `clearings grant dir DIR`."));
    }
    Ok(match (within.starts_with('/'), parts.join("/")) {
        (true, joined) => format!("/{joined}"),
        (false, joined) if joined.is_empty() => ".".to_owned(),
        (false, joined) => joined,
    })
}

/// Opens a source whose path, if it has one, has been through [`normalise`].
pub(super) fn open(world: &mut dyn World, origin: &Origin) -> Result<Opened, Failure> {
    match origin {
        Origin::File { path } => world.file(path),
        Origin::Piped => world.piped()?.ok_or_else(nothing_piped),
        Origin::Git { rev, path } => world.file_at(rev, path),
        Origin::Http { name, query } => world.http(name, query),
    }
}

fn nothing_piped() -> Failure {
    Failure::new(FailureCode::ReadFailed, "The routine reads piped text, and nothing was piped.").with_hint(
        "In a shell: `clearings run NAME -- COMMAND`, or `COMMAND | clearings run NAME --stdin`. An example gives `piped`.",
    )
}

pub(super) fn in_memory(bytes: &[u8]) -> Result<Opened, Failure> {
    let file = linux::memory_file(bytes).map_err(|error| unreadable("a source", &error))?;
    Ok(Opened { file, size: bytes.len() as u64, exit_code: None })
}

pub(super) fn missing(path: &str) -> Failure {
    Failure::new(FailureCode::ReadFailed, format!("There is no file `{path}`."))
}

fn unreadable(path: &str, cause: &dyn std::fmt::Display) -> Failure {
    Failure::new(FailureCode::ReadFailed, format!("Cannot read `{path}`: {cause}."))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_path_has_one_spelling() {
        let spell = |path| normalise(path, Some(Path::new("/p"))).unwrap();
        assert_eq!(
            [spell("./a//b/"), spell("/p/a/./b"), spell("/p"), spell("/pq/a")],
            ["a/b", "a/b", ".", "/pq/a"]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

        #[test]
        fn no_spelling_climbs_and_each_is_final(path in "[p./]{1,10}") {
            let root = Some(Path::new("/p"));
            match normalise(&path, root) {
                Ok(spelt) => {
                    prop_assert!(!spelt.split('/').any(|part| part == ".."));
                    prop_assert_eq!(normalise(&spelt, root).unwrap(), spelt);
                }
                Err(_) => prop_assert!(path.split('/').any(|part| part == "..")),
            }
        }
    }
}
