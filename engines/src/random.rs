//! `builtin:random`: every legal move is as likely as any other.

use bot_arbiter_games::{Game, Visitor, visit};
use bot_arbiter_protocol::{Choice, Engine, Part, Ready, Reporter, Start, Turn};

use crate::follower::{load_start, parse_played};
use crate::rng::SeededRng;

pub(crate) struct Random {
    rng: SeededRng,
    /// The game, if it is a built-in one. In any other, moves are taken from `legal`.
    game: Option<Box<dyn DynGame>>,
}

impl Default for Random {
    fn default() -> Self {
        Self { rng: SeededRng::new(0), game: None }
    }
}

impl Engine for Random {
    fn start(&mut self, start: &Start) -> Result<Ready, String> {
        self.rng = SeededRng::new(start.seed);
        self.game = visit(&start.game, Load(start)).transpose()?;
        let mut ready = Ready::named("random");
        match self.game {
            Some(_) => Ok(ready.following_played()),
            None if !start.withheld.contains(&Part::Legal) => {
                ready.omit.push(Part::State);
                Ok(ready)
            }
            None => Err(format!("I need the legal moves, since {} is not built in", start.game)),
        }
    }

    fn turn(&mut self, turn: &Turn, _: &mut Reporter<'_>) -> Result<Choice, String> {
        let chosen = match &mut self.game {
            Some(game) => game.choose(turn, &mut self.rng)?,
            None => turn.legal.as_ref().and_then(|all| all.get(self.rng.below(all.len())).cloned()),
        };
        Ok(Choice::Move(chosen.ok_or("there is no legal move")?))
    }
}

trait DynGame {
    fn choose(&mut self, turn: &Turn, rng: &mut SeededRng) -> Result<Option<String>, String>;
}

/// Keeps the position without its history, since draws by repetition are the referee's to call.
impl<G: Game> DynGame for (G, Vec<G::Move>) {
    fn choose(&mut self, turn: &Turn, rng: &mut SeededRng) -> Result<Option<String>, String> {
        let (game, scratch) = self;
        for text in &turn.played {
            game.play(parse_played(game, text)?);
        }
        Ok(game.pick_move(scratch, |count| rng.below(count)).map(G::spell))
    }
}

struct Load<'a>(&'a Start);

impl Visitor for Load<'_> {
    type Output = Result<Box<dyn DynGame>, String>;

    fn visit<G: Game>(self) -> Self::Output {
        Ok(Box::new((load_start::<G>(self.0)?.game().clone(), Vec::new())))
    }
}
