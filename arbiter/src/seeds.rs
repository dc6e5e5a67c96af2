//! Everything that is derived by hashing: entrants' keys, games' ids, and seeds.
//!
//! Stored runs depend on these values, so none of them can ever change. None depends on a game's
//! place in the schedule, and no derived seed reveals the run's or any other.

use std::fmt;

use bot_arbiter_games::Seat;
use rand::{RngCore, SeedableRng};
use rand_pcg::Pcg64;
use sha2::{Digest, Sha256};

use crate::entry::Entry;

/// Seeds stay below this, so that a language with only floating-point numbers reads them exactly.
const SEED_LIMIT: u64 = 1 << 53;

/// 64 bits of a hash, written as 16 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Key(u64);

impl Key {
    pub(crate) fn of(purpose: &str, parts: &[&[u8]]) -> Self {
        let mut hash = Sha256::new_with_prefix(purpose);
        for part in parts {
            hash.update((part.len() as u64).to_le_bytes());
            hash.update(part);
        }
        Self(hash.finalize()[..8].iter().fold(0, |key, &byte| key << 8 | u64::from(byte)))
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        u64::from_str_radix(text, 16).ok().map(Self)
    }

    pub(crate) fn of_entrant(entry: &Entry) -> Self {
        Self::of("entrant", &[entry.name.as_bytes(), entry.version.as_bytes()])
    }

    /// The id of a game between `entrants`, in seat order.
    pub(crate) fn of_game(entrants: [Self; 2], pair: u64) -> Self {
        Self::of("game", &[&entrants[0].bytes(), &entrants[1].bytes(), &pair.to_le_bytes()])
    }

    pub(crate) fn bytes(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// A new seed from the operating system.
pub fn random_seed() -> u64 {
    Pcg64::from_os_rng().next_u64() % SEED_LIMIT
}

/// The seed of the start that every pairing uses for its games of this `pair`.
pub(crate) fn start_seed(run_seed: u64, pair: u64) -> u64 {
    Key::of("start", &[&run_seed.to_le_bytes(), &pair.to_le_bytes()]).0 % SEED_LIMIT
}

/// The seed of the engine in `seat` of the game `id`.
pub(crate) fn engine_seed(run_seed: u64, id: Key, seat: Seat) -> u64 {
    Key::of("engine", &[&run_seed.to_le_bytes(), &id.bytes(), &[seat as u8]]).0 % SEED_LIMIT
}
