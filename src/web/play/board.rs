//! The pages' own copy of a game, which follows the referee's, and how its positions look.

use std::collections::HashMap;
use std::sync::Arc;

use bot_arbiter_core::Table;
use bot_arbiter_games::{Picture, Piece, Position, Rules, RulesError, Seat, Status};
use serde::Serialize;
use serde_json::Value;

pub(super) struct Board {
    /// The position before each move. Playing up to one again could mean waiting for a program.
    earlier: Vec<Box<dyn Position>>,
    pub(super) table: Table,
    /// Who made each move, and the cells that it touched.
    history: Vec<(Seat, Vec<String>)>,
}

#[derive(Serialize)]
pub(super) struct Frame {
    picture: Option<Picture>,
    state: Value,
    last: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct LegalMove {
    r#move: String,
    touches: Vec<String>,
    /// What it leaves on its last cell, if another move touches the same cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    becomes: Option<Piece>,
}

impl Board {
    pub(super) fn copy(rules: &Arc<dyn Rules>, original: &Table) -> Result<Self, RulesError> {
        let start = rules.load(original.options(), original.start())?;
        let time = Seat::BOTH.map(|seat| original.clock(seat).control());
        let table =
            Table::new(Arc::clone(rules), start, time).with_move_limit(original.move_limit());
        let mut board = Self { earlier: Vec::new(), table, history: Vec::new() };
        board.follow(original)?;
        Ok(board)
    }

    /// Plays the moves of `original` that it lacks, and says whether there were any.
    pub(super) fn follow(&mut self, original: &Table) -> Result<bool, RulesError> {
        let known = self.history.len();
        for (ply, text) in original.moves().iter().enumerate().skip(known) {
            let Some(seat) = self.mover() else { break };
            let before = self.table.position().fork();
            if ply < original.forced() {
                self.table.force(text)?;
            } else {
                self.table.play(text, original.times()[ply])?;
            }
            self.history.push((seat, before.touches(text)));
            self.earlier.push(before);
        }
        Ok(self.history.len() > known)
    }

    pub(super) fn mover(&self) -> Option<Seat> {
        match self.table.status() {
            Status::ToMove(seat) => Some(seat),
            Status::Over(_) => None,
        }
    }

    /// Who made each move.
    pub(super) fn movers(&self) -> impl Iterator<Item = Seat> {
        self.history.iter().map(|(seat, _)| *seat)
    }

    pub(super) fn frame(&self) -> Frame {
        self.frame_of(self.table.position(), self.history.len())
    }

    /// The frame after `ply` moves, if there have been so many.
    pub(super) fn frame_after(&self, ply: usize) -> Option<Frame> {
        let all = self.earlier.iter().map(|position| &**position);
        Some(self.frame_of(all.chain([self.table.position()]).nth(ply)?, ply))
    }

    fn frame_of(&self, position: &dyn Position, ply: usize) -> Frame {
        let last = self.history[..ply].last().map(|(_, cells)| cells.clone()).unwrap_or_default();
        Frame { picture: position.picture(), state: position.state(), last }
    }

    pub(super) fn legal(&self) -> Vec<LegalMove> {
        let position = self.table.position();
        let describe = |text: String| LegalMove {
            touches: position.touches(&text),
            r#move: text,
            becomes: None,
        };
        let mut moves: Vec<_> = position.legal().into_iter().map(describe).collect();
        let mut alike = HashMap::<Vec<String>, usize>::new();
        for legal in &moves {
            *alike.entry(legal.touches.clone()).or_default() += 1;
        }
        for legal in moves.iter_mut().filter(|legal| alike[&legal.touches] > 1) {
            legal.becomes = piece_left_by(position, legal);
        }
        moves
    }
}

fn piece_left_by(position: &dyn Position, legal: &LegalMove) -> Option<Piece> {
    let cell = legal.touches.last()?;
    let mut after = position.fork();
    after.play(&legal.r#move).ok()?;
    after.picture()?.cells.into_iter().find(|tile| tile.name == *cell)?.piece
}
