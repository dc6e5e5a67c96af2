//! The hashes that identify an entrant, a game and a file of openings.
//!
//! Stored runs depend on these values, so none of them can ever change.

use std::fmt;

use sha2::{Digest, Sha256};

use super::entry::Entry;

/// 64 bits of a hash, written as 16 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Key(pub(crate) u64);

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
        Self::of_version(&entry.name, &entry.version)
    }

    /// The key of the entrant with this `name` and `version`.
    pub(crate) fn of_version(name: &str, version: &str) -> Self {
        Self::of("entrant", &[name.as_bytes(), version.as_bytes()])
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
