//! The pages' own copy of a game, which follows the referee's, and how its positions look.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use bot_arbiter_core::Table;
use bot_arbiter_games::{Picture, Position, Rules, RulesError, Seat, Status};
use serde::Serialize;
use serde_json::Value;

use super::echo::Echo;
use super::legal::{LegalMove, legal_moves};

pub(super) struct Board {
    /// The position before each move. Playing up to one again could mean waiting for a program.
    earlier: Vec<Box<dyn Position>>,
    pub(super) table: Table,
    /// Tells the position on `table` what a move leads to.
    echo: Sender<Box<dyn Position>>,
    /// Who made each move, and the cells that it touched.
    history: Vec<(Seat, Vec<String>)>,
    /// The legal moves. They may be left out when no person is to move.
    pub(super) legal: Vec<LegalMove>,
}

#[derive(Serialize)]
pub(super) struct Frame {
    picture: Option<Picture>,
    state: Value,
    last: Vec<String>,
}

impl Board {
    /// This may wait on a rules program, so no lock must be held.
    pub(super) fn copy(rules: &Arc<dyn Rules>, original: &Table) -> Result<Self, RulesError> {
        let (start, echo) = Echo::new(rules.load(original.options(), original.start())?);
        let time = Seat::BOTH.map(|seat| original.clock(seat).control());
        let table = Table::new(Arc::clone(rules), Box::new(start), time)
            .with_move_limit(original.move_limit());
        let legal = legal_moves(original.position());
        let mut board = Self { earlier: Vec::new(), table, echo, history: Vec::new(), legal };
        board.follow(original)?;
        Ok(board)
    }

    /// Plays the moves of `original` that it lacks, and says whether there were any. Following
    /// by one move asks nothing of the rules.
    pub(super) fn follow(&mut self, original: &Table) -> Result<bool, RulesError> {
        let known = self.history.len();
        for (ply, text) in original.moves().iter().enumerate().skip(known) {
            let Some(seat) = self.mover() else { break };
            let before = self.table.position().fork();
            if ply + 1 == original.moves().len() {
                // The receiver is on `table`, so it cannot have gone.
                let _ = self.echo.send(original.position().fork());
            }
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
}
