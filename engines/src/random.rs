//! `builtin:random`: every legal move is as likely as any other.

use bot_arbiter_games::{Game, History, Visitor, visit};
use bot_arbiter_protocol::{Choice, Engine, Ready, Reporter, Start, Turn};
use rand::{RngCore, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::follower::{begin, follow};

pub(crate) struct Random {
    dice: Dice,
    /// The game, if it is a built-in one. In any other, moves are taken from `legal`.
    game: Option<Box<dyn Followed>>,
}

impl Default for Random {
    fn default() -> Self {
        Self { dice: Dice::new(0), game: None }
    }
}

impl Engine for Random {
    fn start(&mut self, start: &Start) -> Result<Ready, String> {
        self.dice = Dice::new(start.seed);
        self.game = visit(&start.game, Begin(start)).transpose()?;
        let ready = Ready::named("random");
        match self.game {
            Some(_) => Ok(ready.following_played()),
            None if start.withheld.is_empty() => Ok(ready),
            None => Err(format!("I need the legal moves, since {} is not built in", start.game)),
        }
    }

    fn turn(&mut self, turn: &Turn, _: &mut Reporter<'_>) -> Result<Choice, String> {
        let chosen = match &mut self.game {
            Some(game) => game.choose(turn, &mut self.dice)?,
            None => self.dice.pick(turn.legal.as_deref().unwrap_or_default())?.clone(),
        };
        Ok(Choice::Move(chosen))
    }
}

struct Dice(Pcg64Mcg);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    /// Plain arithmetic, since a library's sampling may change and this engine's games must not.
    fn pick<'a, T>(&mut self, moves: &'a [T]) -> Result<&'a T, String> {
        let index = (u128::from(self.0.next_u64()) * moves.len() as u128) >> 64;
        moves.get(index as usize).ok_or_else(|| "there is no legal move".into())
    }
}

trait Followed {
    fn choose(&mut self, turn: &Turn, dice: &mut Dice) -> Result<String, String>;
}

impl<G: Game> Followed for (History<G>, Vec<G::Move>) {
    fn choose(&mut self, turn: &Turn, dice: &mut Dice) -> Result<String, String> {
        let (history, moves) = self;
        follow(history, turn)?;
        moves.clear();
        history.game().moves(moves);
        dice.pick(moves).map(ToString::to_string)
    }
}

struct Begin<'a>(&'a Start);

impl Visitor for Begin<'_> {
    type Output = Result<Box<dyn Followed>, String>;

    fn visit<G: Game>(self) -> Self::Output {
        Ok(Box::new((begin::<G>(self.0)?, Vec::new())))
    }
}
