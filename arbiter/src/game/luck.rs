//! The seeds of the moves in a game of chance.

use bot_arbiter_games::{Rules, Trait};
use rand::{RngCore, SeedableRng};
use rand_pcg::Pcg64;

use crate::config::Key;

/// Seeds stay below this, so that a language with only floating-point numbers reads them exactly.
pub(crate) const SEED_LIMIT: u64 = 1 << 53;

/// A new seed from the operating system.
pub fn random_seed() -> u64 {
    Pcg64::from_os_rng().next_u64() % SEED_LIMIT
}

/// The seed of the move that follows `ply` others, in a game with this `luck`. None reveals the
/// luck, or another. Stored runs depend on these values, so they can never change.
pub(crate) fn move_seed(luck: u64, ply: usize) -> u64 {
    Key::of("move", &[&luck.to_le_bytes(), &(ply as u64).to_le_bytes()]).0 % SEED_LIMIT
}

/// Whether a game has dice or secrets, which the two games of a pair then share.
pub fn has_luck(rules: &dyn Rules) -> bool {
    rules.traits().iter().any(|it| [Trait::Chance, Trait::Hidden].contains(it))
}
