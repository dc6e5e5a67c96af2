//! Middleware that checks each request's host, origin, token and size, and adds security headers.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};

use super::address::Address;
use super::refusal::{Refusal, forbidden};
use super::token::Token;

pub(crate) const MAX_BODY_BYTES: usize = 1 << 20;
const BODY_TIMEOUT: Duration = Duration::from_secs(30);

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

struct Guard {
    address: Address,
    tokens: Vec<Token>,
}

/// Wraps `sites`, so that only requests to this `address` with one of the `tokens` reach them.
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
            return Err(forbidden(why));
        }
        if text(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            let why = "This server takes requests only from its own pages.";
            return Err(forbidden(why));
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
            Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, why)
        };
        let declared = text(header::CONTENT_LENGTH).and_then(|length| length.parse::<u64>().ok());
        if declared.is_some_and(|length| length > MAX_BODY_BYTES as u64) {
            return Err(too_large());
        }
        let body = tokio::time::timeout(BODY_TIMEOUT, to_bytes(body, MAX_BODY_BYTES))
            .await
            .map_err(|_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "The request never ended."))?
            .map_err(|_| too_large())?;
        Ok(next.run(Request::from_parts(head, Body::from(body))).await)
    }
}
