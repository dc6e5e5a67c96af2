//! Sending requests to the viewer and its access check in this process, with no socket.

#[path = "../../src/web/address.rs"]
mod address;
#[path = "../../src/web/assets.rs"]
mod assets;
#[path = "../../src/web/guard.rs"]
mod guard;
#[path = "../../src/web/refusal.rs"]
mod refusal;
#[path = "../../src/web/token.rs"]
mod token;
#[path = "../../src/web/view/mod.rs"]
pub mod view;

use std::sync::LazyLock;

use axum::Router;
use axum::body::Body;
use axum::http::{Request, StatusCode};
use tokio::runtime::{Builder, Runtime};
use tower_service::Service;

pub(crate) use self::assets::asset;
use self::token::Token;

/// `site` behind the guard of a server on loopback, and the secret of its links.
pub fn guarded(site: Router) -> (Router, String) {
    let (_, address) = address::Address::bind("127.0.0.1", 0).unwrap();
    let token = Token::new().unwrap();
    let site = Router::new().nest(&format!("/{token}"), site);
    (guard::around(site, address, vec![token.clone()]), token.to_string())
}

pub fn ask(site: &Router, request: Request<Body>) -> StatusCode {
    static RUNTIME: LazyLock<Runtime> =
        LazyLock::new(|| Builder::new_current_thread().enable_time().build().unwrap());
    RUNTIME.block_on(async { site.clone().call(request).await.unwrap().status() })
}
