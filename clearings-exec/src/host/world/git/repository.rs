//! A real repository's commits and objects, read in this process.
//!
//! gix is built without its `command` and `attributes` features, so it has no way to run a filter,
//! a hook or a monitor, whatever the configuration says.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use clearings_core::{Failure, GitCommit};
use encoding_rs::{Encoding, UTF_8};
use gix::ObjectId;
use gix::open::Permissions;
use gix::revision::walk::{CommitTimeOrder, Sorting};
use gix::sec::Permission;
use gix::worktree::stack::state::ignore::Source;

use super::super::access::Access;
use super::{failed, unknown_revision};
use crate::deadline::Deadline;

/// The largest object that is read. It passes through the host's memory.
pub(super) const MAX_OBJECT_BYTES: u64 = 128 << 20;
const MAX_COMMITS: usize = 100_000;

pub(in crate::host::world) struct Repository {
    pub(super) gix: gix::Repository,
    /// A revision means one commit for the whole call, though its branch may move.
    resolved: RefCell<HashMap<String, Option<ObjectId>>>,
}

/// The failure for whatever gix could not do.
pub(super) fn damaged(cause: impl std::fmt::Display) -> Failure {
    failed(format!("The repository could not be read: {cause}."))
        .with_hint("It may be damaged, or a partial clone that lacks the object.")
}

impl Repository {
    /// The repository whose working tree is the project; none for a plain folder.
    pub(super) fn open(access: &Access<'_>) -> Result<Option<Self>, Failure> {
        if !access.root.join(".git").exists() {
            return Ok(None);
        }
        // The user's own configuration says which files are ignored. `GIT_DIR` and its kin, which
        // a calling hook sets, play no part.
        let mut permissions = Permissions::isolated();
        (permissions.config.user, permissions.config.git) = (true, true);
        permissions.env.home = Permission::Allow;
        permissions.env.xdg_config_home = Permission::Allow;
        let options = gix::open::Options::default()
            .permissions(permissions)
            .config_overrides([format!("gitoxide.objects.allocLimit={MAX_OBJECT_BYTES}")]);
        let mut gix = gix::open_opts(access.root, options).map_err(|error| {
            damaged(error).with_hint("It may be damaged, or use SHA-256, which is not supported.")
        })?;
        // gix would see no branch and no tag there.
        if gix.config_snapshot().string("extensions.refStorage").is_some_and(|it| it != "files") {
            return Err(failed(
                "The repository keeps its refs in a reftable, which cannot be read.",
            )
            .with_hint("`git refs migrate --ref-format=files` converts it."));
        }
        check_storage(&gix, access)?;
        gix.set_workdir(access.root.to_owned()).map_err(damaged)?;
        gix.object_cache_size(4 << 20);
        Ok(Some(Self { gix, resolved: RefCell::default() }))
    }

    /// Only a commit will do: `HEAD:.ssh` is a tree whose files would pass under other names.
    pub(super) fn resolve(&self, rev: &str) -> Option<ObjectId> {
        let find = || {
            let object = self.gix.rev_parse_single(rev).ok()?.object().ok()?;
            object.peel_to_commit().ok().map(|commit| commit.id)
        };
        *self.resolved.borrow_mut().entry(rev.to_owned()).or_insert_with(find)
    }

    fn commit(&self, rev: &str) -> Result<ObjectId, Failure> {
        self.resolve(rev).ok_or_else(|| match self.is_shallow() {
            true => unknown_revision(rev).with_hint(DEEPEN),
            false => unknown_revision(rev),
        })
    }

