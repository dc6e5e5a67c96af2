//! Tournament formats: who is paired with whom, and who is left out.

use std::collections::HashSet;

use serde_json::json;

use super::{COMMAND, CRASHER, QUITTER, RANDOM, engine, file, players, randoms, rows};
use crate::harness::{Lab, assert_has, column, items, lacks_sandbox};

#[test]
fn a_round_robin_gives_every_pairing_the_same_starts_with_the_seats_swapped() {
    let lab = Lab::new();
    lab.tournament("games = 4\nopening_moves = 3", &randoms("abc"), "");
    let records = lab.records();
    let seated: Vec<String> = records.iter().map(|record| players(record).concat()).collect();
    assert_eq!(seated.join(" "), "ab ba ab ba ac ca ac ca bc cb bc cb");
    let openings: Vec<_> = records.iter().map(|record| &items(&record["moves"])[..3]).collect();
    assert_ne!(openings[0], openings[2]);
    assert_eq!(openings, [openings[0], openings[0], openings[2], openings[2]].repeat(3));
}

#[test]
fn in_a_gauntlet_everybody_else_plays_only_the_staff() {
    let lab = Lab::new();
    let staff = ["s", "t"].map(|name| engine(name, RANDOM) + "staff = true\n").concat();
    let output = lab.tournament("format = 'gauntlet'\ngames = 1", &(staff + &randoms("abc")), "");
    let seated: Vec<String> = lab.records().iter().map(|game| players(game).concat()).collect();
    assert_eq!(seated.join(" "), "as at bs bt cs ct");
    assert_has(&output.stdout, "s (staff)");
}

#[test]
fn a_swiss_has_no_rematch_and_no_second_bye() {
    for rounds in [3, 7] {
        let lab = Lab::new();
        let keys = format!("format = 'swiss'\nrounds = {rounds}");
        let result = lab.tournament(&keys, &randoms("abcdefg"), "--json").json();
        let records = lab.records();
        let seated: HashSet<_> = records.iter().map(players).collect();
        assert_eq!((records.len(), seated.len()), (6 * rounds, 6 * rounds));
        let lines = items(&result["standings"]);
        assert_eq!(lines.iter().filter(|line| line["bye"] == true).count(), rounds);
        for line in lines {
            assert_eq!(line["awarded_games"], if line["bye"] == true { 2 } else { 0 });
            let games = line["wins"].as_u64().unwrap() + line["losses"].as_u64().unwrap();
            assert_eq!(games, 2 * rounds as u64, "a bye is worth a series: {line}");
        }
    }
}

#[test]
fn a_swiss_says_what_its_ratings_and_its_count_of_missing_games_leave_out() {
    let lab = Lab::new();
    lab.tournament("format = 'swiss'\nrounds = 2", &randoms("abcd"), "--prepare");
    let shown = lab.run("standings run").exits(0).stdout;
    assert_has(&shown, "makes their intervals too narrow");
    assert_has(&shown, "4 games missing from the rounds that are paired so far");
}

#[test]
fn a_best_of_series_stops_once_it_is_decided() {
    let engines = engine("a", "./puppet") + &engine("b", "./puppet") + &engine("q", QUITTER);
    let result = Lab::new().tournament("best_of = 5", &engines, "--json").json();
    // Between the two puppets the first seat always wins, so that series goes all the way.
    assert_eq!((&result["games"], &result["played"]), (&json!(11), &json!(11)));
    assert_eq!(rows(&result, ["name", "points"]), json!([["a", 6], ["b", 5], ["q", 0]]));
    let series = column(items(&result["standings"]), "series");
    assert_eq!(column(items(&series), "wins"), json!([2, 1, 0]));
}

#[test]
fn by_default_a_fault_loses_one_game() {
    let engines = engine("c", "./puppet turn@o:exit=3") + &engine("q", QUITTER);
    let result = Lab::new().tournament("games = 4", &engines, "--json").json();
    assert_eq!(rows(&result, ["name", "points", "faults"]), json!([["c", 4, 0], ["q", 0, 0]]));

    let engines = engine("c", "./puppet turn@x:exit=3") + &engine("q", QUITTER);
    let result = Lab::new().tournament("games = 4", &engines, "--json").json();
    assert_eq!(rows(&result, ["name", "points", "faults"]), json!([["q", 2, 0], ["c", 2, 2]]));
}

