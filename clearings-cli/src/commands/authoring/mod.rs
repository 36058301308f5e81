//! `propose`, `compose`, `review`, `approve` and `connect`.

mod compose;
mod connect;
mod progress;
mod propose;
mod review;
mod view;

use std::path::Path;

use anyhow::Result;
use clearings_core::Error;
use clearings_core::authoring::Review;
use serde::de::DeserializeOwned;

pub(crate) use self::compose::Compose;
pub(crate) use self::connect::Connect;
pub(crate) use self::progress::watched;
pub(crate) use self::propose::Propose;
pub(crate) use self::review::{Approve, Show};
use crate::context::Context;
use crate::report::{self, Status};

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    serde_json::from_str(&clearings_store::read_text(path)?)
        .map_err(|error| Error::bad_request(format!("{}: {error}", path.display())))
}

/// Answers with what was staged. Work that began and came to nothing has failed; it was not refused.
pub(crate) fn answer(context: &Context, staged: Result<Review, Error>) -> Result<Status> {
    match staged {
        Ok(review) => {
            context.answer(&review, |screen| view::review(screen, &review));
            Ok(Status::verdict(review.ok))
        }
        Err(error) if matches!(error.refusal().code.as_str(), "model_failed" | "cancelled") => {
            report::refuse(&error.into(), context.json);
            Ok(Status::Failed)
        }
        Err(error) => Err(error.into()),
    }
}
