//! Mining on a schedule, which is off until a person turns it on.

use serde::{Deserialize, Serialize};

use crate::authoring::{Share, Watch};
use crate::timestamp::DAY_MS;
use crate::{Digest, Error, Library, Project, RoutineId, StoreError, Timestamp};

/// Keeps what learning needs.
pub trait LearnStore {
    /// A project's schedule.
    fn schedule(&self, project: &str) -> Result<Schedule, StoreError>;

    /// Changes a project's schedule, with no other change in between, and gives it afterwards.
    fn edit_schedule(
        &self,
        project: &str,
        edit: &mut dyn FnMut(&mut Schedule),
    ) -> Result<Schedule, StoreError>;

    /// The digest of the version of a routine that has this number.
    fn version_digest(&self, routine: &RoutineId, number: u32) -> Result<Digest, StoreError>;
}

/// How often mining runs by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Interval {
    /// Never.
    #[default]
    Off,
    /// Once a day.
    Daily,
    /// Once a week.
    Weekly,
}

/// A project's schedule, and what came of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Schedule {
    /// How often.
    pub every: Interval,
    /// Whether the best new candidate is also drafted, within half of the allowance.
    pub drafts: bool,
    /// When it last started.
    pub started: Option<Timestamp>,
    /// What it last found.
    pub last: Option<Mined>,
    /// The ids of the candidates that it has drafted. None is drafted twice.
    pub drafted: Vec<String>,
}

/// What one scheduled run found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mined {
    /// How many candidates.
    pub candidates: usize,
    /// How many regressions.
    pub regressions: usize,
    /// The proposal that it staged.
    pub proposal: Option<String>,
    /// Why it staged none although it tried.
    pub error: Option<String>,
}

impl Schedule {
    fn is_due(&self, now: Timestamp) -> bool {
        let days = match self.every {
            Interval::Off => return false,
            Interval::Daily => 1,
            Interval::Weekly => 7,
        };
        // A start in the future means that the clock was wrong then.
        self.started.is_none_or(|started| !(0..days * DAY_MS).contains(&(now.0 - started.0)))
    }
}

impl Library {
    /// A project's schedule.
    pub fn schedule(&self, project: &Project) -> Result<Schedule, Error> {
        Ok(self.store.schedule(&project.id)?)
    }

    /// Sets how often mining runs, and whether it drafts. Only a person may ask.
    pub fn set_schedule(
        &self,
        project: &Project,
        every: Interval,
        drafts: bool,
    ) -> Result<Schedule, Error> {
        let drafts = drafts && every != Interval::Off;
        Ok(self
            .store
            .edit_schedule(&project.id, &mut |it| (it.every, it.drafts) = (every, drafts))?)
    }

    /// Whether mining is due. This is one read, and cheap enough for the hook.
    pub fn is_mining_due(&self, project: &Project) -> Result<bool, Error> {
        Ok(self.schedule(project)?.is_due(self.clock.now()))
    }

    /// Mines if that is due and no other process has just begun to.
    pub fn mine_if_due(&self, project: &Project) -> Result<Option<Mined>, Error> {
        let (now, mut is_due) = (self.clock.now(), false);
        let schedule = self.store.edit_schedule(&project.id, &mut |schedule| {
            is_due = schedule.is_due(now);
            schedule.started = if is_due { Some(now) } else { schedule.started };
        })?;
        if !is_due {
            return Ok(None);
        }
        let report = self.learn(project)?;
        let (candidates, regressions) = (report.candidates.len(), report.regressions.len());
        let mut mined = Mined { candidates, regressions, ..Mined::default() };
        let mut wanted =
            report.candidates.iter().filter(|it| schedule.drafts && it.routine.is_none());
        let mut drafted = None;
        if let Some(candidate) = wanted.find(|it| !schedule.drafted.contains(&it.id)) {
            match self.draft_candidate(project, candidate, Share::Half, &Watch::default()) {
                Ok(review) => (mined.proposal, drafted) = (Some(review.id), Some(&candidate.id)),
                Err(error) => mined.error = Some(error.to_string()),
            }
        }
        self.store.edit_schedule(&project.id, &mut |schedule| {
            schedule.drafted.extend(drafted.cloned());
            schedule.last = Some(mined.clone());
        })?;
        Ok(Some(mined))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mining_is_due_once_an_interval_and_never_by_default() {
        let due = |every, days: i64| {
            let schedule = Schedule { every, started: Some(Timestamp(0)), ..Schedule::default() };
            schedule.is_due(Timestamp(days * DAY_MS))
        };
        assert!(!Schedule::default().is_due(Timestamp(0)) && !due(Interval::Off, 99));
        assert_eq!([0, 1].map(|days| due(Interval::Daily, days)), [false, true]);
        assert_eq!([6, 7, -1].map(|days| due(Interval::Weekly, days)), [false, true, true]);
    }
}
