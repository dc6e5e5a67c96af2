//! One thread's search of the tree: negamax with alpha-beta pruning.
//!
//! A score is always for one seat, and a [`Window`] holds the scores that still matter to it. Turns
//! need not alternate, so both are negated only where the mover really changes.

use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};

use bot_arbiter_games::Status;

use super::MAX_PLY;
use super::move_hash::MoveHash;
use super::node::{Node, Window};
use super::order::{self, MoveOrder, Ranked};
use super::score::{self, INFINITY, WIN, is_decisive};
use super::table::{Bound, Entry, Table};
use crate::budget::Budget;
use crate::evaluation::{Evaluate, Pruning};

/// The nodes between clock checks. The slowest evaluation overruns by a fraction of a millisecond.
const NODES_BETWEEN_CLOCK_READINGS: u64 = 16;
/// The greatest depth of the quiescence search, in plies.
pub(super) const MAX_QUIESCENCE: i32 = 10;

/// The search ran out of time or nodes.
pub(super) struct Stopped;

/// What the threads that work on one move have in common.
pub(super) struct Shared<'a> {
    pub(super) table: &'a Table,
    pub(super) pruning: Pruning,
    pub(super) weights: &'a [i32],
    pub(super) budget: Budget,
    pub(super) nodes_each: u64,
    pub(super) is_over: AtomicBool,
}

/// One thread's work on one move.
pub(super) struct Search<'a, G: Evaluate> {
    shared: &'a Shared<'a>,
    order: &'a mut MoveOrder,
    pub(super) nodes: u64,
    /// The keys of the game so far, and then of the line being searched.
    keys: Vec<u64>,
    /// The index of the root's key in `keys`.
    root: usize,
    /// For each ply, the principal variation from there.
    pvs: Vec<Vec<G::Move>>,
    /// For each ply, room for its moves, so that the search seldom allocates.
    lists: Vec<Vec<Ranked<G::Move>>>,
    unranked: Vec<G::Move>,
}

impl<'a, G: Evaluate> Search<'a, G> {
    /// A search from the position whose key is the last of `keys`.
    pub(super) fn new(shared: &'a Shared<'a>, order: &'a mut MoveOrder, keys: &[u64]) -> Self {
        Self {
            shared,
            order,
            nodes: 0,
            keys: keys.to_vec(),
            root: keys.len() - 1,
            pvs: vec![Vec::new(); MAX_PLY + 1],
            lists: vec![Vec::new(); MAX_PLY],
            unranked: Vec::new(),
        }
    }

    /// The line that follows the root move last searched, if its score fell inside the window.
    pub(super) fn continuation(&self) -> &[G::Move] {
        &self.pvs[1]
    }

    /// The score of a move from `node` to `next` that is not the first tried (principal variation
    /// search). A null-window, `reduced` search comes first, and is repeated if it beats alpha.
    pub(super) fn scout(
        &mut self,
        next: &G,
        node: Node,
        window: Window,
        reduced: i32,
    ) -> Result<i32, Stopped> {
        let null_window = Window::above(window.alpha);
        if node.depth == 1 {
            return self.descend(next, node, window);
        }
        let mut score = self.enter(next, node.child(1 + reduced), null_window)?;
        if score > window.alpha && reduced > 0 {
            score = self.descend(next, node, null_window)?;
        }
        if score > window.alpha && score < window.beta {
            score = self.descend(next, node, window)?;
        }
        Ok(score)
    }

    /// The score of a move from `node` to `next`.
    pub(super) fn descend(&mut self, next: &G, node: Node, window: Window) -> Result<i32, Stopped> {
        self.enter(next, node.child(1), window)
    }

    /// The score of `game` for `node.seat`, whoever is to move in it, if anybody.
    fn enter(&mut self, game: &G, node: Node, window: Window) -> Result<i32, Stopped> {
        self.count_node()?;
        self.pvs[node.ply].clear();
        let mover = match game.status() {
            Status::ToMove(mover) => mover,
            Status::Over(outcome) => {
                return Ok(score::terminal(outcome.winner, node.seat, node.ply));
            }
        };
        self.keys.truncate(self.root + node.ply);
        self.keys.push(game.key());
        if game.draw(self.occurrences(game)).is_some() {
            Ok(0)
        } else if mover == node.seat {
            self.search(game, node, window)
        } else {
            Ok(-self.search(game, Node { seat: mover, ..node }, window.for_opponent())?)
        }
    }

