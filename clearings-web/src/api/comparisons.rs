//! The checks that compare texts that a person hands over. None reads or writes a file of theirs.

use std::path::Path;

use actix_web::web::{Data, Json};
use clearings_core::Error;
use clearings_core::check::{
    Installation, Machine, Manifest, MigrationOptions, Side, UpgradeOptions, compare_machines,
    compare_schemas,
};
use serde::Deserialize;

use super::{Answer, answer, parsed};
use crate::Workbench;
use crate::state::State;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Upgrade {
    /// A manifest's text. Without one, this release's own is used.
    manifest: Option<String>,
    node: Option<u32>,
    exports: Vec<String>,
    apply: bool,
}

pub(super) async fn upgrade(state: Data<State>, Json(asked): Json<Upgrade>) -> Answer {
    answer(state, move |it| {
        let Upgrade { manifest, node, exports, apply } = asked;
        let given = manifest.map(|text| Manifest::from_json("The manifest", &text));
        let manifest = given.transpose()?.unwrap_or_else(Manifest::embedded);
        let options = UpgradeOptions { node_major: node, exports, apply };
        it.library.check_upgrade(&it.project, &manifest, &options)
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Here {
    region: Option<String>,
}

fn capture(it: &Workbench, region: Option<String>) -> Result<Machine, Error> {
    let installation = Installation { region, ..it.surroundings.installation() };
    it.library.capture_machine(&it.project, installation)
}

pub(super) async fn snapshot(state: Data<State>, Json(here): Json<Here>) -> Answer {
    answer(state, move |it| capture(it, here.region)).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Parity {
    /// The snapshot of the machine in question.
    snapshot: String,
    /// That of a machine where the routines work. Without one, it is this machine.
    reference: Option<String>,
    region: Option<String>,
}

pub(super) async fn parity(state: Data<State>, Json(asked): Json<Parity>) -> Answer {
    answer(state, move |it| {
        let other = Machine::from_json("The snapshot", &asked.snapshot)?;
        let reference = match asked.reference {
            Some(text) => Machine::from_json("The reference snapshot", &text)?,
            None => capture(it, asked.region)?,
        };
        Ok(compare_machines(&reference, &other))
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Schemas {
    current: String,
    target: String,
    #[serde(default)]
    renames: Vec<String>,
    #[serde(default)]
    allow_destructive: bool,
}

pub(super) async fn schema(state: Data<State>, Json(asked): Json<Schemas>) -> Answer {
    answer(state, move |it| {
        let Schemas { current, target, renames, allow_destructive } = asked;
        let (first, second) = ("the current side", "the target");
        let (before, after) = (Side::from_text(first, current)?, Side::from_text(second, target)?);
        let (before, after) = ((Path::new(first), &before), (Path::new(second), &after));
        let options = MigrationOptions { renames: parsed(&renames)?, allow_destructive };
        compare_schemas(it.surroundings.scratches().as_ref(), before, after, &options)
    })
    .await
}
