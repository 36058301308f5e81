//! Holding a call to its contract. Real calls and examples take the same path.

use serde_json::Value;

use super::Library;
use crate::schema::{Schema, type_of};
use crate::{
    Build, Cancel, Code, Contract, Error, Evidence, ExampleResult, Execution, Failure, FailureCode,
    Fixtures, Job, Outcome, Program, Terms, Timestamp, World, json, parallel,
};

/// The most JSON text that an input may be. Bulk data belongs in a file.
const MAX_INPUT_BYTES: usize = 16 << 20;
/// The most source that a routine may have.
const MAX_SOURCE_BYTES: usize = 1 << 20;

/// Terms that are valid, with their schemas compiled.
#[derive(Debug)]
pub(crate) struct Checker {
    pub(crate) terms: Terms,
    input: Schema,
    output: Schema,
}

impl Checker {
    pub(crate) fn new(terms: Terms) -> Result<Self, Error> {
        terms.limits.check()?;
        let (input, output) =
            (Schema::new("input", &terms.input)?, Schema::new("output", &terms.output)?);
        Ok(Self { terms, input, output })
    }

    /// The input as the routine gets it: valid, with defaults filled in, as JSON text.
    pub(crate) fn admit(&self, input: &Value) -> Result<String, Failure> {
        let mut input = input.clone();
        self.input.fill_defaults(&mut input);
        let text = json::to_text(&input);
        if text.len() > MAX_INPUT_BYTES {
            let message = format!("The input is larger than {} MiB.", MAX_INPUT_BYTES >> 20);
            let failure = Failure::new(FailureCode::InvalidInput, message);
            return Err(failure.with_hint("Put the data in a file and pass its path."));
        }
        self.input.check(&input).map_err(|faults| {
            Failure::new(FailureCode::InvalidInput, format!("The input does not fit: {faults}."))
                .with_hint(format!("The input is {}", type_of(&self.terms.input)))
        })?;
        Ok(text)
    }

    /// What a routine's own outcome is worth.
    fn settle(&self, outcome: Outcome, failed_read: Option<&Failure>) -> Outcome {
        match (&outcome, failed_read) {
            // An answer made without something that the routine wanted may be quietly incomplete.
            (Outcome::Completed { .. }, Some(read)) => Outcome::NeedsAgent {
                reason: format!("The routine went on after a read that did not succeed: {read}"),
                context: serde_json::json!({ "read": read }),
            },
            (Outcome::Completed { output }, None) => match self.output.check(output) {
                Ok(()) => outcome,
                Err(faults) => {
                    let message = format!("The output does not fit the contract: {faults}.");
                    Failure::new(FailureCode::InvalidOutput, message).into()
                }
            },
            _ => outcome,
        }
    }
}

/// Refuses source too large to be a routine.
pub(crate) fn check_source_size(source: &str) -> Result<(), Error> {
    if source.len() <= MAX_SOURCE_BYTES {
        return Ok(());
    }
    Err(Error::bad_request(format!("The source is larger than {} MiB.", MAX_SOURCE_BYTES >> 20)))
}

impl Library {
    /// Validates the input, runs the code and settles the outcome.
    pub(crate) fn execute(
        &self,
        checker: &Checker,
        code: Code<'_>,
        input: &Value,
        (world, now): (World<'_>, Timestamp),
        cancel: &Cancel,
    ) -> Execution {
        let input = match checker.admit(input) {
            Ok(input) => input,
            Err(failure) => return Execution::of(failure.into()),
        };
        let Terms { capabilities, limits, .. } = &checker.terms;
        let job = Job { code, input: &input, capabilities, limits: *limits, now, world, cancel };
        let execution = self.executor.run(&job);
        let outcome = checker.settle(execution.outcome, execution.failed_read.as_ref());
        Execution { outcome, ..execution }
    }

    /// Makes a call as an example does: in a made-up world, at that world's time.
    pub(crate) fn execute_on(
        &self,
        checker: &Checker,
        program: &Program,
        input: &Value,
        fixtures: &Fixtures,
    ) -> Execution {
        let world = (World::Fixtures(fixtures), fixtures.now.unwrap_or(Fixtures::DEFAULT_NOW));
        self.execute(checker, Code::Program(program), input, world, &Cancel::default())
    }

    /// Runs source against every example. Nothing is recorded or counted, and there is a build only
    /// when all of them pass.
    pub(crate) fn evaluate(
        &self,
        contract: &Contract,
        source: &str,
    ) -> Result<(Evidence, Option<Build>), Error> {
        let checker = Checker::new(contract.terms.clone())?;
        contract.require_completed_example()?;
        check_source_size(source)?;
        let program = match self.executor.compile(source) {
            Ok(program) => program,
            Err(error) => {
                let (examples, warnings) = (Vec::new(), Vec::new());
                return Ok((Evidence { ok: false, error: Some(error), examples, warnings }, None));
            }
        };
        let examples = parallel::map(contract.examples.iter().collect(), |(name, example)| {
            let Execution { outcome, console, .. } =
                self.execute_on(&checker, &program, &example.input, &example.fixtures);
            ExampleResult::judge(name.clone(), example.expected.clone(), outcome, console)
        });
        let ok = examples.iter().all(|example| example.ok);
        let evidence = Evidence { ok, error: None, examples, warnings: program.warnings.clone() };
        Ok((evidence, ok.then(|| Build { revision: self.executor.revision(), program })))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Limits;

    fn checker() -> Checker {
        Checker::new(Terms {
            input: json!({"required": ["a"], "properties": {"a": {"type": "string"}, "n": {"default": 2}}}),
            output: json!({"type": "integer"}),
            capabilities: [].into(),
            limits: Limits::default(),
        })
        .unwrap()
    }

    #[test]
    fn invalid_input_is_answered_with_its_type() {
        assert_eq!(checker().admit(&json!({"a": "x"})).unwrap(), r#"{"a":"x","n":2}"#);
        let failure = checker().admit(&json!({"a": 1})).unwrap_err();
        assert_eq!(failure.message, r#"The input does not fit: at /a, 1 is not of type "string"."#);
        assert_eq!(failure.hint.unwrap(), "The input is {a: string, n?: unknown = 2}");
    }

    #[test]
    fn an_answer_after_a_swallowed_read_needs_the_agent() {
        let completed = |output| Outcome::Completed { output };
        let read = Failure::new(FailureCode::Denied, "`.env` is a secret.");
        assert_eq!(checker().settle(completed(json!(1)), None), completed(json!(1)));
        assert_eq!(checker().settle(completed(json!("1")), None).status(), "failed");
        let Outcome::NeedsAgent { reason, .. } = checker().settle(completed(json!(1)), Some(&read))
        else {
            panic!("the answer was accepted");
        };
        assert!(reason.contains(".env"));
    }
}
