//! One trial: one case in one arm, and how it is judged.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Case, Conditions, Setup, Workload};
use crate::json::abridge;
use crate::usage::{Act, Clocks, Ledger, Prices, Sum, Totals, once};
use crate::{Cancel, Error, Expected, Outcome};

/// The port to a real coding client.
pub trait Lab {
    /// What the trials would run on. Refused if the client is not there. No model is asked.
    fn conditions(&self, setup: &Setup) -> Result<Conditions, Error>;

    /// Runs one trial in a fresh copy of its project. An error means that the lab failed, not the agent.
    fn attempt(
        &self,
        setup: &Setup,
        trial: &Assignment<'_>,
        cancel: &Cancel,
    ) -> Result<Attempt, Error>;
}

/// How the agent is equipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arm {
    /// With nothing, and free to batch calls and write helpers.
    Ordinary,
    /// With a saved script, which the project's notes mention.
    Script,
    /// With Clearings as `setup` installs it. Nothing tells it to use that.
    Clearings,
}

impl Arm {
    /// Every arm.
    pub const ALL: [Self; 3] = [Self::Ordinary, Self::Script, Self::Clearings];
}

impl fmt::Display for Arm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ordinary => "ordinary",
            Self::Script => "script",
            Self::Clearings => "clearings",
        })
    }
}

/// A trial that is to be run.
#[derive(Clone, Copy, Debug)]
pub struct Assignment<'a> {
    /// Its workload.
    pub workload: &'a Workload,
    /// Its case's name.
    pub name: &'a str,
    /// Its case.
    pub case: &'a Case,
    /// Its arm.
    pub arm: Arm,
    /// Which repeat of the case it is, from 1.
    pub repeat: usize,
}

/// How a client's last run in a trial ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With an answer.
    Answered,
    /// With this error.
    Failed(String),
    /// It was stopped at the time limit.
    TimedOut,
}

/// What a lab saw of a trial.
#[derive(Clone, Debug)]
pub struct Attempt {
    /// The agent's last message in each round that it finished.
    pub answers: Vec<String>,
    /// How it ended.
    pub ending: Ending,
    /// How long the client ran.
    pub wall_ms: f64,
    /// The machine's load average at the start.
    pub load: Option<f64>,
    /// Its transcripts, with their steps.
    pub ledgers: Vec<Ledger>,
    /// Whether the trial's own library recorded a run.
    pub ran_routine: bool,
}

/// What a trial came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Every answer was exactly right.
    Correct,
    /// One was not, or was not complete.
    Wrong,
    /// The client failed.
    Failed,
    /// The time ran out.
    TimedOut,
}

/// A finished trial.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// Its workload.
    pub workload: String,
    /// Its case.
    pub case: String,
    /// Its arm.
    pub arm: Arm,
    /// Which repeat of the case it was, from 1.
    pub repeat: usize,
    /// How many times the task was to be done in it.
    pub rounds: usize,
    /// What it came to.
    pub verdict: Verdict,
    /// Why it was not correct.
    pub detail: Option<String>,
    /// Whether the agent used the script or Clearings; none in the ordinary arm.
    pub selected: Option<bool>,
    /// Its round trips and counters.
    pub totals: Totals,
    /// All its tokens, each counted once; unknown if any went unreported.
    pub tokens: Option<u64>,
    /// Their cost at the stated prices.
    pub usd: Option<f64>,
    /// Where the time went.
    pub clocks: Clocks,
    /// How long the client ran.
    pub wall_ms: f64,
    /// The machine's load average at the start.
    pub load: Option<f64>,
}

