//! The checks that are single requests.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::Verdict;
use crate::authoring::job::{Job, Question};
use crate::authoring::{ModelFault, ModelReply, ModelRequest, Task, prompt, reply};
use crate::{Cancel, Error};

/// When a request under way is stopped. A model takes longer than this to answer.
const MIDWAY: Duration = Duration::from_millis(200);
/// How long a connector has to return once it should.
const GRACE: Duration = Duration::from_secs(5);
const STEP: Duration = Duration::from_millis(20);

/// A request that holds nothing of the user's.
fn harmless(job: &Job<'_>) -> ModelRequest {
    let request = job.request(Question {
        system: "Use no tools. Answer with one JSON object.".to_owned(),
        prompt: r#"Answer with {"answer": "ready"}."#.to_owned(),
        schema: prompt::object(json!({"answer": {"type": "string"}})),
    });
    ModelRequest { cancel: Cancel::default(), ..request }
}

/// Sends from a thread of its own, so that a connector that hangs or panics fails a check and does
/// not end the kit.
fn probe(
    job: &mut Job<'_>,
    request: &ModelRequest,
    cancel_after: Option<Duration>,
) -> Result<ModelReply, Error> {
    let (clock, watch) = (&job.library.clock, job.watch);
    let reply = job.metered(Task::Check, request, |line| {
        let (sender, replies) = mpsc::channel();
        let (connector, connection, sent) =
            (line.connector.clone(), line.connection.clone(), request.clone());
        thread::spawn(move || sender.send(connector.send(&connection, &sent)));
        let started = clock.uptime();
        while clock.uptime() - started < cancel_after.unwrap_or(request.timeout) + GRACE {
            match replies.recv_timeout(STEP) {
                Ok(reply) => return reply,
                Err(RecvTimeoutError::Timeout) => {}
                Err(_) => return ModelReply::failed(ModelFault::Other, "The connector panicked."),
            }
            let is_due = cancel_after.is_some_and(|after| clock.uptime() - started >= after);
            if is_due || watch.cancel.is_cancelled() {
                request.cancel.cancel();
            }
        }
        request.cancel.cancel();
        ModelReply::failed(ModelFault::Other, HUNG)
    })?;
    watch.check().map(|()| reply)
}

const HUNG: &str = "The connector did not return when it should have.";

pub(super) fn credential_free(job: &mut Job<'_>) -> Result<Verdict, Error> {
    let Some(key) = job.line.connector.key(&job.line.connection) else {
        return Ok(Verdict::skipped("The connection has no key to leave out."));
    };
    let request = ModelRequest { anonymous: true, ..harmless(job) };
    let result = match probe(job, &request, None)?.answer {
        Ok(_) => Err("A request without the key was answered.".to_owned()),
        Err(failure) if key.len() >= 4 && failure.message.contains(&key) => {
            Err("The refusal of a request without the key gives the key away.".to_owned())
        }
        Err(failure) if failure.fault == ModelFault::Unauthorised => {
            Ok("A request without the key is refused, and nothing leaks.")
        }
        Err(failure) => Err(format!("It was not refused for want of a key. {}", failure.message)),
    };
    Ok(result.into())
}

pub(super) fn reply_and_usage(job: &mut Job<'_>) -> Result<(Verdict, Verdict), Error> {
    let request = harmless(job);
    let ModelReply { answer, usage } = probe(job, &request, None)?;
    let usage = match usage {
        _ if answer.is_err() => Verdict::skipped("There was no answer to count."),
        None => {
            Verdict::skipped("It reports no usage, so every reservation stays at its worst case.")
        }
        Some(it) if it.input > 0 && it.output > 0 && it.cached <= it.input => {
            Verdict::Passed(format!("It reports {} tokens in and {} out.", it.input, it.output))
        }
        Some(it) => Verdict::Failed(format!(
            "It reports {} tokens in, {} of them cached, and {} out, which cannot be.",
            it.input, it.cached, it.output
        )),
    };
    let object =
        answer.map_err(|failure| failure.message).and_then(|text| reply::object(&job.scrub(&text)));
    let shape = object.and_then(|object| match object["answer"].is_string() {
        true => Ok("The answer is JSON that fits its schema."),
        false => Err(format!("The answer does not fit its schema: {object}")),
    });
    Ok((shape.into(), usage))
}

pub(super) fn deadline(job: &mut Job<'_>) -> Result<Verdict, Error> {
    stops(job, ModelFault::TimedOut, "its deadline", |job, timeout| {
        let request = ModelRequest { timeout, ..harmless(job) };
        probe(job, &request, None)
    })
}

pub(super) fn cancellation(job: &mut Job<'_>) -> Result<Verdict, Error> {
    stops(job, ModelFault::Cancelled, "cancellation", |job, after| {
        let request = harmless(job);
        if after.is_zero() {
            request.cancel.cancel();
        }
        probe(job, &request, Some(after))
    })
}

/// Stops a request midway. A provider that is quicker than that gets one that is stopped from the
/// start.
fn stops(
    job: &mut Job<'_>,
    expected: ModelFault,
    cause: &str,
    attempt: impl Fn(&mut Job<'_>, Duration) -> Result<ModelReply, Error>,
) -> Result<Verdict, Error> {
    for (after, when) in [(MIDWAY, "under way"), (Duration::ZERO, "before it is sent")] {
        match attempt(job, after)?.answer {
            Err(failure) if failure.fault == expected => {
                return Ok(Verdict::Passed(format!("A request is stopped by {cause} {when}.")));
            }
            Err(failure) if failure.message == HUNG => return Ok(Verdict::Failed(failure.message)),
            _ => {}
        }
    }
    Ok(Verdict::Failed(format!("A request went on in spite of {cause}.")))
}
