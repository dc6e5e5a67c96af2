//! One thread's search of the tree: negamax with alpha-beta pruning.
//!
//! A score is always for one seat, and a [`Window`] holds the scores that still matter to it. Turns
//! need not alternate, so both are turned round only where the mover really changes.

use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};

use bot_arbiter_games::Status;

use super::MAX_PLY;
use super::move_hash::Tag;
use super::node::{Node, Window};
use super::order::{self, Order, Ranked};
use super::score::{self, INFINITY, WIN, is_decisive};
use super::table::{Bound, Entry, Table};
use crate::budget::Budget;
use crate::evaluation::{Evaluate, Guesses};

/// Few enough that the dearest evaluation overruns the time by a fraction of a millisecond.
const NODES_BETWEEN_CLOCK_READINGS: u64 = 16;
/// How many plies of forced and noisy moves are followed beyond the depth.
pub(super) const MAX_QUIESCENCE: i32 = 10;

/// The search ran out of time or nodes.
pub(super) struct Stopped;

/// What the threads that work on one move have in common.
pub(super) struct Shared<'a> {
    pub(super) table: &'a Table,
    pub(super) guesses: Guesses,
    pub(super) budget: Budget,
    pub(super) nodes_each: u64,
    pub(super) is_over: AtomicBool,
}

/// One thread's work on one move.
pub(super) struct Search<'a, G: Evaluate> {
    shared: &'a Shared<'a>,
    order: &'a mut Order,
    pub(super) nodes: u64,
    /// The keys of the game so far, and then of the line being searched.
    keys: Vec<u64>,
    /// Where the root's key is.
    root: usize,
    /// For each ply, the best line found from there.
    lines: Vec<Vec<G::Move>>,
    /// For each ply, room for its moves, so that the search seldom allocates.
    lists: Vec<Vec<Ranked<G::Move>>>,
    unranked: Vec<G::Move>,
}

impl<'a, G: Evaluate> Search<'a, G> {
    /// A search from the position whose key is the last of `keys`.
    pub(super) fn new(shared: &'a Shared<'a>, order: &'a mut Order, keys: &[u64]) -> Self {
        Self {
            shared,
            order,
            nodes: 0,
            keys: keys.to_vec(),
            root: keys.len() - 1,
            lines: vec![Vec::new(); MAX_PLY + 1],
            lists: vec![Vec::new(); MAX_PLY],
            unranked: Vec::new(),
        }
    }

    /// The line that follows the root move last searched, if its score fell inside the window.
    pub(super) fn continuation(&self) -> &[G::Move] {
        &self.lines[1]
    }

    /// The score of a move from `node` to `next`, which is not the first to be tried. It is
    /// probably no better, and a narrow and `reduced` search shows that cheaply.
    pub(super) fn scout(
        &mut self,
        next: &G,
        node: Node,
        window: Window,
        reduced: i32,
    ) -> Result<i32, Stopped> {
        let narrow = Window::above(window.alpha);
        if node.depth == 1 {
            return self.descend(next, node, window);
        }
        let mut score = self.enter(next, node.below(1 + reduced), narrow)?;
        if score > window.alpha && reduced > 0 {
            score = self.descend(next, node, narrow)?;
        }
        if score > window.alpha && score < window.beta {
            score = self.descend(next, node, window)?;
        }
        Ok(score)
    }

    /// The score of a move from `node` to `next`.
    pub(super) fn descend(&mut self, next: &G, node: Node, window: Window) -> Result<i32, Stopped> {
        self.enter(next, node.below(1), window)
    }

