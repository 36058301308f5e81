//! The checks that are judged by what they leave in the ledger and the library.

use serde_json::json;

use super::Verdict;
use crate::authoring::job::Job;
use crate::authoring::{Blueprint, Compose, Review};
use crate::{Call, Control, Error, Library, Outcome, Project, Purpose, Timestamp};

const ROUTINE: &str = "provider-check";

fn blueprint() -> Blueprint {
    let example =
        |n: i32| json!({"input": {"n": n}, "expected": {"status": "completed", "output": 2 * n}});
    let blueprint = json!({
        "name": ROUTINE,
        "description": "Doubles the integer `n`.",
        "input": {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]},
        "output": {"type": "integer"},
        "examples": {"first": example(2), "second": example(21)},
    });
    serde_json::from_value(blueprint).expect("it has a blueprint's fields")
}

/// Composes one routine twice under one operation id. Outside a disposable project, the proposal
/// is staged where no project sees it, and then discarded.
pub(super) fn repeat(
    job: &Job<'_>,
    disposable: Option<&Project>,
    staged: &mut Option<Review>,
) -> Result<Verdict, Error> {
    let (library, line, operation) = (job.library, &job.line, job.library.clock.new_id());
    let nowhere = Project { id: format!("{ROUTINE}:{operation}"), root: "/".into() };
    let project = disposable.unwrap_or(&nowhere);
    let effects = || {
        let charged = library.store.charges(Some(&project.id), Timestamp(0))?.len();
        let staged = library.store.proposals(&project.id, None)?.len();
        Ok::<_, Error>((charged, staged, line.connector.observed_requests(&line.connection)))
    };
    let request =
        Compose { blueprint: Some(blueprint()), operation: Some(operation), ..Default::default() };
    let compose = || library.compose_with(project, &request, job.watch, 0);

    let before = effects()?;
    let review = match compose() {
        Ok(review) => review,
        Err(error) if error.refusal().code == "model_failed" => {
            return Ok(Verdict::Failed(error.to_string()));
        }
        Err(error) => return Err(error),
    };
    let (once, again, twice) = (effects()?, compose()?, effects()?);
    if disposable.is_none() || !review.ok {
        library.discard(project, &review.id)?;
    }
    let charged = once.0.saturating_sub(before.0) as u64;
    let result = match before.2.zip(once.2).map(|(before, once)| once.saturating_sub(before)) {
        Some(seen) if seen != charged => {
            Err(format!("The provider saw {seen} requests where {charged} was charged."))
        }
        _ if twice != once || again.id != review.id || once.1 != before.1 + 1 => {
            Err("The repeated operation was charged or staged again.".to_owned())
        }
        _ => Ok("The same operation, made twice, was charged and staged once."),
    };
    *staged = Some(review);
    Ok(result.into())
}

/// Activates the staged routine, undoes that, and removes it.
pub(super) fn lifecycle(
    library: &Library,
    project: &Project,
    staged: Option<Review>,
) -> [Verdict; 3] {
    let answer = || {
        let call = Call { purpose: Purpose::Test, ..Call::new(json!({"n": 8})) };
        library.run(project, ROUTINE, call).map(|result| result.outcome)
    };
    let gone_after = |controls: &[Control], passed| {
        for control in controls {
            library.control(project, ROUTINE, control, None).map_err(|error| error.to_string())?;
        }
        match answer() {
            Err(Error::NotFound { .. }) => Ok(passed),
            _ => Err("The routine can still be called.".to_owned()),
        }
    };
    let approved = match staged {
        Some(review) if review.ok => {
            library.approve(project, review.digest.as_str()).map_err(|it| it.to_string())
        }
        _ => Err("The model wrote no source that doubles a number.".to_owned()),
    };
    if let Err(cause) = approved {
        let skipped = || Verdict::skipped("Nothing was activated.");
        return [Verdict::Failed(cause), skipped(), skipped()];
    }
    let activated = match answer() {
        Ok(Outcome::Completed { output }) if output == 16 => {
            Ok("The model's routine was activated, and ran.")
        }
        _ => Err("The model's routine was activated, but did not double 8.".to_owned()),
    };
    let undone = gone_after(&[Control::Undo], "Undo took it back.");
    let removed = gone_after(&[Control::Redo, Control::Remove], "It was put back, and removed.");
    [activated, undone, removed].map(Verdict::from)
}
