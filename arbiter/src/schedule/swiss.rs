//! Pairing the rounds of a Swiss: by similar points, with no rematch, and at most one bye each.

use std::cmp::Reverse;
use std::collections::HashSet;

use mwmatching::{Matching, SENTINEL};

use super::series::Series;
use crate::config::{Key, Settings};

/// A matching takes time cubic in its size, so a large field is cut into blocks of neighbours in the
/// ranking, each of at least this many.
const BLOCK: usize = 64;

#[derive(Clone)]
pub(super) struct Swiss {
    /// The entrants, in an order that is drawn from the seed and that breaks every tie.
    drawn: Vec<usize>,
    rounds: u32,
    paired: u32,
    in_blocks: bool,
    /// Who has met whom, lower index first. A bye is a meeting with one more than the last entrant.
    met: HashSet<[usize; 2]>,
    pub(super) byes: Vec<usize>,
}

impl Swiss {
    pub(super) fn new(keys: &[Key], rounds: u32, seed: u64, version: u32) -> Self {
        let mut drawn: Vec<usize> = (0..keys.len()).collect();
        drawn.sort_by_cached_key(|&e| Key::of("swiss", &[&seed.to_le_bytes(), &keys[e].bytes()]));
        let in_blocks = pairs_in_blocks(keys.len(), version);
        Self { drawn, rounds, paired: 0, in_blocks, met: HashSet::new(), byes: Vec::new() }
    }

    pub(super) fn has_rounds_left(&self) -> bool {
        self.paired < self.rounds
    }

    /// The pairings of the next round, given every series so far.
    pub(super) fn pair(
        &mut self,
        series: &[Series],
        ejected: &[bool],
        settings: &Settings,
    ) -> Vec<[usize; 2]> {
        let nobody = self.drawn.len();
        let mut points = vec![0; nobody + 1];
        for (series, side) in series.iter().flat_map(|series| [(series, 0), (series, 1)]) {
            let [own, other] = [side, 1 - side].map(|side| series.tally(side).half_points());
            points[series.entrants[side]] += match settings.best_of {
                _ if ejected[series.entrants[1 - side]] => bye_points(settings),
                true => (1 + own.cmp(&other) as i64) as u64,
                false => own,
            };
        }
        self.byes.iter().for_each(|&entrant| points[entrant] += bye_points(settings));
        let mut ranked: Vec<usize> = self.drawn.iter().copied().filter(|&e| !ejected[e]).collect();
        ranked.sort_by_key(|&entrant| Reverse(points[entrant]));
        ranked.extend((ranked.len() % 2 == 1).then_some(nobody));

        let mut round = match pairs_freely(self.rounds, nobody) || ejected.contains(&true) {
            true => (self.blocks(&ranked))
                .flat_map(|block| self.cheapest_matching(block, &points))
                .collect(),
            false => self.cheapest_round_of_a_round_robin(&points),
        };
        self.met.extend(round.iter().map(|&pairing| sorted(pairing)));
        self.byes.extend(
            round.extract_if(.., |pairing| pairing.contains(&nobody)).map(|p| sorted(p)[0]),
        );
        self.paired += 1;
        round
    }

    /// Cuts an even number of `ranked` entrants into blocks that can each be paired within
    /// themselves, since nobody in one has met half of it. The last block takes the remainder.
    fn blocks<'a>(&self, ranked: &'a [usize]) -> impl Iterator<Item = &'a [usize]> {
        let size = BLOCK.max(2 * self.paired as usize + 2);
        let before_last = if self.in_blocks { (ranked.len() / size).saturating_sub(1) } else { 0 };
        let (first, last) = ranked.split_at(before_last * size);
        first.chunks(size).chain([last])
    }

    /// As many new pairings as there can be, with the least sum of squared differences in points.
    fn cheapest_matching(&self, ranked: &[usize], points: &[u64]) -> Vec<[usize; 2]> {
        const RANGE: u64 = 1000;
        const HEAVIEST: i32 = 1 << 28;
        let top = points.iter().copied().max().unwrap_or(0).max(RANGE);
        let edge = |(a, b): (usize, usize)| {
            let gap = (points[ranked[a]].abs_diff(points[ranked[b]]) * RANGE / top) as i32;
            let weight = HEAVIEST - gap * gap * 256 - (b - a).min(255) as i32;
            (!self.met.contains(&sorted([ranked[a], ranked[b]]))).then_some((a, b, weight))
        };
        let edges: Vec<_> =
            (0..ranked.len()).flat_map(|b| (0..b).map(move |a| (a, b))).filter_map(edge).collect();
        if edges.is_empty() {
            return Vec::new();
        }
        let mates = Matching::new(edges).max_cardinality().solve().into_iter().enumerate();
        mates
            .filter(|&(a, b)| b != SENTINEL && a < b)
            .map(|(a, b)| [ranked[a], ranked[b]])
            .collect()
    }

    /// The closest of the rounds of one fixed round robin that have not been played.
    fn cheapest_round_of_a_round_robin(&self, points: &[u64]) -> Vec<[usize; 2]> {
        let mut circle = self.drawn.clone();
        circle.extend((circle.len() % 2 == 1).then_some(circle.len()));
        let Some((&hub, rim)) = circle.split_last() else { return Vec::new() };
        let round = |turn: usize| -> Vec<[usize; 2]> {
            let across =
                |step| [rim[(turn + step) % rim.len()], rim[(turn + rim.len() - step) % rim.len()]];
            (1..circle.len() / 2).map(across).chain([[rim[turn], hub]]).collect()
        };
        let cost = |round: &Vec<[usize; 2]>| -> u128 {
            round.iter().map(|&[a, b]| u128::from(points[a].abs_diff(points[b])).pow(2)).sum()
        };
        let unplayed =
            (0..rim.len()).map(round).filter(|round| !self.met.contains(&sorted(round[0])));
        unplayed.min_by_key(cost).unwrap_or_default()
    }
}

/// Whether a Swiss is short enough to be paired freely. While each has yet to meet half of the
/// others, there is always a way to pair them all (Dirac's theorem). Beyond that, there may be none.
pub(crate) fn pairs_freely(rounds: u32, entrants: usize) -> bool {
    rounds as usize <= entrants.div_ceil(2)
}

/// Whether a Swiss under this `version` of the rules of scheduling has more than one block.
pub(crate) fn pairs_in_blocks(entrants: usize, version: u32) -> bool {
    version >= 2 && entrants.next_multiple_of(2) >= 2 * BLOCK
}

/// A bye's worth in half points: as much as a series can give.
fn bye_points(settings: &Settings) -> u64 {
    if settings.best_of { 2 } else { 2 * settings.games }
}

fn sorted([a, b]: [usize; 2]) -> [usize; 2] {
    [a.min(b), a.max(b)]
}
