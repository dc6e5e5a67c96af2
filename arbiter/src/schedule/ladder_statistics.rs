//! Simulated ladders: how well few games order a class, and whether the scale holds all term.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::Matchmaker;
use crate::statistics::AnchoredRatings;
use crate::statistics::tests::world::trials;

/// The true ratings of the staff. The first is the anchor.
const STAFF: [f64; 2] = [0.0, 400.0];
/// The students are spread evenly over this range.
const CLASS: std::ops::Range<f64> = -300.0..700.0;
const STUDENTS: usize = 100;
/// A hundred of these are under a fifth of the 9,900 games of a round robin in pairs.
const GAMES: u64 = 18;

struct World {
    matchmaker: Matchmaker,
    ratings: AnchoredRatings,
    truths: Vec<f64>,
    rng: Pcg64Mcg,
}

impl World {
    fn new(seed: u64) -> Self {
        let (matchmaker, rng) = (Matchmaker::new(GAMES, seed), Pcg64Mcg::seed_from_u64(seed));
        let mut world = Self { matchmaker, ratings: Default::default(), truths: Vec::new(), rng };
        (0..STAFF.len()).for_each(|player| world.enter(player, STAFF[player]));
        world
    }

    fn enter(&mut self, player: usize, truth: f64) {
        self.matchmaker.add_version(player, player < STAFF.len(), player == 0);
        self.matchmaker.set_active_version(player, Some(self.truths.len()));
        self.ratings.add_entrant(player == 0, None);
        self.truths.push(truth);
    }

    fn play(&mut self) {
        while let Some(sides) = self.matchmaker.next(&self.ratings, |_| true) {
            self.matchmaker.add_pair(sides);
            let lead = self.truths[sides[0]] - self.truths[sides[1]];
            for _ in 0..2 {
                let won = self.rng.random_bool(1.0 / (1.0 + 10_f64.powf(-lead / 400.0)));
                self.ratings.add_game(sides, f64::from(won));
            }
            self.ratings.fit_if_stale();
        }
    }

    /// Each student hands in a version that is `gain` stronger than the class began, all at once or
    /// one by one. Returns each one's truth and rating.
    fn night(&mut self, gain: f64, at_once: bool) -> Vec<(f64, f64)> {
        let first = self.truths.len();
        for student in 0..STUDENTS {
            let truth = self.rng.random_range(CLASS) + gain;
            self.enter(STAFF.len() + student, truth);
            if !at_once {
                self.play();
            }
        }
        self.play();
        self.ratings.fit();
        let rated = self.truths.iter().zip(self.ratings.leads()).skip(first);
        rated.map(|(&truth, lead)| (truth, lead.unwrap())).collect()
    }
}

/// Spearman's correlation of the truths with the ratings.
fn rank_correlation(class: &[(f64, f64)]) -> f64 {
    let squares = class.iter().map(|(truth, rating)| {
        let by_truth = class.iter().filter(|other| other.0 < *truth).count();
        by_truth.abs_diff(class.iter().filter(|other| other.1 < *rating).count()).pow(2)
    });
    1.0 - 6.0 * squares.sum::<usize>() as f64 / (class.len().pow(3) - class.len()) as f64
}

#[test]
fn under_a_fifth_of_a_round_robins_games_order_a_class_of_a_hundred() {
    for at_once in [true, false] {
        let (mut correlations, mut squares) = (Vec::new(), 0.0);
        for seed in 0..trials(10).into() {
            let mut world = World::new(seed);
            let class = world.night(0.0, at_once);
            assert!(5 * world.ratings.games() <= STUDENTS * (STUDENTS - 1));
            correlations.push(rank_correlation(&class));
            squares += class.iter().map(|(truth, rating)| (rating - truth).powi(2)).sum::<f64>();
        }
        let mean = correlations.iter().sum::<f64>() / correlations.len() as f64;
        let least = correlations.iter().copied().fold(1.0, f64::min);
        let error = (squares / (STUDENTS * correlations.len()) as f64).sqrt();
        println!(
            "at once: {at_once}; correlation {mean:.3}, at least {least:.3}; error {error:.0} Elo"
        );
        assert!(mean >= 0.95 && error < 150.0);
    }
}

#[test]
fn a_rating_means_the_same_all_term_while_the_class_gains_400_elo() {
    let runs = trials(2);
    let mut errors = [0.0; 5];
    for seed in 0..runs.into() {
        let mut world = World::new(seed);
        for (night, error) in errors.iter_mut().enumerate() {
            let class = world.night(100.0 * night as f64, true);
            let sum: f64 = class.iter().map(|(truth, rating)| rating - truth).sum();
            *error += sum / (STUDENTS as f64 * f64::from(runs));
        }
    }
    println!("mean error by night: {errors:.0?}");
    assert!(errors.iter().all(|error| error.abs() < 100.0), "{errors:?}");
}
