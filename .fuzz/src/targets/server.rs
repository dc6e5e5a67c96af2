//! Requests to the web server: their `Host`, their `Origin`, their path and their query.

use std::net::IpAddr;
use std::sync::LazyLock;

use axum::Router;
use axum::body::Body;
use axum::http::Request;

use crate::cage::folder_of;
use crate::input::texts;
use crate::web::{ask, guarded, view};

static VIEWER: LazyLock<(Router, String)> = LazyLock::new(|| {
    let folder = folder_of(&[
        ("run.json", include_bytes!("../../../tests/fixtures/swiss-of-7/run.json")),
        ("games.jsonl", include_bytes!("../../../tests/fixtures/swiss-of-7/games.jsonl")),
    ]);
    guarded(view::routes(&folder).unwrap())
});

/// A host, an origin if any, and a path in which `$` stands for the link's secret.
pub fn request(bytes: &[u8]) {
    let ([host, origin, path], (viewer, secret)) = (texts(bytes), &*VIEWER);
    let mut request = Request::get(path.replace('$', secret)).header("host", &*host);
    if !origin.is_empty() {
        request = request.header("origin", &*origin);
    }
    let Ok(request) = request.body(Body::empty()) else { return };
    let status = ask(viewer, request);
    assert!(!status.is_server_error());
    if status.is_success() {
        assert!(path.contains('$'), "it answered without the secret");
        assert!(origin.is_empty() || origin == format!("http://{host}"), "it answered a stranger");
        assert!(is_loopback(&host), "it answered to another name");
    }
}

fn is_loopback(host: &str) -> bool {
    let name = match host.strip_prefix('[') {
        Some(rest) => rest.split(']').next(),
        None => host.split(':').next(),
    };
    let name = name.unwrap_or_default().trim_matches(['[', ']']);
    name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}