    fn count_node(&mut self) -> Result<(), Stopped> {
        let Shared { budget, nodes_each, is_over, .. } = self.shared;
        let is_due = self.nodes % NODES_BETWEEN_CLOCK_READINGS == NODES_BETWEEN_CLOCK_READINGS - 1;
        if self.nodes >= *nodes_each
            || is_due && (is_over.load(Ordering::Relaxed) || budget.is_spent())
        {
            return Err(Stopped);
        }
        self.nodes += 1;
        Ok(())
    }

    /// How often `game`, whose key is the last, has occurred. One repetition inside the searched
    /// line counts as endless, since it could be repeated.
    fn occurrences(&self, game: &G) -> usize {
        let last = self.keys.len() - 1;
        let recent = last.saturating_sub(game.reversible_plies())..last;
        let mut earlier = recent.rev().filter(|&index| self.keys[index] == self.keys[last]);
        match earlier.next() {
            None => 1,
            Some(index) if index > self.root => usize::MAX,
            Some(_) => 2 + earlier.count(),
        }
    }

    /// The score of `game` for its mover. Outside the window it is only a bound.
    fn search(&mut self, game: &G, mut node: Node, window: Window) -> Result<i32, Stopped> {
        if node.ply == MAX_PLY || node.depth <= -MAX_QUIESCENCE {
            return Ok(game.evaluate_with(node.seat, self.shared.weights));
        }
        if node.depth <= 0 {
            return self.quiesce(game, node, window);
        }
        // Nothing from here can beat a quicker win, or be worse than a quicker loss.
        let quickest = WIN - node.ply as i32 - 1;
        if window.alpha >= quickest || window.beta <= -quickest {
            return Ok(if window.alpha >= quickest { quickest } else { -quickest });
        }

        // Only a null window is cut off by the table, so that the principal variation is whole.
        let entry = self.shared.table.get(game.key());
        if let Some(entry) = entry.filter(|it| window.is_null() && node.depth <= it.depth.into())
            && let score = score::from_table(entry.score, node.ply)
            && entry.is_cutoff(score, window.alpha, window.beta)
        {
            return Ok(score);
        }

        let pruning = self.shared.pruning;
        let is_forced = game.is_forced();
        let may_prune = window.is_null() && !is_forced && !is_decisive(window.beta);
        let mut futility = None;
        if let Some(margin) = pruning.margin.filter(|_| may_prune) {
            let eval = game.evaluate_with(node.seat, self.shared.weights);
            if let Some(score) = self.prune_node(game, node, window.beta, eval, margin)? {
                return Ok(score);
            }
            futility = Some(eval + margin * (node.depth + 1));
        }
        // Internal iterative reduction: with no move from the table, a deep search is slow.
        if pruning.reduce_late_moves && entry.is_none() && node.depth >= 4 {
            node.depth -= 1;
        }

        game.moves(&mut self.unranked);
        let mut moves = self.rank(game, node, entry.map(|entry| entry.best));
        let depth = node.depth as u8;
        node.depth += i32::from(is_forced && moves.len() <= pruning.extend_up_to_replies);
        let (score, best) = self.try_moves(game, node, window, &mut moves, is_forced, futility)?;
        self.lists[node.ply] = moves;

        let (bound, best) = match score {
            _ if score >= window.beta => (Bound::Lower, best),
            _ if score > window.alpha => (Bound::Exact, best),
            _ => (Bound::Upper, entry.map_or(best, |entry| entry.best)),
        };
        let entry = Entry { score: score::to_table(score, node.ply), bound, depth, best };
        self.shared.table.put(game.key(), entry);
        Ok(score)
    }

