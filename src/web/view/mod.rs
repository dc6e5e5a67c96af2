//! The viewer's routes.

mod cache;
mod list;
pub(crate) mod replay;
pub(crate) mod snapshot;
mod transcript;
pub(crate) mod words;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{self, Query, State};
use axum::routing::get;
use bot_arbiter_core::Error;
use serde::Deserialize;
use serde_json::json;

use self::cache::{CachedRun, RunCache};
use self::list::Filter;
use self::replay::Detail;
use super::assets;
use super::refusal::{Refusal, Reply, reply};

/// The routes that show the run in `dir`, which has been read once by the time this returns.
pub(crate) fn routes(dir: &Path) -> Result<Router> {
    Ok(Router::new()
        .route("/", get(async || assets::page("view.html")))
        .route("/api/run", get(run))
        .route("/api/cross-table", get(cross_table))
        .route("/api/games", get(games))
        .route("/api/games/{game}", get(game))
        .with_state(Arc::new(RunCache::new(dir)?)))
}

type Shared = State<Arc<RunCache>>;

#[derive(Deserialize)]
struct RevisionQuery {
    revision: Option<String>,
}

/// The run's `heading` and `overview` are left out for a page that has this revision already.
async fn run(State(cache): Shared, Query(known): Query<RevisionQuery>) -> Reply {
    reply(move || {
        cache.refresh();
        let CachedRun { revision, run, problem } = cache.latest();
        let revision = format!("{revision:x}");
        let mut reply = json!({"revision": revision, "problem": problem, "live": cache.is_live()});
        if known.revision != Some(revision) {
            reply["heading"] = run.heading();
            reply["overview"] = run.overview(Detail::Logs);
        }
        Ok(reply)
    })
    .await
}

async fn cross_table(State(cache): Shared) -> Reply {
    reply(move || Ok(cache.latest().run.cross_table.clone())).await
}

async fn games(State(cache): Shared, filter: Result<Query<Filter>, QueryRejection>) -> Reply {
    let Query(filter) = filter.map_err(|why| Refusal::new(why.status(), why.body_text()))?;
    reply(move || Ok(filter.page_of(&cache.latest().run))).await
}

async fn game(State(cache): Shared, game: Result<extract::Path<String>, PathRejection>) -> Reply {
    let game = game.map(|text| text.0).unwrap_or_default();
    let game = game.parse().map_err(|why: &str| Error::User(why.into()))?;
    reply(move || cache.latest().run.replay(game, Detail::Logs)).await
}
