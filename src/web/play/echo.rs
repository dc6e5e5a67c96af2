//! A position that is told each next one, so that a copy of a game need not ask its rules again.

use std::sync::mpsc::{self, Receiver, Sender};

use bot_arbiter_games::{Options, Picture, Position, RulesError, Status};
use serde_json::Value;

pub(super) struct Echo {
    now: Box<dyn Position>,
    coming: Receiver<Box<dyn Position>>,
}

impl Echo {
    /// Before a move is played on it, send the position that the move leads to.
    pub(super) fn new(start: Box<dyn Position>) -> (Self, Sender<Box<dyn Position>>) {
        let (sender, coming) = mpsc::channel();
        (Self { now: start, coming }, sender)
    }
}

impl Position for Echo {
    /// If it has been told nothing, it asks the rules after all.
    fn play(&mut self, text: &str) -> Result<String, RulesError> {
        let Ok(next) = self.coming.try_recv() else { return self.now.play(text) };
        self.now = next;
        Ok(text.into())
    }

    fn status(&self) -> Status {
        self.now.status()
    }

    fn legal(&self) -> Vec<String> {
        self.now.legal()
    }

    fn state(&self) -> Value {
        self.now.state()
    }

    fn options(&self) -> Options {
        self.now.options()
    }

    fn picture(&self) -> Option<Picture> {
        self.now.picture()
    }

    fn touches(&self, text: &str) -> Vec<String> {
        self.now.touches(text)
    }

    fn fork(&self) -> Box<dyn Position> {
        self.now.fork()
    }

    fn perft(&self, depth: u32) -> Result<u64, RulesError> {
        self.now.perft(depth)
    }
}