    /// A score of `beta` or more, if reverse futility pruning or null-move pruning gives one.
    fn prune_node(
        &mut self,
        game: &G,
        node: Node,
        beta: i32,
        eval: i32,
        margin: i32,
    ) -> Result<Option<i32>, Stopped> {
        if node.depth <= 6 && eval - margin * node.depth >= beta {
            return Ok(Some(eval));
        }
        if node.depth >= 2
            && eval >= beta
            && let Some(passed) = game.try_null_move()
        {
            let child = Node { last: MoveHash::default(), ..node.child(4 + node.depth / 4) };
            let score = self.enter(&passed, child, Window::above(beta - 1))?;
            return Ok((score >= beta).then_some(if is_decisive(score) { beta } else { score }));
        }
        Ok(None)
    }

    /// The best score among `moves`, and its move. Where ordinary moves may be pruned, `futility`
    /// is the most that one is likely to score.
    fn try_moves(
        &mut self,
        game: &G,
        node: Node,
        mut window: Window,
        moves: &mut [Ranked<G::Move>],
        is_forced: bool,
        futility: Option<i32>,
    ) -> Result<(i32, MoveHash), Stopped> {
        let mut best = (-INFINITY, MoveHash::default());
        for tried in 0..moves.len() {
            let ranked = order::next(moves, tried);
            let is_ordinary = ranked.is_ordinary() && !is_forced;
            let futility =
                futility.filter(|_| is_ordinary && node.depth <= 5 && !is_decisive(best.0));
            if futility.is_some() && tried as i32 >= 5 + 2 * node.depth * node.depth {
                break;
            }
            let mut next = game.clone();
            next.play(ranked.legal);
            if futility.is_some_and(|futility| futility <= window.alpha) && !next.is_forced() {
                continue;
            }

            let reduces = self.shared.pruning.reduce_late_moves && is_ordinary && !next.is_forced();
            let reduced = if reduces { ranked.reduction(node.depth, tried, window) } else { 0 };
            let played = Node { last: ranked.hash, ..node };
            let score = match tried {
                0 => self.descend(&next, played, window)?,
                _ => self.scout(&next, played, window, reduced)?,
            };

            if score > best.0 {
                best = (score, ranked.hash);
            }
            if score >= window.beta {
                self.order.record_cutoff(&moves[..=tried], node);
                break;
            }
            if score > window.alpha {
                window.alpha = score;
                self.update_pv(node.ply, ranked.legal);
            }
        }
        Ok(best)
    }

    /// The quiescence search: plays on to a quiet position. An unforced mover may stand pat.
    fn quiesce(&mut self, game: &G, node: Node, mut window: Window) -> Result<i32, Stopped> {
        let mut best = -INFINITY;
        let mut futility = None;
        if game.is_forced() {
            game.moves(&mut self.unranked);
        } else {
            best = game.evaluate_with(node.seat, self.shared.weights);
            if best >= window.beta {
                return Ok(best);
            }
            game.noisy_moves(&mut self.unranked);
            futility = self.shared.pruning.margin.map(|margin| best + 3 * margin);
        }
        let mut moves = self.rank(game, node, None);
        for tried in 0..moves.len() {
            window.alpha = window.alpha.max(best);
            let legal = order::next(&mut moves, tried).legal;
            if let Some(most) = futility.map(|futility| futility + game.order_score(legal))
                && most <= window.alpha
            {
                best = best.max(most);
                break;
            }
            let mut next = game.clone();
            next.play(legal);
            best = best.max(self.descend(&next, node, window)?);
            if best >= window.beta {
                break;
            }
        }
        self.lists[node.ply] = moves;
        Ok(best)
    }

    /// Ranks the moves just generated, reusing this ply's list.
    fn rank(&mut self, game: &G, node: Node, tt_move: Option<MoveHash>) -> Vec<Ranked<G::Move>> {
        let mut list = mem::take(&mut self.lists[node.ply]);
        let rank = |legal| self.order.rank(game, legal, node, tt_move);
        list.clear();
        list.extend(self.unranked.drain(..).map(rank));
        list
    }

    fn update_pv(&mut self, ply: usize, best: G::Move) {
        let (above, child) = self.pvs.split_at_mut(ply + 1);
        above[ply].clear();
        above[ply].push(best);
        above[ply].extend_from_slice(&child[0]);
    }
}
