//! Evidence about a routine: its contract test, and a call as an agent would make it.

use actix_web::web::{Data, Json};
use clearings_core::agent::{Play, Playground, Tool};
use serde::Deserialize;

use super::{Answer, answer};
use crate::state::State;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Check {
    name: String,
    seed: u64,
}

/// Findings quote fixtures, so another project's routine is refused, as its export is.
pub(super) async fn check(state: Data<State>, Json(check): Json<Check>) -> Answer {
    answer(state, move |it| {
        it.library.check_contract(&it.library.export(&it.project, &check.name)?, check.seed)
    })
    .await
}

pub(super) async fn tools(state: Data<State>) -> Answer {
    answer(state, |_| Ok(Tool::definitions())).await
}

pub(super) async fn play(state: Data<State>, Json(play): Json<Play>) -> Answer {
    let url = state.link.url();
    answer(state, move |it| {
        let denied = it.surroundings.denied_to_agents(&it.project)?;
        let workbench = |_: &_| Ok(url.clone());
        let playground = Playground { denied, workbench: Some(&workbench), ..Default::default() };
        Ok(it.library.play(&it.project, &playground, play))
    })
    .await
}
