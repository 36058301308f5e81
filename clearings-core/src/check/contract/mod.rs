//! `check contract`: how a routine takes inputs and worlds that its author did not write down.

mod damage;
mod inputs;
mod trial;

use std::time::Duration;

use self::trial::Trials;
use super::{Finding, Report};
use crate::library::{Checker, check_source_size};
use crate::{Draft, Error, Evidence, ExampleResult, Library};

const CHECK_TIME: Duration = Duration::from_secs(60);
/// Staging waits for the check, so there it has less.
const STAGING_TIME: Duration = Duration::from_secs(5);

impl Library {
    /// Runs a routine on its examples, on cases made from its input schema with `seed`, and on
    /// damaged fixtures. Nothing real is read, recorded or counted.
    ///
    /// A finding that a case led to has an `example`, which requires a handoff in that case.
    pub fn check_contract(&self, draft: &Draft, seed: u64) -> Result<Report, Error> {
        self.try_contract(draft, &[], seed, CHECK_TIME)
    }

    /// What the check finds, for a proposal to keep: without the examples, which may be large.
    /// `evidence` is the draft's own, and saves running its examples again.
    pub(crate) fn contract_findings(
        &self,
        draft: &Draft,
        evidence: &Evidence,
    ) -> Result<Vec<Finding>, Error> {
        let mut findings = self.try_contract(draft, &evidence.examples, 1, STAGING_TIME)?.findings;
        for finding in &mut findings {
            finding.details.remove("example");
        }
        Ok(findings)
    }

    fn try_contract(
        &self,
        draft: &Draft,
        known: &[ExampleResult],
        seed: u64,
        time: Duration,
    ) -> Result<Report, Error> {
        let checker = Checker::new(draft.contract.terms.clone())?;
        draft.contract.require_completed_example()?;
        check_source_size(&draft.source)?;
        let report = match self.executor.compile(&draft.source) {
            Ok(program) => {
                let mut trials = Trials::new(self, &checker, &program, time);
                let passed = trials.examples(&draft.contract.examples, known);
                inputs::try_inputs(&mut trials, &draft.contract, &passed, seed);
                damage::try_damage(&mut trials, &passed);
                trials.into_report(&draft.name)
            }
            Err(failure) => {
                let finding = Finding::error("does-not-compile", &failure.message);
                let summary = format!("`{}` could not be run.", draft.name);
                Report::new("contract", summary, vec![Finding { hint: failure.hint, ..finding }])
            }
        };
        Ok(report.with("routine", &draft.name).with("seed", seed))
    }
}
