//! Simulated classes: how many games `confidence` saves, what it costs, and whether doubt is true.

use bot_arbiter_games::Seat;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde_json::{from_value, json};

use super::{GameResult, ScheduleState};
use crate::config::{Entry, Settings};
use crate::statistics::Attainment;
use crate::statistics::tests::world::{WORLDS, World, play, trials};

const CAP: u64 = 400;
const GOAL: f64 = 0.6;
/// The upper ends of the bands of stated doubt.
const BANDS: [f64; 5] = [0.001, 0.01, 0.05, 0.2, 1.0];

fn gauntlet(confidence: Option<f64>) -> ScheduleState {
    let goals = [json!({"against": "staff", "score": GOAL, "points": 1})];
    let grading = json!({"goals": goals, "confidence": confidence});
    let settings: Settings =
        from_value(json!({"format": "gauntlet", "games": CAP, "grading": grading})).unwrap();
    let entry = |name| json!({"name": name, "run": "", "version": "", "limits": {}, "staff": name == "staff"});
    let entries: Vec<Entry> = from_value(json!([entry("student"), entry("staff")])).unwrap();
    ScheduleState::new(&settings, &entries, 1, super::NEWEST_SCHEDULE)
}

/// The games played and the verdict, if the student's pairs would score these half-points.
fn series(state: &ScheduleState, pairs: &[usize]) -> (u64, Attainment) {
    let mut series = state.begin(0);
    let games = pairs.iter().flat_map(|&halves| [halves.min(2), halves.saturating_sub(2)]);
    for (game, halves) in (0..).zip(games) {
        let seat = Seat::BOTH[game as usize % 2];
        let winner = [Some(seat.other()), None, Some(seat)][halves];
        series.add(Some(GameResult { winner, ..GameResult::default() }));
        if series.is_over(game + 1, &state.settings) {
            break;
        }
    }
    (series.tally(0).games(), series.goal_games.as_ref().unwrap().sample.attains(GOAL))
}

#[derive(Default)]
struct Outcome {
    games: u64,
    /// In each band: the students, the sum of their stated doubts, and their wrong marks.
    bands: [[f64; 3]; BANDS.len()],
}

impl Outcome {
    fn total(&self, part: usize) -> f64 {
        self.bands.iter().map(|band| band[part]).sum()
    }

    fn wrong(&self) -> f64 {
        self.total(2) / self.total(0)
    }

    fn mean_games(&self) -> f64 {
        self.games as f64 / self.total(0)
    }
}

/// A class whose true scores are spread evenly over `range`: with confidence, and with every game.
fn class(world: World, range: [f64; 2], students: u32) -> [Outcome; 2] {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let (states, mut outcomes) = ([Some(0.99), None].map(gauntlet), <[Outcome; 2]>::default());
    for _ in 0..students {
        let truth: f64 = rng.random_range(range[0]..range[1]);
        let chances = world.chances(400.0 * (truth / (1.0 - truth)).log10());
        let pairs: Vec<_> = (0..CAP / 2).map(|_| play(&chances, &mut rng)).collect();
        for (state, outcome) in states.iter().zip(&mut outcomes) {
            let (games, Attainment { met, doubt }) = series(state, &pairs);
            let band = &mut outcome.bands[BANDS.iter().position(|&end| doubt <= end).unwrap()];
            *band = [band[0] + 1.0, band[1] + doubt, band[2] + f64::from(met != (truth >= GOAL))];
            outcome.games += games;
        }
    }
    let [early, all] = &outcomes;
    println!(
        "{}, {range:?}: {:.0} games; wrong {:.2}% against {:.2}%; stated {:.2}%",
        world.name,
        early.mean_games(),
        100.0 * early.wrong(),
        100.0 * all.wrong(),
        100.0 * early.total(1) / early.total(0)
    );
    outcomes
}

#[test]
fn confidence_saves_three_games_in_four_for_hardly_more_wrong_marks_and_true_doubts() {
    let mut bands = [[0.0; 3]; BANDS.len()];
    for world in WORLDS {
        let [early, all] = class(world, [0.0, 1.0], trials(2000));
        assert_eq!(all.mean_games(), CAP as f64);
        assert!(4.0 * early.mean_games() <= all.mean_games(), "{}", world.name);
        assert!(early.wrong() <= all.wrong() + 0.005, "{}", world.name);
        let sums = bands.as_flattened_mut().iter_mut().zip(early.bands.as_flattened());
        sums.for_each(|(sum, more)| *sum += more);
    }
    for (end, [students, stated, wrong]) in BANDS.into_iter().zip(bands) {
        let [said, found] = [stated, wrong].map(|sum| 100.0 * sum / students);
        println!("doubt up to {end}: {students} students, stated {said:.3}%, wrong {found:.3}%");
        // Three standard errors for chance, and a tenth of a percentage point or a tenth of the doubt.
        let allowance = 3.0 * stated.sqrt() + (0.001 * students).max(0.1 * stated);
        // With draws, a short series varies less than its prior supposes, so a small doubt errs high.
        let least = if end <= 0.01 { stated / 2.0 } else { stated };
        assert!(
            (least - allowance..=stated + allowance).contains(&wrong),
            "up to {end}: {wrong} wrong, {stated} expected"
        );
    }
}

#[test]
fn a_class_that_is_bunched_around_the_goal_saves_less_and_is_marked_as_well() {
    let [early, all] = class(WORLDS[0], [0.4, 0.8], trials(2000));
    assert!((2.0..4.0).contains(&(all.mean_games() / early.mean_games())));
    assert!(early.wrong() <= all.wrong() + 0.01);
}