#[test]
fn an_ejected_entrant_loses_even_the_series_that_it_had_won() {
    // c never gets a second turn against q, and crashes on it against a. It never meets b.
    let engines = [("c", "./puppet turn2:exit=3"), ("q", QUITTER), ("a", RANDOM), ("b", QUITTER)];
    let engines = engines.map(|(name, run)| engine(name, run)).concat();
    for jobs in [1, 4] {
        let lab = Lab::new();
        let flags = format!("--json --jobs {jobs}");
        let result = lab.tournament("on_fault = 'eject'", &engines, &flags).json();
        assert_eq!(
            rows(&result, ["name", "points", "ejected"]),
            json!([["a", 6, false], ["q", 3, false], ["b", 1, false], ["c", 0, true]])
        );
        assert_eq!(result["games"], 9);
        assert_eq!(lab.records()[0]["winner"], "x", "the journal keeps what was played");
    }
}

#[test]
fn duplicate_names_are_made_distinct_with_a_notice() {
    let output = Lab::new().tournament("", &randoms("aaa"), "--json");
    assert_has(&output.stderr, "Several entrants are called a; one plays as a-3.");
    let result = output.json();
    let names: HashSet<_> = items(&result["standings"]).iter().map(|l| &l["name"]).collect();
    assert_eq!((names.len(), &result["games"]), (3, &json!(6)));
}

#[test]
fn an_entrant_that_does_not_build_or_launch_is_set_aside_and_the_rest_play_on() {
    let lab = Lab::new();
    lab.write("unbuilt/engine.toml", "build = 'false'\nrun = 'true'");
    let declines = r#"./puppet 'start:say={"type":"error","text":"only chess"}' start:mute"#;
    let engines = [("unbuilt", "unbuilt"), ("gone", "./gone"), ("picky", declines), ("c", CRASHER)];
    let engines = engines.map(|(name, run)| engine(name, run)).concat() + &randoms("ab");
    let output = lab.tournament("", &engines, "--json");
    assert_has(&output.stderr, "gone is set aside");
    let result = output.json();
    assert_eq!(column(items(&result["set_aside"]), "name"), json!(["unbuilt", "gone", "picky"]));
    assert_has(result["set_aside"][2]["why"].as_str().unwrap(), "only chess");
    assert_eq!(result["games"], 6);
    assert_has(&lab.run("standings run").exits(0).stdout, "Set aside:\n  unbuilt: ");
}

#[test]
fn a_field_too_small_to_play_is_refused_with_who_was_set_aside() {
    let lab = Lab::new();
    lab.write("t.toml", file("", &(randoms("a") + &engine("gone", "./gone"))));
    assert_has(&lab.run(COMMAND).exits(2).stderr, "Set aside, gone: ");
    assert!(!lab.path("run").exists());
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn a_tournament_is_in_the_sandbox_unless_it_says_otherwise() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    let engines = engine("a", "./puppet") + &randoms("b");
    lab.write("t.toml", file("", &engines).replace("sandbox = false", ""));
    assert_eq!(rows(&lab.run(&format!("{COMMAND} --json")).json(), ["faults"]), json!([[0], [0]]));
    assert!(items(&lab.records()[0]["protections"]).contains(&json!("seccomp")));
}

#[test]
fn a_dry_run_gives_the_games_and_the_hours_and_starts_nothing() {
    let lab = Lab::new();
    let engines = randoms("abcd") + &engine("e", "./puppet launch:pid=launched");
    lab.write("t.toml", file("games = 12", &engines));
    let forecast = lab.run(&format!("{COMMAND} --dry-run --jobs 2 --json")).exits(0).json();
    let moves = forecast["moves_a_game"].as_u64().unwrap().next_multiple_of(2);
    assert!((7..=16).contains(&moves), "{forecast}");
    assert_eq!(forecast["hours"], json!(moves as f64 / 2.0), "120 games at 30 s a move, on 2 jobs");
    let stdout = lab.run(&format!("{COMMAND} --dry-run --jobs 2")).exits(0).stdout;
    assert_has(&stdout, &format!("5 entrants, 120 games, 2 at a time.\nAbout {}.0 h", moves / 2));
    assert!(!lab.path("run").exists() && !lab.path("launched").exists());
}

#[test]
fn a_dry_run_of_a_test_without_a_cap_asks_for_one() {
    let lab = Lab::new();
    lab.write("t.toml", file("sprt = [0, 5]", &randoms("ab")));
    assert_has(&lab.run(&format!("{COMMAND} --dry-run")).exits(2).stderr, "games = N");
}
