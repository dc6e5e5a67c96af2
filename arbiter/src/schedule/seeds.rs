//! A run's seed, and the seeds of starts and engines that are derived from it.
//!
//! Stored runs depend on these values, so none of them can ever change. None depends on a game's
//! place in the schedule, and no derived seed reveals the run's or any other.

use bot_arbiter_games::Seat;

use super::ScheduledGame;
use crate::config::{Entry, Key};
use crate::game::SEED_LIMIT;

/// The seed of the start that every pairing uses for its games of this `pair`.
pub(crate) fn start_seed(run_seed: u64, pair: u64) -> u64 {
    Key::of("start", &[&run_seed.to_le_bytes(), &pair.to_le_bytes()]).0 % SEED_LIMIT
}

/// The luck of both games of a `pair` between these `entrants`, in any order, or else of every
/// pairing's. It decides the start and the dice of a game that has chance or secrets.
pub(super) fn luck(run_seed: u64, pair: u64, entrants: Option<[Key; 2]>) -> u64 {
    let [low, high] = entrants.map_or([Key(0); 2], |[a, b]| [a.min(b), a.max(b)]).map(Key::bytes);
    Key::of("luck", &[&run_seed.to_le_bytes(), &pair.to_le_bytes(), &low, &high]).0
}

/// What stands at `place` once the numbers below `count` have been shuffled.
///
/// A Feistel network permutes the numbers of so many bits, and is applied until it gives one that
/// is in range. That takes no memory, however large the book.
pub(super) fn shuffled(run_seed: u64, place: u64, count: u64) -> u64 {
    const ROUNDS: u8 = 6;
    let half = count.next_power_of_two().ilog2().div_ceil(2).max(2);
    let mask = (1 << half) - 1;
    let round = |number: u64, round: u8| {
        let (left, right) = (number >> half, number & mask);
        let key = Key::of("shuffle", &[&run_seed.to_le_bytes(), &[round], &right.to_le_bytes()]);
        right << half | (left ^ key.0) & mask
    };
    let mut number = place;
    loop {
        number = (0..ROUNDS).fold(number, round);
        if number < count {
            return number;
        }
    }
}

/// The seed that decides which way each parameter is tried in one pair of a tuning run.
pub(super) fn tuning_seed(run_seed: u64, pair: u64) -> u64 {
    Key::of("tuning", &[&run_seed.to_le_bytes(), &pair.to_le_bytes()]).0
}

/// The lot of the entrant called `name` for beginning its series with `opponent`. The lower begins.
pub(super) fn first_seat_lot(run_seed: u64, name: &str, opponent: &str) -> Key {
    Key::of("first seat", &[&run_seed.to_le_bytes(), name.as_bytes(), opponent.as_bytes()])
}

/// Where the seeds of a run's engines come from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EngineSeeds {
    pub(crate) run_seed: u64,
    /// Whether everybody who plays one of the staff meets the same seeds.
    pub(crate) shared: bool,
}

impl EngineSeeds {
    /// The seed for each seat of the game `id`, which is one of this `pair`. `staff` is the seat
    /// and the name of the staff engine in it, if there is one.
    ///
    /// Shared seeds take nothing from the other entrant, and so nothing from `id`.
    pub(crate) fn of_game(self, id: Key, pair: u64, staff: Option<(Seat, &str)>) -> [u64; 2] {
        let run_seed = self.run_seed.to_le_bytes();
        let key = |seat: Seat| match staff.filter(|_| self.shared) {
            Some((staff_seat, name)) => {
                let place = [seat as u8, u8::from(seat == staff_seat)];
                Key::of("shared engine", &[&run_seed, name.as_bytes(), &pair.to_le_bytes(), &place])
            }
            None => Key::of("engine", &[&run_seed, &id.bytes(), &[seat as u8]]),
        };
        Seat::BOTH.map(|seat| key(seat).0 % SEED_LIMIT)
    }

    /// The same for a game of the schedule, with these `entries` in its seats.
    pub(crate) fn of_scheduled(self, game: ScheduledGame, entries: [&Entry; 2]) -> [u64; 2] {
        let staff = Seat::BOTH.into_iter().find(|&seat| entries[seat].staff);
        self.of_game(game.id, game.pair, staff.map(|seat| (seat, entries[seat].name.as_str())))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn shared(run_seed: u64, id: u64, pair: u64, staff: (Seat, &str)) -> [u64; 2] {
        EngineSeeds { run_seed, shared: true }.of_game(Key(id), pair, Some(staff))
    }

    #[test]
    fn a_shuffle_has_every_opening_once_and_begins_anywhere() {
        for count in [1, 2, 3, 16, 17, 1000] {
            let all: HashSet<u64> = (0..count).map(|place| shuffled(5, place, count)).collect();
            assert_eq!(all, (0..count).collect());
        }
        let mut firsts = [0; 10];
        (0..2000).for_each(|seed| firsts[shuffled(seed, 0, 1000) as usize / 100] += 1);
        assert!(firsts.iter().all(|count| (150..250).contains(count)), "{firsts:?}");
    }

    #[test]
    fn shared_seeds_differ_in_everything_but_the_student() {
        let mut seen = HashSet::new();
        for (run_seed, pair) in [(1, 1), (1, 2), (2, 1), (2, 2)] {
            seen.extend([run_seed, start_seed(run_seed, pair)]);
            for staff in Seat::BOTH.into_iter().flat_map(|seat| [(seat, "easy"), (seat, "hard")]) {
                let seeds = shared(run_seed, 7, pair, staff);
                assert_eq!(seeds, shared(run_seed, 8, pair, staff));
                assert!(seeds.into_iter().all(|seed| seed < SEED_LIMIT && seen.insert(seed)));
            }
        }
    }
}
