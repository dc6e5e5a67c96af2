//! The viewer's routes, which follow a run's folder as it grows.

mod list;
pub(crate) mod replay;
pub(crate) mod snapshot;
mod transcript;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use axum::Router;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{self, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Json, Response};
use axum::routing::get;
use bot_arbiter_core::{Error, Folder};
use serde::Deserialize;
use serde_json::{Value, json};

use self::list::Filter;
use self::replay::Detail;
use self::snapshot::Snapshot;
use super::{Refusal, assets};

/// After reading a run, the viewer leaves the processor to its engines for this many times as long.
const REST: u32 = 9;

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

struct Follower {
    dir: PathBuf,
    latest: Mutex<Reading>,
    /// When the folder may be read again. It is locked while that is being done.
    rested: Mutex<Instant>,
}

#[derive(Clone)]
struct Reading {
    revision: u64,
    run: Arc<Snapshot>,
    /// Why this revision could not be read, so that `run` is an earlier one.
    problem: Option<String>,
}

impl Follower {
    fn new(dir: &Path) -> Result<Self> {
        let revision = Folder::revision(dir);
        let latest = Reading { revision, run: Arc::new(Snapshot::read(dir)?), problem: None };
        Ok(Self { dir: dir.into(), latest: latest.into(), rested: Instant::now().into() })
    }

    fn latest(&self) -> Reading {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Reads the folder again if it has changed, unless that is being done or was done just now.
    fn catch_up(&self) {
        let Ok(mut rested) = self.rested.try_lock() else { return };
        // The revision is taken first, so that a game which ends meanwhile is seen next time.
        let (began, revision, old) = (Instant::now(), Folder::revision(&self.dir), self.latest());
        if began < *rested || revision == old.revision {
            return;
        }
        let reading = match Snapshot::read(&self.dir) {
            Ok(run) => Reading { revision, run: Arc::new(run), problem: None },
            Err(error) => Reading { revision, run: old.run, problem: Some(format!("{error:#}")) },
        };
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = reading;
        *rested = Instant::now() + (began.elapsed() * REST).min(Duration::from_secs(60));
    }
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
    done.map_err(|error| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?
}
