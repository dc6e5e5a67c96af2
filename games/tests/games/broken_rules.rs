//! The conformance checks catch rules that contradict themselves.

use std::sync::atomic::{AtomicU64, Ordering};

use bot_arbiter_games::{Options, Picture, Position, Rules, RulesError, Status, conformance, find};
use serde_json::Value;

#[derive(Clone, Copy, PartialEq)]
enum Bug {
    ListsTakenCells,
    ListsMovesWhenOver,
    IgnoresTheSeed,
    IgnoresTheState,
    TouchesNowhere,
}

/// Chat Noir with a bug, and a count of the starts that it has made.
struct Broken(Bug, AtomicU64);

struct BrokenPosition(Bug, Box<dyn Position>);

impl Rules for Broken {
    fn name(&self) -> &str {
        "broken"
    }

    fn seats(&self) -> [&str; 2] {
        ["keeper", "cat"]
    }

    fn start(&self, options: &Options, seed: u64) -> Result<Box<dyn Position>, RulesError> {
        let starts = self.1.fetch_add(1, Ordering::Relaxed);
        let seed = if self.0 == Bug::IgnoresTheSeed { starts } else { seed };
        Ok(Box::new(BrokenPosition(self.0, find("chat-noir")?.start(options, seed)?)))
    }

    fn load(&self, options: &Options, state: &Value) -> Result<Box<dyn Position>, RulesError> {
        if self.0 == Bug::IgnoresTheState {
            return self.start(options, 0);
        }
        Ok(Box::new(BrokenPosition(self.0, find("chat-noir")?.load(options, state)?)))
    }
}

impl Position for BrokenPosition {
    fn legal(&self) -> Vec<String> {
        match (self.0, self.1.status()) {
            (Bug::ListsTakenCells, _) | (Bug::ListsMovesWhenOver, Status::Over(_)) => {
                vec!["f6".to_owned()]
            }
            _ => self.1.legal(),
        }
    }

    fn touches(&self, text: &str) -> Vec<String> {
        if self.0 == Bug::TouchesNowhere { vec!["a1".to_owned()] } else { self.1.touches(text) }
    }

    fn fork(&self) -> Box<dyn Position> {
        Box::new(Self(self.0, self.1.fork()))
    }

    fn status(&self) -> Status {
        self.1.status()
    }

    fn play(&mut self, text: &str) -> Result<String, RulesError> {
        self.1.play(text)
    }

    fn state(&self) -> Value {
        self.1.state()
    }

    fn options(&self) -> Options {
        self.1.options()
    }

    fn picture(&self) -> Option<Picture> {
        self.1.picture()
    }

    fn perft(&self, depth: u32) -> Result<u64, RulesError> {
        self.1.perft(depth)
    }
}

#[test]
fn each_contradiction_is_named() {
    for (bug, expected) in [
        (Bug::ListsTakenCells, "the listed move \"f6\" is refused: the cat is on f6"),
        (Bug::ListsMovesWhenOver, "the game is over, yet it lists moves (seed 0, after "),
        (Bug::IgnoresTheSeed, "one seed and the same moves give two positions (seed 0, at the"),
        (Bug::IgnoresTheState, "the state loads as another position"),
        (Bug::TouchesNowhere, "touches \"a1\", which is not in the picture"),
    ] {
        let rules = Broken(bug, AtomicU64::new(0));
        let failure = conformance::check_game(&rules, &Options::new(), 0, 1000).err().unwrap();
        assert!(failure.to_string().contains(expected), "{failure}");
    }
}
