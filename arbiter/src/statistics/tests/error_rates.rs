//! Measures how often the sequential test accepts the wrong hypothesis.

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::world::{WORLDS, error_rate, play, trials};
use crate::statistics::{Decision, Sprt};

/// For each of [`WORLDS`], the percentages of wrong verdicts when H0 is true and when H1 is.
fn measure(elo0: f64, elo1: f64, trials: u32) -> [[f64; 2]; WORLDS.len()] {
    let mut rng = Pcg64Mcg::seed_from_u64(3);
    WORLDS.map(|world| {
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
        rates
    })
}

/// Checks that the mean of `rates`, each from that many `trials`, is from 4.5% to 5%, allowing two
/// standard errors for chance. A test that errs too rarely plays more games than it needs.
#[track_caller]
fn assert_near_five_percent(what: &str, rates: &[f64], trials: u32) {
    let count = rates.len() as f64;
    let mean = rates.iter().sum::<f64>() / count;
    let allowance = 2.0 * (5.0 * 95.0 / (count * f64::from(trials))).sqrt();
    println!("{what}, over all kinds of game: {mean:.2}");
    assert!((4.5 - allowance..=5.0 + allowance).contains(&mean), "{what} is {mean:.2}%");
}

#[test]
fn the_error_rates_hold_with_narrow_bounds() {
    let trials = trials(400);
    let rates = measure(0.0, 20.0, trials);
    // One kind of game has too few trials to show a small error, so they are also pooled.
    assert_near_five_percent("alpha", &rates.map(|[alpha, _]| alpha), trials);
    assert_near_five_percent("beta", &rates.map(|[_, beta]| beta), trials);
    assert_near_five_percent("the mean of both", rates.as_flattened(), trials);
}

#[test]
fn the_error_rates_hold_with_wide_bounds() {
    for (elo0, elo1) in [(0.0, 100.0), (0.0, 200.0), (-200.0, 200.0)] {
        measure(elo0, elo1, trials(500));
    }
}
