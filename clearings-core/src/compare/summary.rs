//! What an experiment shows. Every trial is in it, whatever came of it.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::{Arm, Conditions, Plan, Setup, Spread, Trial, Verdict, Workload};
use crate::usage::{Clocks, Counters};

/// An experiment's results.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CompareReport {
    /// What was the same in every trial.
    pub setup: Setup,
    /// What they ran on.
    pub conditions: Conditions,
    /// Each workload's results.
    pub workloads: Vec<WorkloadReport>,
    /// Every trial, in the order that they ran.
    pub trials: Vec<Trial>,
}

/// One workload's results.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WorkloadReport {
    /// The workload.
    pub name: String,
    /// Each arm's.
    pub arms: BTreeMap<Arm, ArmReport>,
    /// Clearings against each of the other two arms.
    pub against: BTreeMap<Arm, Payoff>,
}

/// One arm's trials of one workload.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ArmReport {
    /// How many there were.
    pub trials: usize,
    /// How many were exactly right.
    pub correct: usize,
    /// How many gave another answer.
    pub wrong: usize,
    /// How many ended in the client's error.
    pub failed: usize,
    /// How many ran out of time.
    pub timed_out: usize,
    /// In how many the script, or Clearings, went unused; none in the ordinary arm.
    pub never_selected: Option<usize>,
    /// Responses in a trial.
    pub round_trips: Option<Spread>,
    /// All tokens in a trial, each counted once.
    pub tokens: Option<Spread>,
    /// Each of the provider's counters.
    pub counters: BTreeMap<&'static str, Option<Spread>>,
    /// The cost at the stated prices.
    pub usd: Option<Spread>,
    /// How long the client ran.
    pub wall_ms: Option<Spread>,
    /// Where the time went, in all the trials together.
    pub clocks: Clocks,
}

/// Whether Clearings pays, against another arm.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Payoff {
    /// Tokens saved each time the task is done, over trials paired by case. Below zero is a loss.
    pub saved_tokens: Option<Spread>,
    /// The 95% confidence interval of their mean.
    pub interval: Option<[f64; 2]>,
    /// After how many calls the saving has paid for the authoring.
    pub break_even: BreakEven,
}

/// When a routine has paid for itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum BreakEven {
    /// After this many calls.
    Calls(u64),
    /// Never, for this reason.
    Never(&'static str),
    /// The trials do not tell, for this reason.
    Unknown(&'static str),
}

impl fmt::Display for Payoff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Spread { mean, .. }) = self.saved_tokens {
            write!(
                f,
                "{:.0} {} tokens a call",
                mean.abs(),
                if mean < 0.0 { "more" } else { "fewer" }
            )?;
            if let Some([low, high]) = self.interval {
                write!(f, " (saving {low:.0} to {high:.0} at 95%)")?;
            }
            f.write_str(". ")?;
        }
        match self.break_even {
            BreakEven::Calls(calls) => write!(f, "It breaks even at call {calls}."),
            BreakEven::Never(reason) => write!(f, "It never breaks even: {reason}."),
            BreakEven::Unknown(reason) => write!(f, "Break-even is unknown: {reason}."),
        }
    }
}

impl CompareReport {
    pub(super) fn of(plan: &Plan, trials: Vec<Trial>) -> Self {
        let report = |workload: &Workload| {
            let of = |arm| -> Vec<_> {
                trials.iter().filter(|it| it.workload == workload.name && it.arm == arm).collect()
            };
            let against = |arm| {
                // What the other arm already has is not held against it.
                (arm, Payoff::of(&of(Arm::Clearings), &of(arm), workload.authoring_tokens()))
            };
            WorkloadReport {
                name: workload.name.clone(),
                arms: Arm::ALL.map(|arm| (arm, ArmReport::of(&of(arm)))).into(),
                against: [Arm::Ordinary, Arm::Script].map(against).into(),
            }
        };
        let workloads = plan.workloads.iter().map(report).collect();
        Self { setup: plan.setup.clone(), conditions: plan.conditions.clone(), workloads, trials }
    }
}

