//! One game as the referee's thread and the pages share it.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use bot_arbiter_core::internal::{SavedGame, excerpt};
use bot_arbiter_core::{Error, Event, Fault, Host, Table, reason};
use bot_arbiter_games::{IllegalMove, Outcome, Rules, Seat, Status};
use tokio::sync::{oneshot, watch};

use super::board::{Board, History};
use super::role::Role;
use super::roster::Side;
use super::stopwatch::Stopwatch;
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
    pub(super) paused: bool,
    /// Whether the seat to move has been asked, and has not answered.
    pub(super) asked: bool,
    pub(super) thinking: Stopwatch,
    /// A person's move that the referee has yet to take.
    pub(super) offered: Option<String>,
    /// Tells the page that offered a move what became of it.
    reply_to: Option<oneshot::Sender<Result<(), Refusal>>>,
    pub(super) ending: Option<Ending>,
}

pub(super) enum Ending {
    Result(Outcome, Vec<Fault>),
    Void(Error),
}

impl State {
    pub(super) fn new(history: History, board: Board, thinking: Duration, paused: bool) -> Self {
        let thinking = Stopwatch::stopped_at(thinking);
        Self {
            history,
            board,
            paused,
            asked: false,
            thinking,
            offered: None,
            reply_to: None,
            ending: None,
        }
    }

    pub(super) fn mover(&self) -> Option<Seat> {
        self.history.mover.filter(|_| self.ending.is_none())
    }

    pub(super) fn refuse_offer(&mut self, why: &IllegalMove) {
        let why = format!("That move is not legal: {why}.");
        self.answer_offer(Err(Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, why)));
    }

    fn answer_offer(&mut self, answer: Result<(), Refusal>) {
        if let Some(reply_to) = self.reply_to.take() {
            // The page may have gone.
            let _ = reply_to.send(answer);
        }
    }

    /// Ends the game, unless it has ended.
    pub(super) fn end(&mut self, ending: Ending) {
        self.ending.get_or_insert(ending);
        (self.paused, self.asked) = (false, false);
        self.answer_offer(Err(conflict("The game ended before that move.")));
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
        let running = state.asked && !state.paused && state.ending.is_none();
        state.thinking.set_running(running, Instant::now());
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
                state.history.push(table);
                (state.board, state.thinking) = (board, Stopwatch::default());
                state.answer_offer(Ok(()));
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

    /// Whether `role` moves for `seat`.
    pub(super) fn plays(&self, role: Role, seat: Seat) -> bool {
        self.sides[seat].is_person() && (role == Role::Host || role == Role::Seat(seat))
    }

    pub(super) fn may_pause(&self, role: Role) -> bool {
        role == Role::Host || Seat::BOTH.into_iter().any(|seat| self.plays(role, seat))
    }

    /// Hands the referee a move that was chosen after `ply` others, and waits for its ruling.
    pub(super) async fn offer(&self, role: Role, ply: usize, text: &str) -> Result<(), Refusal> {
        let (reply_to, reply) = oneshot::channel();
        self.change(|state| {
            let seat = state.require_mover()?;
            if !self.plays(role, seat) {
                let seat = self.rules.seats()[seat];
                return Err(forbidden(format!("It is {seat}'s turn, which is not this link's.")));
            }
            if ply != state.history.moves.len() || state.reply_to.is_some() {
                return Err(conflict("The position has changed since that move was chosen."));
            }
            if state.paused {
                return Err(conflict("The game is paused. Resume it to move."));
            }
            (state.offered, state.reply_to) = (Some(text.into()), Some(reply_to));
            Ok(())
        })?;
        reply.await.unwrap_or_else(|_| Err(conflict("The game is over.")))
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

    /// The game as it stands, and a name for its file. A void game is saved as unfinished.
    pub(super) fn save(&self) -> (SavedGame, String) {
        let state = self.state();
        // An engine begins its move afresh, so only a person's time on it is kept.
        let person = state.mover().is_some_and(|seat| self.sides[seat].is_person());
        let thinking = if person { state.thinking.read(Instant::now()) } else { Duration::ZERO };
        let mut saved = state.board.saved.clone().with_thinking(thinking);
        if let Some(Ending::Result(outcome, faults)) = &state.ending {
            saved = saved.ended(self.rules.seats(), outcome, faults);
        }
        let game =
            excerpt(self.rules.name(), 40).replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        (saved, format!("{game}-move-{}.json", state.history.moves.len()))
    }
}
