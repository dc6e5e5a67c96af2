//! The terms on which a game is ended early, because both engines agree on how it will end.

use serde::{Deserialize, Serialize};

use crate::error::{Error, refuse};

/// When the engines' own scores end a game. By default they never do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Adjudication {
    /// A win, once one engine's score is at least this much and the other's at most minus this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub win: Option<AdjudicationRule>,
    /// A draw, once both scores are within this much of zero.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draw: Option<AdjudicationRule>,
}

/// A score, and how long both engines must keep to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AdjudicationRule {
    /// The score, in the engines' own units.
    pub score: f64,
    /// For how many moves in a row each engine must report it.
    pub moves: u32,
    /// How many moves each side must have made, those of the opening included.
    #[serde(default)]
    pub from: u32,
}

impl Adjudication {
    /// Whether no game is ever adjudicated.
    pub(crate) fn is_off(&self) -> bool {
        *self == Self::default()
    }

    /// Sets the terms of a win from `SCORE,MOVES`.
    pub(crate) fn set_win(&mut self, text: &str) -> Result<(), Error> {
        self.win = AdjudicationRule::parse(&format!("{text},0")).filter(|it| it.score > 0.0);
        if self.win.is_none() {
            refuse!("give a score above 0 and a number of moves by each side, as in 600,3");
        }
        Ok(())
    }

    /// Sets the terms of a draw from `SCORE,MOVES,FROM`.
    pub(crate) fn set_draw(&mut self, text: &str) -> Result<(), Error> {
        self.draw = AdjudicationRule::parse(text);
        if self.draw.is_none() {
            refuse!(
                "give a score, a number of moves by each side, and the first move that a game may \
                 be drawn at, as in 10,8,40"
            );
        }
        Ok(())
    }
}

impl AdjudicationRule {
    fn parse(text: &str) -> Option<Self> {
        let parts: Vec<&str> = text.split(',').map(str::trim).collect();
        let [score, moves, from] = parts[..] else { return None };
        let read = Self {
            score: score.parse().ok()?,
            moves: moves.parse().ok()?,
            from: from.parse().ok()?,
        };
        (read.score.is_finite() && read.score >= 0.0 && read.moves > 0).then_some(read)
    }
}
