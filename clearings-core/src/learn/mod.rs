//! Finding what is worth saving, with no model: repeated work in transcripts, and trouble in runs.

mod cluster;
mod command;
mod excerpt;
mod mine;
mod programs;
mod schedule;
mod script;
mod sequence;
mod trouble;

use serde::Serialize;

pub use self::schedule::{Interval, LearnStore, Mined, Schedule};
pub use self::trouble::{ExampleOffer, Regression};
use crate::authoring::{Compose, Review, Share, Watch};
use crate::usage::{Client, Detail, Sources};
use crate::{Error, Library, Project, RoutineName, Timestamp};

/// What a project could learn.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LearnReport {
    /// Repeated work, costliest first.
    pub candidates: Vec<Candidate>,
    /// Handoffs and failures that recur, and would make good examples.
    pub examples: Vec<ExampleOffer>,
    /// Active versions that fail a captured call which the version before passes.
    pub regressions: Vec<Regression>,
    /// When mining runs by itself.
    pub schedule: Schedule,
    /// What was read.
    #[serde(flatten)]
    pub sources: Sources,
}

/// A kind of repeated work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A shell pipeline.
    Command,
    /// A program written inline.
    Script,
    /// Reading the same kinds of files, then answering.
    Sequence,
}

/// Read-only work that was done again and again.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Candidate {
    /// Its rank, from 1.
    pub number: usize,
    /// Stays the same while its rank changes.
    pub id: String,
    /// What kind of work it is.
    pub kind: Kind,
    /// What its occurrences have in common.
    pub summary: String,
    /// In how many separate requests it was done.
    pub occurrences: usize,
    /// In how many conversations.
    pub conversations: usize,
    /// The responses that made its calls or read their results.
    pub round_trips: usize,
    /// All the tokens of those responses. It is what the work cost, not what a routine would save.
    pub tokens: u64,
    /// An existing routine that seems to do this work.
    pub routine: Option<RoutineName>,
    /// A few occurrences, redacted.
    pub evidence: Vec<Occurrence>,
}

/// One time that some work was done.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Occurrence {
    /// The client that did it.
    pub client: Client,
    /// The transcript.
    pub path: String,
    /// When.
    pub at: Option<Timestamp>,
    /// How the request began.
    pub prompt: String,
    /// The calls, without their results.
    pub steps: Vec<String>,
}

impl Candidate {
    /// All that drafting it sends to a model. Show this before drafting.
    pub fn excerpts(&self) -> Vec<String> {
        let excerpt = |it: &Occurrence| format!("Request: {}\n{}", it.prompt, it.steps.join("\n"));
        self.evidence.iter().map(excerpt).collect()
    }
}

impl Library {
    /// Mines a project's transcripts and runs. No model is asked and nothing is changed.
    pub fn learn(&self, project: &Project) -> Result<LearnReport, Error> {
        let found = self.ledgers(project, Detail::Steps);
        let mut candidates = mine::candidates(&found.ledgers, &self.redactor);
        for candidate in &mut candidates {
            candidate.routine = self.routine_for(project, candidate)?;
        }
        let (examples, regressions) = self.troubles(project)?;
        let (schedule, sources) = (self.schedule(project)?, Sources::from(&found));
        Ok(LearnReport { candidates, examples, regressions, schedule, sources })
    }

    /// Sends a candidate's excerpts through compose. The result waits for approval.
    pub fn draft_candidate(
        &self,
        project: &Project,
        candidate: &Candidate,
        share: Share,
        watch: &Watch<'_>,
    ) -> Result<Review, Error> {
        let intent = "Do the repeated, read-only work that the excerpts show, \
            with the paths and values that differ between them as input.";
        let (intent, excerpts) = (intent.to_owned(), candidate.excerpts());
        self.compose(project, &Compose { intent, excerpts, share, ..Compose::default() }, watch)
    }

    /// The routine that the hook would have offered for most of the requests and their calls.
    fn routine_for(
        &self,
        project: &Project,
        candidate: &Candidate,
    ) -> Result<Option<RoutineName>, Error> {
        let mut names = Vec::new();
        for Occurrence { prompt, .. } in &candidate.evidence {
            let fitting = self.fitting(project, &format!("{prompt} {}", candidate.summary))?;
            names.extend(fitting.into_iter().next().map(|entry| entry.listing.name));
        }
        let votes = |name| names.iter().filter(|other| *other == name).count();
        Ok(names.iter().find(|name| 2 * votes(*name) > candidate.evidence.len()).cloned())
    }
}