impl ArmReport {
    fn of(trials: &[&Trial]) -> Self {
        let count = |verdict| trials.iter().filter(|it| it.verdict == verdict).count();
        let spread = |measure: &dyn Fn(&Trial) -> Option<f64>| {
            Spread::of(trials.iter().filter_map(|it| measure(it)))
        };
        let counter = |index: usize| {
            spread(&|it| {
                it.totals.counters.values()[index].filter(|_| it.tokens.is_some()).map(|n| n as f64)
            })
        };
        Self {
            trials: trials.len(),
            correct: count(Verdict::Correct),
            wrong: count(Verdict::Wrong),
            failed: count(Verdict::Failed),
            timed_out: count(Verdict::TimedOut),
            never_selected: trials
                .iter()
                .map(|it| it.selected.map(|used| usize::from(!used)))
                .sum(),
            round_trips: spread(&|it| Some(it.totals.responses as f64)),
            tokens: spread(&|it| it.tokens.map(|n| n as f64)),
            counters: Counters::NAMES.into_iter().zip((0..).map(counter)).collect(),
            usd: spread(&|it| it.usd),
            wall_ms: spread(&|it| Some(it.wall_ms)),
            clocks: trials.iter().fold(Clocks::default(), |sum, it| sum.plus(&it.clocks)),
        }
    }
}

impl Payoff {
    /// `own` and `other` hold the same cases in the same order.
    fn of(own: &[&Trial], other: &[&Trial], authoring_tokens: Option<u64>) -> Self {
        let pairs = || own.iter().zip(other);
        let saved = |(own, other): (&&Trial, &&Trial)| {
            Some((other.tokens? as f64 - own.tokens? as f64) / own.rounds as f64)
        };
        let saved_tokens = Spread::of(pairs().filter_map(saved));
        let interval = saved_tokens.and_then(|it| it.interval());
        let correct =
            |trials: &[&Trial]| trials.iter().filter(|it| it.verdict == Verdict::Correct).count();
        let break_even = match (saved_tokens, interval, authoring_tokens) {
            _ if correct(own) < correct(other) => BreakEven::Never("it is right less often"),
            _ if correct(own) == 0 => BreakEven::Unknown("neither arm was ever right"),
            _ if own.iter().all(|it| it.selected != Some(true)) => {
                BreakEven::Never("it was never selected")
            }
            (Some(saved), ..) if saved.mean <= 0.0 => BreakEven::Never("it saves no tokens"),
            (None, ..) => BreakEven::Unknown("no tokens were reported"),
            (Some(saved), Some([low, _]), Some(cost)) if low > 0.0 => {
                BreakEven::Calls(calls(cost, saved.mean))
            }
            (_, Some([low, _]), None) if low > 0.0 => {
                BreakEven::Unknown("the workload gives no `authoring_tokens`")
            }
            _ => BreakEven::Unknown("the saving is within the noise"),
        };
        Self { saved_tokens, interval, break_even }
    }
}

#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "it is whole and positive"
)]
fn calls(cost: u64, saved: f64) -> u64 {
    (cost as f64 / saved).ceil().max(1.0) as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::usage::Sum;

    fn trials(tokens: [u64; 3], verdict: Verdict, selected: bool) -> [Trial; 3] {
        tokens.map(|tokens| Trial {
            workload: String::new(),
            case: String::new(),
            arm: Arm::Clearings,
            repeat: 1,
            rounds: 1,
            verdict,
            detail: None,
            selected: Some(selected),
            totals: Sum::default().totals(),
            tokens: Some(tokens),
            usd: None,
            clocks: Clocks::default(),
            wall_ms: 0.0,
            load: None,
        })
    }

    #[test]
    fn only_a_clear_saving_by_a_chosen_and_correct_routine_breaks_even() {
        let other = trials([1000; 3], Verdict::Correct, true);
        let payoff =
            |own: [Trial; 3], cost| Payoff::of(&own.each_ref(), &other.each_ref(), cost).break_even;
        let right = |tokens| trials(tokens, Verdict::Correct, true);
        assert_eq!(payoff(right([590, 600, 610]), Some(1000)), BreakEven::Calls(3));
        std::assert_matches!(payoff(right([590, 600, 610]), None), BreakEven::Unknown(_));
        std::assert_matches!(payoff(right([100, 900, 1500]), Some(0)), BreakEven::Unknown(_));
        for own in [
            right([1100; 3]),
            trials([1; 3], Verdict::Wrong, true),
            trials([1; 3], Verdict::Correct, false),
        ] {
            std::assert_matches!(payoff(own, Some(0)), BreakEven::Never(_));
        }
    }
}
