//! Accepting connections, within limits that keep slow or idle clients from using up the server.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

/// With a file for each upload, these fit in the usual limit of 1,024 open files. More wait their turn.
const MAX_CONNECTIONS: usize = 320;
/// The most connections from one other computer. A proxy on this one is not held to it.
const MAX_FROM_ONE: usize = 128;
/// The time for a request's headers, which also ends a connection that is idle.
const HEADER_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_BUFFER_BYTES: usize = 64 << 10;
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

/// Answers each connection with `router`, for ever. None lasts longer than its `lifetime`.
pub(super) async fn accept_all(listener: TcpListener, router: Router, lifetime: Duration) {
    let room = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    // Each open connection holds a clone of its peer's value.
    let mut peers: HashMap<IpAddr, Arc<()>> = HashMap::new();
    while let Ok(place) = Arc::clone(&room).acquire_owned().await {
        let Ok((stream, peer)) = listener.accept().await else {
            tokio::time::sleep(PAUSE_AFTER_ERROR).await;
            continue;
        };
        peers.retain(|_, open| Arc::strong_count(open) > 1);
        let share = Arc::clone(peers.entry(peer.ip()).or_default());
        if Arc::strong_count(&share) - 1 > MAX_FROM_ONE && !peer.ip().to_canonical().is_loopback() {
            continue;
        }
        let _ = stream.set_nodelay(true);
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEADER_TIMEOUT)
            .max_buf_size(MAX_BUFFER_BYTES)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()))
            .with_upgrades();
        tokio::spawn(async move {
            let _ = tokio::time::timeout(lifetime, connection).await;
            drop((place, share));
        });
    }
}
