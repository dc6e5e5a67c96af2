//! Which games a run plays, and in what order.

use crate::entrant::Entry;
use crate::seeds::Key;

/// One game that is to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fixture {
    /// Its place in the schedule, from 1.
    pub(crate) number: u64,
    pub(crate) pair: u64,
    /// The index of the entrant in each seat.
    pub(crate) seats: [usize; 2],
    pub(crate) id: Key,
}

/// Every entrant against every other, in pairs of games with one start and the seats swapped.
pub(crate) fn fixtures(
    entries: &[Entry],
    games: u64,
) -> impl Iterator<Item = Fixture> + Send + use<> {
    let keys: Vec<Key> = entries.iter().map(Key::of_entrant).collect();
    let pairings = (0..keys.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
    let all = pairings.flat_map(move |[a, b]| {
        (0..games).map(move |game| (game / 2 + 1, if game % 2 == 0 { [a, b] } else { [b, a] }))
    });
    (1..).zip(all).map(move |(number, (pair, seats))| Fixture {
        number,
        pair,
        seats,
        id: Key::of_game(seats.map(|entrant| keys[entrant]), pair),
    })
}
