//! Rules that know only the positions in one record, so that its game can be shown without the
//! rules that it was played under.

use std::sync::Arc;

use bot_arbiter_games::{
    IllegalMove, Options, Picture, Position, Rules, RulesError, Seat, Status, Trait,
};
use serde_json::Value;

use super::Record;
use crate::game::Frame;

/// Rules under which just one game can be played: the recorded one.
pub(crate) struct RecordedRules(pub(crate) Arc<Record>);

impl Rules for RecordedRules {
    fn name(&self) -> &str {
        &self.0.game
    }

    fn seats(&self) -> [&str; 2] {
        self.0.seats()
    }

    fn traits(&self) -> &[Trait] {
        &self.0.traits
    }

    fn start(&self, _: &Options, _: u64) -> Result<Box<dyn Position>, RulesError> {
        let Record { game, frames, moves, .. } = &*self.0;
        if frames.len() != moves.len() + 1 {
            let why = format!("{game} is not built in, and the record lacks its positions");
            return Err(RulesError::State(why));
        }
        let mut start = RecordedPosition {
            record: Arc::clone(&self.0),
            ply: 0,
            picture: None,
            pictures: [None, None],
            first: Seat::First,
            is_half_played: false,
        };
        start.draw();
        Ok(Box::new(start))
    }

    fn load(&self, options: &Options, _: &Value) -> Result<Box<dyn Position>, RulesError> {
        self.start(options, 0)
    }
}

/// The position after `ply` moves of a recorded game.
#[derive(Clone)]
struct RecordedPosition {
    record: Arc<Record>,
    ply: usize,
    picture: Option<Picture>,
    /// Each seat's own picture, in a game with secrets.
    pictures: [Option<Picture>; 2],
    /// If both seats move at once, which gives its move first, and whether it has.
    first: Seat,
    is_half_played: bool,
}

impl RecordedPosition {
    fn frame(&self) -> &Frame {
        &self.record.frames[self.ply]
    }

    fn is_simultaneous(&self) -> bool {
        self.frame().state["to_move"].is_array()
    }

    /// Brings the pictures from the frame before to this one.
    fn draw(&mut self) {
        let frame = &self.record.frames[self.ply];
        self.picture = frame.picture(self.picture.take());
        for (picture, view) in self.pictures.iter_mut().zip(&frame.views) {
            *picture = view.picture(picture.take());
        }
    }
}

impl Position for RecordedPosition {
    fn status(&self) -> Status {
        if self.is_simultaneous() {
            return Status::ToMove(if self.is_half_played {
                self.first.other()
            } else {
                self.first
            });
        }
        let mover = self.record.frames[self.ply].state["to_move"].as_str();
        let seat = mover.and_then(|name| Seat::named(name, self.record.seats()));
        seat.map_or_else(|| Status::Over(self.record.outcome()), Status::ToMove)
    }

    fn play(&mut self, text: &str) -> Result<String, RulesError> {
        if self.record.moves.get(self.ply).is_none_or(|recorded| recorded != text) {
            let why = "without the rules program, only the recorded move is known";
            return Err(IllegalMove(why.into()).into());
        }
        self.is_half_played = self.is_simultaneous() && !self.is_half_played;
        self.ply += 1;
        self.draw();
        Ok(text.into())
    }

    fn legal(&self) -> Vec<String> {
        self.record.moves.get(self.ply).cloned().into_iter().collect()
    }

    fn state(&self) -> Value {
        self.record.frames[self.ply].state.clone()
    }

    fn options(&self) -> Options {
        self.record.options.clone()
    }

    fn picture(&self) -> Option<Picture> {
        self.picture.clone()
    }

    fn touches(&self, _: &str) -> Vec<String> {
        self.record.frames.get(self.ply + 1).map(|next| next.touched.clone()).unwrap_or_default()
    }

    fn simultaneous(&self, first: Seat) -> Option<Box<dyn Position>> {
        (self.is_simultaneous() && !self.is_half_played)
            .then(|| Box::new(Self { first, ..self.clone() }) as _)
    }

    fn view(&self, seat: Seat) -> Option<Value> {
        Some(self.frame().views.get(seat as usize)?.state.clone())
    }

    fn seen(&self, seat: Seat) -> Option<String> {
        self.frame().views.get(seat as usize)?.seen.clone()
    }

    fn picture_for(&self, seat: Seat) -> Option<Picture> {
        self.pictures[seat].clone()
    }

    fn scores(&self) -> Option<[f64; 2]> {
        self.frame().scores
    }

    fn fork(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }

    fn perft(&self, _: u32) -> Result<u64, RulesError> {
        Err(RulesError::State("counting moves takes the rules program".into()))
    }
}
