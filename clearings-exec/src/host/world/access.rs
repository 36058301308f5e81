//! Which real paths a call may read: the project and granted folders, less their secrets.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use clearings_core::{DenyList, Failure, FailureCode, Grants, LiveWorld, is_secret_path};
use globset::{GlobSet, GlobSetBuilder};
use ignore::WalkBuilder;

use crate::deadline::Deadline;

/// Why a path may be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Clearance {
    Ordinary,
    /// It is a secret, which a grant has lifted.
    Lifted,
}

pub(super) struct Access<'a> {
    pub(super) root: &'a Path,
    grants: &'a Grants,
    deny_list: &'a DenyList,
    home: &'a Path,
    real_home: OnceCell<PathBuf>,
    lifted: OnceCell<GlobSet>,
    /// The secrets that have more than one name, by device and inode.
    linked_secrets: OnceCell<HashMap<(u64, u64), PathBuf>>,
    /// The names of the secrets in the root that are links, by the file that each leads to.
    secret_links: OnceCell<HashMap<PathBuf, String>>,
}

impl<'a> Access<'a> {
    pub(super) fn new(world: LiveWorld<'a>, home: &'a Path) -> Self {
        Self {
            root: world.root,
            grants: world.grants,
            deny_list: world.denied,
            home,
            real_home: OnceCell::new(),
            lifted: OnceCell::new(),
            linked_secrets: OnceCell::new(),
            secret_links: OnceCell::new(),
        }
    }

    fn folders(&self) -> impl Iterator<Item = &Path> {
        [self.root].into_iter().chain(self.grants.dirs.iter().map(Path::new))
    }

    fn real_home(&self) -> &Path {
        self.real_home
            .get_or_init(|| fs::canonicalize(self.home).unwrap_or_else(|_| self.home.to_owned()))
    }

    /// How a routine and a grant spell an absolute path.
    pub(super) fn name(&self, path: &Path) -> String {
        String::from_utf8_lossy(below(path, self.root).unwrap_or(path.as_os_str().as_bytes()))
            .into_owned()
    }

    /// Judges the real place that the routine's path `asked` leads to.
    pub(super) fn judge(&self, asked: &str, real: &Path) -> Result<Clearance, Failure> {
        self.check_place(asked, real)?;
        // A secret stays one whether it is the link's name or its target's that says so.
        let (by_link, target) = (self.judge_name(asked, asked)?, self.name(real));
        let by_target = if target == asked { by_link } else { self.judge_name(asked, &target)? };
        match self.secret_links.get_or_init(|| self.find_secret_links()).get(real) {
            Some(secret) => self.lift(asked, secret),
            None => Ok(by_link.max(by_target)),
        }
    }

