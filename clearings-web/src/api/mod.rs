//! The JSON API. Each handler parses, calls one use case and renders what it gives.

mod authoring;
mod books;
mod comparisons;
mod evidence;
mod pictures;
mod refused;
mod routines;
mod session;
mod stream;

use std::str::FromStr;

use actix_web::web::{self, Data, JsonConfig, QueryConfig, get, post};
use actix_web::{HttpResponse, Scope};
use clearings_core::Error;
use clearings_core::json::to_text;
use serde::Serialize;

pub(crate) use self::refused::Refused;
use crate::Workbench;
use crate::state::State;

const MAX_BODY_BYTES: usize = 4 << 20;

type Answer = Result<HttpResponse, Refused>;

pub(crate) fn routes() -> Scope {
    let visual = web::resource("/check/visual").app_data(bodies(pictures::MAX_BODY_BYTES));
    web::scope("/api")
        .app_data(bodies(MAX_BODY_BYTES))
        .app_data(
            QueryConfig::default().error_handler(|error, _| Refused::unreadable(&error).into()),
        )
        .route("/session", get().to(session::describe))
        .route("/pulse", get().to(session::pulse))
        .route("/stop", post().to(session::stop))
        .route("/themes", get().to(session::themes))
        .route("/themes", post().to(session::choose_theme))
        .route("/library", get().to(routines::library))
        .route("/routines/{name}", get().to(routines::show))
        .route("/control", post().to(routines::control))
        .route("/run", post().to(routines::run))
        .route("/runs/{id}", get().to(routines::record))
        .route("/check/contract", post().to(evidence::check))
        .route("/check/upgrade", post().to(comparisons::upgrade))
        .route("/check/parity", post().to(comparisons::parity))
        .route("/check/schema", post().to(comparisons::schema))
        .route("/check/provider", post().to(authoring::check_provider))
        .route("/check/journey", post().to(pictures::journey))
        .service(visual.post(pictures::visual))
        .route("/snapshot", post().to(comparisons::snapshot))
        .route("/tools", get().to(evidence::tools))
        .route("/play", post().to(evidence::play))
        .route("/usage", get().to(books::usage))
        .route("/learn", get().to(books::learn))
        .route("/draft", post().to(books::draft))
        .route("/authoring", get().to(authoring::status))
        .route("/proposals", get().to(authoring::proposals))
        .route("/proposals/{id}", get().to(authoring::review))
        .route("/propose", post().to(authoring::propose))
        .route("/compose", post().to(authoring::compose))
        .route("/cancel", post().to(stream::cancel))
        .route("/approve", post().to(authoring::approve))
        .route("/discard", post().to(authoring::discard))
        .default_service(web::to(|| async { Answer::Err(Refused::no_route()) }))
}

fn bodies(max_bytes: usize) -> JsonConfig {
    let config = JsonConfig::default().limit(max_bytes).content_type_required(false);
    config.error_handler(|error, _| Refused::unreadable(&error).into())
}

/// Reads each of a list of options, as the command line spells them.
fn parsed<T: FromStr<Err = &'static str>>(texts: &[String]) -> Result<Vec<T>, Error> {
    let refuse = |text, fault| Error::bad_request(format!("`{text}` cannot be read: {fault}."));
    texts.iter().map(|text| text.parse().map_err(|fault| refuse(text, fault))).collect()
}

/// Calls core off the server's thread, and keeps the server alive until it has answered.
async fn answer<T: Serialize>(
    state: Data<State>,
    call: impl FnOnce(&Workbench) -> Result<T, Error> + Send + 'static,
) -> Answer {
    let working = state.lifetime.work();
    let body = web::block(move || {
        let _working = working;
        call(&state.workbench).map(|value| to_text(&value))
    });
    let body = body.await.map_err(|_| Refused::crashed())??;
    Ok(HttpResponse::Ok().content_type("application/json").body(body))
}
