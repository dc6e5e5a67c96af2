//! Measures how often the intervals hold the true rating.

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::world::{WORLDS, World, error_rate, play, trials};
use crate::statistics::rating::ratings;
use crate::statistics::{Rating, Sample, gap};

fn sample(chances: &[f64; 5], pairs: u32, rng: &mut Pcg64Mcg) -> Sample {
    let mut sample = Sample::default();
    (0..pairs).for_each(|_| sample.pairs[play(chances, rng)] += 1);
    sample
}

/// The ratings, and the true rating of their zero: the mean of those who have an estimate.
fn tournament(
    truth: &[f64],
    pairings: &[([usize; 2], [f64; 5])],
    pairs: u32,
    rng: &mut Pcg64Mcg,
) -> (Vec<Rating>, f64) {
    let samples: Vec<_> =
        pairings.iter().map(|(ends, chances)| (*ends, sample(chances, pairs, rng))).collect();
    let found = ratings(truth.len(), &samples);
    let rated = (0..truth.len()).filter(|&it| found[it].elo.is_some());
    let zero = rated.clone().map(|it| truth[it]).sum::<f64>() / rated.count().max(1) as f64;
    (found, zero)
}

fn misses(rating: Rating, truth: f64) -> bool {
    rating.low.is_some_and(|low| low > truth) || rating.high.is_some_and(|high| high < truth)
}

/// A few pairs cannot reveal that their games go together, so that world has a looser limit.
fn limit(world: &World) -> f64 {
    if world.name == "starts suit one entrant" { 0.08 } else { 0.05 }
}

#[test]
fn a_matchs_interval_covers_the_true_lead() {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let trials = trials(200);
    for world in WORLDS {
        let worst = [1, 3, 10, 50, 250].map(|pairs| {
            let rates = [0.0, 50.0, 200.0, 500.0].map(|lead| {
                let chances = world.chances(lead);
                let missed =
                    (0..trials).filter(|_| misses(gap(&sample(&chances, pairs, &mut rng)), lead));
                let case = format!("{}, {pairs} pairs, lead {lead}", world.name);
                error_rate(missed.count() as u32, trials, limit(&world), &case)
            });
            100.0 * (1.0 - rates.into_iter().fold(0.0, f64::max))
        });
        println!("match, {}: least coverage at 2, 6, 20, 100, 500 games {worst:.1?}", world.name);
    }
}

#[test]
fn a_tournaments_intervals_cover_the_true_ratings() {
    const TRUTH: [f64; 8] = [30.0, -30.0, 300.0, -300.0, 180.0, -180.0, 90.0, -90.0];
    let mut rng = Pcg64Mcg::seed_from_u64(2);
    for world in WORLDS {
        for (format, staff) in [("round robin", 8), ("gauntlet", 2)] {
            let pairings: Vec<([usize; 2], [f64; 5])> = (0..staff)
                .flat_map(|a| (a + 1..8).map(move |b| [a, b]))
                .filter(|&[_, b]| staff == 8 || b >= staff)
                .map(|[a, b]| ([a, b], world.chances(TRUTH[a] - TRUTH[b])))
                .collect();
            let coverage = [1, 5, 50].map(|pairs| {
                let (mut missed, mut intervals) = (0, 0);
                for _ in 0..trials(25) {
                    let (found, zero) = tournament(&TRUTH, &pairings, pairs, &mut rng);
                    for (rating, truth) in found.into_iter().zip(TRUTH) {
                        intervals += u32::from(rating != Rating::default());
                        missed += u32::from(misses(rating, truth - zero));
                    }
                }
                let case = format!("{format}, {}, {pairs} pairs", world.name);
                100.0 * (1.0 - error_rate(missed, intervals, limit(&world), &case))
            });
            println!("{format}, {}: coverage at 2, 10, 100 games {coverage:.1?}", world.name);
        }
    }
}

/// Each student's few games bend the fit a little, and the staff meet all the students.
#[test]
fn the_staffs_intervals_cover_in_a_gauntlet_of_many_students_with_few_games() {
    let truth: Vec<f64> =
        [-200.0, 0.0, 200.0].into_iter().chain((-30..30).map(|it| f64::from(it) * 8.0)).collect();
    let mut rng = Pcg64Mcg::seed_from_u64(5);
    for world in WORLDS {
        let pairings: Vec<([usize; 2], [f64; 5])> = (0..3)
            .flat_map(|a| (3..truth.len()).map(move |b| [a, b]))
            .map(|[a, b]| ([a, b], world.chances(truth[a] - truth[b])))
            .collect();
        let coverage = [1, 5].map(|pairs| {
            let (trials, mut missed) = (trials(15), 0);
            for _ in 0..trials {
                let (found, zero) = tournament(&truth, &pairings, pairs, &mut rng);
                missed += (0..3).filter(|&it| misses(found[it], truth[it] - zero)).count() as u32;
            }
            let case = format!("staff, {}, {pairs} pairs", world.name);
            100.0 * (1.0 - error_rate(missed, 3 * trials, limit(&world), &case))
        });
        println!("staff, {}: coverage at 2, 10 games {coverage:.1?}", world.name);
    }
}
