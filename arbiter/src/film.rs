//! Each position of a game, kept in its record so that it can be viewed without its rules.

use std::sync::Arc;

use bot_arbiter_games::{
    IllegalMove, Options, Outcome, Picture, Position, Rules, RulesError, Seat, Status, Tile,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Frame {
    state: Value,
    /// The cells that the move to it touched.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    touched: Vec<String>,
    /// Its picture, unless that is the last one with these `changed` cells, by their places in it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    picture: Option<Box<Picture>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    changed: Option<Vec<(usize, Tile)>>,
}

/// Takes the frames of a game as it is played.
#[derive(Default)]
pub(crate) struct Camera {
    pub(crate) frames: Vec<Frame>,
    last: Option<Picture>,
}

impl Camera {
    pub(crate) fn take(&mut self, position: &dyn Position, touched: Vec<String>) {
        let (mut before, now) = (self.last.take(), position.picture());
        let changed = before.as_mut().zip(now.as_ref()).and_then(|(before, now)| {
            let cells = before.cells.iter().zip(&now.cells).enumerate();
            let changed: Vec<_> = cells
                .filter(|(_, (old, new))| old != new)
                .map(|(at, (_, new))| (at, new.clone()))
                .collect();
            patch(before, &changed);
            (before == now).then_some(changed)
        });
        let picture = now.as_ref().filter(|_| changed.is_none()).cloned().map(Box::new);
        self.frames.push(Frame { state: position.state(), touched, picture, changed });
        self.last = now;
    }
}

fn patch(picture: &mut Picture, changed: &[(usize, Tile)]) {
    for (at, tile) in changed {
        picture.cells.get_mut(*at).into_iter().for_each(|cell| cell.clone_from(tile));
    }
}

/// All that a record knows of its game.
pub(crate) struct Film {
    pub(crate) name: String,
    pub(crate) seats: [String; 2],
    pub(crate) options: Options,
    /// One more than there are moves.
    pub(crate) frames: Vec<Frame>,
    pub(crate) moves: Vec<String>,
    pub(crate) outcome: Outcome,
}

/// Rules under which just one game can be played: the recorded one.
pub(crate) struct Projector(pub(crate) Arc<Film>);

impl Rules for Projector {
    fn name(&self) -> &str {
        &self.0.name
    }

    fn seats(&self) -> [&str; 2] {
        self.0.seats.each_ref().map(String::as_str)
    }

    fn start(&self, _: &Options, _: u64) -> Result<Box<dyn Position>, RulesError> {
        match self.0.frames.first().filter(|_| self.0.frames.len() == self.0.moves.len() + 1) {
            Some(first) => Ok(Box::new(Still {
                film: Arc::clone(&self.0),
                ply: 0,
                picture: first.picture.as_deref().cloned(),
            })),
            None => Err(RulesError::State(format!(
                "{} is not built in, and the record lacks its positions",
                self.0.name
            ))),
        }
    }

    fn load(&self, options: &Options, _: &Value) -> Result<Box<dyn Position>, RulesError> {
        self.start(options, 0)
    }
}

/// The position after `ply` moves of a film.
#[derive(Clone)]
struct Still {
    film: Arc<Film>,
    ply: usize,
    picture: Option<Picture>,
}

impl Position for Still {
    fn status(&self) -> Status {
        let mover = self.film.frames[self.ply].state["to_move"].as_str();
        let seat = mover
            .and_then(|name| Seat::named(name, self.film.seats.each_ref().map(String::as_str)));
        seat.map_or_else(|| Status::Over(self.film.outcome.clone()), Status::ToMove)
    }

    fn play(&mut self, text: &str) -> Result<String, RulesError> {
        if self.film.moves.get(self.ply).is_none_or(|recorded| recorded != text) {
            return Err(IllegalMove(
                "without the rules program, only the recorded move is known".into(),
            )
            .into());
        }
        self.ply += 1;
        let Frame { picture, changed, .. } = &self.film.frames[self.ply];
        match (&mut self.picture, changed) {
            (Some(last), Some(changed)) => patch(last, changed),
            _ => self.picture = picture.as_deref().cloned(),
        }
        Ok(text.into())
    }

    fn legal(&self) -> Vec<String> {
        self.film.moves.get(self.ply).cloned().into_iter().collect()
    }

    fn state(&self) -> Value {
        self.film.frames[self.ply].state.clone()
    }

    fn options(&self) -> Options {
        self.film.options.clone()
    }

    fn picture(&self) -> Option<Picture> {
        self.picture.clone()
    }

    fn touches(&self, _: &str) -> Vec<String> {
        self.film.frames.get(self.ply + 1).map(|next| next.touched.clone()).unwrap_or_default()
    }

    fn fork(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }

    fn perft(&self, _: u32) -> Result<u64, RulesError> {
        Err(RulesError::State("counting moves takes the rules program".into()))
    }
}
