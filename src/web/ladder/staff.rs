//! The routes that only the staff's link opens: the class, the queue, faults, deadlines and links.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::middleware::{self, Next};
use axum::routing::{get, post};
use axum::{Extension, Router};
use bot_arbiter_core::Error;
use bot_arbiter_core::internal::{Member, Reader, Scoreboard, parse_time};
use serde::Deserialize;
use serde_json::{Value, json};

use super::pages::state_of;
use super::routes::{Sent, Shared, Who, body, no_such_page};
use super::{Site, links};
use crate::web::refusal::Reply;
use crate::web::view::words::shown;

/// How many of the latest forfeits are listed.
const MAX_FORFEITS: usize = 200;

pub(super) fn routes() -> Router<Arc<Site>> {
    Router::new()
        .route("/api/staff/students", get(students))
        .route("/api/staff/queue", get(queue))
        .route("/api/staff/faults", get(faults))
        .route("/api/staff/deadline", post(set_deadline))
        .route("/api/staff/link", post(replace_link))
        .route_layer(middleware::from_fn(admit))
}

async fn admit(Extension(reader): Who, request: Request, next: Next) -> Reply {
    if reader == Reader::Staff { Ok(next.run(request).await) } else { Err(no_such_page()) }
}

async fn students(State(site): Shared) -> Reply {
    site.make(|site| {
        let members = site.service.members();
        let row = |member: &Member, board: &Scoreboard| {
            let profile = board.profile(&member.name);
            let (all, latest) = (&profile.versions, profile.versions.last());
            json!({
                "key": member.alias,
                "name": shown(&member.name),
                "id": member.id().map(shown),
                "link": site.link(&member.secret),
                "versions": all.len(),
                "latest": latest.map(|it| json!({"at": it.at, "state": state_of(it)})),
                "stands": all.iter().find(|it| it.stands).map(|it| it.number),
                "faults": all.iter().filter(|it| it.same_as.is_none()).filter_map(|it| it.tally).map(|it| it.faults).sum::<u64>(),
                "extension": profile.extension,
            })
        };
        let rows = links::present(&members).map(|it| site.service.read(|board| row(it, board)));
        Ok(json!({"students": rows.collect::<Value>()}))
    })
    .await
}

async fn queue(State(site): Shared) -> Reply {
    site.make(|site| {
        let rows = site.service.queue().into_iter().map(|it| {
            json!({"key": site.pages.key(&it.name), "name": shown(&it.name), "uploads": it.uploads, "games": it.games})
        });
        Ok(json!({"queue": rows.collect::<Value>()}))
    })
    .await
}

async fn faults(State(site): Shared) -> Reply {
    site.make(|site| {
        let rows = |board: &Scoreboard| -> Value {
            board
                .forfeits()
                .take(MAX_FORFEITS)
                .map(|it| site.pages.game_row(&it, &Reader::Staff))
                .collect()
        };
        Ok(json!({"games": site.service.read(rows)}))
    })
    .await
}

/// A change for the student with this `key`, or else for the whole class or the staff.
#[derive(Deserialize)]
struct Change {
    key: Option<String>,
    until: Option<String>,
}

async fn set_deadline(State(site): Shared, sent: Sent<Change>) -> Reply {
    let Change { key, until } = body(sent)?;
    site.make(move |site| {
        let name = key.map(|key| site.player_with(&key)).transpose()?;
        site.service.set_deadline(name, until.as_deref().map(parse_time).transpose()?)?;
        Ok(json!({}))
    })
    .await
}

async fn replace_link(State(site): Shared, sent: Sent<Change>) -> Reply {
    let Change { key, .. } = body(sent)?;
    site.make(move |site| {
        let secret =
            site.service.replace_link(key.map(|key| site.player_with(&key)).transpose()?)?;
        site.renew_links().map_err(|error| Error::Host(format!("{error:#}")))?;
        Ok(json!({"link": site.link(&secret)}))
    })
    .await
}
