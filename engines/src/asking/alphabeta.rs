//! Alpha-beta by asking, with iterative deepening and the history heuristic.
//!
//! Short of the game's end, a position is judged by mobility: how many more moves the engine had
//! at its latest turn than its opponent had at theirs. An answer gives nothing else to count.
//! Turns need not alternate, so every score is the engine's own, and is never negated.

use std::cmp::Reverse;
use std::collections::HashMap;

use bot_arbiter_protocol::Info;

use super::AskingSearch;
use super::explorer::{Explorer, Position, Side, Stopped};
use crate::evaluation::{MAX_EVAL, WIN};
use crate::rng::SeededRng;

/// The limits of the search: plies, and questions.
pub(crate) struct AskingAlphaBeta {
    pub(crate) depth: u8,
    pub(crate) nodes: Option<u64>,
}

impl AskingSearch for AskingAlphaBeta {
    fn search(&self, rules: &mut Explorer<'_>, mut legal: Vec<String>, _: &mut SeededRng) -> Info {
        let mut search = Search {
            rules,
            line: Vec::new(),
            cutoffs: Default::default(),
            nodes: 0,
            max_nodes: self.nodes.unwrap_or(u64::MAX),
            has_guessed: false,
        };
        let mut info = Info::default();
        (info.depth, info.pv) = (Some(0), vec![legal[0].clone()]);
        for depth in 1..=self.depth {
            search.has_guessed = false;
            let Ok(score) = search.iterate(&mut legal, depth, &mut info) else { break };
            if score.abs() > MAX_EVAL || !search.has_guessed || legal.len() == 1 {
                break;
            }
        }
        info.nodes = Some(search.nodes);
        info
    }
}

/// By side, the number of moves at its latest turn, or 0 if the search has not seen one.
type Mobility = [usize; 2];

struct Search<'a, 'b> {
    rules: &'a mut Explorer<'b>,
    /// The moves from the root to the position that is being searched.
    line: Vec<String>,
    /// By side, how well each move has done at causing cutoffs. The best are tried first.
    cutoffs: [HashMap<String, u64>; 2],
    nodes: u64,
    max_nodes: u64,
    /// Whether this iteration has judged an unfinished game. If not, a deeper one would be the same.
    has_guessed: bool,
}

impl Search<'_, '_> {
    /// Searches one depth, and gives its score. The best move is kept first in `legal`, so `info`
    /// is usable even if the search is stopped.
    fn iterate(
        &mut self,
        legal: &mut [String],
        depth: u8,
        info: &mut Info,
    ) -> Result<i32, Stopped> {
        let mut alpha = -WIN;
        for tried in 0..legal.len() {
            let (score, pv) =
                self.play(&legal[tried], depth - 1, [alpha, WIN], [legal.len(), 0])?;
            if score > alpha {
                alpha = score;
                (info.depth, info.score, info.pv) = (Some(depth.into()), Some(score.into()), pv);
                legal[..=tried].rotate_right(1);
            }
        }
        Ok(alpha)
    }

    /// The score of playing `text` and searching `depth` more plies, and the best line from `text` on.
    fn play(
        &mut self,
        text: &str,
        depth: u8,
        window: [i32; 2],
        mobility: Mobility,
    ) -> Result<(i32, Vec<String>), Stopped> {
        self.line.push(text.into());
        let (score, mut pv) = self.score(depth, window, mobility)?;
        pv.splice(..0, self.line.pop());
        Ok((score, pv))
    }

    /// The score after `self.line`, and the best line from there. Outside the window it is a bound.
    fn score(
        &mut self,
        depth: u8,
        [mut alpha, mut beta]: [i32; 2],
        mut mobility: Mobility,
    ) -> Result<(i32, Vec<String>), Stopped> {
        if self.nodes >= self.max_nodes {
            return Err(Stopped);
        }
        let position = self.rules.after(&self.line)?;
        self.nodes += 1;
        let win = WIN - self.line.len() as i32;
        let (mover, mut legal) = match position {
            Position::ToMove(mover, legal) => (mover, legal),
            Position::Over(Some(Side::Own)) => return Ok((win, Vec::new())),
            Position::Over(Some(Side::Opponent)) => return Ok((-win, Vec::new())),
            Position::Over(None) => return Ok((0, Vec::new())),
        };
        mobility[mover as usize] = legal.len();
        if depth == 0 {
            self.has_guessed = true;
            let [own, opponent] = mobility.map(|moves| moves.min(MAX_EVAL as usize) as i32);
            return Ok((own - opponent, Vec::new()));
        }

        legal.sort_by_cached_key(|text| Reverse(self.cutoffs[mover as usize].get(text).copied()));
        let mut best_line = Vec::new();
        for text in legal {
            let (score, pv) = self.play(&text, depth - 1, [alpha, beta], mobility)?;
            match mover {
                Side::Own if score > alpha => (alpha, best_line) = (score, pv),
                Side::Opponent if score < beta => (beta, best_line) = (score, pv),
                _ => {}
            }
            if alpha >= beta {
                *self.cutoffs[mover as usize].entry(text).or_default() += u64::from(depth).pow(2);
                break;
            }
        }
        Ok((if mover == Side::Own { alpha } else { beta }, best_line))
    }
}
