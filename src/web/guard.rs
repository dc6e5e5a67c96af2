//! Middleware that checks each request's host, origin, token and size, and adds security headers.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use bot_arbiter_core::internal::Secret;

use super::address::Address;
use super::refusal::{Refusal, forbidden};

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

/// Wraps `sites`, so that only requests to this `address`, and from its own pages, reach them.
pub(super) fn for_address(sites: Router, address: Address) -> Router {
    // As a fallback, the sites see no path until the guard has passed it.
    Router::new()
        .fallback_service(sites)
        .layer(middleware::from_fn_with_state(Arc::new(address), answer))
}

/// Wraps `sites`, so that only requests with one of the `tokens` reach them, with their whole body.
pub(super) fn for_tokens(sites: Router, tokens: Vec<Secret>) -> Router {
    let guard = middleware::from_fn_with_state(Arc::new(tokens), admit_token);
    Router::new().fallback_service(sites).layer(DefaultBodyLimit::disable()).layer(guard)
}

async fn answer(State(address): State<Arc<Address>>, mut request: Request, next: Next) -> Response {
    // A proxy may pass on the path that it offers the server under, or take it off.
    let prefix = address.public.as_ref().map_or("", |url| &url.path);
    let mut response = match admit_sender(&address, request.headers())
        .map(|()| strip_prefix(&mut request, prefix))
    {
        Err(refusal) => refusal.into_response(),
        Ok(Some(redirect)) => redirect,
        Ok(None) => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn admit_sender(address: &Address, headers: &HeaderMap) -> Result<(), Refusal> {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    if !address.answers_to(host) {
        let why = "This server does not answer to that name. Use the link that it printed, \
                   or start it with --listen NAME.";
        return Err(forbidden(why));
    }
    if text(header::ORIGIN).is_some_and(|origin| !address.is_own_origin(origin, host)) {
        return Err(forbidden("This server takes requests only from its own pages."));
    }
    Ok(())
}

/// Takes `prefix` off the request's path, if it is there. If that is the whole path, the page's
/// relative links would go astray, so this gives the redirect that adds a slash.
pub(super) fn strip_prefix(request: &mut Request, prefix: &str) -> Option<Response> {
    if request.uri().path() == prefix {
        return Some(
            Redirect::temporary(&format!("./{}/", prefix.rsplit('/').next()?)).into_response(),
        );
    }
    let rest = request.uri().path_and_query()?.as_str().strip_prefix(prefix);
    *request.uri_mut() = rest.filter(|rest| rest.starts_with('/'))?.parse().ok()?;
    None
}

/// The length that a request says that its body has.
pub(super) fn declared_length(headers: &HeaderMap) -> Option<u64> {
    headers.get(header::CONTENT_LENGTH)?.to_str().ok()?.parse().ok()
}

async fn admit_token(
    State(tokens): State<Arc<Vec<Secret>>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let (head, body) = request.into_parts();
    let mut path = head.uri.path().split('/').skip(1);
    let guess = path.next().unwrap_or_default();
    let Some(token) = tokens.iter().find(|token| token.is(guess)) else {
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
    if declared_length(&head.headers).is_some_and(|length| length > MAX_BODY_BYTES as u64) {
        return Err(too_large());
    }
    let body = tokio::time::timeout(BODY_TIMEOUT, to_bytes(body, MAX_BODY_BYTES))
        .await
        .map_err(|_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "The request never ended."))?
        .map_err(|_| too_large())?;
    Ok(next.run(Request::from_parts(head, Body::from(body))).await)
}
