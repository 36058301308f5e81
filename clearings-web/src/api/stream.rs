//! Long work, answered as lines of JSON: each `progress`, then one `result` or `error`.

use std::collections::HashMap;
use std::convert::Infallible;
use std::pin::Pin;
use std::sync::{MutexGuard, PoisonError};
use std::task::{Context, Poll};

use actix_web::body::{BodySize, MessageBody};
use actix_web::web::{Bytes, Data, Json};
use actix_web::{HttpResponse, rt};
use clearings_core::authoring::Watch;
use clearings_core::{Cancel, Error};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::{Answer, Refused};
use crate::Workbench;
use crate::state::State;

struct Lines(UnboundedReceiver<Bytes>);

impl MessageBody for Lines {
    type Error = Infallible;

    fn size(&self) -> BodySize {
        BodySize::Stream
    }

    fn poll_next(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Bytes, Infallible>>> {
        self.0.poll_recv(context).map(|line| line.map(Ok))
    }
}

fn jobs(state: &State) -> MutexGuard<'_, HashMap<String, Cancel>> {
    state.jobs.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts `work`, which [`cancel`] can stop by its `operation`. It outlives a closed page, since
/// its requests have been paid for: what it stages is there on the next visit.
pub(super) fn stream<T: Serialize>(
    state: Data<State>,
    operation: Option<String>,
    work: impl FnOnce(&Workbench, &Watch<'_>) -> Result<T, Error> + Send + 'static,
) -> Answer {
    let cancel = match &operation {
        Some(id) => jobs(&state).entry(id.clone()).or_default().clone(),
        None => Cancel::default(),
    };
    let (sender, lines) = unbounded_channel();
    let working = state.lifetime.work();
    rt::task::spawn_blocking(move || {
        let send = |line: Value| drop(sender.send(Bytes::from(format!("{line}\n"))));
        let watch = Watch { cancel, progress: &|progress| send(json!({"progress": progress})) };
        send(match work(&state.workbench, &watch) {
            Ok(result) => json!({"result": result}),
            Err(error) => Refused::from(error).body(),
        });
        jobs(&state).retain(|id, _| Some(id) != operation.as_ref());
        state.lifetime.touch();
        drop(working);
    });
    Ok(HttpResponse::Ok().content_type("application/x-ndjson").body(Lines(lines)))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Job {
    operation: String,
}

pub(super) async fn cancel(state: Data<State>, Json(job): Json<Job>) -> HttpResponse {
    let found = jobs(&state).get(&job.operation).map(Cancel::cancel);
    HttpResponse::Ok().json(json!({"cancelled": found.is_some()}))
}
