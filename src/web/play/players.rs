//! The referee's thread: a person at a page, and an engine that can be paused, as `Player`s.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bot_arbiter_core::internal::{SeatedPlayer, Viewer, random_seed, show_duration};
use bot_arbiter_core::{
    Action, Answer, Audience, Entrant, Error, Event, Failure, Fault, FaultKind, Player, Table,
    referee,
};
use bot_arbiter_games::{IllegalMove, Outcome, Seat, Status, Trait};

use super::live::{Ending, LiveGame, State};
use super::roster::Side;
use super::stopwatch::Stopwatch;
use crate::human::HUMAN;
use crate::terminal;

/// Plays the game on `table` until it ends or is stopped.
pub(super) fn play(game: &Arc<LiveGame>, mut table: Table) {
    // A rules program has a process for each thread. Started now, this one runs the same code as
    // the one that set the game up, whatever is edited later. A failure shows at the first move.
    let _ = table.rules().load(table.options(), table.start());
    let mut seated = Seat::BOTH.map(|seat| {
        let entrant = game.sides[seat].choice.engine.clone().unwrap_or_else(|| {
            let game = Arc::clone(game);
            Entrant::in_process(HUMAN, move || {
                Box::new(Person {
                    game: Arc::clone(&game),
                    seat,
                    reported: None,
                    follows_sealed_move: false,
                })
            })
        });
        let entrant = entrant.with_time(table.clock(seat).control());
        SeatedPlayer::new(&entrant, &game.host, random_seed(), &[])
    });
    let [mut first, mut second] =
        seated.each_mut().map(|seated| Paced { game, player: seated.player() });
    let follow = |event: &Event, table: &Table| game.follow(event, table);
    let verdict =
        referee(&mut table, [&mut first, &mut second], Audience::default().with_follower(&follow));
    let was_stopped = verdict.is_err();
    let void = |error| Ending::Void(without_secrets(game, &table, error));
    let ending = verdict.map_or_else(void, |it| Ending::Result(it.outcome, it.faults));
    // A resignation or an agreed draw stops the referee, which then tells the engines no result.
    let result = game.change(|state| {
        state.end(ending);
        match &state.ending {
            Some(Ending::Result(outcome, _)) if was_stopped => Some(outcome.clone()),
            _ => None,
        }
    });
    if let Some(outcome) = result {
        seated.iter_mut().for_each(|seated| seated.player().end(&table, &outcome));
    }
    SeatedPlayer::dismiss(&mut seated);
}

/// Why a game is void, for its pages. A rules program's failure may quote the state or a sealed
/// move, so in a game that has them it goes only to the terminal.
fn without_secrets(game: &LiveGame, table: &Table, error: Error) -> Error {
    let has_secrets = game.has(Trait::Hidden) || game.has(Trait::Simultaneous);
    let never_began = matches!(error, Error::User(_)) && table.moves().is_empty();
    if !has_secrets || never_began || matches!(error, Error::Interrupted) {
        return error;
    }
    terminal::warn(&format!("the game is void: {error}"));
    Error::Host("The cause may show a secret, so it is printed where arbiter play runs.".into())
}

struct Person {
    game: Arc<LiveGame>,
    seat: Seat,
    /// A ply, and the time already reported to the referee with that ply's refused moves.
    reported: Option<(u32, Duration)>,
    /// Whether the opponent's sealed move goes to the rules with this one, so a refusal may name it.
    follows_sealed_move: bool,
}

impl Player for Person {
    fn name(&self) -> &str {
        HUMAN
    }

    fn start(&mut self, _: &Table, _: Seat) -> Result<(), Failure> {
        Ok(())
    }

    fn turn(&mut self, table: &Table, seat: Seat) -> Result<Answer, Failure> {
        let clock = table.clock(seat);
        self.follows_sealed_move =
            table.view(Viewer::Seat(seat)).moves().len() < table.moves().len();
        self.game.change(|state| state.turns[seat].ask());
        let spent = |state: &State| state.turns[seat].thinking.read(Instant::now());
        self.game
            .wait(|state| state.turns[seat].submitted.is_some() || !clock.allows(spent(state)))?;
        let (submitted, spent) = self.game.change(|state| {
            state.turns[seat].asked = false;
            (state.turns[seat].submitted.take(), spent(state))
        });
        let Some(text) = submitted else {
            let limit = show_duration(clock.limit().unwrap_or_default());
            return Err(Fault::new(FaultKind::Timeout, format!("limit {limit}")).into());
        };
        let earlier = self.reported.replace((table.ply(), spent));
        let earlier = earlier.filter(|(ply, _)| *ply == table.ply()).unwrap_or_default().1;
        Ok(Answer::new(Action::Move(text), spent.saturating_sub(earlier)))
    }

    fn try_again(&mut self, why: &IllegalMove) -> bool {
        let why = if self.follows_sealed_move { "the rules refuse it" } else { &why.0 };
        self.game.change(|state| state.turns[self.seat].refuse(why));
        true
    }
}

/// A player in a game that can be paused. An engine is not asked during a pause, and its answer
/// waits for the end of one.
struct Paced<'a> {
    game: &'a LiveGame,
    player: &'a mut dyn Player,
}

impl Player for Paced<'_> {
    fn name(&self) -> &str {
        self.player.name()
    }

    fn start(&mut self, table: &Table, seat: Seat) -> Result<(), Failure> {
        let started = self.player.start(table, seat);
        self.game.change(|state| state.starting[seat] = false);
        started
    }

    fn turn(&mut self, table: &Table, seat: Seat) -> Result<Answer, Failure> {
        let (game, shown) = (self.game, Instant::now());
        if table.awaits_both()
            && table.status() == Status::ToMove(seat)
            && game.sides[seat.other()].is_person()
        {
            // A person sees the position now, and need not wait for the referee to choose in it.
            game.change(|state| state.turns[seat.other()].asked = state.awaits(seat.other()));
        }
        if game.sides[seat].is_person() {
            return self.player.turn(table, seat);
        }
        game.wait(|state| !state.paused)?;
        game.change(|state| state.turns[seat].ask());
        let mut answer = self.player.turn(table, seat);
        game.change(|state| {
            let turn = &mut state.turns[seat];
            turn.asked = false;
            if let Ok(answer) = &mut answer {
                // What it thought during a pause is free, as a person's thinking is.
                answer.time = answer.time.min(turn.thinking.read(Instant::now()));
                turn.thinking = Stopwatch::stopped_at(answer.time);
            }
        });
        let is_watched = !game.sides.iter().any(Side::is_person) && !table.awaits_both();
        let is_early = || is_watched && shown.elapsed() < game.status.borrow().pace;
        game.wait(|state| !state.paused && !is_early())?;
        answer
    }

    fn try_again(&mut self, why: &IllegalMove) -> bool {
        self.player.try_again(why)
    }

    fn forfeit(&mut self, table: &Table, fault: &mut Fault) {
        self.player.forfeit(table, fault);
    }

    fn end(&mut self, table: &Table, outcome: &Outcome) {
        self.player.end(table, outcome);
    }
}
