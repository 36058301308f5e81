//! The server itself: whose it is, whether anything has changed, its look and its end.

use actix_web::HttpResponse;
use actix_web::web::{Data, Json};
use clearings_core::Error;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, answer};
use crate::state::State;
use crate::theme::{Choice, Theme};

pub(super) async fn describe(state: Data<State>) -> HttpResponse {
    HttpResponse::Ok().json(json!({
        "root": state.workbench.project.root.to_string_lossy(),
        "remaining_s": state.lifetime.remaining().as_secs(),
    }))
}

pub(super) async fn pulse(state: Data<State>) -> Answer {
    answer(state, |it| Ok(json!({"marker": it.library.change_marker(&it.project)?}))).await
}

pub(super) async fn stop(state: Data<State>) -> HttpResponse {
    state.lifetime.end();
    HttpResponse::Ok().json(json!({"stopped": true}))
}

pub(super) async fn themes(state: Data<State>) -> Answer {
    answer(state, |it| Ok(listed(&it.theme.load().unwrap_or_default()))).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Chosen {
    presets: Vec<String>,
}

pub(super) async fn choose_theme(state: Data<State>, Json(chosen): Json<Chosen>) -> Answer {
    answer(state, move |it| {
        let themes = chosen.presets.iter().map(|name| {
            let unknown = || Error::bad_request(format!("There is no theme `{name}`."));
            Theme::preset(name).cloned().ok_or_else(unknown)
        });
        let choice = Choice::new(themes.collect::<Result<_, _>>()?)?;
        it.theme.save(&choice).map(|()| listed(&choice))
    })
    .await
}

fn listed(choice: &Choice) -> Value {
    json!({"presets": Theme::presets(), "chosen": choice.themes()})
}
