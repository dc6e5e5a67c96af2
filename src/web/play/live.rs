//! One game as the referee's thread and the pages share it.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bot_arbiter_core::internal::{SavedGame, Viewer, excerpt};
use bot_arbiter_core::{Error, Event, Fault, Host, Table, reason};
use bot_arbiter_games::{Options, Outcome, Rules, Seat, Status, Trait};
use tokio::sync::{oneshot, watch};

use super::board::Board;
use super::explain::Choices;
use super::history::History;
use super::offer::Offer;
use super::role::Role;
use super::roster::Side;
use super::stopwatch::Stopwatch;
use super::turn::{Turn, illegal};
use crate::web::refusal::{Refusal, conflict, forbidden};

/// How often a wait checks the time and the interrupt.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub(super) struct LiveGame {
    pub(super) id: u64,
    pub(super) rules: Arc<dyn Rules>,
    pub(super) sides: [Side; 2],
    /// A host whose interrupt stops this game alone.
    pub(super) host: Host,
    pub(super) status: watch::Sender<RoomStatus>,
    /// The server's thread takes this lock, so nothing that holds it may call a rules program.
    pub(super) state: Mutex<State>,
    pub(super) changed: Condvar,
}

/// The room's version and pace. Each page is sent a new snapshot when they change.
#[derive(Clone, Copy)]
pub(super) struct RoomStatus {
    /// Grows with every change.
    pub(super) version: u64,
    /// The least time between the moves of two engines.
    pub(super) pace: Duration,
}

pub(super) struct State {
    pub(super) history: History,
    pub(super) board: Board,
    /// The options as they were asked for, without the defaults if those are known.
    pub(super) chosen_options: Options,
    pub(super) paused: bool,
    pub(super) turns: [Turn; 2],
    /// The seats of people whose links nobody has opened. Their time does not run.
    pub(super) absent: [bool; 2],
    /// The seats of engines that are not yet ready.
    pub(super) starting: [bool; 2],
    pub(super) offer: Option<Offer>,
    pub(super) ending: Option<Ending>,
}

pub(super) enum Ending {
    Result(Outcome, Vec<Fault>),
    Void(Error),
}

impl State {
    pub(super) fn new(history: History, board: Board, thinking: Duration, paused: bool) -> Self {
        let mut turns = <[Turn; 2]>::default();
        if let Some(seat) = history.mover {
            turns[seat].thinking = Stopwatch::stopped_at(thinking);
        }
        let (absent, starting, offer, ending) = Default::default();
        let chosen_options = board.options.clone();
        Self { history, board, chosen_options, paused, turns, absent, starting, offer, ending }
    }

    pub(super) fn mover(&self) -> Option<Seat> {
        self.history.mover.filter(|_| self.ending.is_none())
    }

    /// Whether `seat` is to move, alone or at once with the other, and has not chosen.
    pub(super) fn awaits(&self, seat: Seat) -> bool {
        self.ending.is_none()
            && self.history.seen_by(Viewer::Spectator).movers.contains(&seat)
            && self.turns[seat].chosen.is_none()
    }

    /// Ends the game, unless it has ended.
    pub(super) fn end(&mut self, ending: Ending) {
        self.ending.get_or_insert(ending);
        (self.paused, self.offer, self.starting) = (false, None, [false; 2]);
        for turn in &mut self.turns {
            (turn.asked, turn.chosen, turn.refusal) = (false, None, None);
            turn.answer(Err(conflict("The game ended before that move.")));
        }
    }

    fn require_mover(&self) -> Result<Seat, Refusal> {
        self.mover().ok_or_else(|| conflict("The game is over."))
    }
}