    pub(super) fn tree(&self, rev: &str) -> Result<gix::Tree<'_>, Failure> {
        self.gix.find_commit(self.commit(rev)?).map_err(damaged)?.tree().map_err(damaged)
    }

    pub(super) fn ignore_rules(
        &self,
        index: &gix::index::State,
    ) -> Result<gix::AttributeStack<'_>, Failure> {
        self.gix.excludes(index, None, Source::WorktreeThenIdMappingIfNotSkipped).map_err(damaged)
    }

    pub(super) fn size(&self, blob: ObjectId) -> Result<u64, Failure> {
        Ok(self.gix.find_header(blob).map_err(damaged)?.size())
    }

    pub(super) fn content(&self, blob: ObjectId) -> Result<Vec<u8>, Failure> {
        Ok(self.gix.find_blob(blob).map_err(damaged)?.take_data())
    }

    pub(super) fn merge_base(&self, a: &str, b: &str) -> Result<Option<String>, Failure> {
        match self.gix.merge_base(self.commit(a)?, self.commit(b)?).map_err(damaged)? {
            None if self.is_shallow() => {
                let message = format!("This shallow clone holds no ancestor of `{a}` and `{b}`.");
                Err(failed(message).with_hint(DEEPEN))
            }
            base => Ok(base.map(|id| id.to_string())),
        }
    }

    pub(super) fn log(
        &self,
        rev: &str,
        since: Option<&str>,
        limit: usize,
        deadline: &Deadline<'_>,
    ) -> Result<Vec<GitCommit>, Failure> {
        let walk = (self.gix.rev_walk([self.commit(rev)?]))
            .sorting(Sorting::ByCommitTime(CommitTimeOrder::NewestFirst))
            .with_hidden(since.map(|since| self.commit(since)).transpose()?);
        let mut commits = Vec::new();
        for step in walk.all().map_err(damaged)?.take(limit) {
            deadline.check()?;
            if commits.len() == MAX_COMMITS {
                let message = format!("The log has more than {MAX_COMMITS} commits.");
                return Err(failed(message).with_hint("Pass `since` or `limit`."));
            }
            commits.push(describe(&step.map_err(damaged)?.object().map_err(damaged)?)?);
        }
        Ok(commits)
    }

    /// Whether one of these commits has parents that a shallow clone has cut off.
    pub(super) fn is_cut_at(&self, commits: &[GitCommit]) -> Result<bool, Failure> {
        let Some(edge) = self.gix.shallow_commits().map_err(damaged)? else { return Ok(false) };
        let edge: Vec<_> = edge.iter().map(ToString::to_string).collect();
        Ok(commits.iter().any(|commit| edge.contains(&commit.id)))
    }

    pub(super) fn tags(&self) -> Result<BTreeMap<String, String>, Failure> {
        let mut tags = BTreeMap::new();
        for tag in self.gix.references().map_err(damaged)?.tags().map_err(damaged)? {
            let mut tag = tag.map_err(damaged)?;
            let name = tag.name().shorten().to_string();
            let target = tag.peel_to_id().map_err(damaged)?;
            if target.header().map_err(damaged)?.kind().is_commit() {
                tags.insert(name, target.to_string());
            }
        }
        Ok(tags)
    }

    fn is_shallow(&self) -> bool {
        self.gix.is_shallow().unwrap_or(false)
    }
}

const DEEPEN: &str = "The clone is shallow. `git fetch --unshallow` gets the rest of its history.";

fn describe(commit: &gix::Commit<'_>) -> Result<GitCommit, Failure> {
    let (author, message) = (commit.author().map_err(damaged)?, commit.message().map_err(damaged)?);
    let time = author.time().map_err(damaged)?;
    let label = commit.decode().map_err(damaged)?.encoding;
    let encoding = label.and_then(|label| Encoding::for_label(label)).unwrap_or(UTF_8);
    let text = |bytes: &[u8]| encoding.decode(bytes).0.trim().to_owned();
    Ok(GitCommit {
        id: commit.id.to_string(),
        parents: Some(commit.parent_ids().map(|id| id.to_string()).collect()),
        author: text(author.name),
        date: time.format_or_unix(gix::date::time::format::ISO8601_STRICT),
        subject: text(&message.summary()),
        body: message.body.map(|body| text(body)).unwrap_or_default(),
    })
}

/// Refuses objects that are kept outside the grants, as an unpacked archive's `.git` can name any
/// repository. A linked worktree or a submodule is let through if its repository names it in turn.
fn check_storage(gix: &gix::Repository, access: &Access<'_>) -> Result<(), Failure> {
    let real = |path: &Path| fs::canonicalize(path).map_err(damaged);
    let (private, common) = (real(gix.git_dir())?, real(gix.common_dir())?);
    let leads_to = |link: Option<String>, place: PathBuf| {
        link.is_some_and(|link| real(&private.join(link.trim())).is_ok_and(|it| it == place))
    };
    let is_worktree = private.parent() == Some(&common.join("worktrees"))
        && leads_to(fs::read_to_string(private.join("gitdir")).ok(), access.root.join(".git"));
    let checkout = gix.config_snapshot().string("core.worktree").map(|path| path.to_string());
    let is_submodule = private == common && leads_to(checkout, access.root.to_owned());

    let mut stores = gix.objects.store_ref().alternate_db_paths().map_err(damaged)?;
    stores.push(common.join("objects"));
    for store in stores {
        let store = real(&store)?;
        if !((is_worktree || is_submodule) && store.starts_with(&common)) {
            access.check_place(&store.to_string_lossy(), &store)?;
        }
    }
    Ok(())
}
