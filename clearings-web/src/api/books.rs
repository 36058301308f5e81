//! What the project's agents spent, and what it could learn from them.

use actix_web::web::{Data, Json};
use clearings_core::Error;
use clearings_core::authoring::Share;
use clearings_core::usage::Prices;
use serde::Deserialize;
use serde_json::{Value, json};

use super::stream::stream;
use super::{Answer, answer};
use crate::state::State;

pub(super) async fn usage(state: Data<State>) -> Answer {
    answer(state, |it| it.library.usage(&it.project, &Prices::default())).await
}

pub(super) async fn learn(state: Data<State>) -> Answer {
    answer(state, |it| {
        let report = it.library.learn(&it.project)?;
        let excerpts = report.candidates.iter().map(|it| (it.id.as_str(), it.excerpts()));
        Ok(json!({"excerpts": Value::from_iter(excerpts), "report": report}))
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Drafting {
    candidate: String,
    /// What the person was shown. Nothing else may be sent.
    excerpts: Vec<String>,
    operation: Option<String>,
}

pub(super) async fn draft(state: Data<State>, Json(asked): Json<Drafting>) -> Answer {
    stream(state, asked.operation, move |it, watch| {
        let candidates = it.library.learn(&it.project)?.candidates;
        let shown = (candidates.iter())
            .find(|found| found.id == asked.candidate && found.excerpts() == asked.excerpts);
        let candidate = shown.ok_or_else(|| {
            let message = "The excerpts have changed since they were shown, so nothing was sent.";
            Error::with_hint(message, "Reload the page to see the new ones.")
        })?;
        it.library.draft_candidate(&it.project, candidate, Share::Whole, watch)
    })
}
