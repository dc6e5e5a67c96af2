//! Whole runs in memory, with results made up and games finishing out of order.

use std::collections::HashSet;

use bot_arbiter_games::Seat;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::Standings;
use crate::config::{Entry, Format, Key, OnFault, Settings};
use crate::schedule::{
    Dispatch, GameResult, GameResults, NEWEST_SCHEDULE, Next, ScheduleState, ScheduledGame,
};

fn entries(count: usize) -> Vec<Entry> {
    let entry = |index| serde_json::json!({"name": format!("e{index}"), "run": "", "version": "1", "limits": {}});
    (0..count).map(|index| serde_json::from_value(entry(index)).unwrap()).collect()
}

/// The entrant with the lower index wins, unless one of `faults` (who, against whom) applies.
fn by_index(faults: &[[usize; 2]]) -> impl Fn(ScheduledGame) -> GameResult {
    move |ScheduledGame { seats: [a, b], number, .. }| {
        let faulted = [faults.contains(&[a, b]), faults.contains(&[b, a])];
        let first_wins = faulted[1] || !faulted[0] && a < b;
        let winner = Some(if first_wins { Seat::First } else { Seat::Second });
        GameResult { winner, faulted, moves_hash: number, ..GameResult::default() }
    }
}

/// Plays a run on `jobs` jobs that finish in a random order.
fn play(
    settings: &Settings,
    entries: &[Entry],
    jobs: usize,
    result: impl Fn(ScheduledGame) -> GameResult,
) -> (ScheduleState, GameResults) {
    let (mut state, mut results) =
        (ScheduleState::new(settings, entries, 1, NEWEST_SCHEDULE), GameResults::default());
    let (mut dispatch, mut random) =
        (Dispatch::new(None, &state), Pcg64::seed_from_u64(jobs as u64));
    let mut playing: Vec<Option<ScheduledGame>> = vec![None; jobs];
    state.advance(&results);
    while !playing.is_empty() {
        let job = random.random_range(0..playing.len());
        let last = playing[job].take();
        if let Some(scheduled) = last {
            assert!(
                results.insert(scheduled.id, result(scheduled)),
                "{scheduled:?} is played twice"
            );
            state.advance(&results);
        }
        match dispatch.next(last.map(|scheduled| scheduled.place), &state, &results) {
            Next::Play(scheduled) => playing[job] = Some(scheduled),
            Next::Wait => assert!(playing.iter().any(Option::is_some), "everybody waits"),
            Next::Done => drop(playing.swap_remove(job)),
        }
    }
    assert!(state.is_complete());
    (state, results)
}

fn points(entries: &[Entry], state: &ScheduleState) -> Vec<(String, f64)> {
    let standings = Standings::new(entries, state, &[]);
    standings.ranking.into_iter().map(|row| (row.name, row.tally.points.as_f64())).collect()
}

fn named(points: &[(usize, f64)]) -> Vec<(String, f64)> {
    points.iter().map(|(index, points)| (format!("e{index}"), *points)).collect()
}

#[test]
fn a_best_of_series_stops_once_it_is_decided() {
    let settings = Settings { games: 5, best_of: true, ..Settings::default() };
    assert_eq!(play(&settings, &entries(4), 3, by_index(&[])).1.len(), 6 * 3);
    let first_seat_wins = |_| GameResult { winner: Some(Seat::First), ..GameResult::default() };
    assert_eq!(play(&settings, &entries(4), 3, first_seat_wins).1.len(), 6 * 5);
}

#[test]
fn ejection_counts_in_schedule_order_whatever_finishes_first() {
    let (settings, entries) =
        (Settings { on_fault: OnFault::Eject, ..Settings::default() }, entries(5));
    // e0 beats e1, then faults against e2. So its series with e3 is dropped, with e3's fault in it.
    let result = by_index(&[[0, 2], [3, 0]]);
    for jobs in 1..=10 {
        let (state, _) = play(&settings, &entries, jobs, &result);
        assert_eq!(
            points(&entries, &state),
            named(&[(1, 8.0), (2, 6.0), (3, 2.0), (4, 0.0), (0, 0.0)])
        );
    }
}

#[test]
fn a_series_between_two_ejected_entrants_counts_for_neither() {
    let (settings, entries) =
        (Settings { on_fault: OnFault::Eject, ..Settings::default() }, entries(3));
    let (state, _) = play(&settings, &entries, 1, by_index(&[[0, 2], [1, 2]]));
    assert_eq!(points(&entries, &state), named(&[(2, 4.0), (0, 0.0), (1, 0.0)]));
}

