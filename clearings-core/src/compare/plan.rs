//! Every trial of an experiment, in an order that is fixed before the first.

use serde::{Deserialize, Serialize};

use super::{Arm, Assignment, CompareReport, Lab, Trial, Workload};
use crate::usage::{Client, Prices};
use crate::{Cancel, Digest, Error};

/// What is the same in every trial.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Setup {
    /// The client.
    pub client: Client,
    /// Its model.
    pub model: String,
    /// Its reasoning effort.
    pub effort: String,
    /// How often each case is run in each arm.
    pub repeats: usize,
    /// How long the client may take over one prompt.
    pub timeout_s: u32,
}

/// What the trials ran on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    /// The client's own account of its version.
    pub client_version: String,
    /// The release of Clearings.
    pub clearings_version: String,
    /// The operating system and the processor's architecture.
    pub system: String,
    /// The processor.
    pub processor: Option<String>,
    /// How many of its cores could be used.
    pub cores: usize,
    /// What the agent was allowed, in every arm.
    pub permissions: String,
}

/// Keeps finished trials.
pub trait Journal {
    /// The trials that are kept, oldest first. Refused if they are those of another plan.
    fn trials(&self, plan: &Digest) -> Result<Vec<Trial>, Error>;

    /// Adds one, durably.
    fn add(&self, plan: &Digest, trial: &Trial) -> Result<(), Error>;
}

/// An experiment.
#[derive(Clone, Debug)]
pub struct Plan {
    /// What is the same in every trial.
    pub setup: Setup,
    /// What they run on.
    pub conditions: Conditions,
    /// The work.
    pub workloads: Vec<Workload>,
    /// The stated prices.
    pub prices: Prices,
}

impl Plan {
    /// Changes with anything that would make trials unfit to pool.
    pub fn digest(&self) -> Digest {
        let workloads: Vec<_> = self.workloads.iter().map(Workload::digest).collect();
        // More repeats only add trials at the end.
        Digest::of(&(
            Setup { repeats: 0, ..self.setup.clone() },
            &self.conditions,
            workloads,
            &self.prices,
        ))
    }

    /// Every trial. A case's three arms run together, and the one that goes first rotates.
    pub fn assignments(&self) -> Vec<Assignment<'_>> {
        let mut all = Vec::new();
        for repeat in 1..=self.setup.repeats {
            let cases =
                self.workloads.iter().flat_map(|it| it.cases.iter().map(move |case| (it, case)));
            for (index, (workload, (name, case))) in cases.enumerate() {
                let mut arms = Arm::ALL;
                arms.rotate_left((index + repeat - 1) % Arm::ALL.len());
                all.extend(arms.map(|arm| Assignment { workload, name, case, arm, repeat }));
            }
        }
        all
    }

    /// Runs the trials that come after those that are `done`, and reports on all.
    pub fn run(
        &self,
        (lab, journal): (&dyn Lab, &dyn Journal),
        mut done: Vec<Trial>,
        cancel: &Cancel,
        progress: &dyn Fn(String),
    ) -> Result<CompareReport, Error> {
        let (all, digest) = (self.assignments(), self.digest());
        for assignment in all.iter().skip(done.len()) {
            let Assignment { workload, name, arm, .. } = assignment;
            progress(format!(
                "Trial {} of {}: {}, {name}, {arm}",
                done.len() + 1,
                all.len(),
                workload.name
            ));
            let attempt = lab.attempt(&self.setup, assignment, cancel);
            // A trial that was cut short says nothing about its arm.
            if cancel.is_cancelled() {
                let message = format!("Interrupted after {} of {} trials.", done.len(), all.len());
                return Err(Error::with_hint(message, "The same command goes on from there."));
            }
            let trial = assignment.judge(&attempt?, &self.setup, &self.prices);
            journal.add(&digest, &trial)?;
            done.push(trial);
        }
        Ok(CompareReport::of(self, done))
    }
}
