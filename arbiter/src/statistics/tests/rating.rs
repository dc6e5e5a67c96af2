//! Ratings for known and extreme results.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::world::expected_score;
use crate::statistics::rating::ratings;
use crate::statistics::{Rating, Sample, gap};

fn games(wins: u64, losses: u64) -> Sample {
    Sample { singles: [losses, 0, wins], ..Sample::default() }
}

fn pairs(pairs: [u64; 5]) -> Sample {
    Sample { pairs, ..Sample::default() }
}

fn numbers(rating: Rating) -> [Option<f64>; 3] {
    [rating.low, rating.elo, rating.high]
}

fn exists(rating: Rating) -> [bool; 3] {
    numbers(rating).map(|number| number.is_some())
}

/// The equations that define the estimates, for samples of decisive single games.
fn assert_scores_are_as_expected(samples: &[([usize; 2], Sample)], found: &[Rating]) {
    let elo: Vec<f64> = found.iter().map(|rating| rating.elo.unwrap()).collect();
    let mut surplus = vec![0.0; elo.len()];
    for &([a, b], Sample { singles: [losses, _, wins], .. }) in samples {
        let above = wins as f64 - (wins + losses) as f64 * expected_score(elo[a] - elo[b]);
        surplus[a] += above;
        surplus[b] -= above;
    }
    assert!(surplus.iter().all(|it| it.abs() < 1e-6), "{surplus:?} from {samples:?}");
    assert!(elo.iter().sum::<f64>().abs() < 1e-6);
}

#[test]
fn three_points_in_four_is_a_lead_of_191() {
    assert!((gap(&games(75, 25)).elo.unwrap() - 400.0 * 3_f64.log10()).abs() < 1e-6);
}

#[test]
fn a_long_match_gets_the_normal_interval_of_its_pairs() {
    // A pair's share of the points has variance 0.05, and Elo rises by 1600 / ln 10 per share.
    let margin = 1.96 * (0.05_f64 / 100_000.0).sqrt() * 1600.0 / 10_f64.ln();
    let found = gap(&pairs([10_000, 0, 80_000, 0, 10_000]));
    assert!((found.high.unwrap() / margin - 1.0).abs() < 0.01, "{found:?}");
}

#[test]
fn a_sweep_has_one_bound_which_excludes_zero_from_six_games() {
    for wins in 1..12 {
        let (won, lost) = (gap(&games(wins, 0)), gap(&games(0, wins)));
        assert_eq!(exists(won), [true, false, false]);
        assert_eq!(numbers(lost), [None, None, won.low.map(|low| -low)]);
        assert_eq!(won.low.unwrap() > 0.0, wins >= 6);
        assert_eq!(gap(&pairs([0, 0, 0, 0, wins])), gap(&games(2 * wins, 0)));
    }
}

#[test]
fn two_entrants_get_plus_and_minus_half_the_gap() {
    for sample in [pairs([1, 4, 9, 6, 3]), games(4, 0)] {
        let [low, elo, high] = numbers(gap(&sample));
        let second = numbers(ratings(3, &[([2, 1], sample)])[1]);
        for (half, whole) in second.into_iter().zip([high, elo, low]) {
            assert_eq!(half.is_some(), whole.is_some());
            assert!((2.0 * half.unwrap_or(0.0) + whole.unwrap_or(0.0)).abs() < 1e-6);
        }
    }
}

#[test]
fn in_a_gauntlet_everyones_expected_score_is_the_actual_one() {
    let results =
        [([0, 2], 9, 1), ([0, 3], 500, 2), ([1, 2], 0, 7), ([1, 3], 3, 3), ([4, 1], 1, 90)];
    let samples = results.map(|(ends, wins, losses)| (ends, games(wins, losses)));
    assert_scores_are_as_expected(&samples, &ratings(5, &samples));
}

