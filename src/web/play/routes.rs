//! The routes under one link, and what its role may ask for.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::rejection::JsonRejection;
use axum::extract::{FromRequest, Path, Request, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::routing::{get, post};
use axum::{Json, Router};
use bot_arbiter_core::Error;
use bot_arbiter_core::internal::{Limit, excerpt};
use bot_arbiter_games::{Options, Seat};
use futures_util::stream;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use super::live::Live;
use super::role::Role;
use super::room::Room;
use super::snapshot::{self, Links};
use super::worker::Worker;
use crate::arguments::option_value;
use crate::web::assets;
use crate::web::refusal::{Refusal, conflict, forbidden};

#[derive(Clone)]
pub(super) struct Visitor {
    pub(super) room: Arc<Room>,
    pub(super) role: Role,
    pub(super) links: Arc<Links>,
    /// It never changes, and making it may wait on a rules program.
    pub(super) setup: Arc<Value>,
    pub(super) worker: Worker,
}

/// The new snapshot, or why nothing changed.
type Reply = Result<Json<Value>, Refusal>;

pub(super) fn site(visitor: Visitor) -> Router {
    Router::new()
        .route("/", get(async || assets::page("play.html")))
        .route("/api/events", get(events))
        .route("/api/state", get(async |State(visitor): State<Visitor>| visitor.snapshot()))
        .route("/api/setup", get(async |State(it): State<Visitor>| Json(Value::clone(&it.setup))))
        .route("/api/frames/{ply}", get(frame))
        .route("/api/save", get(save))
        .route("/api/new", post(begin))
        .route("/api/load", post(load))
        .route("/api/pace", post(pace))
        .route("/api/move", post(make_move))
        .route("/api/resign", post(resign))
        .route("/api/pause", post(async |visitor, game| set_paused(visitor, game, true)))
        .route("/api/resume", post(async |visitor, game| set_paused(visitor, game, false)))
        .with_state(visitor)
}

impl Visitor {
    fn snapshot(&self) -> Json<Value> {
        Json(snapshot::snapshot(&self.room, self.role, &self.links))
    }

    fn as_host(&self) -> Result<Arc<Room>, Refusal> {
        let room = (self.role == Role::Host).then(|| Arc::clone(&self.room));
        room.ok_or_else(|| forbidden("Only the host's link can do that."))
    }

    /// The current game, if it is the one that the page shows.
    fn game(&self, id: u64) -> Result<Arc<Live>, Refusal> {
        let game = Some(self.room.game()?).filter(|game| game.id == id);
        game.ok_or_else(|| conflict("Another game has begun."))
    }
}

/// A request's JSON. Unlike [`Json`], it is refused in the same form as everything else.
struct Asked<T>(T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Asked<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Self, Refusal> {
        let refusal =
            |why: JsonRejection| Refusal::new(why.status(), excerpt(why.body_text(), 300));
        Json::from_request(request, state).await.map(|Json(asked)| Self(asked)).map_err(refusal)
    }
}

/// A snapshot at once, and another after each change. A slow reader skips to the newest.
async fn events(State(visitor): State<Visitor>) -> impl IntoResponse {
    let mut news = visitor.room.news.subscribe();
    news.mark_changed();
    let snapshots = stream::unfold((visitor, news), async |(visitor, mut news)| {
        news.changed().await.ok()?;
        let event = Event::default().retry(Duration::from_secs(1));
        Some((Ok::<_, Infallible>(event.data(visitor.snapshot().to_string())), (visitor, news)))
    });
    Sse::new(snapshots).keep_alive(KeepAlive::default())
}

async fn frame(
    State(visitor): State<Visitor>,
    Path(ply): Path<usize>,
) -> Result<Json<Box<RawValue>>, Refusal> {
    let frame = visitor.room.game()?.state().history.frames.get(ply).cloned();
    frame
        .map(Json)
        .ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, format!("There is no move {ply}.")))
}

async fn save(State(visitor): State<Visitor>) -> Result<impl IntoResponse, Refusal> {
    let (saved, name) = visitor.room.game()?.save();
    Ok(([(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""))], Json(saved)))
}

#[derive(Deserialize)]
struct NewGame {
    game: String,
    #[serde(default)]
    options: Options,
    players: [String; 2],
    #[serde(default)]
    clocks: [Option<String>; 2],
}

async fn begin(State(visitor): State<Visitor>, Asked(new): Asked<NewGame>) -> Reply {
    let room = visitor.as_host()?;
    let options = new.options.into_iter().filter_map(|(key, value)| match value.as_str() {
        Some(text) if text.trim().is_empty() => None,
        Some(text) => Some((key, option_value(text.trim()))),
        None => Some((key, value)),
    });
    let [first, second] = new.clocks.each_ref().map(|text| {
        let text = text.as_deref().filter(|text| !text.trim().is_empty()).unwrap_or("none");
        Limit::parse("clock", &excerpt(text, 100), ".".as_ref())
    });
    let clocks = [first?, second?];
    let begin = move || {
        let players = new.players.each_ref().map(String::as_str);
        room.begin(&new.game, &options.collect(), None, players, clocks)
    };
    visitor.worker.run(begin).await?;
    Ok(visitor.snapshot())
}

#[derive(Deserialize)]
struct LoadGame {
    text: String,
    players: Option<[String; 2]>,
}

async fn load(State(visitor): State<Visitor>, Asked(file): Asked<LoadGame>) -> Reply {
    let room = visitor.as_host()?;
    let load = move || {
        room.load(&file.text, file.players.as_ref().map(|ids| ids.each_ref().map(String::as_str)))
    };
    visitor.worker.run(load).await.map_err(|error| error.about("Cannot load that file"))?;
    Ok(visitor.snapshot())
}

#[derive(Deserialize)]
struct Pace {
    ms: u64,
}

async fn pace(State(visitor): State<Visitor>, Asked(pace): Asked<Pace>) -> Reply {
    visitor.as_host()?.set_pace(Duration::from_millis(pace.ms))?;
    Ok(visitor.snapshot())
}

#[derive(Deserialize)]
struct Move {
    id: u64,
    ply: usize,
    r#move: String,
}

async fn make_move(State(visitor): State<Visitor>, Asked(chosen): Asked<Move>) -> Reply {
    visitor.game(chosen.id)?.offer(visitor.role, chosen.ply, &chosen.r#move).await?;
    Ok(visitor.snapshot())
}

#[derive(Deserialize)]
struct Resignation {
    id: u64,
    seat: usize,
}

async fn resign(State(visitor): State<Visitor>, Asked(asked): Asked<Resignation>) -> Reply {
    let seat = Seat::BOTH.get(asked.seat).ok_or_else(|| Error::User("A seat is 0 or 1.".into()))?;
    visitor.game(asked.id)?.resign(visitor.role, *seat)?;
    Ok(visitor.snapshot())
}

#[derive(Deserialize)]
struct Game {
    id: u64,
}

fn set_paused(State(visitor): State<Visitor>, Asked(game): Asked<Game>, paused: bool) -> Reply {
    visitor.game(game.id)?.set_paused(visitor.role, paused)?;
    Ok(visitor.snapshot())
}