#[test]
fn a_fault_disqualifies_even_against_another_who_is_disqualified() {
    let settings = Settings { on_fault: OnFault::Disqualify, ..Settings::default() };
    let mut entries = entries(5);
    entries[2].staff = true;
    let (state, results) = play(&settings, &entries, 1, by_index(&[[0, 1], [1, 4], [2, 3]]));
    assert_eq!(results.len(), 20);
    let standings = Standings::new(&entries, &state, &[]);
    let rows = standings.ranking.iter().map(|row| {
        (&*row.name, row.disqualified, row.tally.wins, row.tally.faults, row.uncounted_games)
    });
    let expected = [
        ("e3", false, 4, 0, 4),
        ("e2", false, 2, 2, 4),
        ("e4", false, 0, 0, 4),
        ("e0", true, 0, 2, 8),
        ("e1", true, 0, 2, 8),
    ];
    assert_eq!((rows.collect::<Vec<_>>(), standings.games), (expected.into(), 6));
    // Had e1 not entered, e0 would have made no fault.
    assert_eq!(Standings::new(&entries, &state, &[1]).ranking[0].name, "e0");
}

/// A result that depends only on the game's id and on `seed`. About one side in 20 faults.
fn by_chance(seed: u64) -> impl Fn(ScheduledGame) -> GameResult {
    move |scheduled| {
        let Key(hash) = Key::of("result", &[&scheduled.id.bytes(), &seed.to_le_bytes()]);
        let mut random = Pcg64::seed_from_u64(hash);
        let faulted = [random.random_ratio(1, 20), random.random_ratio(1, 20)];
        let winner = match faulted {
            [true, true] => None,
            [true, false] => Some(Seat::Second),
            [false, true] => Some(Seat::First),
            [false, false] => Seat::BOTH.get(random.random_range(0..3)).copied(),
        };
        let double_forfeit = faulted == [true; 2];
        GameResult { winner, faulted, double_forfeit, moves_hash: hash, ..GameResult::default() }
    }
}

/// Whether some order of entry, on some number of jobs, changes the standings of a seeded run.
fn order_matters(settings: &Settings, seed: u64) -> bool {
    let (mut entries, mut random) = (entries(7), Pcg64::seed_from_u64(seed));
    entries[..2].iter_mut().for_each(|entry| entry.staff = true);
    let standings = |entries: &[Entry], jobs| {
        let state = play(settings, entries, jobs, by_chance(seed)).0;
        let standings = Standings::new(entries, &state, &[]);
        let against: Vec<_> = standings.ranking.iter().map(|row| row.against.clone()).collect();
        (serde_json::json!(standings), against)
    };
    let first = standings(&entries, 1);
    (1..=6).any(|jobs| {
        entries.shuffle(&mut random);
        standings(&entries, jobs) != first
    })
}

#[test]
fn the_order_of_entry_matters_under_ejection_and_never_under_disqualification() {
    for format in [Format::RoundRobin, Format::Gauntlet] {
        for (games, best_of) in [(2, false), (3, false), (3, true)] {
            let with =
                |on_fault| Settings { format, games, best_of, on_fault, ..Settings::default() };
            let seeds =
                |on_fault| (0..10).filter(move |&seed| order_matters(&with(on_fault), seed));
            assert_eq!(seeds(OnFault::Disqualify).next(), None, "{:?}", with(OnFault::Disqualify));
            assert!(seeds(OnFault::Eject).next().is_some(), "{:?}", with(OnFault::Eject));
        }
    }
}

#[test]
fn only_wins_that_count_are_put_down_to_a_staff_fault() {
    let mut entries = entries(4);
    entries[1].staff = true;
    let owed = |on_fault, result: &dyn Fn(ScheduledGame) -> GameResult| {
        let settings = Settings { format: Format::Gauntlet, on_fault, ..Settings::default() };
        let mut rows =
            Standings::new(&entries, &play(&settings, &entries, 1, result).0, &[]).ranking;
        rows.sort_by_key(|row| row.name.clone());
        rows.iter().map(|row| row.wins_by_staff_fault).collect::<Vec<_>>()
    };
    // e0 wins by play, e2 by the staff's faults, and e3 loses by its own.
    let result = by_index(&[[1, 2], [3, 1]]);
    assert_eq!(owed(OnFault::LoseGame, &result), [0, 0, 2, 0]);
    // The staff's ejection awards both series that it played.
    assert_eq!(owed(OnFault::Eject, &result), [2, 0, 2, 0]);
    let forfeit =
        |_| GameResult { faulted: [true; 2], double_forfeit: true, ..GameResult::default() };
    assert_eq!(owed(OnFault::LoseGame, &forfeit), [0; 4]);
}

#[test]
fn a_swiss_of_any_length_has_no_rematch_and_no_second_bye() {
    for count in 2..=13_usize {
        for rounds in 1..count + count % 2 {
            let settings = Settings {
                format: Format::Swiss,
                rounds: Some(rounds as u32),
                ..Settings::default()
            };
            let coin = |scheduled: ScheduledGame| GameResult {
                winner: Some(Seat::BOTH[usize::from(scheduled.id.bytes()[0] & 1)]),
                ..GameResult::default()
            };
            let (state, results) = play(&settings, &entries(count), 3, coin);
            let pairings = &state.schedule.pairings;
            let met: HashSet<_> = pairings.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
            let byes: HashSet<_> = state.byes().iter().collect();
            assert_eq!((met.len(), byes.len()), (rounds * (count / 2), rounds * (count % 2)));
            assert_eq!(results.len(), 2 * met.len());
            assert_eq!(*pairings, play(&settings, &entries(count), 1, coin).0.schedule.pairings);
        }
    }
}

