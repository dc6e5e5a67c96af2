//! Rules that know only the positions in one record, so that its game can be shown without the
//! rules that it was played under.

use std::sync::Arc;

use bot_arbiter_games::{
    IllegalMove, Options, Outcome, Picture, Position, Rules, RulesError, Seat, Status,
};
use serde_json::Value;

use crate::game::Frame;

/// All that a record knows of its game.
pub(crate) struct RecordedGame {
    pub(crate) name: String,
    pub(crate) seats: [String; 2],
    pub(crate) options: Options,
    /// One more than there are moves.
    pub(crate) frames: Vec<Frame>,
    pub(crate) moves: Vec<String>,
    pub(crate) outcome: Outcome,
}

/// Rules under which just one game can be played: the recorded one.
pub(crate) struct RecordedRules(pub(crate) Arc<RecordedGame>);

impl Rules for RecordedRules {
    fn name(&self) -> &str {
        &self.0.name
    }

    fn seats(&self) -> [&str; 2] {
        self.0.seats.each_ref().map(String::as_str)
    }

    fn start(&self, _: &Options, _: u64) -> Result<Box<dyn Position>, RulesError> {
        match self.0.frames.first().filter(|_| self.0.frames.len() == self.0.moves.len() + 1) {
            Some(first) => Ok(Box::new(RecordedPosition {
                game: Arc::clone(&self.0),
                ply: 0,
                picture: first.picture(None),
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
struct RecordedPosition {
    game: Arc<RecordedGame>,
    ply: usize,
    picture: Option<Picture>,
}

impl Position for RecordedPosition {
    fn status(&self) -> Status {
        let mover = self.game.frames[self.ply].state["to_move"].as_str();
        let seat = mover
            .and_then(|name| Seat::named(name, self.game.seats.each_ref().map(String::as_str)));
        seat.map_or_else(|| Status::Over(self.game.outcome.clone()), Status::ToMove)
    }

    fn play(&mut self, text: &str) -> Result<String, RulesError> {
        if self.game.moves.get(self.ply).is_none_or(|recorded| recorded != text) {
            return Err(IllegalMove(
                "without the rules program, only the recorded move is known".into(),
            )
            .into());
        }
        self.ply += 1;
        self.picture = self.game.frames[self.ply].picture(self.picture.take());
        Ok(text.into())
    }

    fn legal(&self) -> Vec<String> {
        self.game.moves.get(self.ply).cloned().into_iter().collect()
    }

    fn state(&self) -> Value {
        self.game.frames[self.ply].state.clone()
    }

    fn options(&self) -> Options {
        self.game.options.clone()
    }

    fn picture(&self) -> Option<Picture> {
        self.picture.clone()
    }

    fn touches(&self, _: &str) -> Vec<String> {
        self.game.frames.get(self.ply + 1).map(|next| next.touched.clone()).unwrap_or_default()
    }

    fn fork(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }

    fn perft(&self, _: u32) -> Result<u64, RulesError> {
        Err(RulesError::State("counting moves takes the rules program".into()))
    }
}
