//! The HTTP error response to a request that is refused.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use bot_arbiter_core::Error;
use serde_json::json;

/// A status and a sentence, which is sent as `{"error": "..."}`.
#[derive(Debug)]
pub(super) struct Refusal(StatusCode, String);

impl Refusal {
    pub(super) fn new(status: StatusCode, why: impl Into<String>) -> Self {
        Self(status, why.into())
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let users = matches!(error, Error::User(_));
        let status =
            if users { StatusCode::BAD_REQUEST } else { StatusCode::INTERNAL_SERVER_ERROR };
        Self(status, error.to_string())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(json!({ "error": self.1 }))).into_response()
    }
}

/// A 409: the request does not fit the game's current state.
pub(super) fn conflict(why: &str) -> Refusal {
    Refusal::new(StatusCode::CONFLICT, why)
}

/// A 403: the sender may not make this request.
pub(super) fn forbidden(why: impl Into<String>) -> Refusal {
    Refusal::new(StatusCode::FORBIDDEN, why)
}