impl LiveGame {
    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a change, starts or stops the time to suit, and tells the referee and the pages.
    pub(super) fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state();
        let result = change(&mut state);
        let is_on = !state.paused && state.ending.is_none();
        let absent = state.absent;
        for (turn, is_absent) in state.turns.iter_mut().zip(absent) {
            turn.thinking.set_running(is_on && turn.asked && !is_absent, Instant::now());
        }
        self.changed.notify_all();
        self.status.send_modify(|status| status.version += 1);
        result
    }

    /// Updates the shared state for one of the referee's events, which left the game as on `table`.
    pub(super) fn follow(&self, event: &Event, table: &Table) {
        let Event::Board { .. } = event else { return };
        let board = Board::new(table, &self.sides);
        self.change(|state| {
            // A person may have resigned meanwhile.
            if state.ending.is_none() {
                if let Some(seat) = state.history.mover {
                    state.turns[seat].answer(Ok(()));
                    state.offer = state.offer.filter(|offer| offer.outlasts(seat));
                }
                state.history.push(table);
                state.board = board;
                if !state.history.has_sealed_move() {
                    state.turns = Default::default();
                }
                // A page never sees a last move without its result.
                if let Status::Over(outcome) = table.status() {
                    state.end(Ending::Result(outcome, Vec::new()));
                }
            }
        });
    }

    /// Blocks until `ready` holds, or the game is stopped.
    pub(super) fn wait(&self, ready: impl Fn(&State) -> bool) -> Result<(), Error> {
        let mut state = self.state();
        while !self.host.interrupt().is_raised() {
            if ready(&state) {
                return Ok(());
            }
            state = self
                .changed
                .wait_timeout(state, POLL_INTERVAL)
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
        Err(Error::Interrupted)
    }

    pub(super) fn has(&self, it: Trait) -> bool {
        self.rules.traits().contains(&it)
    }

    /// Hands the referee a move that was chosen after `ply` others, for `seat` or else the first
    /// that is awaited, and waits for its ruling. When both seats move at once the referee asks
    /// them in order, so a move that comes early is kept for it.
    pub(super) async fn submit(
        &self,
        role: Role,
        seat: Option<Seat>,
        ply: usize,
        text: &str,
    ) -> Result<(), Refusal> {
        let (reply_to, reply) = oneshot::channel();
        self.change(|state| {
            let mover = state.require_mover()?;
            let mut own = state.history.seen_by(Viewer::Watcher).movers.clone();
            own.retain(|&own| self.plays(role, own) && seat.is_none_or(|seat| seat == own));
            if own.is_empty() {
                let mover = self.rules.seats()[seat.map_or(mover, Seat::other)];
                return Err(forbidden(format!("It is {mover}'s turn, which is not this link's.")));
            }
            if ply != state.history.open_plies() {
                return Err(conflict("The position has changed since that move was chosen."));
            }
            let Some(seat) = own.into_iter().find(|&seat| state.awaits(seat)) else {
                return Err(conflict("A move has been chosen already."));
            };
            if state.paused {
                return Err(conflict("The game is paused. Resume it to move."));
            }
            let mut listed = state.board.legal[seat].iter().map(|legal| &legal.r#move);
            if seat == mover {
                state.turns[seat].reply_to = Some(reply_to);
            } else if self.has(Trait::Unlisted)
                || listed.any(|listed| listed.eq_ignore_ascii_case(text.trim()))
            {
                let _ = reply_to.send(Ok(()));
            } else {
                return Err(illegal("it is not one of the legal moves"));
            }
            state.turns[seat].submit(text);
            state.absent[seat] = false;
            Ok(())
        })?;
        reply.await.unwrap_or_else(|_| Err(conflict("The game is over.")))
    }

    /// What the person whom `role` plays in `seat` may choose from, after `ply` moves.
    pub(super) fn choices(&self, role: Role, seat: Seat, ply: usize) -> Result<Choices, Refusal> {
        let state = self.state();
        if !(self.plays(role, seat) && state.awaits(seat) && ply == state.history.open_plies()) {
            return Err(conflict("That is not a turn of this link's."));
        }
        let position = state.board.positions[seat].as_ref().map(|position| position.fork());
        Ok(Choices { seat, legal: state.board.legal[seat].clone(), position })
    }

    /// Resigns for `seat`. A person may do so at any time, but the referee hears only from the seat
    /// to move, so this sets the result and stops the referee.
    pub(super) fn resign(&self, role: Role, seat: Seat) -> Result<(), Refusal> {
        if !self.plays(role, seat) {
            return Err(forbidden("This link cannot resign for that seat."));
        }
        self.change(|state| {
            state.require_mover()?;
            state.end(Ending::Result(Outcome::win(seat.other(), reason::RESIGN), Vec::new()));
            self.host.interrupt().raise();
            Ok(())
        })
    }

    pub(super) fn set_paused(&self, role: Role, paused: bool) -> Result<(), Refusal> {
        if !self.may_pause(role) {
            return Err(forbidden("Only the host and the players can pause and resume."));
        }
        self.change(|state| state.require_mover().map(|_| state.paused = paused))
    }

    /// The game as it stands, and a name for its file. A void game is saved as unfinished, and an
    /// unfinished one without its sealed move.
    pub(super) fn save(&self, role: Role) -> Result<(SavedGame, String), Refusal> {
        let state = self.state();
        if !self.may_save(&state, role) {
            return Err(forbidden(
                "A saved game would show this game's secrets. Save it when it has a result.",
            ));
        }
        // An engine begins its move afresh, so only a person's time on it is kept.
        let thinking = match state.history.seen_by(Viewer::Watcher).movers[..] {
            [seat] if state.ending.is_none() && self.sides[seat].is_person() => {
                state.turns[seat].thinking.read(Instant::now())
            }
            _ => Duration::ZERO,
        };
        let (saved, plies) = (state.board.saved.clone(), state.history.open_plies());
        let saved = match &state.ending {
            Some(Ending::Result(outcome, faults)) => {
                saved.ended(self.rules.seats(), outcome, faults)
            }
            _ => saved.truncated(plies).with_thinking(thinking),
        };
        let game =
            excerpt(self.rules.name(), 40).replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        Ok((saved, format!("{game}-move-{plies}.json")))
    }
}
