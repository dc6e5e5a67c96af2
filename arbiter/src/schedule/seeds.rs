//! A run's seed, and the seeds of starts and engines that are derived from it.
//!
//! Stored runs depend on these values, so none of them can ever change. None depends on a game's
//! place in the schedule, and no derived seed reveals the run's or any other.

use bot_arbiter_games::Seat;
use rand::{RngCore, SeedableRng};
use rand_pcg::Pcg64;

use crate::config::Key;

/// Seeds stay below this, so that a language with only floating-point numbers reads them exactly.
const SEED_LIMIT: u64 = 1 << 53;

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