impl Assignment<'_> {
    pub(super) fn judge(&self, attempt: &Attempt, setup: &Setup, prices: &Prices) -> Trial {
        let (mut sum, mut clocks, mut usd) = (Sum::default(), Clocks::default(), Some(0.0));
        for (ledger, trip) in once::trips(&attempt.ledgers) {
            sum.add(&trip.counters);
            clocks.add(trip);
            let cost = ledger
                .name(trip.model)
                .and_then(|model| prices.usd(ledger.client, model, &trip.counters));
            usd = usd.zip(cost).map(|(before, more)| before + more);
        }
        let totals = sum.totals();
        let is_known = totals.responses > 0
            && attempt.ledgers.iter().all(|ledger| ledger.problems.is_empty())
            && ["input", "output"].iter().all(|name| !totals.unreported.contains_key(*name));
        let mut rounds = self.case.rounds.iter().zip(&attempt.answers).zip(1..);
        let mistake = rounds.find_map(|((round, answer), n)| {
            Some(format!("Answer {n} {}", mistake(&round.expected, answer)?))
        });
        let (verdict, detail) = match (&attempt.ending, mistake) {
            (Ending::Failed(cause), _) => (Verdict::Failed, Some(abridge(cause, 300))),
            (Ending::TimedOut, _) => {
                (Verdict::TimedOut, Some(format!("It was stopped after {} s.", setup.timeout_s)))
            }
            (Ending::Answered, None) => (Verdict::Correct, None),
            (Ending::Answered, mistake) => (Verdict::Wrong, mistake),
        };
        Trial {
            workload: self.workload.name.clone(),
            case: self.name.to_owned(),
            arm: self.arm,
            repeat: self.repeat,
            rounds: self.case.rounds.len(),
            verdict,
            detail,
            selected: self.selected(attempt),
            tokens: is_known.then(|| totals.counters.total(setup.client)),
            usd: usd.filter(|_| is_known),
            totals,
            clocks,
            wall_ms: attempt.wall_ms,
            load: attempt.load,
        }
    }

    fn selected(&self, attempt: &Attempt) -> Option<bool> {
        let turns = attempt.ledgers.iter().flat_map(|ledger| &ledger.turns);
        let names_script =
            |command: &str| self.workload.scripts().any(|(path, _)| command.contains(path));
        let mut acts = turns.flat_map(|turn| &turn.steps).map(|step| &step.act);
        match self.arm {
            Arm::Ordinary => None,
            Arm::Script => {
                Some(acts.any(|act| matches!(act, Act::Shell(command) if names_script(command))))
            }
            Arm::Clearings => Some(attempt.ran_routine),
        }
    }
}

/// What is wrong with an answer. Words or a fence around its JSON are no mistake.
fn mistake(expected: &Expected, answer: &str) -> Option<String> {
    let json = answer.rsplit("```").find_map(|part| part.get(part.find('{')?..=part.rfind('}')?));
    let given = match json.map(serde_json::from_str) {
        Some(Ok(Expected::Completed { output })) => Outcome::Completed { output },
        Some(Ok(Expected::NeedsAgent { context, .. })) => {
            Outcome::NeedsAgent { reason: String::new(), context: context.unwrap_or_default() }
        }
        _ => return Some(format!("is not in the required form: {}", abridge(answer, 120))),
    };
    let difference = expected.difference(&given)?;
    let [expected, actual] = [difference.expected, difference.actual]
        .map(|value| value.map_or("nothing".to_owned(), |value| abridge(&value.to_string(), 120)));
    Some(format!("has {actual} at {}, not {expected}.", difference.path))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_whole_exact_answer_is_right() {
        let expected = Expected::Completed { output: json!({"n": 2, "names": ["a", "b"]}) };
        let check = |output: &str| {
            mistake(
                &expected,
                &format!(r#"Here: ```json {{"status": "completed", "output": {output}}} ```"#),
            )
        };
        assert_eq!(check(r#"{"names": ["a", "b"], "n": 2.0}"#), None);
        assert!(check(r#"{"n": 2, "names": ["a"]}"#).unwrap().contains("/output/names"));
        assert!(check(r#"{"n": 2}"#).is_some());
        assert!(mistake(&expected, r#"{"status": "needs_agent"}"#).unwrap().contains("/status"));
        assert!(mistake(&expected, "} two {").unwrap().contains("required form"));
    }
}
