//! Evidence about a routine: its contract test, and a call as an agent would make it.

use actix_web::web::{Data, Json};
use clearings_core::agent::{Play, Playground, Scope};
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

/// It never has the scope `write`, so a played call cannot change the library.
pub(super) async fn play(state: Data<State>, Json(play): Json<Play>) -> Answer {
    answer(state, move |it| {
        let (scopes, denied) =
            ([Scope::Read, Scope::Run].into(), it.surroundings.denied_to_agents(&it.project)?);
        Ok(it.library.play(
            &it.project,
            &Playground { scopes, denied, ..Playground::default() },
            play,
        ))
    })
    .await
}
