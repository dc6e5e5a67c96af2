//! Measures how often the sequential test accepts the wrong hypothesis.

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::world::{WORLDS, error_rate, play, trials};
use crate::statistics::{Decision, Sprt};

fn measure(elo0: f64, elo1: f64, trials: u32) {
    let mut rng = Pcg64Mcg::seed_from_u64(3);
    for world in WORLDS {
        let case = format!("sprt {elo0},{elo1}, {}", world.name);
        let mut pairs = 0;
        let rates = [(elo0, Decision::H0), (elo1, Decision::H1)].map(|(truth, right)| {
            let chances = world.chances(truth);
            let mut errors = 0;
            for _ in 0..trials {
                let mut test = Sprt::new(elo0, elo1);
                while test.decision().is_none() {
                    test.add(play(&chances, &mut rng));
                }
                errors += u32::from(test.decision() != Some(right));
                pairs += test.pairs();
            }
            100.0 * error_rate(errors, trials, 0.055, &case)
        });
        println!("{case}: alpha, beta {rates:.1?}, {} pairs", pairs / u64::from(2 * trials));
    }
}

#[test]
fn the_error_rates_hold_with_narrow_bounds() {
    measure(0.0, 20.0, trials(60));
}

#[test]
fn the_error_rates_hold_with_wide_bounds() {
    for (elo0, elo1) in [(0.0, 100.0), (0.0, 200.0), (-200.0, 200.0)] {
        measure(elo0, elo1, trials(500));
    }
}
