//! The transposition table: what was learnt about positions, shared by threads without a lock.
//!
//! A slot is two words: an entry, and the position's key exclusive-or that entry. If two threads
//! write a slot at once and its words end up mismatched, it matches no key and is only a miss.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::move_hash::MoveHash;

/// Whether a stored score is exact, or a lower or an upper bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Exact,
    Lower,
    Upper,
}

/// The result of searching one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) score: i16,
    pub(super) bound: Bound,
    pub(super) depth: u8,
    pub(super) best: MoveHash,
}

impl Entry {
    /// Whether this entry's `score` ends a search with the window from `alpha` to `beta`.
    pub(super) fn is_cutoff(self, score: i32, alpha: i32, beta: i32) -> bool {
        match self.bound {
            Bound::Exact => true,
            Bound::Lower => score >= beta,
            Bound::Upper => score <= alpha,
        }
    }

    fn pack(self, age: u8) -> u64 {
        let ([a, b], [c, d]) = (self.score.to_le_bytes(), self.best.0.to_le_bytes());
        u64::from_le_bytes([a, b, c, d, self.depth, self.bound as u8 + 1, age, 0])
    }

    /// The entry and its age, unless the slot is empty.
    fn unpack(word: u64) -> Option<(Self, u8)> {
        let [a, b, c, d, depth, bound, age, _] = word.to_le_bytes();
        let bounds = [Bound::Exact, Bound::Lower, Bound::Upper];
        let bound = *bounds.get(usize::from(bound.checked_sub(1)?))?;
        let (score, best) = (i16::from_le_bytes([a, b]), MoveHash(u16::from_le_bytes([c, d])));
        Some((Self { score, bound, depth, best }, age))
    }
}

#[derive(Default)]
struct Slot {
    check: AtomicU64,
    word: AtomicU64,
}

/// A transposition table: a fixed number of slots for [`Entry`]s.
pub(super) struct Table {
    slots: Vec<Slot>,
    /// The number of the current search. Entries from earlier ones are always replaced.
    age: u8,
}

impl Table {
    pub(super) fn new(megabytes: u16) -> Self {
        let count = usize::from(megabytes) * ((1 << 20) / size_of::<Slot>());
        Self { slots: (0..count).map(|_| Slot::default()).collect(), age: 0 }
    }

    pub(super) fn begin_search(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    pub(super) fn get(&self, key: u64) -> Option<Entry> {
        let slot = self.slot(key);
        let word = slot.word.load(Relaxed);
        let (entry, _) = Entry::unpack(word)?;
        (slot.check.load(Relaxed) ^ word == key).then_some(entry)
    }

    /// Stores `entry`, unless its slot holds much deeper work from this same search.
    pub(super) fn put(&self, key: u64, entry: Entry) {
        let slot = self.slot(key);
        let is_deeper = |(old, age): (Entry, u8)| age == self.age && old.depth > entry.depth + 3;
        if !Entry::unpack(slot.word.load(Relaxed)).is_some_and(is_deeper) {
            let word = entry.pack(self.age);
            slot.word.store(word, Relaxed);
            slot.check.store(key ^ word, Relaxed);
        }
    }

    fn slot(&self, key: u64) -> &Slot {
        &self.slots[((u128::from(key) * self.slots.len() as u128) >> 64) as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DEEP: Entry =
        Entry { score: -29_990, bound: Bound::Upper, depth: 9, best: MoveHash(60_000) };
    const SHALLOW: Entry = Entry { score: 7, bound: Bound::Exact, depth: 1, best: MoveHash(3) };

    #[test]
    fn an_entry_is_found_under_its_own_key_alone() {
        let table = Table::new(1);
        assert_eq!(table.get(0), None);
        table.put(1, DEEP);
        assert_eq!([table.get(1), table.get(2)], [Some(DEEP), None]);
    }

    #[test]
    fn deep_work_gives_way_only_in_a_later_search() {
        let mut table = Table::new(1);
        table.put(1, DEEP);
        table.put(2, SHALLOW);
        assert_eq!([table.get(1), table.get(2)], [Some(DEEP), None]);
        table.begin_search();
        table.put(2, SHALLOW);
        assert_eq!([table.get(1), table.get(2)], [None, Some(SHALLOW)]);
    }

    #[test]
    fn a_half_written_slot_is_a_miss() {
        let table = Table::new(1);
        table.put(1, DEEP);
        table.slot(1).word.store(SHALLOW.pack(0), Relaxed);
        assert_eq!(table.get(1), None);
    }
}
