//! The routes under one link, and what its role may ask for.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::rejection::JsonRejection;
use axum::extract::{FromRequest, FromRequestParts, Path, Query, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};
use bot_arbiter_core::Error;
use bot_arbiter_core::internal::{Limit, SavedGame, excerpt};
use bot_arbiter_games::{Options, Seat};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::live::LiveGame;
use super::loading::Preview;
use super::offer::{Offer, OfferKind};
use super::role::{Role, WantedView};
use super::room::Room;
use super::snapshot::{self, Links};
use super::streams;
use super::worker::Worker;
use crate::arguments::option_value;
use crate::web::assets;
use crate::web::refusal::{Refusal, conflict, forbidden};

const CANNOT_LOAD: &str = "Cannot load that file";

#[derive(Clone)]
pub(super) struct LinkState {
    pub(super) room: Arc<Room>,
    pub(super) role: Role,
    /// From the query of the request that is being answered.
    pub(super) wanted: WantedView,
    pub(super) links: Arc<Links>,
    /// Makes and loads games.
    pub(super) worker: Worker,
    /// Answers the questions that change nothing, and so holds up no game.
    pub(super) advisor: Worker,
}

/// The new snapshot, or why nothing changed.
type Reply = Result<Json<Value>, Refusal>;

pub(super) fn site(link: LinkState) -> Router {
    Router::new()
        .route("/", get(async || assets::page("play.html")))
        .route("/api/events", get(streams::events))
        .route("/api/socket", get(streams::socket))
        .route("/api/state", get(async |link: LinkState| link.snapshot()))
        .route("/api/setup", get(async |it: LinkState| Json(it.room.setup())))
        .route("/api/players/{game}", get(players))
        .route("/api/frames/{ply}", get(frame))
        .route("/api/save", get(save))
        .route("/api/new", post(begin))
        .route("/api/preview", post(preview))
        .route("/api/load", post(load))
        .route("/api/pace", post(pace))
        .route("/api/move", post(make_move))
        .route("/api/explain", post(explain))
        .route("/api/offer", post(propose))
        .route("/api/answer", post(answer))
        .route("/api/resign", post(resign))
        .route("/api/pause", post(async |link, game| set_paused(link, game, true)))
        .route("/api/resume", post(async |link, game| set_paused(link, game, false)))
        .with_state(link)
}

impl LinkState {
    pub(super) fn snapshot(&self) -> Json<Value> {
        Json(snapshot::snapshot(&self.room, self.role, self.wanted, &self.links))
    }

    fn as_host(&self) -> Result<Arc<Room>, Refusal> {
        let room = (self.role == Role::Host).then(|| Arc::clone(&self.room));
        room.ok_or_else(|| forbidden("Only the host's link can do that."))
    }

    /// The current game, if it is the one that the page shows.
    fn game(&self, id: u64) -> Result<Arc<LiveGame>, Refusal> {
        let game = Some(self.room.game()?).filter(|game| game.id == id);
        game.ok_or_else(|| conflict("Another game has begun."))
    }

    /// Takes `game` back to `earlier`, if that has been agreed, and answers with the snapshot.
    async fn rewind(&self, game: Arc<LiveGame>, earlier: Option<SavedGame>) -> Reply {
        if let Some(earlier) = earlier {
            let room = Arc::clone(&self.room);
            self.worker.run(move || room.rewind(&game, &earlier)).await?;
        }
        Ok(self.snapshot())
    }
}

impl FromRequestParts<Self> for LinkState {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, link: &Self) -> Result<Self, Refusal> {
        let Query(wanted) = Query::try_from_uri(&parts.uri)
            .map_err(|why| Refusal::new(why.status(), excerpt(why.body_text(), 300)))?;
        link.room.welcome(link.role, link.links.local);
        Ok(Self { wanted, ..link.clone() })
    }
}

/// A request's JSON body. Unlike [`Json`], it rejects a bad one with a [`Refusal`].
struct JsonBody<T>(T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for JsonBody<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Self, Refusal> {
        let refusal =
            |why: JsonRejection| Refusal::new(why.status(), excerpt(why.body_text(), 300));
        Json::from_request(request, state).await.map(|Json(asked)| Self(asked)).map_err(refusal)
    }
}

async fn players(link: LinkState, Path(game): Path<String>) -> Result<Json<Vec<String>>, Refusal> {
    let room = link.as_host()?;
    Ok(Json(link.advisor.run(move || room.willing_players(&game)).await?))
}