    /// The score of `game` for `node.seat`, whoever is to move in it, if anybody.
    fn enter(&mut self, game: &G, node: Node, window: Window) -> Result<i32, Stopped> {
        self.count_node()?;
        self.lines[node.ply].clear();
        let mover = match game.status() {
            Status::ToMove(mover) => mover,
            Status::Over(outcome) => {
                return Ok(score::of_ending(outcome.winner, node.seat, node.ply));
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

    /// How often `game`, whose key is the last, has stood. What the searched line repeats once, it
    /// can repeat for ever.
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
            return Ok(game.evaluate(node.seat));
        }
        if node.depth <= 0 {
            return self.quiesce(game, node, window);
        }
        // Nothing from here can beat a quicker win, or be worse than a quicker loss.
        let quickest = WIN - node.ply as i32 - 1;
        if window.alpha >= quickest || window.beta <= -quickest {
            return Ok(if window.alpha >= quickest { quickest } else { -quickest });
        }

        // A wide window is searched all the same, to get its line.
        let entry = self.shared.table.get(game.key());
        if let Some(entry) = entry.filter(|it| window.is_narrow() && node.depth <= it.depth.into())
            && let score = score::from_table(entry.score, node.ply)
            && entry.settles(score, window.alpha, window.beta)
        {
            return Ok(score);
        }

        let guesses = self.shared.guesses;
        let is_forced = game.is_forced();
        let may_prune = window.is_narrow() && !is_forced && !is_decisive(window.beta);
        let mut hope = None;
        if let Some(margin) = guesses.margin.filter(|_| may_prune) {
            let estimate = game.evaluate(node.seat);
            if let Some(score) = self.is_far_ahead(game, node, window.beta, estimate, margin)? {
                return Ok(score);
            }
            hope = Some(estimate + margin * (node.depth + 1));
        }
        // With no move to try first, a deep search is dear. The next iteration will have one.
        if guesses.reduce_late_moves && entry.is_none() && node.depth >= 4 {
            node.depth -= 1;
        }

        game.moves(&mut self.unranked);
        let mut moves = self.rank(game, node, entry.map(|entry| entry.best));
        let depth = node.depth as u8;
        node.depth += i32::from(is_forced && moves.len() <= guesses.extend_up_to_replies);
        let (score, best) = self.try_moves(game, node, window, &mut moves, is_forced, hope)?;
        self.lists[node.ply] = moves;

        let (bound, best) = match score {
            _ if score >= window.beta => (Bound::AtLeast, best),
            _ if score > window.alpha => (Bound::Exact, best),
            _ => (Bound::AtMost, entry.map_or(best, |entry| entry.best)),
        };
        let entry = Entry { score: score::to_table(score, node.ply), bound, depth, best };
        self.shared.table.put(game.key(), entry);
        Ok(score)
    }

    /// A score of `beta` or more, if the mover is so far ahead that it can be taken on trust: by a
    /// margin for each ply, or even after passing (the null move).
    fn is_far_ahead(
        &mut self,
        game: &G,
        node: Node,
        beta: i32,
        estimate: i32,
        margin: i32,
    ) -> Result<Option<i32>, Stopped> {
        if node.depth <= 6 && estimate - margin * node.depth >= beta {
            return Ok(Some(estimate));
        }
        if node.depth >= 2
            && estimate >= beta
            && let Some(passed) = game.pass()
        {
            let below = Node { last: Tag::default(), ..node.below(4 + node.depth / 4) };
            let score = self.enter(&passed, below, Window::above(beta - 1))?;
            return Ok((score >= beta).then_some(if is_decisive(score) { beta } else { score }));
        }
        Ok(None)
    }

    /// The best score among `moves`, and its move. Where ordinary moves may be dropped, `hope` is
    /// the most that one is likely to score.
    fn try_moves(
        &mut self,
        game: &G,
        node: Node,
        mut window: Window,
        moves: &mut [Ranked<G::Move>],
        is_forced: bool,
        hope: Option<i32>,
    ) -> Result<(i32, Tag), Stopped> {
        let mut best = (-INFINITY, Tag::default());
        for tried in 0..moves.len() {
            let ranked = order::next(moves, tried);
            let is_ordinary = ranked.is_ordinary() && !is_forced;
            let hope = hope.filter(|_| is_ordinary && node.depth <= 5 && !is_decisive(best.0));
            if hope.is_some() && tried as i32 >= 5 + 2 * node.depth * node.depth {
                break;
            }
            let mut next = game.clone();
            next.play(ranked.legal);
            if hope.is_some_and(|hope| hope <= window.alpha) && !next.is_forced() {
                continue;
            }

            let reduces = self.shared.guesses.reduce_late_moves && is_ordinary && !next.is_forced();
            let reduced = if reduces { ranked.reduction(node.depth, tried, window) } else { 0 };
            let played = Node { last: ranked.tag, ..node };
            let score = match tried {
                0 => self.descend(&next, played, window)?,
                _ => self.scout(&next, played, window, reduced)?,
            };

            if score > best.0 {
                best = (score, ranked.tag);
            }
            if score >= window.beta {
                self.order.learn(&moves[..=tried], node);
                break;
            }
            if score > window.alpha {
                window.alpha = score;
                self.extend_line(node.ply, ranked.legal);
            }
        }
        Ok(best)
    }

    /// Plays on until the position is quiet. A mover who is not forced may settle for the estimate.
    fn quiesce(&mut self, game: &G, node: Node, mut window: Window) -> Result<i32, Stopped> {
        let mut best = -INFINITY;
        let mut hope = None;
        if game.is_forced() {
            game.moves(&mut self.unranked);
        } else {
            best = game.evaluate(node.seat);
            if best >= window.beta {
                return Ok(best);
            }
            game.noisy_moves(&mut self.unranked);
            hope = self.shared.guesses.margin.map(|margin| best + 3 * margin);
        }
        let mut moves = self.rank(game, node, None);
        for tried in 0..moves.len() {
            window.alpha = window.alpha.max(best);
            let legal = order::next(&mut moves, tried).legal;
            if let Some(most) = hope.map(|hope| hope + game.urgency(legal))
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

    /// Ranks the moves just generated, in the list that this ply lends.
    fn rank(&mut self, game: &G, node: Node, remembered: Option<Tag>) -> Vec<Ranked<G::Move>> {
        let mut list = mem::take(&mut self.lists[node.ply]);
        let rank = |legal| self.order.rank(game, legal, node, remembered);
        list.clear();
        list.extend(self.unranked.drain(..).map(rank));
        list
    }

    fn extend_line(&mut self, ply: usize, best: G::Move) {
        let (above, below) = self.lines.split_at_mut(ply + 1);
        above[ply].clear();
        above[ply].push(best);
        above[ply].extend_from_slice(&below[0]);
    }
}
