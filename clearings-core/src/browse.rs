//! Reads for a page that stays open, each as quick in a huge library as in a small one.

use serde::Serialize;

use crate::library::Found;
use crate::timestamp::DAY_MS;
use crate::{
    Counts, Digest, Error, Library, Listing, Origin, Project, Purpose, RoutineId, StoreError,
    Timestamp, builtin,
};

/// How many days an [`Activity`] covers.
const DAYS: i64 = 30;
/// How many calls an [`Activity`] lists.
const CALLS: u32 = 12;

/// The part of a [`Store`](crate::Store) that answers without loading the whole library.
pub trait BrowseStore {
    /// The stored routines that `project` can call and `search` asks for: those whose name holds
    /// the first word, then the rest; within each, its own first, then by name.
    fn listings(&self, project: &str, search: &Search) -> Result<Vec<Listing>, StoreError>;

    /// A project's latest calls of a routine, newest first.
    fn calls(
        &self,
        project: &str,
        routine: &RoutineId,
        limit: u32,
    ) -> Result<Vec<CallSummary>, StoreError>;

    /// The days from `since` on which one contract of a routine was called: in one project, or in all.
    fn days(
        &self,
        routine: &RoutineId,
        contract: &Digest,
        project: Option<&str>,
        since: Timestamp,
    ) -> Result<Vec<Day>, StoreError>;

    /// Text that differs whenever a routine, a pause, a proposal or the runs have changed.
    fn marker(&self, project: &str) -> Result<String, StoreError>;
}

/// Which routines to list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Search {
    /// Lower-case text that the name or description must hold; at most [`Search::MAX_WORDS`].
    pub words: Vec<String>,
    /// How many matches to pass over.
    pub offset: u32,
    /// The most matches to give.
    pub limit: u32,
}

impl Search {
    /// The most words that a search has.
    pub const MAX_WORDS: usize = 8;

    fn matches(&self, name: &str, description: &str) -> bool {
        let text = format!("{name} {description}").to_lowercase();
        self.words.iter().all(|word| text.contains(word))
    }
}

/// A part of the library.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Page {
    /// The routines. Built-in ones end the last page.
    pub routines: Vec<Listing>,
    /// The offset of the next page, if there is one.
    pub next: Option<u32>,
}

/// A run without its bulk.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CallSummary {
    /// The run's id.
    pub run: String,
    /// When it started.
    pub at: Timestamp,
    /// The version that ran.
    pub version: u32,
    /// Why the call was made.
    pub purpose: Purpose,
    /// How it ended.
    pub status: String,
    /// From the request to the validated answer.
    pub elapsed_ms: f64,
    /// The start of the input's JSON text; none when the record is too large to look into quickly.
    pub input: Option<String>,
}

/// The calls of one day, in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Day {
    /// The day's start.
    pub day: Timestamp,
    /// Its calls, by purpose.
    #[serde(flatten)]
    pub counts: Counts<u64>,
}

/// How a routine has been used lately.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Activity {
    /// Calls of the current contract on each of the last 30 days, ending today.
    pub days: Vec<Day>,
    /// This project's latest calls, newest first.
    pub calls: Vec<CallSummary>,
}

impl Library {
    /// Up to `limit` stored routines from `offset`, of those that hold every word of `query`.
    pub fn browse(
        &self,
        project: &Project,
        query: &str,
        offset: u32,
        limit: u32,
    ) -> Result<Page, Error> {
        let words: Vec<_> = query.split_whitespace().map(str::to_lowercase).collect();
        if words.len() > Search::MAX_WORDS {
            let message = format!("A search has at most {} words.", Search::MAX_WORDS);
            return Err(Error::bad_request(message));
        }
        // One more than is wanted tells whether there is a next page.
        let search = Search { words, offset, limit: limit.saturating_add(1) };
        let mut routines = self.store.listings(&project.id, &search)?;
        if routines.len() > limit as usize {
            routines.pop();
            return Ok(Page { routines, next: Some(offset.saturating_add(limit)) });
        }
        for draft in
            builtin::outlines().filter(|it| search.matches(it.name.as_str(), &it.description))
        {
            let namesakes = self.store.catalogue(&project.id, Some(&draft.name))?;
            if namesakes.routines.iter().all(|routine| routine.head.removed) {
                routines.push(Listing::from(&Found::builtin(draft, &namesakes.paused)));
            }
        }
        Ok(Page { routines, next: None })
    }

    /// A routine's latest calls, and its use over time.
    pub fn activity(&self, project: &Project, name: &str) -> Result<Activity, Error> {
        let (Found { routine, origin, .. }, _) = self.find(project, name)?;
        let first = self.clock.now().0.div_euclid(DAY_MS) - (DAYS - 1);
        let only = (origin == Origin::Builtin).then_some(project.id.as_str());
        let used =
            self.store.days(&routine.id, &routine.contract, only, Timestamp(first * DAY_MS))?;
        let days = (first..first + DAYS).map(|day| Timestamp(day * DAY_MS)).map(|day| {
            let quiet = Day { day, counts: Counts::default() };
            used.iter().find(|it| it.day == day).copied().unwrap_or(quiet)
        });
        Ok(Activity {
            days: days.collect(),
            calls: self.store.calls(&project.id, &routine.id, CALLS)?,
        })
    }

    /// Differs whenever something that a page shows may have changed, whichever process changed it.
    pub fn change_marker(&self, project: &Project) -> Result<Digest, Error> {
        Ok(Digest::of(&(self.store.marker(&project.id)?, self.clock.now().0.div_euclid(DAY_MS))))
    }
}
