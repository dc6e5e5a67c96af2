//! Playouts in Chat Noir: the cat runs by two-distance, and the keeper blocks somewhere on its way.

use bot_arbiter_games::chat_noir::{CAT, ChatNoir, KEEPER};
use bot_arbiter_games::{Cell, Game, Seat};

use super::{Rows, exits, grow, holds, ring, steps_into};
use crate::mcts::{Candidate, Playout, Trace, glance};
use crate::random::Dice;

/// Element n has the cells whose two-distance is at most n. The last is the first set into which
/// `needed` of the cat's steps lead, if there is one.
fn contours(game: &ChatNoir, needed: i32) -> Option<Vec<Rows>> {
    let (mut contours, mut set) = (Vec::with_capacity(12), exits(game));
    while steps_into(game, &set) < needed {
        contours.push(set);
        set = grow(game, &set, true)?;
    }
    contours.push(set);
    Some(contours)
}

/// Any neighbour of `from` in `set`, which has one.
fn step(from: Cell, set: &Rows, dice: &mut Dice) -> Cell {
    let (mut steps, mut count) = ([from; 6], 0);
    for cell in ring(from) {
        steps[count] = cell;
        count += usize::from(holds(set, cell));
    }
    steps[dice.roll(count)]
}

/// A cell on a way that the cat might take. The nearer the edge, the likelier, since there the
/// keeper has time to finish a fence.
fn ambush(game: &ChatNoir, contours: &[Rows], dice: &mut Dice) -> Cell {
    let distance = dice.roll(contours.len()).min(dice.roll(contours.len()));
    let mut cell = game.cat();
    for set in contours[distance..].iter().rev() {
        if holds(&contours[0], cell) {
            break;
        }
        cell = step(cell, set, dice);
    }
    cell
}

fn slot(cell: Cell) -> usize {
    1 + 32 * usize::from(cell.y) + usize::from(cell.x)
}

/// The cat's result, from 0 to 1.
fn chase(mut game: ChatNoir, mut mover: Seat, dice: &mut Dice, trace: &mut Trace) -> f32 {
    while let Some(contours) = contours(&game, if mover == CAT { 1 } else { 2 }) {
        let [.., _, nearest] = &contours[..] else { return 1.0 };
        if mover == CAT {
            game.play(step(game.cat(), nearest, dice));
        } else {
            let cell = ambush(&game, &contours, dice);
            trace.mark(KEEPER, slot(cell));
            game.play(cell);
        }
        mover = mover.other();
    }
    0.0
}

impl Playout for ChatNoir {
    const EXPAND_AFTER: u32 = 4;
    const PRIOR_WEIGHT: u32 = 8;
    const EXPLORATION: f32 = 0.1;

    fn slot(mover: Seat, legal: Cell) -> Option<usize> {
        (mover == KEEPER).then(|| slot(legal))
    }

    fn candidates(&self, mover: Seat) -> Vec<Candidate<Cell>> {
        let mut moves = Vec::with_capacity(128);
        self.moves(&mut moves);
        let judge = |legal| Candidate { legal, prior: glance(self, mover, legal) };
        if mover == CAT {
            return moves.into_iter().map(judge).collect();
        }
        match contours(self, 2) {
            // The keeper has won, and the evaluation knows how to close in.
            None => {
                let near = ring(self.cat());
                let all = moves.into_iter().filter(|cell| near.contains(cell)).map(judge);
                all.max_by(|a, b| a.prior.total_cmp(&b.prior)).into_iter().collect()
            }
            Some(contours) => {
                let routes = routes(self, &contours);
                let prior = |cell| if holds(&routes, cell) { 0.6 } else { 0.1 };
                moves.into_iter().map(|legal| Candidate { legal, prior: prior(legal) }).collect()
            }
        }
    }

    fn play_out(&self, mover: Seat, dice: &mut Dice, trace: &mut Trace) -> f32 {
        let for_cat = chase(self.clone(), mover, dice, trace);
        if mover == CAT { for_cat } else { 1.0 - for_cat }
    }
}

/// The cells of every way down the `contours` from the cat.
fn routes(game: &ChatNoir, contours: &[Rows]) -> Rows {
    let mut routes = super::range(game, 0);
    for set in contours.iter().rev() {
        let grown = grow(game, &routes, false).unwrap_or(routes);
        for (row, (grown, set)) in routes.iter_mut().zip(grown.iter().zip(set)) {
            *row |= grown & set;
        }
    }
    routes
}
