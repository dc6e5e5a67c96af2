//! The moves worth searching in Chat Noir. Random play says little in a race that one block
//! decides, so playouts are left to the evaluation.

use bot_arbiter_games::chat_noir::{ChatNoir, KEEPER};
use bot_arbiter_games::{Cell, Game, Seat};

use super::{Rows, contains, exits, grow, range, ring, steps_into};
use crate::playout::{Candidate, Playout, eval_prior};

/// The cells of every way to the edge on which the two-distance keeps falling, if the cat has a
/// way that one block cannot close.
fn routes(game: &ChatNoir) -> Option<Rows> {
    // Element n has the cells whose two-distance is at most n.
    let mut contours = vec![exits(game)];
    while let Some(outer) = contours.last().filter(|set| steps_into(game, set) < 2) {
        contours.push(grow(game, outer, true)?);
    }
    let mut routes = range(game, 0);
    for contour in contours.iter().rev() {
        let grown = grow(game, &routes, false).unwrap_or(routes);
        for (y, row) in routes.iter_mut().enumerate() {
            *row |= grown[y] & contour[y];
        }
    }
    Some(routes)
}

impl Playout for ChatNoir {
    fn candidates(&self, mover: Seat) -> Vec<Candidate<Cell>> {
        let mut moves = Vec::with_capacity(128);
        self.moves(&mut moves);
        let judge = |legal| Candidate { legal, prior: eval_prior(self, mover, legal) };
        let moves = moves.into_iter();
        if mover != KEEPER {
            return moves.map(judge).collect();
        }
        if let Some(routes) = routes(self) {
            return moves.filter(|&cell| contains(&routes, cell)).map(judge).collect();
        }
        // The keeper has won, and the evaluation knows how to close in.
        let steps = ring(self.cat());
        let blocks = moves.filter(|cell| steps.contains(cell)).map(judge);
        blocks.max_by(|a, b| a.prior.total_cmp(&b.prior)).into_iter().collect()
    }
}
