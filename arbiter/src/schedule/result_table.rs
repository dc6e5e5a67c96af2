//! The results of all a run's games by their ids, in under 50 bytes each.

use std::hash::{BuildHasher, RandomState};

use bot_arbiter_games::Seat;
use hashbrown::HashTable;

use super::results::GameResult;
use crate::config::Key;

#[derive(Default)]
pub(crate) struct GameResults {
    /// The games in the order that they were added.
    games: Vec<PackedResult>,
    /// Their indices, by the hash of the id.
    indices: HashTable<u32>,
    hasher: RandomState,
    /// The scores of each game, up to the last that has any.
    scores: Vec<[f64; 2]>,
}

/// A [`GameResult`] with its id, and without its scores.
struct PackedResult {
    id: Key,
    moves_hash: u64,
    offset: u64,
    journal: u32,
    winner: Option<Seat>,
    /// Whether each seat faulted, it was a double forfeit, it was resigned, and it has scores.
    flags: u8,
}

impl GameResults {
    pub(crate) fn len(&self) -> usize {
        self.games.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    /// How many games were added before the one with this `id`.
    pub(crate) fn index_of(&self, id: Key) -> Option<usize> {
        let is_it = |&index: &u32| self.games[index as usize].id == id;
        self.indices.find(self.hasher.hash_one(id), is_it).map(|&index| index as usize)
    }

    pub(crate) fn get(&self, id: Key) -> Option<GameResult> {
        self.index_of(id).map(|index| self.at(index).1)
    }

    /// The id and the result of the game with this `index`.
    pub(crate) fn at(&self, index: usize) -> (Key, GameResult) {
        let PackedResult { id, moves_hash, offset, journal, winner, flags } = self.games[index];
        let [first, second, double_forfeit, resigned, has_scores] =
            std::array::from_fn(|bit| flags >> bit & 1 == 1);
        let (faulted, scores) = ([first, second], has_scores.then(|| self.scores[index]));
        let result = GameResult {
            winner,
            faulted,
            double_forfeit,
            resigned,
            scores,
            moves_hash,
            journal,
            offset,
        };
        (id, result)
    }

    /// Adds a game, unless one with its `id` is there. Returns whether it was new.
    pub(crate) fn insert(&mut self, id: Key, result: GameResult) -> bool {
        if self.index_of(id).is_some() {
            return false;
        }
        let Self { games, indices, hasher, scores } = self;
        if let Some(own) = result.scores {
            scores.resize(games.len(), [0.0; 2]);
            scores.push(own);
        }
        let GameResult { winner, faulted: [first, second], moves_hash, journal, offset, .. } =
            result;
        let flags =
            [first, second, result.double_forfeit, result.resigned, result.scores.is_some()];
        let flags = flags.into_iter().rfold(0, |flags, flag| flags << 1 | u8::from(flag));
        games.push(PackedResult { id, moves_hash, offset, journal, winner, flags });
        let hash = |&index: &u32| hasher.hash_one(games[index as usize].id);
        indices.insert_unique(hasher.hash_one(id), games.len() as u32 - 1, hash);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_result_comes_back_as_it_was_first_added() {
        let result = |number: u64| {
            let [a, b, double_forfeit, resigned, has_scores, is_won] =
                std::array::from_fn(|bit| number >> bit & 1 == 1);
            GameResult {
                winner: is_won.then_some(Seat::Second),
                faulted: [a, b],
                double_forfeit,
                resigned,
                scores: has_scores.then_some([number as f64, -0.5]),
                moves_hash: !number,
                journal: number as u32,
                offset: number << 40,
            }
        };
        let mut results = GameResults::default();
        assert!((0..200).all(|number| results.insert(Key(number), result(number))));
        assert!(!results.insert(Key(3), result(4)));
        assert!((0..200).all(|number| results.get(Key(number)) == Some(result(number))));
        assert_eq!((results.get(Key(200)), results.len()), (None, 200));
    }
}
