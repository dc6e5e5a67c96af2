//! How `greedy`, `alphabeta` and `mcts` play a game that is not built in: by asking its rules.
//!
//! A position costs a round trip, and all that is known of it is who moves, which moves they have
//! and who has won. So these searches are small ones of their own, on one thread.

mod alphabeta;
mod explorer;
mod mcts;
#[cfg(test)]
mod strength;
#[cfg(test)]
mod tests;

use bot_arbiter_protocol::{Info, Part, Reporter, Start, Trait, Turn};

pub(crate) use self::alphabeta::AskingAlphaBeta;
use self::explorer::Explorer;
pub(crate) use self::mcts::AskingMcts;
use crate::budget::Budget;
use crate::rng::SeededRng;

/// A search that learns the game from answers alone.
pub(crate) trait AskingSearch {
    /// Chooses one of `legal`, which is not empty, as the first move of the `pv`. Of moves that it
    /// cannot tell apart, it takes the earliest.
    fn search(&self, rules: &mut Explorer<'_>, legal: Vec<String>, rng: &mut SeededRng) -> Info;

    /// Whether it tries many draws of luck, rather than believe one.
    fn samples_luck(&self) -> bool {
        false
    }
}

/// One game that is played by asking.
pub(crate) struct AskingPlayer {
    search: Box<dyn AskingSearch>,
    seat: String,
    has_chance: bool,
    rng: SeededRng,
}

impl AskingPlayer {
    /// The error declines the game.
    pub(crate) fn new(search: Box<dyn AskingSearch>, start: &Start) -> Result<Self, String> {
        let (game, has_chance) = (&start.game, start.traits.contains(&Trait::Chance));
        if start.traits.contains(&Trait::Hidden) {
            return Err(format!(
                "{game} has secrets, so a search must guess the whole state, and I know too little \
                 of the game to guess. Use builtin:random."
            ));
        } else if has_chance && !search.samples_luck() {
            return Err(format!(
                "{game} has chance, which this search cannot weigh. Use builtin:mcts."
            ));
        } else if !start.ask {
            let part = if start.withheld.contains(&Part::Legal) { "legal" } else { "ask" };
            return Err(format!(
                "{} is not built in, so I can search it only by asking its rules, and that is \
                 withheld. Play without withholding {part}.",
                start.game
            ));
        }
        Ok(Self { search, seat: start.you.clone(), has_chance, rng: SeededRng::new(start.seed) })
    }

    pub(crate) fn choose(
        &mut self,
        turn: &Turn,
        budget: Budget,
        to: &mut Reporter<'_>,
    ) -> Result<String, String> {
        let legal = turn.legal.clone().filter(|legal| !legal.is_empty());
        let mut legal = legal.ok_or("the turn lists no legal move")?;
        // The seed decides between equal moves, and a search that is cut short has seen a fair sample.
        self.rng.shuffle(&mut legal);
        let mut ask = |question| to.ask(question);
        let mut rules = Explorer::new(&mut ask, turn.id, &self.seat, budget);
        rules.luck = self.has_chance.then_some(0);
        let mut info = self.search.search(&mut rules, legal, &mut self.rng);
        info.text = rules.refusal.map(|why| format!("the search ended early: {why}"));
        let chosen = info.pv[0].clone();
        to.report(info);
        Ok(chosen)
    }
}
