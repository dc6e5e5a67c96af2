//! Stress tests. `cargo test` plays a fiftieth of each, and `ARBITER_STRESS_PERCENT=100` all.

#![cfg(all(target_os = "linux", not(feature = "portable")))]

#[allow(dead_code)]
#[path = "../e2e/ladder/client.rs"]
mod client;
mod family;
#[allow(dead_code)]
#[path = "../e2e/harness.rs"]
mod harness;
mod kills;
mod ladder;
mod misbehaviour;

/// The folder of a rules program with dice and secrets, which each test has.
const SECRET_NIM: &str = "secret-nim";

/// The part of `full` that is to be done.
fn scaled(full: usize) -> usize {
    let percent = std::env::var("ARBITER_STRESS_PERCENT")
        .map_or(2, |text| text.parse().expect("ARBITER_STRESS_PERCENT is a whole number"));
    (full * percent).div_ceil(100)
}
