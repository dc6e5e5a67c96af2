//! Sending a link its snapshot at once, and another after each change. A slow reader skips to the
//! newest.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::WebSocketUpgrade;
use axum::extract::ws::Message;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::{Stream, StreamExt, stream};

use super::routes::LinkState;

/// A page sends nothing over its socket but what keeps that open or closes it.
const MAX_MESSAGE_BYTES: usize = 1024;

fn snapshots(link: LinkState) -> impl Stream<Item = String> {
    let mut status = link.room.status.subscribe();
    status.mark_changed();
    stream::unfold((link, status), async |(link, mut status)| {
        status.changed().await.ok()?;
        Some((link.snapshot().to_string(), (link, status)))
    })
}

/// As server-sent events, for programs.
pub(super) async fn events(link: LinkState) -> impl IntoResponse {
    let event =
        |text| Ok::<_, Infallible>(Event::default().retry(Duration::from_secs(1)).data(text));
    Sse::new(snapshots(link).map(event)).keep_alive(KeepAlive::default())
}

/// Over a WebSocket, for pages. A browser has only six other connections to a server, so six tabs
/// of events would leave none to move by.
pub(super) async fn socket(link: LinkState, upgrade: WebSocketUpgrade) -> impl IntoResponse {
    let upgrade = upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES);
    upgrade.on_upgrade(async |mut socket| {
        let mut snapshots = std::pin::pin!(snapshots(link));
        loop {
            let is_open = tokio::select! {
                Some(text) = snapshots.next() => socket.send(Message::text(text)).await.is_ok(),
                heard = socket.recv() => matches!(heard, Some(Ok(_))),
            };
            if !is_open {
                break;
            }
        }
    })
}
