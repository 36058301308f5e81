//! Proposing, composing, reviewing and approving.

use actix_web::web::{Data, Json, Path};
use clearings_core::authoring::{Compose, Propose, ProviderCheck};
use serde::Deserialize;
use serde_json::json;

use super::stream::stream;
use super::{Answer, answer};
use crate::state::State;

pub(super) async fn status(state: Data<State>) -> Answer {
    answer(state, |it| it.library.authoring_status()).await
}

pub(super) async fn proposals(state: Data<State>) -> Answer {
    answer(state, |it| Ok(json!({"proposals": it.library.proposals(&it.project)?}))).await
}

pub(super) async fn review(state: Data<State>, id: Path<String>) -> Answer {
    answer(state, move |it| it.library.review(&it.project, &id)).await
}

pub(super) async fn propose(state: Data<State>, Json(request): Json<Propose>) -> Answer {
    let operation = request.operation.clone();
    stream(state, operation, move |it, watch| it.library.propose(&it.project, &request, watch))
}

pub(super) async fn compose(state: Data<State>, Json(request): Json<Compose>) -> Answer {
    let operation = request.operation.clone();
    stream(state, operation, move |it, watch| it.library.compose(&it.project, &request, watch))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Provider {
    spend: bool,
    operation: Option<String>,
}

/// The checks that change a project need a folder, which only the command line can name.
pub(super) async fn check_provider(state: Data<State>, Json(asked): Json<Provider>) -> Answer {
    let options = ProviderCheck { spend: asked.spend, disposable: None };
    stream(state, asked.operation, move |it, watch| {
        it.library.check_provider(&it.project, &options, watch)
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Verdict {
    digest: String,
}

pub(super) async fn approve(state: Data<State>, Json(verdict): Json<Verdict>) -> Answer {
    answer(state, move |it| it.library.approve(&it.project, &verdict.digest)).await
}

pub(super) async fn discard(state: Data<State>, Json(verdict): Json<Verdict>) -> Answer {
    answer(state, move |it| {
        it.library.discard(&it.project, &verdict.digest).map(|()| json!({"discarded": true}))
    })
    .await
}