async fn frame(link: LinkState, Path(ply): Path<usize>) -> Result<Json<Box<RawValue>>, Refusal> {
    let game = link.room.game()?;
    let state = game.state();
    let frame =
        state.history.seen_by(game.viewer(&state, link.role, link.wanted)).frames.get(ply).cloned();
    frame
        .map(Json)
        .ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, format!("There is no move {ply}.")))
}

async fn save(link: LinkState) -> Result<impl IntoResponse, Refusal> {
    let (saved, name) = link.room.game()?.save(link.role)?;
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

async fn begin(link: LinkState, JsonBody(new): JsonBody<NewGame>) -> Reply {
    let room = link.as_host()?;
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
        room.begin(room.rules(&new.game)?, &options.collect(), None, players, clocks)
    };
    link.worker.run(begin).await?;
    Ok(link.snapshot())
}

#[derive(Deserialize)]
struct LoadGame {
    text: String,
    players: Option<[String; 2]>,
}

async fn preview(
    link: LinkState,
    JsonBody(file): JsonBody<LoadGame>,
) -> Result<Json<Preview>, Refusal> {
    let room = link.as_host()?;
    let read = move || {
        let saved = SavedGame::parse(&file.text)?;
        room.preview(&saved, &room.rules_of(&saved)?)
    };
    Ok(Json(link.worker.run(read).await.map_err(|error| error.about(CANNOT_LOAD))?))
}

async fn load(link: LinkState, JsonBody(file): JsonBody<LoadGame>) -> Reply {
    let room = link.as_host()?;
    let load = move || {
        let saved = SavedGame::parse(&file.text)?;
        let players = file.players.as_ref().map(|ids| ids.each_ref().map(String::as_str));
        room.load(&saved, room.rules_of(&saved)?, players)
    };
    link.worker.run(load).await.map_err(|error| error.about(CANNOT_LOAD))?;
    Ok(link.snapshot())
}

#[derive(Deserialize)]
struct Pace {
    ms: u64,
}

async fn pace(link: LinkState, JsonBody(pace): JsonBody<Pace>) -> Reply {
    link.as_host()?.set_pace(Duration::from_millis(pace.ms))?;
    Ok(link.snapshot())
}

#[derive(Deserialize)]
struct Move {
    id: u64,
    seat: Option<usize>,
    ply: usize,
    r#move: String,
}

async fn make_move(link: LinkState, JsonBody(chosen): JsonBody<Move>) -> Reply {
    let seat = chosen.seat.map(seat_at).transpose()?;
    link.game(chosen.id)?.submit(link.role, seat, chosen.ply, &chosen.r#move).await?;
    Ok(link.snapshot())
}

#[derive(Deserialize)]
struct Picks {
    id: u64,
    seat: usize,
    ply: usize,
    cells: Vec<String>,
}

async fn explain(
    link: LinkState,
    JsonBody(picks): JsonBody<Picks>,
) -> Result<Json<Value>, Refusal> {
    let choices = link.game(picks.id)?.choices(link.role, seat_at(picks.seat)?, picks.ply)?;
    let why = link.advisor.run(move || Ok(choices.explain(&picks.cells))).await?;
    Ok(Json(json!({ "why": why })))
}

#[derive(Deserialize)]
struct Proposal {
    id: u64,
    seat: usize,
    kind: OfferKind,
}

async fn propose(link: LinkState, JsonBody(asked): JsonBody<Proposal>) -> Reply {
    let game = link.game(asked.id)?;
    let earlier =
        game.propose(link.role, Offer { seat: seat_at(asked.seat)?, kind: asked.kind })?;
    link.rewind(game, earlier).await
}

#[derive(Deserialize)]
struct Response {
    id: u64,
    kind: OfferKind,
    accept: bool,
}

async fn answer(link: LinkState, JsonBody(given): JsonBody<Response>) -> Reply {
    let game = link.game(given.id)?;
    let earlier = game.answer(link.role, given.kind, given.accept)?;
    link.rewind(game, earlier).await
}

#[derive(Deserialize)]
struct Resignation {
    id: u64,
    seat: usize,
}

async fn resign(link: LinkState, JsonBody(asked): JsonBody<Resignation>) -> Reply {
    link.game(asked.id)?.resign(link.role, seat_at(asked.seat)?)?;
    Ok(link.snapshot())
}

fn seat_at(index: usize) -> Result<Seat, Error> {
    Seat::BOTH.get(index).copied().ok_or_else(|| Error::User("A seat is 0 or 1.".into()))
}

#[derive(Deserialize)]
struct GameId {
    id: u64,
}

fn set_paused(link: LinkState, JsonBody(game): JsonBody<GameId>, paused: bool) -> Reply {
    link.game(game.id)?.set_paused(link.role, paused)?;
    Ok(link.snapshot())
}
