//! Finding routines: ranked search, and the hints that put one before an agent when it is wanted.
//!
//! A store's full-text index only narrows the library to candidates. They are ranked here, together
//! with the built-in routines, so a score means the same in a library of any size.

mod hints;
mod rank;
mod words;

use serde::Serialize;

pub use self::hints::Conversation;
use self::rank::{Query, Strictness};
use crate::library::Found;
use crate::{
    Error, Library, Listing, Project, Routine, RoutineId, RoutineName, StoreError, Terms,
    Timestamp, builtin,
};

/// The part of a store that finds routines and remembers which were offered.
pub trait DiscoveryStore {
    /// Up to `limit` of the routines that `project` can call, picked as `pick` says, and beyond
    /// those any that bears one of the names in `also`. None that another one hides.
    fn shelf(
        &self,
        project: &str,
        pick: Pick<'_>,
        limit: u32,
        also: &[&str],
    ) -> Result<Shelf, StoreError>;

    /// Keeps offers. A reuse of the routine within [`Offer::WINDOW_MS`] then marks its latest as used.
    fn record_offers(&self, project: &str, offers: &[Offer]) -> Result<(), StoreError>;

    /// A project's offers, oldest first; only those of `conversation`, when that is given.
    fn offers(&self, project: &str, conversation: Option<&str>) -> Result<Vec<Offer>, StoreError>;
}

/// Which routines a [`Shelf`] should hold.
#[derive(Clone, Copy, Debug)]
pub enum Pick<'a> {
    /// Those whose name, description or fields have the most and the rarest of these words.
    Matching {
        /// Each entry is one word with those that may stand for it. Any form of a word matches.
        words: &'a [Vec<&'a str>],
        /// Whether an entry's first word also matches as the start of a longer one.
        prefixes: bool,
    },
    /// The most reused, then the newest.
    MostUsed,
}

/// Candidates, and what is needed to rank them.
#[derive(Clone, Debug, Default)]
pub struct Shelf {
    /// Stored routines with their active terms, in the order picked.
    pub routines: Vec<(Routine, Terms)>,
    /// The routines, built-in ones included, that the project has paused.
    pub paused: Vec<RoutineId>,
    /// For [`Pick::MostUsed`], the routines that the project has reused, most often first.
    pub reused: Vec<RoutineId>,
}

/// When a routine was put before an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Moment {
    /// In the index that opens a conversation, whatever it is about.
    Start,
    /// As a match for a prompt.
    Prompt,
}

/// A routine that the hook put before an agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
pub struct Offer {
    /// The client's id of the conversation.
    pub conversation: String,
    /// The routine.
    pub routine: RoutineId,
    /// Its name at the time.
    pub name: RoutineName,
    /// At which point of the conversation.
    pub moment: Moment,
    /// When.
    pub at: Timestamp,
    /// Its share of the text that was added to the agent's context.
    pub bytes: u32,
    /// The run that reused the routine soon afterwards, if one did.
    pub used_by: Option<String>,
}

impl Offer {
    /// How long after an offer a reuse is put down to it. Calls carry no conversation's id.
    pub const WINDOW_MS: i64 = 3_600_000;
}

/// A routine with all that it takes to rank it and to call it.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) id: RoutineId,
    pub(crate) listing: Listing,
    pub(crate) terms: Terms,
}

impl Library {
    /// The routines that fit `query`, best first.
    pub(crate) fn search(&self, project: &Project, query: &str) -> Result<Vec<Entry>, Error> {
        self.ranked(project, &Query::new(query, Strictness::Search), u32::MAX)
    }

    fn ranked(&self, project: &Project, query: &Query, limit: u32) -> Result<Vec<Entry>, Error> {
        let words = query.spellings();
        if words.is_empty() {
            return Ok(Vec::new());
        }
        let pick = Pick::Matching { words: &words, prefixes: query.takes_prefixes() };
        Ok(query.rank(self.entries(project, pick, limit)?))
    }

    /// The project's most reused routines, then its newest, then the built-in ones.
    pub(crate) fn most_useful(&self, project: &Project, limit: u32) -> Result<Vec<Entry>, Error> {
        self.entries(project, Pick::MostUsed, limit)
    }

    /// What was offered to agents in this project lately, oldest first, and what came of it.
    pub fn offers(&self, project: &Project) -> Result<Vec<Offer>, Error> {
        Ok(self.store.offers(&project.id, None)?)
    }

    fn entries(&self, project: &Project, pick: Pick<'_>, limit: u32) -> Result<Vec<Entry>, Error> {
        let starters: Vec<_> = builtin::outlines().collect();
        let names: Vec<_> = starters.iter().map(|draft| draft.name.as_str()).collect();
        let Shelf { routines, paused, reused } =
            self.store.shelf(&project.id, pick, limit, &names)?;
        let mut entries: Vec<_> = (routines.into_iter())
            .map(|(routine, terms)| {
                let found = Found::stored(routine, project, &paused);
                Entry { listing: Listing::from(&found), id: found.routine.id, terms }
            })
            .collect();
        for draft in starters {
            if entries.iter().all(|entry| entry.listing.name != draft.name) {
                let id = RoutineId::builtin(&draft.name);
                let listing = Listing::builtin(draft.name, draft.description, paused.contains(&id));
                entries.push(Entry { id, listing, terms: draft.contract.terms });
            }
        }
        entries.sort_by_cached_key(|entry| {
            reused.iter().position(|id| *id == entry.id).unwrap_or(usize::MAX)
        });
        Ok(entries)
    }
}
