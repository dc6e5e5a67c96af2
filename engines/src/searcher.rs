//! What `greedy`, `alphabeta` and `mcts` share: the engine that follows a game and calls a search.

use bot_arbiter_games::antichess::Antichess;
use bot_arbiter_games::chat_noir::ChatNoir;
use bot_arbiter_games::chess::Chess;
use bot_arbiter_games::hex::Hex;
use bot_arbiter_games::santorini::Santorini;
use bot_arbiter_games::{Game, History, Status};
use bot_arbiter_protocol::{Choice, Engine, Part, Ready, Reporter, Start, Turn};

use crate::asking::{AskingPlayer, AskingSearch};
use crate::budget::Budget;
use crate::evaluation::Evaluate;
use crate::follower::{load_start, parse_played};
use crate::playout::Playout;

/// A search algorithm and its arguments, for any game.
pub(crate) trait Algorithm: Clone {
    const NAME: &'static str;

    /// These arguments, under the limits and the parameters in `start`, or why that cannot be played.
    fn for_game(&self, start: &Start) -> Result<Self, String> {
        refuse_options(start).map(|()| self.clone())
    }

    /// Whether the search has a limit other than time.
    fn is_bounded(&self) -> bool;

    /// A searcher for the built-in game that `start` begins. This is off the clock.
    fn searcher<G: Evaluate + Playout>(&self, start: &Start) -> Box<dyn Searcher<G>>;

    /// The search for any other game.
    fn asking_search(&self, start: &Start) -> Box<dyn AskingSearch>;
}

/// An algorithm's state during one game.
pub(crate) trait Searcher<G: Game> {
    /// Called with each move of the game, the engine's own included.
    fn advance(&mut self, _played: G::Move) {}

    /// Chooses a move in a game that is not over.
    fn choose(&mut self, history: &History<G>, budget: Budget, to: &mut Reporter<'_>) -> G::Move;
}

/// The engine that chooses its moves by an [`Algorithm`].
pub(crate) struct SearchEngine<M> {
    algorithm: M,
    game: Option<Box<dyn DynSearcher>>,
    is_bounded: bool,
}

impl<M: Algorithm> SearchEngine<M> {
    pub(crate) fn new(algorithm: M) -> Self {
        Self { algorithm, game: None, is_bounded: false }
    }
}

fn follow<G: Evaluate + Playout>(
    algorithm: &impl Algorithm,
    start: &Start,
) -> Result<Box<dyn DynSearcher>, String> {
    Ok(Box::new((load_start::<G>(start)?, algorithm.searcher::<G>(start))))
}

/// Declines a game that sets any option, for an engine that has none.
pub(crate) fn refuse_options(start: &Start) -> Result<(), String> {
    let given = start.parameters.keys().next();
    given.map_or(Ok(()), |name| Err(format!("it has no option {name}, nor any other")))
}

/// The tighter of two limits, either of which may not apply.
pub(crate) fn tighter<T: Ord>(own: Option<T>, given: Option<T>) -> Option<T> {
    own.into_iter().chain(given).min()
}

impl<M: Algorithm> Engine for SearchEngine<M> {
    fn start(&mut self, start: &Start) -> Result<Ready, String> {
        // Free the last game's memory before allocating this one's.
        self.game = None;
        let algorithm = &self.algorithm.for_game(start)?;
        self.is_bounded = algorithm.is_bounded();
        let mut ready = Ready::named(M::NAME).following_played();
        self.game = Some(match start.game.as_str() {
            "chat-noir" => follow::<ChatNoir>(algorithm, start),
            "hex" => follow::<Hex>(algorithm, start),
            "santorini" => follow::<Santorini>(algorithm, start),
            "chess" => follow::<Chess>(algorithm, start),
            "antichess" => follow::<Antichess>(algorithm, start),
            _ => {
                ready.omit = vec![Part::State];
                let player = AskingPlayer::new(algorithm.asking_search(start), start);
                player.map(|player| Box::new(player) as _)
            }
        }?);
        Ok(ready)
    }

    fn turn(&mut self, turn: &Turn, reporter: &mut Reporter<'_>) -> Result<Choice, String> {
        let budget = Budget::of(turn, self.is_bounded);
        let game = self.game.as_mut().ok_or("a turn came before any start")?;
        game.answer(turn, budget, reporter).map(Choice::Move)
    }
}

/// A game and its searcher, with the game's type hidden.
trait DynSearcher {
    fn answer(
        &mut self,
        turn: &Turn,
        budget: Budget,
        to: &mut Reporter<'_>,
    ) -> Result<String, String>;
}

impl DynSearcher for AskingPlayer {
    fn answer(
        &mut self,
        turn: &Turn,
        budget: Budget,
        to: &mut Reporter<'_>,
    ) -> Result<String, String> {
        self.choose(turn, budget, to)
    }
}

impl<G: Game> DynSearcher for (History<G>, Box<dyn Searcher<G>>) {
    fn answer(
        &mut self,
        turn: &Turn,
        budget: Budget,
        to: &mut Reporter<'_>,
    ) -> Result<String, String> {
        let (history, searcher) = self;
        for text in &turn.played {
            let played = parse_played(history.game(), text)?;
            history.play(played);
            searcher.advance(played);
        }
        match history.status() {
            Status::ToMove(_) => Ok(G::spell(searcher.choose(history, budget, to))),
            Status::Over(outcome) => Err(format!("the game is over ({})", outcome.reason)),
        }
    }
}
