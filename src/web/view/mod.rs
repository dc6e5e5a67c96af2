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
use axum::response::{IntoResponse, Json, Response};
use axum::routing::get;
use bot_arbiter_core::Error;
use serde::Deserialize;
use serde_json::{Value, json};

use self::cache::{Follower, Reading};
use self::list::Filter;
use self::replay::Detail;
use super::assets;
use super::refusal::Refusal;

/// The routes that show the run in `dir`, which has been read once by the time this returns.
pub(crate) fn routes(dir: &Path) -> Result<Router> {
    Ok(Router::new()
        .route("/", get(async || assets::page("view.html")))
        .route("/api/run", get(run))
        .route("/api/cross-table", get(cross_table))
        .route("/api/games", get(games))
        .route("/api/games/{number}", get(game))
        .with_state(Arc::new(Follower::new(dir)?)))
}

type Shared = State<Arc<Follower>>;
type Answer = Result<Response, Refusal>;

#[derive(Deserialize)]
struct Known {
    revision: Option<String>,
}

/// The run's `heading` and `overview` are left out for a page that has this revision already.
async fn run(State(follower): Shared, Query(known): Query<Known>) -> Answer {
    answer(move || {
        follower.catch_up();
        let Reading { revision, run, problem } = follower.latest();
        let revision = format!("{revision:x}");
        let mut news = json!({"revision": revision, "problem": problem});
        if known.revision != Some(revision) {
            news["heading"] = run.heading();
            news["overview"] = run.overview(Detail::Logs);
        }
        Ok(news)
    })
    .await
}

async fn cross_table(State(follower): Shared) -> Answer {
    answer(move || Ok(follower.latest().run.cross_table())).await
}

async fn games(State(follower): Shared, filter: Result<Query<Filter>, QueryRejection>) -> Answer {
    let Query(filter) = filter.map_err(|why| Refusal::new(why.status(), why.body_text()))?;
    answer(move || Ok(filter.page_of(&follower.latest().run))).await
}

async fn game(
    State(follower): Shared,
    number: Result<extract::Path<u64>, PathRejection>,
) -> Answer {
    let number = number.map_err(|_| Error::User("a game's number is 1, 2, 3 and so on".into()))?;
    answer(move || follower.latest().run.replay(number.0, Detail::Logs)).await
}

/// Does `work`, and writes out its JSON, off the thread that serves.
async fn answer(work: impl FnOnce() -> Result<Value, Error> + Send + 'static) -> Answer {
    let done = tokio::task::spawn_blocking(|| Ok(Json(work()?).into_response())).await;
    done.map_err(|error| Refusal::from(Error::Host(error.to_string())))?
}
