//! The routes of a ladder. Each is the same at the top and under every link, and the link says who reads.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use bot_arbiter_core::Error;
use bot_arbiter_core::internal::{GameRef, Reader, Secret};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Site, staff, upload};
use crate::terminal;
use crate::web::refusal::{Refusal, Reply, forbidden, off_thread};
use crate::web::view::words::lines_shown;
use crate::web::{assets, guard};

const MAX_JSON_BYTES: usize = 16 << 10;

pub(super) type Shared = State<Arc<Site>>;
pub(super) type Who = Extension<Reader>;
pub(super) type Sent<T> = Result<Json<T>, JsonRejection>;

pub(super) fn all(site: Arc<Site>) -> Router {
    let routes = Router::new()
        .route("/", get(async || assets::page("ladder.html")))
        .route("/assets/{name}", get(assets::send))
        .route("/upload", post(upload::receive))
        .route("/api/leaderboard", get(leaderboard))
        .route("/api/revision", get(revision))
        .route("/api/reader", get(reader))
        .route("/api/board", get(board))
        .route("/api/players/{key}", get(player))
        .route("/api/players/{key}/checks/{version}", get(checklist))
        .route("/api/games/{id}", get(game))
        .route("/api/choice", post(choose))
        .merge(staff::routes())
        .fallback(async || no_such_page())
        .layer(DefaultBodyLimit::max(MAX_JSON_BYTES))
        .with_state(Arc::clone(&site));
    Router::new().fallback_service(routes).layer(middleware::from_fn_with_state(site, identify))
}

/// Takes a link's secret off the path, and tells the routes whose it is.
async fn identify(State(site): Shared, mut request: Request, next: Next) -> Response {
    let first = request.uri().path().split('/').nth(1).unwrap_or_default().to_owned();
    let reader = (first.len() == Secret::LENGTH).then(|| site.reader(&first)).flatten();
    if let Some(redirect) =
        reader.as_ref().and_then(|_| guard::strip_prefix(&mut request, &format!("/{first}")))
    {
        return redirect;
    }
    request.extensions_mut().insert(reader.unwrap_or(Reader::Public));
    next.run(request).await
}

pub(super) fn no_such_page() -> Refusal {
    let why = "There is no such page. If this was your link, it is incomplete or has been replaced: ask the staff.";
    Refusal::new(StatusCode::NOT_FOUND, why)
}

impl Site {
    /// The JSON that `make` gives, off the thread that serves.
    pub(super) async fn make(
        self: Arc<Self>,
        make: impl FnOnce(&Self) -> Result<Value, Refusal> + Send + 'static,
    ) -> Reply {
        let turn = Arc::clone(&self.page_makers).acquire_owned().await;
        off_thread(move || {
            // The work keeps the turn, since it goes on even if its reader leaves.
            let _turn = turn;
            Ok(Json(make(&self)?).into_response())
        })
        .await?
    }

    /// The name of the player with this `key`.
    pub(super) fn player_with(&self, key: &str) -> Result<&str, Refusal> {
        self.pages.player_with(key).ok_or_else(no_such_page)
    }
}

/// The refusal for a failure whose text may have paths and names, and so goes only to the console.
pub(super) fn failure(error: &Error) -> Refusal {
    terminal::warn(&terminal::indented(&error.to_string()));
    Refusal::new(
        StatusCode::INTERNAL_SERVER_ERROR,
        "The server has failed at that. Please tell the staff.",
    )
}

/// The refusal of something that a reader asked to have done.
pub(super) fn refusal(error: Error) -> Refusal {
    if matches!(error, Error::User(_)) { error.into() } else { failure(&error) }
}

pub(super) fn body<T>(sent: Sent<T>) -> Result<T, Refusal> {
    sent.map(|json| json.0).map_err(|why| Refusal::new(why.status(), why.body_text()))
}

/// The name of the student who reads.
pub(super) fn member(reader: Reader) -> Result<String, Refusal> {
    match reader {
        Reader::Member(name) => Ok(name),
        _ => Err(forbidden("Only a student's own link can do that.")),
    }
}

fn json_bytes(bytes: &Bytes) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], bytes.clone()).into_response()
}

async fn leaderboard(State(site): Shared) -> Response {
    json_bytes(&site.published().leaderboard)
}

/// The staff also hear of anything that holds the ladder up.
async fn revision(State(site): Shared, Extension(reader): Who) -> Reply {
    let revision = site.published().revision;
    if reader != Reader::Staff {
        return Ok(Json(json!({"revision": revision})).into_response());
    }
    site.make(move |site| Ok(json!({"revision": revision, "problem": site.service.problem().as_deref().map(lines_shown)}))).await
}

async fn reader(State(site): Shared, Extension(reader): Who) -> Json<Value> {
    let mut all = site.pages.reader(&reader);
    all["limits"] = json!(site.service.upload_limits());
    Json(all)
}

async fn board(State(site): Shared, Extension(reader): Who) -> Response {
    let published = site.published();
    json_bytes(if reader == Reader::Staff {
        &published.staff_board
    } else {
        &published.public_board
    })
}

async fn player(State(site): Shared, Extension(reader): Who, Path(key): Path<String>) -> Reply {
    site.make(move |site| {
        let (name, published) = (site.player_with(&key)?, site.published());
        Ok(site.service.read(|board| site.pages.player(name, &published.standings, board, &reader)))
    })
    .await
}

async fn checklist(
    State(site): Shared,
    Extension(reader): Who,
    Path((key, version)): Path<(String, usize)>,
) -> Reply {
    site.make(move |site| {
        let name = Some(site.player_with(&key)?).filter(|name| reader.may_see(name));
        name.and_then(|name| upload::outcome(&site.service, name, version)).ok_or_else(no_such_page)
    })
    .await
}

async fn game(State(site): Shared, Extension(reader): Who, Path(id): Path<String>) -> Reply {
    let id: GameRef = id.parse().map_err(|_| no_such_page())?;
    site.make(move |site| {
        let found = site.service.read(|board| board.find(id, &reader)).ok_or_else(no_such_page)?;
        site.pages.replay(&found, site.service.folder(), &reader).map_err(|error| failure(&error))
    })
    .await
}

#[derive(Deserialize)]
struct Choice {
    version: Option<usize>,
}

async fn choose(State(site): Shared, Extension(reader): Who, sent: Sent<Choice>) -> Reply {
    let (name, Choice { version }) = (member(reader)?, body(sent)?);
    site.make(move |site| site.service.choose(&name, version).map(|()| json!({})).map_err(refusal))
        .await
}
