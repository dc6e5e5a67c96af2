//! `builtin:random`: every legal move is as likely as any other.

use bot_arbiter_games::{Game, Visitor, visit};
use bot_arbiter_protocol::{Choice, Engine, Part, Ready, Reporter, Start, Turn};

use crate::follower::{begin, recognise};
use crate::rng::Dice;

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
        let mut ready = Ready::named("random");
        match self.game {
            Some(_) => Ok(ready.following_played()),
            None if start.withheld.is_empty() => {
                ready.omit.push(Part::State);
                Ok(ready)
            }
            None => Err(format!("I need the legal moves, since {} is not built in", start.game)),
        }
    }

    fn turn(&mut self, turn: &Turn, _: &mut Reporter<'_>) -> Result<Choice, String> {
        let chosen = match &mut self.game {
            Some(game) => game.choose(turn, &mut self.dice)?,
            None => turn.legal.as_ref().and_then(|all| all.get(self.dice.roll(all.len())).cloned()),
        };
        Ok(Choice::Move(chosen.ok_or("there is no legal move")?))
    }
}

trait Followed {
    fn choose(&mut self, turn: &Turn, dice: &mut Dice) -> Result<Option<String>, String>;
}

/// The position alone, since draws by repetition are the referee's to call.
impl<G: Game> Followed for (G, Vec<G::Move>) {
    fn choose(&mut self, turn: &Turn, dice: &mut Dice) -> Result<Option<String>, String> {
        let (game, scratch) = self;
        for text in &turn.played {
            game.play(recognise(game, text)?);
        }
        Ok(game.pick_move(scratch, |count| dice.roll(count)).map(G::spell))
    }
}

struct Begin<'a>(&'a Start);

impl Visitor for Begin<'_> {
    type Output = Result<Box<dyn Followed>, String>;

    fn visit<G: Game>(self) -> Self::Output {
        Ok(Box::new((begin::<G>(self.0)?.game().clone(), Vec::new())))
    }
}
