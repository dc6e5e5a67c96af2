//! Normalized Elo and its test: against the figures of other testers, and on extreme counts.

use crate::statistics::{Decision, Sprt, normalized};

/// Pairs by half-points and the two leads, with the normalized and the logistic LLR that fishtest
/// and fastchess both give.
const KNOWN: [([u64; 5], [f64; 2], f64, f64); 8] = [
    ([500, 2400, 4000, 2550, 550], [0.0, 5.0], 3.2484, 3.3379),
    ([120, 4100, 11000, 4350, 140], [0.0, 2.0], 2.7495, 4.2224),
    ([310, 9000, 21000, 8900, 300], [-1.75, 0.25], -0.3796, 1.1310),
    ([40, 180, 390, 260, 70], [0.0, 10.0], 5.1023, 6.9561),
    ([3, 9, 20, 14, 6], [0.0, 5.0], 0.1988, 0.2593),
    ([0, 4, 30, 9, 0], [0.0, 5.0], 0.1763, 0.4214),
    ([0, 0, 0, 0, 12], [0.0, 5.0], 0.2417, 0.1715),
    ([300, 0, 520, 0, 410], [0.0, 20.0], 7.7214, 7.4584),
];

fn after(mut test: Sprt, pairs: [u64; 5]) -> Sprt {
    for (half_points, count) in pairs.into_iter().enumerate() {
        (0..count).for_each(|_| test.add(half_points));
    }
    test
}

#[test]
fn both_ratios_are_those_of_fishtest_and_fastchess() {
    for (pairs, [elo0, elo1], normalized, logistic) in KNOWN {
        let found =
            [normalized::llr(pairs, [elo0, elo1]), after(Sprt::new(elo0, elo1), pairs).llr()];
        assert!((found[0] - normalized).abs() < 1e-3, "{pairs:?}: {found:?}");
        // They give a small count to a score that has not occurred, and the logistic test does not.
        let tolerance = if pairs.contains(&0) { 0.02 } else { 1e-3 };
        assert!((found[1] - logistic).abs() < tolerance, "{pairs:?}: {found:?}");
    }
}

#[test]
fn the_lead_and_its_interval_are_those_of_fastchess() {
    for (pairs, wanted) in [
        (KNOWN[0].0, "6.42 +/- 4.82"),
        (KNOWN[3].0, "38.27 +/- 15.71"),
        (KNOWN[5].0, "53.16 +/- 73.43"),
    ] {
        let (lead, margin) = normalized::lead(pairs).unwrap();
        assert_eq!(format!("{lead:.2} +/- {margin:.2}"), wanted);
    }
    assert_eq!([[0; 5], [0, 0, 9, 0, 0]].map(normalized::lead), [None; 2]);
}

#[test]
fn the_ratio_is_finite_on_any_counts_and_turns_with_them() {
    for leads in [[0.0, 0.5], [-200.0, 200.0], [199.0, 200.0]] {
        for pattern in 1..3_u32.pow(5) {
            let pairs = [0, 1, 2, 3, 4]
                .map(|at| [0, 1, 100_000_000][(pattern / 3_u32.pow(at) % 3) as usize]);
            assert!(normalized::llr(pairs, leads).is_finite(), "{pairs:?} {leads:?}");
        }
    }
    let [wins, losses] = [[0, 0, 0, 0, 500], [500, 0, 0, 0, 0]];
    let decide = |pairs| after(Sprt::normalized(0.0, 5.0), pairs).decision();
    assert_eq!([decide(wins), decide(losses)], [Some(Decision::H1), Some(Decision::H0)]);
}

#[test]
fn unequal_error_rates_give_walds_bounds() {
    let bounds = Sprt::new(0.0, 5.0).with_error_rates([0.05, 0.1]).bounds;
    assert_eq!(bounds.map(|bound| format!("{bound:.2}")), ["-2.25", "2.89"]);
}
