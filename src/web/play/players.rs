//! The referee's thread: a person at a page, and an engine that can be paused, as `Player`s.

use std::time::{Duration, Instant};

use bot_arbiter_core::internal::{random_seed, show_duration};
use bot_arbiter_core::{
    Action, Answer, Audience, EnginePlayer, Failure, Fault, FaultKind, Player, Table, referee,
};
use bot_arbiter_games::{IllegalMove, Outcome, Seat};

use super::legal::legal_moves;
use super::live::{Ending, Live, Side, State};
use super::stopwatch::Stopwatch;

/// Plays the game on `table` until it ends or is stopped.
pub(super) fn play(game: &Live, mut table: Table) {
    let mut engines = Seat::BOTH.map(|seat| {
        let entrant = game.sides[seat].choice.engine.clone()?;
        let mut engine =
            EnginePlayer::new(&entrant.with_time(table.clock(seat).control()), &game.host);
        engine.prepare(random_seed(), &[]);
        Some(engine)
    });
    let verdict = {
        let mut players = engines.each_mut().map(|engine| -> Box<dyn Player> {
            match engine {
                Some(engine) => Box::new(Paced { game, engine }),
                None => Box::new(Person { game, reported: None }),
            }
        });
        let [first, second] = &mut players;
        referee(&mut table, [&mut **first, &mut **second], Audience::default())
    };
    let unheard = game.change(|state| {
        let unheard = match (&state.ending, &verdict) {
            (Some(Ending::Result(resignation, _)), Err(_)) => Some(resignation.clone()),
            _ => None,
        };
        let ending = match state.follow(&table, Vec::new()).and(verdict) {
            Ok(verdict) => Ending::Result(verdict.outcome, verdict.faults),
            Err(error) => Ending::Void(error),
        };
        state.end(ending);
        unheard
    });
    if let Some(outcome) = unheard {
        engines.iter_mut().flatten().for_each(|engine| engine.end(&table, &outcome));
    }
    EnginePlayer::dismiss(engines.iter_mut().flatten());
}

struct Person<'a> {
    game: &'a Live,
    /// A ply, and how much of its time the referee has been told of with refused moves.
    reported: Option<(u32, Duration)>,
}

impl Player for Person<'_> {
    fn name(&self) -> &str {
        crate::human::HUMAN
    }

    fn start(&mut self, _: &Table, _: Seat) -> Result<(), Failure> {
        Ok(())
    }

    fn turn(&mut self, table: &Table, seat: Seat) -> Result<Answer, Failure> {
        let clock = table.clock(seat);
        let legal = legal_moves(table.position());
        self.game.change(|state| state.follow(table, legal).map(|()| state.asked = true))?;
        let is_late = |state: &State| !clock.allows(state.thinking.read(Instant::now()));
        self.game.wait(|state| state.offered.is_some() || is_late(state))?;
        let (offered, spent) = self.game.change(|state| {
            state.asked = false;
            (state.offered.take(), state.thinking.read(Instant::now()))
        });
        let Some(text) = offered else {
            let limit = show_duration(clock.limit().unwrap_or_default());
            return Err(Fault::new(FaultKind::Timeout, format!("limit {limit}")).into());
        };
        let earlier = self.reported.replace((table.ply(), spent));
        let earlier = earlier.filter(|(ply, _)| *ply == table.ply()).unwrap_or_default().1;
        Ok(Answer::new(Action::Move(text), spent.saturating_sub(earlier)))
    }

    fn try_again(&mut self, why: &IllegalMove) -> bool {
        self.game.change(|state| state.refuse_offer(why));
        true
    }
}

/// An engine that is not asked during a pause, and whose answer waits for the end of one.
struct Paced<'a> {
    game: &'a Live,
    engine: &'a mut EnginePlayer,
}

impl Player for Paced<'_> {
    fn name(&self) -> &str {
        self.engine.name()
    }

    fn start(&mut self, table: &Table, seat: Seat) -> Result<(), Failure> {
        self.engine.start(table, seat)
    }

    fn turn(&mut self, table: &Table, seat: Seat) -> Result<Answer, Failure> {
        let (game, shown) = (self.game, Instant::now());
        game.change(|state| state.follow(table, Vec::new()))?;
        game.wait(|state| !state.paused)?;
        game.change(|state| state.asked = true);
        let mut answer = self.engine.turn(table, seat);
        game.change(|state| {
            state.asked = false;
            if let Ok(answer) = &mut answer {
                // What it thought during a pause is free, as a person's thinking is.
                answer.time = answer.time.min(state.thinking.read(Instant::now()));
                state.thinking = Stopwatch::stopped_at(answer.time);
            }
        });
        let is_watched = !game.sides.iter().any(Side::is_person);
        let is_early = || is_watched && shown.elapsed() < game.news.borrow().pace;
        game.wait(|state| !state.paused && !is_early())?;
        answer
    }

    fn forfeit(&mut self, table: &Table, fault: &mut Fault) {
        self.engine.forfeit(table, fault);
    }

    fn end(&mut self, table: &Table, outcome: &Outcome) {
        self.engine.end(table, outcome);
    }
}
