//! What Monte Carlo tree search needs from a game: candidate moves, priors and playouts.

use bot_arbiter_games::antichess::Antichess;
use bot_arbiter_games::chess::Chess;
use bot_arbiter_games::santorini::Santorini;
use bot_arbiter_games::{Seat, Status};

use crate::evaluation::Evaluate;
use crate::rng::SeededRng;

/// The number of slots in a [`AmafTable`].
const SLOTS: usize = 1024;
/// The evaluation that stands for a 75% chance of winning.
const CLEAR_LEAD: f32 = 300.0;

/// A move that is worth searching.
pub(crate) struct Candidate<M> {
    pub(crate) legal: M,
    /// A first guess at the mover's chance after it, from 0 to 1.
    pub(crate) prior: f32,
}

/// A game that can be played out. The defaults suit one that is too long or too sharp for random
/// moves to tell anything: they cut the playout short after one move, and trust the evaluation.
pub(crate) trait Playout: Evaluate {
    /// The playouts from each leaf, 1 to 4. Where they are cheap, several share one walk down the
    /// tree, and threads get in each other's way less.
    const PLAYOUTS: usize = 1;
    /// The playouts that a node has before it is given children.
    const EXPAND_AFTER: u32 = 1;
    /// How many playouts a prior is worth.
    const PRIOR_WEIGHT: u32 = 2;
    /// The exploration constant of UCT.
    const EXPLORATION: f32 = 0.1;

    /// A number from 1 to 1023 for a move of `mover` that is about as good later as it is now.
    /// Such a move learns from every playout in which it is played (RAVE).
    fn slot(_mover: Seat, _legal: Self::Move) -> Option<usize> {
        None
    }

    /// The moves to search in a game that is not over. If a move wins at once, one of these does.
    fn candidates(&self, mover: Seat) -> Vec<Candidate<Self::Move>> {
        let mut moves = Vec::with_capacity(128);
        self.moves(&mut moves);
        let judge = |legal| Candidate { legal, prior: eval_prior(self, mover, legal) };
        moves.into_iter().map(judge).collect()
    }

    /// Plays on from a game that is not over, and gives the result for `mover`, from 0 to 1.
    fn play_out(&self, mover: Seat, _dice: &mut SeededRng, _trace: &mut AmafTable) -> f32 {
        self.candidates(mover).iter().map(|candidate| candidate.prior).fold(0.0, f32::max)
    }
}

impl Playout for Santorini {}

impl Playout for Chess {}

impl Playout for Antichess {}

/// The chance of winning that an evaluation stands for. It takes plain arithmetic alone, which is
/// the same on every machine.
fn win_chance(evaluation: i32) -> f32 {
    let lead = evaluation as f32;
    0.5 + 0.5 * lead / (lead.abs() + CLEAR_LEAD)
}

/// The chance that `mover` wins after a move, by the evaluation. Only a win is worth 1.
pub(crate) fn eval_prior<G: Evaluate>(game: &G, mover: Seat, legal: G::Move) -> f32 {
    let mut next = game.clone();
    next.play(legal);
    match next.status() {
        Status::ToMove(seat) if seat == mover => win_chance(next.evaluate(seat)),
        Status::ToMove(seat) => win_chance(-next.evaluate(seat)),
        Status::Over(outcome) => outcome.winner.map_or(0.5, |seat| f32::from(seat == mover)),
    }
}

/// The all-moves-as-first table: who played each [slot](Playout::slot), in each playout.
pub(crate) struct AmafTable {
    /// By seat and slot, a bit for each playout.
    marks: [[u8; SLOTS]; 2],
    /// The bits of the playouts that are being recorded.
    recording: u8,
}

impl AmafTable {
    pub(crate) fn new() -> Self {
        Self { marks: [[0; SLOTS]; 2], recording: 1 }
    }

    /// Notes a move.
    pub(crate) fn mark(&mut self, mover: Seat, slot: usize) {
        self.marks[mover][slot] |= self.recording;
    }

    /// Sets the playouts for which later moves are marked.
    pub(crate) fn record(&mut self, playouts: u8) {
        self.recording = playouts;
    }

    /// The set of playouts in which `mover` played in `slot`.
    pub(crate) fn playouts_with(&self, mover: Seat, slot: usize) -> u8 {
        self.marks[mover][slot]
    }
}