#[test]
fn entrants_outside_the_group_do_not_change_its_ratings() {
    let mut samples = vec![([1, 2], games(6, 4)), ([2, 3], games(5, 3))];
    let alone = ratings(8, &samples);
    samples.extend([([0, 1], games(9, 0)), ([3, 4], games(9, 0)), ([5, 6], games(2, 2))]);
    let found = ratings(8, &samples);
    assert_eq!(found[1..4], alone[1..4]);
    assert_eq!(exists(found[0]), [true, false, false]);
    assert_eq!(exists(found[4]), [false, false, true]);
    assert_eq!(found[5..], [Rating::default(); 3]);
}

#[test]
fn a_strict_order_bounds_only_the_first_and_the_last() {
    let found = ratings(3, &[[0, 1], [0, 2], [1, 2]].map(|ends| (ends, games(10, 0))));
    assert!(found[0].low.unwrap() > 0.0 && found[2].high.unwrap() < 0.0);
    assert_eq!(found[1], Rating::default());
}

#[test]
fn any_counts_give_finite_ordered_numbers() {
    const COUNTS: [u64; 4] = [1, 3, 1_000_000, u64::MAX];
    let mut rng = Pcg64Mcg::seed_from_u64(4);
    for _ in 0..500 {
        let entrants = rng.random_range(0..7);
        let mut samples = vec![([0, 0], Sample::default()); rng.random_range(0..12)];
        for (ends, sample) in &mut samples {
            *ends = [(); 2].map(|()| rng.random_range(0..=entrants));
            for count in sample.pairs.iter_mut().chain(&mut sample.singles) {
                *count = COUNTS.get(rng.random_range(0..16)).copied().unwrap_or(0);
            }
        }
        for rating in ratings(entrants, &samples) {
            let numbers: Vec<f64> = numbers(rating).into_iter().flatten().collect();
            assert!(numbers.iter().all(|it| it.is_finite()), "{samples:?}");
            assert!(numbers.is_sorted(), "{rating:?} from {samples:?}");
        }
    }
}

#[test]
fn the_fit_converges_for_lopsided_and_contradictory_results() {
    let mut rng = Pcg64Mcg::seed_from_u64(6);
    for _ in 0..300 {
        // A ring of wins connects everyone strongly.
        let samples: Vec<_> = (0..9)
            .map(|at| {
                let opponent = (at + if at < 6 { 1 } else { 3 }) % 6;
                let [wins, losses] = [(); 2].map(|()| 10_u64.pow(rng.random_range(0..7)));
                ([at % 6, opponent], games(wins, losses - 1))
            })
            .collect();
        let found = ratings(6, &samples);
        assert!(found.iter().all(|&rating| exists(rating) == [true; 3]), "{samples:?}");
        assert_scores_are_as_expected(&samples, &found);
    }
}

#[test]
fn from_an_anchor_the_other_of_two_has_the_lead_and_its_interval() {
    let sample = Sample { pairs: [4, 18, 39, 26, 7], singles: [0; 3] };
    let samples = [([0, 1], &sample)].into_iter();
    let [own, anchor] = crate::statistics::ratings_from(Some(1), 2, samples)[..] else {
        panic!("there are two entrants")
    };
    assert_eq!(anchor, Rating { elo: Some(0.0), ..Rating::default() });
    let lead = gap(&sample);
    for (found, wanted) in [(own.elo, lead.elo), (own.low, lead.low), (own.high, lead.high)] {
        assert!((found.unwrap() - wanted.unwrap()).abs() < 0.5, "{own:?} {lead:?}");
    }
}

#[test]
fn a_large_sparse_field_gets_the_estimates_that_its_scores_define() {
    let mut rng = Pcg64Mcg::seed_from_u64(8);
    let meeting = |at: usize| {
        let opponent = (at + if at < 400 { 1 } else { rng.random_range(1..400) }) % 400;
        ([at % 400, opponent], games(rng.random_range(1..5), rng.random_range(1..5)))
    };
    let samples: Vec<_> = (0..1200).map(meeting).collect();
    let found = ratings(400, &samples);
    assert!(found.iter().all(|&rating| exists(rating) == [true; 3] && numbers(rating).is_sorted()));
    assert_scores_are_as_expected(&samples, &found);
}
