//! The checks that compare what a person hands over. None reads or writes a file of theirs.

use std::path::Path;

use actix_web::web::{Data, Json};
use base64::prelude::{BASE64_STANDARD, Engine};
use clearings_core::Error;
use clearings_core::check::{
    Machine, Manifest, MigrationOptions, Picture, SchemaFile, SchemaForm, UpgradeOptions,
    VisualOptions, compare_databases, compare_machines, compare_pictures,
};
use serde::Deserialize;

use super::{Answer, answer};
use crate::state::State;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Upgrade {
    /// A manifest's text. Without one, this release's own is used.
    manifest: Option<String>,
}

pub(super) async fn upgrade(state: Data<State>, Json(asked): Json<Upgrade>) -> Answer {
    answer(state, move |it| {
        let given = asked.manifest.map(|text| Manifest::from_json("The manifest", &text));
        let manifest = given.transpose()?.unwrap_or_else(Manifest::embedded);
        it.library.check_upgrade(&it.project, &manifest, &UpgradeOptions::default())
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Parity {
    /// The text of the other machine's snapshot.
    snapshot: String,
}

pub(super) async fn parity(state: Data<State>, Json(asked): Json<Parity>) -> Answer {
    answer(state, move |it| {
        let other = Machine::from_json("The snapshot", &asked.snapshot)?;
        let this = it.library.capture_machine(&it.project, it.surroundings.installation())?;
        Ok(compare_machines(&this, &other))
    })
    .await
}

/// Two sides, each as SQL text or as a PNG file in base64.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Pair {
    before: String,
    after: String,
}

pub(super) async fn schema(state: Data<State>, Json(pair): Json<Pair>) -> Answer {
    answer(state, move |it| {
        let [current, target] = [("The current schema", &pair.before), ("The target", &pair.after)]
            .map(|(name, sql)| SchemaFile { path: Path::new(name), form: SchemaForm::Sql(sql) });
        let scratches = it.surroundings.scratches();
        compare_databases(scratches.as_ref(), current, target, &MigrationOptions::default())
    })
    .await
}

pub(super) async fn visual(state: Data<State>, Json(pair): Json<Pair>) -> Answer {
    answer(state, move |_| {
        let [before, after] = [pair.before, pair.after].map(|text| {
            let decoded = BASE64_STANDARD.decode(text);
            decoded.map_err(|error| Error::bad_request(format!("A picture is not base64: {error}")))
        });
        let (before, after) = (before?, after?);
        let baseline = Picture::from_png("The baseline", &before)?;
        let current = Picture::from_png("The current picture", &after)?;
        let options = VisualOptions { draw: true, ..VisualOptions::default() };
        let (report, drawing) = compare_pictures(baseline, current, &options)?;
        Ok(report.with("drawing", drawing.map(|png| BASE64_STANDARD.encode(png))))
    })
    .await
}
