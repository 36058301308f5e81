//! The journey that takes pictures of a page, and the check that compares them. PNG files travel
//! in base64, and none is kept.

use std::collections::BTreeMap;

use actix_web::web::{Data, Json};
use base64::prelude::{BASE64_STANDARD, Engine};
use clearings_core::Error;
use clearings_core::check::{
    Journey, JourneyOptions, Picture, VisualOptions, compare_pictures, run_journeys,
};
use serde::Deserialize;

use super::stream::stream;
use super::{Answer, answer, parsed};
use crate::state::State;

/// Room for two of the largest pictures.
pub(super) const MAX_BODY_BYTES: usize = 48 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Journeys {
    journeys: String,
    url: Option<String>,
    timeout: Option<u64>,
    /// The value of each `{"env": NAME}`. The server's own variables are never offered, or a link's
    /// holder could have its keys typed into a page.
    #[serde(default)]
    secrets: BTreeMap<String, String>,
    operation: Option<String>,
}

pub(super) async fn journey(state: Data<State>, Json(asked): Json<Journeys>) -> Answer {
    stream(state, asked.operation, move |it, watch| {
        let journeys = Journey::all_in("The journey", &asked.journeys)?;
        let options = JourneyOptions {
            url: asked.url.as_deref(),
            seconds: asked.timeout.unwrap_or(JourneyOptions::USUAL_SECONDS),
            picture_failures: true,
            variable: &|name| asked.secrets.get(name).cloned(),
        };
        let (browser, clock) = it.surroundings.browser();
        let (report, taken) = run_journeys(&*browser, &*clock, &journeys, &options, watch)?;
        let encoded = taken.into_iter().map(|(name, png)| (name, BASE64_STANDARD.encode(png)));
        Ok(report.with("screenshots", encoded.collect::<BTreeMap<_, _>>()))
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Pictures {
    baseline: String,
    current: String,
    tolerance: Option<u8>,
    ratio: Option<f64>,
    #[serde(default)]
    ignore: Vec<String>,
}

pub(super) async fn visual(state: Data<State>, Json(asked): Json<Pictures>) -> Answer {
    answer(state, move |_| {
        let decode = |text| {
            let decoded = BASE64_STANDARD.decode(text);
            decoded.map_err(|error| Error::bad_request(format!("A picture is not base64: {error}")))
        };
        let (before, after) = (decode(asked.baseline)?, decode(asked.current)?);
        let baseline = Picture::from_png("the baseline", &before)?;
        let current = Picture::from_png("the current picture", &after)?;
        let options = VisualOptions {
            tolerance: asked.tolerance.unwrap_or(VisualOptions::default().tolerance),
            ratio: asked.ratio,
            ignore: parsed(&asked.ignore)?,
            draw: true,
            parallel: true,
        };
        let (report, drawing) = compare_pictures(baseline, current, &options)?;
        Ok(report.with("drawing", drawing.map(|png| BASE64_STANDARD.encode(png))))
    })
    .await
}