#[test]
fn a_large_swiss_is_paired_in_blocks_and_a_stored_one_as_it_always_was() {
    let settings =
        Settings { format: Format::Swiss, rounds: Some(5), games: 1, ..Settings::default() };
    let entries = entries(131);
    let hashes = [1, NEWEST_SCHEDULE].map(|version| {
        let mut state = ScheduleState::new(&settings, &entries, 1, version);
        while let Some(game) = state.next_due() {
            state.count(Some(by_index(&[])(game)));
        }
        let pairings = &state.schedule.pairings;
        let met: HashSet<_> = pairings.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
        assert_eq!((met.len(), state.byes().iter().collect::<HashSet<_>>().len()), (5 * 65, 5));
        Key::of("pairings", &[format!("{pairings:?}").as_bytes()]).to_string()
    });
    // Stored runs depend on both.
    assert_eq!(hashes, ["400dd25fbbbcc7ef", "c3a8e96baa088049"]);
}

#[test]
fn a_swiss_brings_the_winners_together() {
    let settings = Settings { format: Format::Swiss, rounds: Some(4), ..Settings::default() };
    let (state, _) = play(&settings, &entries(16), 2, by_index(&[]));
    let points: Vec<f64> = points(&entries(16), &state).into_iter().map(|p| p.1 / 2.0).collect();
    assert_eq!(points, [4., 3., 3., 3., 3., 2., 2., 2., 2., 2., 2., 1., 1., 1., 1., 0.]);
}

#[test]
fn a_sequential_test_stops_at_the_same_pair_on_any_number_of_jobs() {
    let settings = Settings { games: 100_000, sprt: Some([0.0, 50.0]), ..Settings::default() };
    let stronger = |scheduled: ScheduledGame| {
        let wins = scheduled.id.bytes()[0] < 160;
        let winner = Seat::BOTH[usize::from(wins == (scheduled.seats[0] == 1))];
        GameResult { winner: Some(winner), moves_hash: scheduled.number, ..GameResult::default() }
    };
    let stop = |jobs| {
        let sprt = play(&settings, &entries(2), jobs, stronger).0.sprt.unwrap();
        (sprt.pairs(), sprt.llr(), sprt.decision())
    };
    assert_eq!(stop(1).2, Some(crate::statistics::Decision::H1));
    assert_eq!(stop(8), stop(1));
}

#[test]
fn a_sequential_test_of_engines_that_never_play_gives_up() {
    let settings = Settings { games: 100_000, sprt: Some([0.0, 5.0]), ..Settings::default() };
    let forfeit =
        |_| GameResult { faulted: [true; 2], double_forfeit: true, ..GameResult::default() };
    assert_eq!(play(&settings, &entries(2), 1, forfeit).1.len(), 40);
}

#[test]
fn series_stop_where_their_goals_are_decided_whatever_the_jobs() {
    let mut entries = entries(8);
    entries[..2].iter_mut().for_each(|entry| entry.staff = true);
    let goal = serde_json::json!({"against": "e0", "score": 0.5, "points": 1});
    let grading = serde_json::json!({"goals": [goal], "confidence": 0.99, "settle": 300});
    let settings = serde_json::json!({"format": "gauntlet", "games": 100, "grading": grading});
    let settings: Settings = serde_json::from_value(settings).unwrap();
    // Student e2 wins no game, e5 half of them, and e7 five in six.
    let result = |ScheduledGame { seats, pair, number, .. }| {
        let seat = Seat::BOTH[usize::from(seats[0] < 2)];
        let wins = (2 * pair + seat as u64) % 6 < seats[seat] as u64 - 2;
        let winner = Some(if wins { seat } else { seat.other() });
        GameResult { winner, moves_hash: number, ..GameResult::default() }
    };
    let lengths = |jobs| {
        let (state, results) = play(&settings, &entries, jobs, result);
        let lengths: Vec<_> = state.series.iter().map(|series| series.length).collect();
        assert_eq!(results.len() as u64, lengths.iter().sum::<u64>(), "a game was wasted");
        lengths
    };
    let alone = lengths(1);
    assert!([2, 5, 16].into_iter().all(|jobs| lengths(jobs) == alone));
    let against = |staff: usize| alone.iter().copied().skip(staff).step_by(2).collect::<Vec<_>>();
    assert_eq!(against(1), [100; 6]);
    assert!(matches!(against(0)[..], [20, 20, 22..100, 300, 22..100, 20]), "{alone:?}");
}