    fn find_secret_links(&self) -> HashMap<PathBuf, String> {
        (fs::read_dir(self.root).into_iter().flatten().flatten())
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink()))
            .filter_map(|link| {
                let name = link.file_name().into_string().ok().filter(|it| is_secret_path(it))?;
                Some((fs::canonicalize(link.path()).ok()?, name))
            })
            .collect()
    }

    /// Refuses a place outside the project and its grants, and Clearings' own state.
    pub(super) fn check_place(&self, asked: &str, real: &Path) -> Result<(), Failure> {
        // These describe running processes, the host among them, so no grant of `/` reaches them.
        if ["/proc", "/sys"].iter().any(|it| below(real, it).is_some()) || self.is_state(real) {
            return Err(denied(asked, "it is part of the system or of Clearings' own state"));
        }
        if self.folders().any(|folder| below(real, folder).is_some()) {
            return Ok(());
        }
        let folder = if real.is_dir() { real } else { real.parent().unwrap_or(real) };
        let cause = if asked.starts_with('/') {
            "it is outside this project"
        } else {
            "a link leads it outside this project"
        };
        Err(denied(asked, cause).with_hint(format!(
            "A person can allow it with `clearings grant dir {}`.",
            folder.display()
        )))
    }

    fn is_state(&self, real: &Path) -> bool {
        let home = self.real_home();
        // A project that lies within the state's folder is not itself state.
        below(real, home).is_some()
            && !(real.starts_with(self.root) && self.root.starts_with(home) && self.root != home)
    }

    pub(super) fn judge_name(&self, asked: &str, name: &str) -> Result<Clearance, Failure> {
        if let Some(origin) = self.deny_list.denied_by(self.root, Path::new(name)) {
            return Err(denied(asked, &format!("a rule in {origin} denies it")));
        }
        if is_secret_path(name) { self.lift(asked, name) } else { Ok(Clearance::Ordinary) }
    }

    /// Refuses the secret called `name` unless a grant lifts it.
    pub(super) fn lift(&self, asked: &str, name: &str) -> Result<Clearance, Failure> {
        let lifted = self.lifted.get_or_init(|| {
            let mut globs = GlobSetBuilder::new();
            for glob in self.grants.secrets.iter().filter_map(|glob| Grants::pattern(glob).ok()) {
                globs.add(glob);
            }
            globs.build().unwrap_or_default()
        });
        if lifted.is_match(name) || lifted.is_match(self.root.join(name)) {
            return Ok(Clearance::Lifted);
        }
        let cause = if asked == name {
            "it is a secret".to_owned()
        } else {
            format!("it is the secret `{name}`")
        };
        Err(denied(asked, &cause)
            .with_hint(format!("A person can allow it with `clearings grant secret '{name}'`.")))
    }

    /// Judges a file by its other names, if it has any: a hard link to a secret is that secret.
    pub(super) fn judge_links(
        &self,
        asked: &str,
        file: &Metadata,
        deadline: &Deadline<'_>,
    ) -> Result<Clearance, Failure> {
        if file.nlink() == 1 {
            return Ok(Clearance::Ordinary);
        }
        let secrets = self.linked_secrets.get_or_init(|| self.find_linked_secrets(deadline));
        // A search that ran out of time may have missed the one that matters.
        deadline.check()?;
        match secrets.get(&(file.dev(), file.ino())) {
            Some(secret) => self.judge(asked, secret),
            None => Ok(Clearance::Ordinary),
        }
    }

    fn is_guarded(&self, real: &Path) -> bool {
        is_secret_path(&self.name(real))
            || self.is_state(real)
            || self.deny_list.denied_by(self.root, real).is_some()
    }

    fn find_linked_secrets(&self, deadline: &Deadline<'_>) -> HashMap<(u64, u64), PathBuf> {
        let mut walk = WalkBuilder::new(self.real_home());
        for folder in self.folders() {
            walk.add(folder);
        }
        (walk.standard_filters(false).same_file_system(true).build())
            .take_while(|_| deadline.remaining().is_some())
            .flatten()
            .filter(|entry| self.is_guarded(entry.path()))
            .filter_map(|entry| {
                let file =
                    entry.metadata().ok().filter(|file| file.is_file() && file.nlink() > 1)?;
                Some(((file.dev(), file.ino()), entry.into_path()))
            })
            .collect()
    }
}

/// What follows `folder` in a real path. It is asked many times for each file, and
/// `Path::strip_prefix` would parse both anew.
fn below(real: &Path, folder: impl AsRef<Path>) -> Option<&[u8]> {
    let folder = folder.as_ref().as_os_str().as_bytes();
    match real.as_os_str().as_bytes().strip_prefix(folder.trim_suffix(b"/"))? {
        [] => Some(&[]),
        rest => rest.strip_prefix(b"/"),
    }
}

pub(super) fn denied(asked: &str, cause: &str) -> Failure {
    Failure::new(FailureCode::Denied, format!("`{asked}` may not be read, because {cause}."))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

        #[test]
        fn below_agrees_with_the_parsed_paths(real in "/|(/a{1,2}){1,3}", folder in "/|(/a{1,2}){1,2}/?") {
            let parsed = Path::new(&real).strip_prefix(&folder).ok();
            prop_assert_eq!(below(real.as_ref(), folder), parsed.map(|it| it.as_os_str().as_bytes()));
        }
    }
}
