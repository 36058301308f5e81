//! The one place where an error becomes a response.

use actix_web::http::StatusCode;
use actix_web::{HttpResponse, ResponseError};
use clearings_core::{Error, Refusal};
use serde_json::{Value, json};

/// A refusal, with the status that it is sent under.
#[derive(Debug, thiserror::Error)]
#[error("{}", .refusal.message)]
pub(crate) struct Refused {
    status: StatusCode,
    refusal: Refusal,
}

impl Refused {
    pub(crate) fn new(status: StatusCode, code: &str, message: impl Into<String>) -> Self {
        Self { status, refusal: Refusal { code: code.into(), message: message.into(), hint: None } }
    }

    pub(crate) fn with_hint(mut self, hint: &str) -> Self {
        self.refusal.hint = Some(hint.to_owned());
        self
    }

    pub(crate) fn no_route() -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", "The workbench has nothing at that address.")
    }

    pub(super) fn unreadable(error: &dyn ResponseError) -> Self {
        Self::new(error.status_code(), "bad_request", error.to_string())
    }

    pub(super) fn crashed() -> Self {
        let message = "The request crashed, which is a fault in Clearings.";
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", message)
    }

    pub(super) fn body(&self) -> Value {
        json!({"error": self.refusal})
    }
}

impl From<Error> for Refused {
    fn from(error: Error) -> Self {
        let refusal = error.refusal();
        let status = match refusal.code.as_str() {
            "bad_request" => StatusCode::BAD_REQUEST,
            "not_found" => StatusCode::NOT_FOUND,
            "not_owner" => StatusCode::FORBIDDEN,
            code if code.starts_with("store_") => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::CONFLICT,
        };
        Self { status, refusal }
    }
}

impl ResponseError for Refused {
    fn status_code(&self) -> StatusCode {
        self.status
    }

    fn error_response(&self) -> HttpResponse {
        HttpResponse::build(self.status).json(self.body())
    }
}
