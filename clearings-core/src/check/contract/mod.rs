//! `check contract`: how a routine takes inputs and worlds that its author did not write down.

mod damage;
mod inputs;
mod trial;

use self::trial::Trials;
use super::{Finding, Report};
use crate::library::{Checker, check_source_size};
use crate::{Draft, Error, Library};

impl Library {
    /// Runs a routine on its examples, on cases made from its input schema with `seed`, and on
    /// damaged fixtures. Nothing real is read, recorded or counted.
    ///
    /// A finding that a case led to has an `example`, which requires a handoff in that case.
    pub fn check_contract(&self, draft: &Draft, seed: u64) -> Result<Report, Error> {
        let checker = Checker::new(draft.contract.terms.clone())?;
        draft.contract.require_completed_example()?;
        check_source_size(&draft.source)?;
        let report = match self.executor.compile(&draft.source) {
            Ok(program) => {
                let mut trials = Trials::new(self, &checker, &program);
                let passed = trials.examples(&draft.contract.examples);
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
