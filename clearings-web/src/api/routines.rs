//! Looking at routines, trying them and controlling them.

use std::io::{Seek, Write};

use actix_web::web::{Data, Json, Path, Query};
use clearings_core::{Call, Control, Error, Piped, Purpose};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, answer};
use crate::Workbench;
use crate::state::State;

const DEFAULT_PAGE: u32 = 100;
const MAX_PAGE: u32 = 1000;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Wanted {
    query: String,
    offset: u32,
    limit: Option<u32>,
}

pub(super) async fn library(state: Data<State>, Query(wanted): Query<Wanted>) -> Answer {
    let limit = wanted.limit.unwrap_or(DEFAULT_PAGE).clamp(1, MAX_PAGE);
    answer(state, move |it| it.library.browse(&it.project, &wanted.query, wanted.offset, limit))
        .await
}

pub(super) async fn show(state: Data<State>, name: Path<String>) -> Answer {
    answer(state, move |Workbench { library, project, .. }| {
        Ok(json!({
            "routine": library.show(project, &name)?,
            "history": library.history(project, &name)?,
            "activity": library.activity(project, &name)?,
        }))
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Order {
    name: String,
    action: Control,
    /// The revision that the person was looking at.
    revision: Option<u32>,
}

pub(super) async fn control(state: Data<State>, Json(order): Json<Order>) -> Answer {
    answer(state, move |it| {
        it.library.control(&it.project, &order.name, &order.action, order.revision)
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Trial {
    name: String,
    #[serde(default = "no_input")]
    input: Value,
    /// Text for `piped()`.
    piped: Option<Pasted>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pasted {
    text: String,
    exit_code: Option<i32>,
}

fn no_input() -> Value {
    json!({})
}

impl Pasted {
    fn spool(self) -> Result<Piped, Error> {
        let file = tempfile::tempfile().and_then(|mut file| {
            file.write_all(self.text.as_bytes())?;
            file.rewind().map(|()| file)
        });
        let file = file.map_err(|error| {
            Error::bad_request(format!("The piped text cannot be held: {error}."))
        })?;
        Ok(Piped { file, exit_code: self.exit_code })
    }
}

/// Every call from the workbench is a test.
pub(super) async fn run(state: Data<State>, Json(trial): Json<Trial>) -> Answer {
    answer(state, move |it| {
        let piped = trial.piped.map(Pasted::spool).transpose()?;
        let call = Call { purpose: Purpose::Test, piped, ..Call::new(trial.input) };
        it.library.run(&it.project, &trial.name, call)
    })
    .await
}

pub(super) async fn record(state: Data<State>, id: Path<String>) -> Answer {
    answer(state, move |it| it.library.run_record(&it.project, &id)).await
}
