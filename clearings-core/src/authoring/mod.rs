//! Growing routines by example: proposals, the models that write them and what those may spend.
//!
//! [`Library::propose`], [`Library::compose`] and [`Library::stage`] gather evidence and stage a
//! proposal. [`Library::review`] reads it, and [`Library::approve`] activates it by digest. Only the
//! first two, and the provider check, ever reach a [`Connector`].
//!
//! [`Library::propose`]: crate::Library::propose
//! [`Library::compose`]: crate::Library::compose
//! [`Library::stage`]: crate::Library::stage
//! [`Library::review`]: crate::Library::review
//! [`Library::approve`]: crate::Library::approve

mod allowance;
mod approve;
mod blueprint;
mod compose;
mod conformance;
mod connection;
mod job;
mod model;
mod prompt;
mod proposal;
mod propose;
mod replay;
mod reply;
mod requirements;
mod review;
mod secrets;
mod shift;
mod stage;
mod write;

pub use self::allowance::{Allowance, Charge, LedgerStore, RoutineSpending, Share, Spent, Task};
pub use self::approve::Approved;
pub use self::blueprint::Blueprint;
pub use self::compose::Compose;
pub use self::conformance::ProviderCheck;
pub use self::connection::{AuthoringStatus, Connection, ConnectionKind, Price, Settings};
pub use self::job::{Progress, Watch};
pub use self::model::{Connector, ModelFailure, ModelFault, ModelReply, ModelRequest, TokenUsage};
pub use self::proposal::{Author, Proposal, ProposalState, ProposalStore, StoredProposal};
pub use self::propose::Propose;
pub use self::replay::{ChangedAnswer, Replay};
pub use self::review::{ProposalListing, Review, ReviewedExample};
pub(crate) use self::secrets::holds_token;
pub use self::stage::Stage;
use crate::{Error, Refusal};

/// A refusal with a code of its own.
fn refuse(code: &str, message: impl Into<String>, hint: impl Into<String>) -> Error {
    let (message, hint) = (message.into(), Some(hint.into()).filter(|hint| !hint.is_empty()));
    Error::Authoring(Refusal { code: code.to_owned(), message, hint })
}

/// Names as a sentence quotes them.
fn quoted(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
