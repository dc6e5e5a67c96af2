//! The bundled engines that search, in a game that they know only by asking.

use serde_json::{Value, json};

use super::examples::{connect_four, reversi};
use super::nim;
use crate::harness::{Lab, assert_has, column, quote};
use crate::tournaments::COMMAND;

const BOUNDED: [&str; 4] =
    ["greedy", "alphabeta --depth 3", "alphabeta --nodes 30", "mcts --nodes 10 --threads 2"];
const UNHURRIED: &str = "--seed 1 --move-time 60s --startup 60s";

/// The records of a match between two bundled engines, called a and b. Nobody may be at fault.
#[track_caller]
fn play(lab: &Lab, game: &str, engines: [&str; 2], flags: &str) -> Vec<Value> {
    let _ = std::fs::remove_dir_all(lab.path("run"));
    let [a, b] = engines.map(|engine| quote(&format!("builtin:{engine}")));
    lab.try_match(&format!("{game} {a} {b} --a name=a --b name=b {flags}")).exits(0);
    let records = lab.records();
    assert!(!records.is_empty());
    records.iter().for_each(|record| assert_eq!(record["faults"], json!([]), "{a}"));
    records
}

/// How many of its `games` the first engine wins.
#[track_caller]
fn wins(lab: &Lab, game: &str, engines: [&str; 2], games: u32) -> usize {
    let records = play(lab, game, engines, &format!("{UNHURRIED} --games {games} --reuse"));
    let is_won = |game: &&Value| game["players"][game["winner"].as_str().unwrap_or("")] == "a";
    records.iter().filter(is_won).count()
}

#[test]
fn a_seed_fixes_every_move_whatever_the_process_played_before() {
    let lab = nim("plain");
    for engine in BOUNDED {
        let moves = |flags| {
            let flags = format!("{UNHURRIED} --games 4 --jobs 1 --set heap=20 {flags}");
            column(&play(&lab, "nim", [engine, "random"], &flags), "moves")
        };
        assert_eq!(moves(""), moves("--reuse"), "{engine}");
    }
}

#[test]
fn each_plays_perfectly_a_game_that_it_can_see_to_the_end() {
    let lab = nim("plain");
    for engine in ["greedy", "alphabeta", "mcts --nodes 200"] {
        // Only taking one of five leaves the opponent no win.
        let flags = format!("{UNHURRIED} --games 4 --set heap=5");
        for record in play(&lab, "nim", [engine, engine], &flags) {
            assert_eq!(json!([record["moves"][0], record["winner"]]), json!(["take1", "left"]));
        }
    }
}

#[test]
fn the_clock_stops_a_search_of_a_game_that_never_ends() {
    let lab = nim("endless");
    for engine in ["alphabeta", "alphabeta --depth 100", "mcts", "mcts --nodes 9000000000"] {
        play(
            &lab,
            "nim",
            [engine, "random"],
            "--games 1 --move-limit 30 --move-time 10ms --margin 2s",
        );
    }
}

#[test]
fn each_declines_when_it_may_not_ask_and_random_does_not_need_to() {
    for engine in ["greedy", "alphabeta", "mcts"] {
        for part in ["ask", "legal"] {
            nim("").refuses(
                &format!("nim builtin:{engine} ./puppet --withhold {part}"),
                &[engine, "declines", "by asking its rules", &format!("withholding {part}")],
            );
        }
    }
    play(&nim(""), "nim", ["random", "random"], "--games 1 --withhold ask");
}

#[test]
fn each_passes_check_and_is_admitted_to_a_tournament() {
    let lab = nim("plain");
    let mut file = "game = 'nim'\nsandbox = false\nmove_time = '30s'\nstartup = '60s'\n".to_owned();
    for (index, engine) in BOUNDED.iter().enumerate() {
        lab.run(&format!("check nim 'builtin:{engine}' --move-time 30s")).exits(0);
        file += &format!("[[engine]]\nname = 'e{index}'\nrun = 'builtin:{engine}'\n");
    }
    lab.write("t.toml", file);
    lab.run(COMMAND).exits(0);
    assert_has(&lab.run("verify run --rules nim").exits(0).stdout, "Verified 12 games");
}

// The engines' own tests measure their strength over more games than these have time for.

#[test]
#[ignore = "needs python3"]
fn each_beats_random_at_connect_four() {
    let lab = connect_four();
    for engine in ["greedy", "alphabeta --depth 3", "mcts --nodes 20"] {
        assert_eq!(wins(&lab, "four", [engine, "random"], 2), 2, "{engine}");
    }
}

#[test]
#[ignore = "needs cc"]
fn mcts_beats_random_at_reversi() {
    assert_eq!(wins(&reversi(), "reversi", ["mcts --nodes 15", "random"], 1), 1);
}
