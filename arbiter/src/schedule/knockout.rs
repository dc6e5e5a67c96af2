//! Pairing the rounds of a knockout, whose entrants are in order of seeding.

use super::series::Series;

/// One place in the bracket: a series, or a bye.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    /// The better seed.
    pub(crate) first: usize,
    /// The other entrant and the index of their series, unless it is a bye.
    pub(crate) second: Option<(usize, usize)>,
}

#[derive(Clone)]
pub(crate) struct Knockout {
    entrants: usize,
    /// The rounds that have been paired, each from the top of the bracket down.
    pub(crate) rounds: Vec<Vec<Slot>>,
}

impl Slot {
    /// Who goes on, once that is known. Of two who stay level, it is the better seed.
    pub(crate) fn winner(self, all: &[Series]) -> Option<usize> {
        let Some((second, index)) = self.second else { return Some(self.first) };
        let series = all.get(index).filter(|series| !series.lacks_games())?;
        Some(if series.tally(1).points > series.tally(0).points { second } else { self.first })
    }
}

impl Knockout {
    pub(super) fn new(entrants: usize) -> Self {
        Self { entrants, rounds: Vec::new() }
    }

    /// The number of its rounds, paired or not.
    pub(crate) fn length(&self) -> usize {
        self.entrants.next_power_of_two().ilog2() as usize
    }

    pub(super) fn has_rounds_left(&self) -> bool {
        self.rounds.len() < self.length()
    }

    /// The pairings of the next round, given every series so far, all of which are over.
    pub(super) fn pair(&mut self, series: &[Series]) -> Vec<[usize; 2]> {
        let field: Vec<usize> = match self.rounds.last() {
            Some(last) => last.iter().filter_map(|slot| slot.winner(series)).collect(),
            None => bracket_order(self.length()),
        };
        let mut pairings = Vec::new();
        let slot = |two: &[usize]| {
            let (first, second) = (two[0].min(two[1]), two[0].max(two[1]));
            let index = series.len() + pairings.len();
            let second = (second < self.entrants).then_some((second, index));
            pairings.extend(second.map(|(second, _)| [first, second]));
            Slot { first, second }
        };
        self.rounds.push(field.chunks_exact(2).map(slot).collect());
        pairings
    }
}

/// The seeds of a full bracket, from its top down, such that the best meet as late as they can.
fn bracket_order(rounds: usize) -> Vec<usize> {
    (0..rounds).fold(vec![0], |seeds, _| {
        seeds.iter().flat_map(|&seed| [seed, 2 * seeds.len() - 1 - seed]).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_seeds_get_the_byes_and_are_in_different_halves() {
        assert_eq!(bracket_order(3), [0, 7, 3, 4, 1, 6, 2, 5]);
        let mut knockout = Knockout::new(6);
        assert_eq!(knockout.pair(&[]), [[3, 4], [2, 5]]);
        assert!(knockout.rounds[0].iter().map(|slot| slot.winner(&[])).eq([
            Some(0),
            None,
            Some(1),
            None
        ]));
    }
}
