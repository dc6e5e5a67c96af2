//! What every request must pass, and what every response carries.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use axum::body::{Body, to_bytes};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Json, Router};
use bot_arbiter_core::Error;
use rand::TryRngCore;
use rand::rngs::OsRng;
use serde_json::json;

use super::address::Address;

pub(crate) const MAX_BODY_BYTES: usize = 1 << 20;
const BODY_PATIENCE: Duration = Duration::from_secs(30);

const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    // A link is a secret, so no other site is told of it and no cache keeps it.
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
];

/// The secret part of a link: 128 bits from the operating system.
#[derive(Clone)]
pub(crate) struct Token(String);

impl Token {
    pub(crate) fn new() -> anyhow::Result<Self> {
        let mut bytes = [0; 16];
        OsRng.try_fill_bytes(&mut bytes).context("cannot get random numbers for a link")?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    /// Takes as long however much of `guess` is right.
    fn is(&self, guess: &str) -> bool {
        let differences = self.0.bytes().zip(guess.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        self.0.len() == guess.len() && std::hint::black_box(differences) == 0
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A request that is not granted, and why. It is sent as `{"error": "..."}`.
#[derive(Debug)]
pub(crate) struct Refusal(pub(crate) StatusCode, pub(crate) String);

impl Refusal {
    pub(crate) fn new(status: StatusCode, why: impl Into<String>) -> Self {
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

struct Guard {
    address: Address,
    tokens: Vec<Token>,
}

/// `sites`, for those who come to this `address` with one of the `tokens`.
pub(super) fn around(sites: Router, address: Address, tokens: Vec<Token>) -> Router {
    let guard = middleware::from_fn_with_state(Arc::new(Guard { address, tokens }), answer);
    // As a fallback, the sites see no path until the guard has passed it.
    Router::new().fallback_service(sites).layer(DefaultBodyLimit::disable()).layer(guard)
}

async fn answer(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = guard.admit(request, next).await.into_response();
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

impl Guard {
    async fn admit(&self, request: Request, next: Next) -> Result<Response, Refusal> {
        let (head, body) = request.into_parts();
        let text = |name| head.headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host = text(header::HOST).unwrap_or_default();
        if !self.address.answers_to(host) {
            let why = "This server does not answer to that name. Use the link that it printed, \
                       or start it with --listen NAME.";
            return Err(Refusal::new(StatusCode::FORBIDDEN, why));
        }
        if text(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            let why = "This server takes requests only from its own pages.";
            return Err(Refusal::new(StatusCode::FORBIDDEN, why));
        }
        let mut path = head.uri.path().split('/').skip(1);
        let guess = path.next().unwrap_or_default();
        let Some(token) = self.tokens.iter().find(|token| token.is(guess)) else {
            let why = "This link is incomplete, or is from an earlier start of the server. \
                       Use the whole link that it printed.";
            return Err(Refusal::new(StatusCode::NOT_FOUND, why));
        };
        if path.next().is_none() {
            return Ok(Redirect::temporary(&format!("/{token}/")).into_response());
        }
        let too_large = || {
            let why = format!("That is too large: the limit is {} MiB.", MAX_BODY_BYTES >> 20);
            Refusal(StatusCode::PAYLOAD_TOO_LARGE, why)
        };
        let declared = text(header::CONTENT_LENGTH).and_then(|length| length.parse::<u64>().ok());
        if declared.is_some_and(|length| length > MAX_BODY_BYTES as u64) {
            return Err(too_large());
        }
        let body = tokio::time::timeout(BODY_PATIENCE, to_bytes(body, MAX_BODY_BYTES))
            .await
            .map_err(|_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "The request never ended."))?
            .map_err(|_| too_large())?;
        Ok(next.run(Request::from_parts(head, Body::from(body))).await)
    }
}
