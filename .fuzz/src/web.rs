//! Sending requests to the viewer and its access check in this process, with no socket.

#[path = "../../src/web/address.rs"]
mod address;
#[path = "../../src/web/assets.rs"]
mod assets;
#[path = "../../src/web/guard.rs"]
mod guard;
#[path = "../../src/web/ladder"]
pub mod ladder {
    pub mod links;
    pub mod pages;
}
#[path = "../../src/web/public_url.rs"]
pub mod public_url;
#[path = "../../src/web/refusal.rs"]
mod refusal;
#[path = "../../src/web/view/mod.rs"]
pub mod view;

use std::sync::LazyLock;

use axum::Router;
use axum::body::Body;
use axum::http::{Request, StatusCode};
use bot_arbiter_core::internal::Secret;
use tokio::runtime::{Builder, Runtime};
use tower_service::Service;

pub(crate) use self::assets::{asset, bundle};

/// `site` behind the guard of a server on loopback, and the secret of its links.
pub fn guarded(site: Router) -> (Router, String) {
    let (_, address) = address::Address::bind("127.0.0.1", 0).unwrap();
    let token = Secret::draw();
    let site = Router::new().nest(&format!("/{token}"), site);
    (guard::for_address(guard::for_tokens(site, vec![token.clone()]), address), token.to_string())
}

pub fn ask(site: &Router, request: Request<Body>) -> StatusCode {
    static RUNTIME: LazyLock<Runtime> =
        LazyLock::new(|| Builder::new_current_thread().enable_time().build().unwrap());
    RUNTIME.block_on(async { site.clone().call(request).await.unwrap().status() })
}
