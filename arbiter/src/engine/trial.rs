//! A trial game between an engine and a random opponent in this process.

use std::time::Duration;

use bot_arbiter_games::Seat;

use super::SeatedPlayer;
use crate::error::Error;
use crate::game::{
    Action, Answer, Audience, Failure, Fault, Player, SeededRng, Table, Viewer, referee,
};

/// The opponent resigns once the engine has thought this long in all, so that a check stays quick.
const MAX_THINKING_TIME: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct Trial {
    /// The moves that the engine made.
    pub(crate) moves: usize,
    pub(crate) slowest: Option<Duration>,
    /// The engine's fault, or why it declined to play.
    pub(crate) failure: Option<Result<Fault, String>>,
}

impl Trial {
    pub(crate) fn play(
        engine: &mut SeatedPlayer,
        mut table: Table,
        seat: Seat,
    ) -> Result<Self, Error> {
        let mut opponent = RandomOpponent { random: SeededRng::new(seat as u64), moves: 0 };
        let mut players: [&mut dyn Player; 2] = [engine.player(), &mut opponent];
        players.rotate_left(seat as usize);
        let failure = match referee(&mut table, players, Audience::default()) {
            Ok(mut verdict) => verdict.faults.pop().map(Ok),
            Err(Error::User(declined)) => Some(Err(declined)),
            Err(other) => return Err(other),
        };
        let moves = table.moves().len() - table.forced() - opponent.moves;
        let slowest = table.times().iter().copied().max().filter(|_| moves > 0);
        Ok(Self { moves, slowest, failure })
    }
}

/// Plays at random, and in no time.
struct RandomOpponent {
    random: SeededRng,
    moves: usize,
}

impl Player for RandomOpponent {
    fn name(&self) -> &str {
        "random"
    }

    fn start(&mut self, _: &Table, _: Seat) -> Result<(), Failure> {
        Ok(())
    }

    fn turn(&mut self, table: &Table, seat: Seat) -> Result<Answer, Failure> {
        if table.times().iter().sum::<Duration>() > MAX_THINKING_TIME {
            return Ok(Answer::new(Action::Resign, Duration::ZERO));
        }
        self.moves += 1;
        let chosen = self.random.pick(&table.view(Viewer::Seat(seat)).legal()).clone();
        Ok(Answer::new(Action::Move(chosen), Duration::ZERO))
    }
}
