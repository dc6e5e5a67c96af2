//! `builtin:greedy`: one move of look-ahead.

use bot_arbiter_games::{History, Seat, Status};
use bot_arbiter_protocol::{Info, Reporter, Start};

use crate::budget::Budget;
use crate::evaluation::{Evaluate, MAX_ESTIMATE};
use crate::mcts::Playout;
use crate::random::Dice;
use crate::thinker::{Method, Searcher};

/// The score of a game that has been won.
const WIN: i32 = MAX_ESTIMATE;

/// The arguments of `builtin:greedy`.
#[derive(Clone, Debug, PartialEq, Eq, clap::Args)]
pub struct Greedy {}

impl Greedy {
    pub(crate) const VERSION: &str = "1";
}

impl Method for Greedy {
    const NAME: &'static str = "greedy";

    fn is_bounded(&self) -> bool {
        true
    }

    fn searcher<G: Evaluate + Playout>(&self, start: &Start) -> Box<dyn Searcher<G>> {
        Box::new(Glance { dice: Dice::new(start.seed) })
    }
}

struct Glance {
    dice: Dice,
}

impl Glance {
    /// The best move, its score, and how many positions were judged.
    fn best<G: Evaluate>(&mut self, history: &History<G>, budget: Budget) -> (G::Move, i32, u64) {
        let Status::ToMove(me) = history.status() else { unreachable!("the game is not over") };
        let mut moves = Vec::new();
        history.moves(&mut moves);
        // The first of equal moves is taken, and a search that is cut short has seen a fair sample.
        self.dice.shuffle(&mut moves);

        // A win is far cheaper to see than an evaluation, so there is always time to look for one.
        let wins = |&&legal: &&G::Move| {
            let status = after(history, legal).status();
            matches!(status, Status::Over(outcome) if outcome.winner == Some(me))
        };
        if let Some(&winning) = moves.iter().find(wins) {
            return (winning, WIN, 1);
        }

        let (mut best, mut best_score, mut judged) = (moves[0], i32::MIN, 0);
        for legal in moves {
            let score = score(&after(history, legal), me);
            judged += 1;
            if score > best_score {
                (best, best_score) = (legal, score);
            }
            if budget.is_spent() {
                break;
            }
        }
        (best, best_score, judged)
    }
}

impl<G: Evaluate> Searcher<G> for Glance {
    fn choose(&mut self, history: &History<G>, budget: Budget, to: &mut Reporter<'_>) -> G::Move {
        let (best, score, judged) = self.best(history, budget);
        let mut info = Info::default();
        info.depth = Some(1);
        info.score = Some(score.into());
        info.nodes = Some(judged);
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
