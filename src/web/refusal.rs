//! The response to a request: its JSON, or the HTTP error if it is refused.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use bot_arbiter_core::Error;
use serde::Serialize;
use serde_json::json;

pub(super) type Reply = Result<Response, Refusal>;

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

/// Does `work` off the thread that serves.
pub(super) async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Error::Host(error.to_string()).into())
}

/// Does `work`, and writes out its JSON, off the thread that serves.
pub(super) async fn reply<T: Serialize>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Reply {
    off_thread(|| Ok(Json(work()?).into_response())).await?
}
