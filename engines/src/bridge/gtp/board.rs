//! Keeping a GTP program's board the same as the game's.
//!
//! Programs disagree on what a swap does to the board: MoHex leaves it as it was. So none is ever
//! told of one. Its board is cleared instead, and the stones are put where they now stand.

use bot_arbiter_games::hex::{Hex, Move};
use bot_arbiter_games::{Cell, Game, Seat, Status};

use super::COLOURS;
use super::session::Session;
use crate::follower::parse_played;

type Stone = (Seat, Cell);

pub(super) struct Board {
    game: Hex,
    /// The game's stones, in the order that they are to be played.
    stones: Vec<Stone>,
    /// The stones on the program's board, if that is known.
    synced: Option<Vec<Stone>>,
}

impl Board {
    pub(super) fn new(game: Hex) -> Self {
        Self { stones: stones_in_turn(&game), game, synced: None }
    }

    pub(super) fn size(&self) -> u8 {
        self.game.size()
    }

    pub(super) fn can_swap(&self) -> bool {
        self.game.parse_move("swap").is_ok()
    }

    pub(super) fn play(&mut self, text: &str) -> Result<(), String> {
        let (status, played) = (self.game.status(), parse_played(&self.game, text)?);
        self.game.play(played);
        match (status, played) {
            (Status::ToMove(seat), Move::Place(cell)) => self.stones.push((seat, cell)),
            _ => self.stones = stones_in_turn(&self.game),
        }
        Ok(())
    }

    /// Notes the program's answer to `genmove`, which it has played on its own board.
    pub(super) fn generated(&mut self, seat: Seat, answer: &str) {
        match (&mut self.synced, answer.parse()) {
            (Some(synced), Ok(cell)) => synced.push((seat, cell)),
            _ => self.synced = None,
        }
    }

    /// Brings the program's board up to date.
    pub(super) fn sync(&mut self, session: &mut Session) -> Result<(), String> {
        let synced = self.synced.take().filter(|synced| self.stones.starts_with(synced));
        if synced.is_none() {
            session.require("clear_board")?;
        }
        for (seat, cell) in &self.stones[synced.map_or(0, |synced| synced.len())..] {
            session.require(&format!("play {} {cell}", COLOURS[*seat]))?;
        }
        self.synced = Some(self.stones.clone());
        Ok(())
    }
}

/// The stones of `game`, with the colours alternating as far as they can.
fn stones_in_turn(game: &Hex) -> Vec<Stone> {
    let cells = (0..game.size()).flat_map(|y| (0..game.size()).map(move |x| Cell::new(x, y)));
    let of = |seat| {
        let own = cells.clone().filter(move |&cell| game.stone(cell) == Some(seat));
        own.map(move |cell| (seat, cell)).enumerate()
    };
    let mut numbered: Vec<_> = Seat::BOTH.into_iter().flat_map(of).collect();
    numbered.sort_by_key(|&(number, _)| number);
    numbered.into_iter().map(|(_, stone)| stone).collect()
}
