//! `builtin:greedy`: one move of look-ahead.

use bot_arbiter_games::{History, Seat, Status};
use bot_arbiter_protocol::{Info, Reporter, Start};

use crate::asking::{AskingAlphaBeta, AskingSearch};
use crate::budget::Budget;
use crate::evaluation::{Evaluate, MAX_EVAL};
use crate::playout::Playout;
use crate::rng::SeededRng;
use crate::searcher::{Algorithm, Searcher};

/// The score of a game that has been won.
const WIN: i32 = MAX_EVAL;

/// The arguments of `builtin:greedy`.
#[derive(Clone, Debug, PartialEq, Eq, clap::Args)]
pub struct Greedy {}

impl Greedy {
    pub(crate) const VERSION: &str = "1";
}

impl Algorithm for Greedy {
    const NAME: &'static str = "greedy";

    fn is_bounded(&self) -> bool {
        true
    }

    fn searcher<G: Evaluate + Playout>(&self, start: &Start) -> Box<dyn Searcher<G>> {
        Box::new(GreedySearcher { rng: SeededRng::new(start.seed) })
    }

    /// With no evaluation to warn it of a threat, it looks at the reply too.
    fn asking_search(&self, _: &Start) -> Box<dyn AskingSearch> {
        Box::new(AskingAlphaBeta { depth: 2, nodes: None })
    }
}

struct GreedySearcher {
    rng: SeededRng,
}

impl GreedySearcher {
    /// The best move, its score, and how many positions were evaluated.
    fn best<G: Evaluate>(&mut self, history: &History<G>, budget: Budget) -> (G::Move, i32, u64) {
        let Status::ToMove(me) = history.status() else { unreachable!("the game is not over") };
        let mut moves = Vec::new();
        history.moves(&mut moves);
        // The first of equal moves is taken, and a search that is cut short has seen a fair sample.
        self.rng.shuffle(&mut moves);

        // A win is far cheaper to see than an evaluation, so there is always time to look for one.
        let wins = |&&legal: &&G::Move| {
            let status = after(history, legal).status();
            matches!(status, Status::Over(outcome) if outcome.winner == Some(me))
        };
        if let Some(&winning) = moves.iter().find(wins) {
            return (winning, WIN, 1);
        }

        let (mut best, mut best_score, mut evaluated) = (moves[0], i32::MIN, 0);
        for legal in moves {
            let score = score(&after(history, legal), me);
            evaluated += 1;
            if score > best_score {
                (best, best_score) = (legal, score);
            }
            if budget.is_spent() {
                break;
            }
        }
        (best, best_score, evaluated)
    }
}

impl<G: Evaluate> Searcher<G> for GreedySearcher {
    fn choose(&mut self, history: &History<G>, budget: Budget, to: &mut Reporter<'_>) -> G::Move {
        let (best, score, evaluated) = self.best(history, budget);
        let mut info = Info::default();
        info.depth = Some(1);
        info.score = Some(score.into());
        info.nodes = Some(evaluated);
        info.pv = vec![G::spell(best)];
        to.report(info);
        best
    }
}

fn after<G: Evaluate>(history: &History<G>, legal: G::Move) -> History<G> {
    let mut next = history.clone();
    next.play(legal);
    next
}

/// How good the game is for `me`, who may be to move again if the opponent's turn was skipped.
fn score<G: Evaluate>(history: &History<G>, me: Seat) -> i32 {
    let for_me = |seat, score: i32| if seat == me { score } else { -score };
    match history.status() {
        Status::ToMove(mover) => for_me(mover, history.game().evaluate(mover)),
        Status::Over(outcome) => outcome.winner.map_or(0, |winner| for_me(winner, WIN)),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::time::Duration;

    use bot_arbiter_games::chess::Chess;
    use bot_arbiter_games::hex::Hex;
    use bot_arbiter_games::santorini::Santorini;
    use serde_json::json;

    use super::*;
    use crate::testing::{fen, played, start, untimed};

    /// The move, and how many positions were evaluated.
    fn choose<G: Evaluate>(game: &History<G>, seed: u64, time: Option<Duration>) -> (String, u64) {
        let budget = Budget { time, ..untimed() };
        let (best, _, evaluated) = GreedySearcher { rng: SeededRng::new(seed) }.best(game, budget);
        (best.to_string(), evaluated)
    }

    #[test]
    fn it_takes_a_win_even_with_no_time() {
        let history = start::<Hex>(json!({"size": 4}), "a1 d1 a2 d2 a3 d3");
        assert_eq!(choose(&history, 1, Some(Duration::ZERO)).0, "a4");
    }

    #[test]
    fn it_stops_a_win() {
        let history = start::<Hex>(json!({"size": 4}), "a1 d1 a2 d2 a3");
        assert_eq!(choose(&history, 1, None).0, "a4");
    }

    #[test]
    fn it_stops_judging_when_its_time_is_spent() {
        let history = start::<Hex>(json!({"size": 26}), "");
        assert_eq!([Some(Duration::ZERO), None].map(|time| choose(&history, 1, time).1), [1, 676]);
    }

    #[test]
    fn the_seed_chooses_among_the_best_moves() {
        let history = start::<Santorini>(json!({}), "");
        let moves: BTreeSet<_> = (0..40).map(|seed| choose(&history, seed, None).0).collect();
        assert_eq!(Vec::from_iter(moves), ["c3", "c4", "d3", "d4"]);
        assert_eq!(choose(&history, 7, None), choose(&history, 7, None));
    }

    #[test]
    fn it_judges_for_itself_when_it_is_to_move_again() {
        assert_eq!(choose(&start::<Santorini>(json!({"rules": "published"}), ""), 1, None).0, "c3");
    }

    #[test]
    fn it_repeats_a_position_to_save_a_lost_game() {
        let history = fen::<Chess>("k7/qr6/8/8/8/8/7P/7K b - - 0 1");
        let history = played(history, "a8b8 h1g2 b8a8 g2h1 a8b8 h1g2 b8a8");
        assert_eq!(score(&played(history.clone(), "g2h1"), Seat::First), 0);
        assert_eq!(choose(&history, 1, None).0, "g2h1");
    }
}
