//! The sequential test on known and extreme sequences.

use super::world::expected_score;
use crate::statistics::{Decision, Sprt};

fn after(elo0: f64, elo1: f64, counts: [u32; 5]) -> Sprt {
    let mut test = Sprt::new(elo0, elo1);
    for (half_points, count) in counts.into_iter().enumerate() {
        (0..count).for_each(|_| test.add(half_points));
    }
    test
}

#[test]
fn with_only_double_wins_and_double_losses_the_ratio_is_walds() {
    let score = expected_score(50.0);
    for (losses, wins) in [(0, 7), (7, 0), (30, 41), (1, 2000)] {
        let wald =
            f64::from(wins) * (2.0 * score).ln() + f64::from(losses) * (2.0 - 2.0 * score).ln();
        assert!((after(0.0, 50.0, [losses, 0, 0, 0, wins]).llr() - wald).abs() < 1e-6);
    }
    assert!((Sprt::new(0.0, 5.0).bounds[1] - 19_f64.ln()).abs() < 1e-15);
}

#[test]
fn a_long_test_agrees_with_the_normal_approximation() {
    let counts = [500, 2400, 4000, 2550, 550];
    let squares = |elo: f64| -> f64 {
        let offsets = (0..5).map(|halves| f64::from(halves) / 4.0 - expected_score(elo));
        offsets.zip(counts).map(|(offset, count)| f64::from(count) * offset * offset).sum()
    };
    let approximation = 5000.0 * (squares(0.0) / squares(5.0)).ln();
    assert!((after(0.0, 5.0, counts).llr() - approximation).abs() < 0.01);
}

#[test]
fn a_sweep_stops_the_test_either_way() {
    assert_eq!(after(0.0, 100.0, [0, 0, 0, 0, 11]).decision(), None);
    assert_eq!(after(0.0, 100.0, [0, 0, 0, 0, 12]).decision(), Some(Decision::H1));
    assert_eq!(after(0.0, 100.0, [9, 0, 0, 0, 0]).decision(), Some(Decision::H0));
}

#[test]
fn split_pairs_alone_give_no_verdict() {
    for (elo0, elo1) in [(0.0, 5.0), (0.0, 200.0), (-200.0, 0.0), (-5.0, 5.0)] {
        assert_eq!(after(elo0, elo1, [0; 5]).decision(), None);
        assert_eq!(after(elo0, elo1, [0, 0, 199, 0, 0]).decision(), None);
        assert_eq!(after(elo0, elo1, [0, 0, 200, 0, 0]).decision(), Some(Decision::EveryPairSplit));
    }
}

#[test]
fn the_ratio_is_finite_and_independent_of_order_for_any_bounds() {
    for (elo0, elo1) in [(-1000.0, 1000.0), (999.0, 1000.0), (-1000.0, -999.0), (0.0, 1e-300)] {
        for code in 0..243 {
            let counts = [1, 3, 9, 27, 81].map(|place| [0, 1, 40][code / place % 3]);
            let mut backwards = Sprt::new(elo0, elo1);
            for half_points in (0..5).rev() {
                (0..counts[half_points]).for_each(|_| backwards.add(half_points));
            }
            let difference = after(elo0, elo1, counts).llr() - backwards.llr();
            assert!(difference.abs() < 1e-6, "{elo0},{elo1}: {counts:?}");
        }
    }
}
