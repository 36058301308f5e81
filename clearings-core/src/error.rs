//! Refusals: the reasons that a request is turned down before anything runs or changes.

use serde::{Deserialize, Serialize};

use crate::RoutineName;

/// Why a request was refused.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// No such routine or run.
    #[error("{message}")]
    NotFound {
        /// What is missing.
        message: String,
        /// Names that may have been meant.
        near: Vec<String>,
    },
    /// The routine is paused.
    #[error("Routine `{name}` is paused{}.", if owner.is_some() { " by its owner" } else { "" })]
    Paused {
        /// The routine.
        name: RoutineName,
        /// The owning project, when it is another one that paused it.
        owner: Option<String>,
    },
    /// The routine changed after the caller looked at it.
    #[error("Routine `{0}` has changed since this request was prepared, so nothing was changed.")]
    Stale(RoutineName),
    /// The request needs a routine of this project's own.
    #[error("Routine `{name}` {}.", match owner {
        Some(owner) => format!("is shared from {owner}, and only its owner can do that"),
        None => "is built in and cannot be changed".to_owned(),
    })]
    NotOwner {
        /// The routine.
        name: RoutineName,
        /// The owning project; none for a built-in routine.
        owner: Option<String>,
    },
    /// Another routine has the name.
    #[error("Another routine is already named `{0}`.")]
    NameTaken(RoutineName),
    /// A stored routine no longer passes its examples on this engine.
    #[error("Routine `{name}` no longer passes its examples on this release: {cause}")]
    NeedsRepair {
        /// The routine.
        name: RoutineName,
        /// The first failure.
        cause: String,
    },
    /// The request makes no sense as given.
    #[error("{message}")]
    BadRequest {
        /// The cause.
        message: String,
        /// The next step.
        hint: Option<String>,
    },
    /// A proposal, a model or the allowance stood in the way.
    #[error("{}", .0.message)]
    Authoring(Refusal),
    /// The store failed.
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Error {
    /// A bad request whose message says all.
    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::BadRequest { message: message.into(), hint: None }
    }

    /// A bad request with a next step.
    pub fn with_hint(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::BadRequest { message: message.into(), hint: Some(hint.into()) }
    }

    /// The published form of this error.
    pub fn refusal(&self) -> Refusal {
        let (code, hint) = match self {
            Self::NotFound { near, .. } if near.is_empty() => {
                ("not_found", Some("`clearings list` shows what can be run here.".to_owned()))
            }
            Self::NotFound { near, .. } => {
                ("not_found", Some(format!("Did you mean `{}`?", near.join("` or `"))))
            }
            Self::Paused { name, owner } => {
                let place = owner.as_ref().map(|owner| format!(" in {owner}")).unwrap_or_default();
                ("paused", Some(format!("Resume it{place} with `clearings resume {name}`.")))
            }
            Self::Stale(name) => {
                ("stale", Some(format!("Look at `clearings show {name}`, then try again.")))
            }
            Self::NotOwner { name, owner } => {
                let hint = match owner {
                    Some(_) => "Run the command in the owning project.".to_owned(),
                    None => format!("Copy it with `clearings export {name} DIR`, then save that."),
                };
                ("not_owner", Some(hint))
            }
            Self::NameTaken(_) => ("name_taken", Some("Rename one of the two.".to_owned())),
            Self::NeedsRepair { name, .. } => (
                "needs_repair",
                Some(format!("See `clearings test {name}`, then export, mend and save it.")),
            ),
            Self::BadRequest { hint, .. } => ("bad_request", hint.clone()),
            Self::Authoring(refusal) => return refusal.clone(),
            Self::Store(error) => error.code_and_hint(),
        };
        Refusal { code: code.to_owned(), message: self.to_string(), hint }
    }
}

/// A refusal as every front end publishes it, under the key `error`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal {
    /// A stable word for programs.
    pub code: String,
    /// The cause.
    pub message: String,
    /// The next step, where one is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

/// Why a store could not do what was asked. A failed change leaves it as it was.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// What the change was based on has moved.
    #[error("The library changed meanwhile, so nothing was changed.")]
    Stale,
    /// The change would give two routines one name.
    #[error("Another routine already has that name.")]
    NameTaken,
    /// The store cannot be written.
    #[error("The library is read-only.")]
    ReadOnly,
    /// Another process holds the write lock.
    #[error("The library is locked by another process.")]
    Locked,
    /// The store was written by a later release.
    #[error("The library is in format {found}, from Clearings {release}; this release is older.")]
    Newer {
        /// Its format version.
        found: i64,
        /// The release that wrote it.
        release: String,
    },
    /// The stored data cannot be understood.
    #[error("The library is damaged: {0}")]
    Damaged(String),
    /// A file given to `restore` is not a whole backup.
    #[error("That is not a whole backup, so nothing was changed: {0}")]
    BadBackup(String),
    /// Anything else, such as a full disk.
    #[error("The library could not be used: {0}")]
    Other(#[source] Box<dyn std::error::Error + Send + Sync>),
}

impl StoreError {
    fn code_and_hint(&self) -> (&'static str, Option<String>) {
        let (code, hint) = match self {
            Self::Stale => ("stale", Some("Try again.")),
            Self::NameTaken => ("name_taken", None),
            Self::ReadOnly => {
                ("store_read_only", Some("Point CLEARINGS_HOME at a writable folder."))
            }
            Self::Locked => ("store_locked", Some("Try again in a moment.")),
            Self::Newer { .. } => ("store_newer", Some("Upgrade Clearings.")),
            Self::Damaged(_) => {
                ("store_damaged", Some("Use `clearings restore FILE` with a backup."))
            }
            Self::BadBackup(_) => ("bad_request", Some("Give a file made by `clearings backup`.")),
            Self::Other(_) => ("store_failed", None),
        };
        (code, hint.map(str::to_owned))
    }
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> Self {
        Self::Other(error.into())
    }
}
