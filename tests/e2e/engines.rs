//! The bundled engines that think, as child processes in every game.

use bot_arbiter_games::{Options, find};
use serde_json::{Value, json};

use crate::harness::{Lab, assert_has, column, items, json_lines, quote};

const GAMES: [&str; 5] = ["chat-noir", "hex", "santorini", "chess", "antichess"];
/// The engines, each with a limit on its work, so that its moves do not depend on the clock.
const BOUNDED: [&str; 4] =
    ["greedy", "alphabeta --depth 2", "alphabeta --nodes 400", "mcts --nodes 100"];

/// The records of a match between `builtin:ENGINE`, called bot, and `builtin:random`. Nobody may
/// be at fault.
#[track_caller]
fn play(game: &str, engine: &str, flags: &str) -> Vec<Value> {
    let (lab, bot) = (Lab::new(), quote(&format!("builtin:{engine}")));
    lab.play(&format!("{game} {bot} builtin:random --a name=bot --jobs 1 {flags}"));
    let records = lab.records();
    assert!(!records.is_empty());
    for record in &records {
        assert_eq!(record["faults"], json!([]), "{engine} in {game}");
    }
    records
}

/// The microseconds of each of the bot's moves in a game that it began, whose turns alternate.
fn bots_times(record: &Value) -> Vec<u64> {
    items(&record["times_us"]).iter().step_by(2).map(|time| time.as_u64().unwrap()).collect()
}

#[test]
fn a_seed_fixes_every_move_whatever_the_process_played_before() {
    for game in GAMES {
        for engine in BOUNDED {
            let moves = |flags| {
                let flags = format!("--seed 5 --games 2 --move-limit 12 {flags}");
                column(&play(game, engine, &flags), "moves")
            };
            assert_eq!(moves(""), moves("--reuse"), "{engine} in {game}");
        }
    }
}

#[test]
fn each_reports_its_search_and_a_legal_line_that_begins_with_its_move() {
    for game in GAMES {
        for engine in BOUNDED {
            let mut position = find(game).unwrap().start(&Options::new(), 1).unwrap();
            let state = position.state();
            let start = json!({
                "type": "start", "protocol": 1, "game": game, "options": position.options(),
                "you": state["to_move"], "seed": 1, "limits": {}, "state": state,
            });
            let turn = json!({"type": "turn", "id": 1, "ply": 0, "played": []});
            let lab = Lab::new();
            lab.write("requests", format!("{start}\n{turn}\n"));
            let mut command = lab.command(&format!("engine {engine}"));
            command.stdin(std::fs::File::open(lab.path("requests")).unwrap());
            let replies = json_lines(&lab.start(&mut command).finish().exits(0).stdout);

            let [.., info, reply] = &replies[..] else { panic!("{engine} said {replies:?}") };
            let is_positive = |field: &str| info[field].as_u64().is_some_and(|count| count > 0);
            assert!(is_positive("depth") && is_positive("nodes"), "{engine} in {game}: {info}");
            assert!(info["score"].is_number(), "{engine} in {game}: {info}");
            assert_eq!(info["pv"][0], reply["move"], "{engine} in {game}");
            for text in items(&info["pv"]) {
                position.play(text.as_str().unwrap()).unwrap();
            }
        }
    }
}

/// The wide margin keeps the machine's speed out of this test. The engines' unit tests check,
/// without timing anything, that a search gets 7 ms of the 10 and stops when they are spent.
#[test]
fn each_plays_legal_moves_in_every_game_when_its_search_is_cut_short() {
    for game in GAMES.into_iter().chain(["hex --set size=26"]) {
        for engine in ["greedy", "alphabeta", "alphabeta --threads 2", "mcts", "mcts --threads 2"] {
            let flags = "--seed 1 --games 1 --move-limit 24 --move-time 10ms --margin 500ms";
            play(game, engine, flags);
        }
    }
}

#[test]
fn the_clock_stops_a_search_whose_own_limit_is_out_of_reach() {
    for engine in
        ["alphabeta --depth 100", "alphabeta --nodes 9000000000", "mcts --nodes 9000000000"]
    {
        play("hex", engine, "--seed 1 --games 1 --move-limit 8 --move-time 10ms --margin 500ms");
    }
}

#[test]
fn a_short_game_clock_is_used_and_lasts_the_game() {
    for engine in ["alphabeta", "mcts"] {
        let flags = "--seed 1 --games 1 --set size=19 --clock 1s --margin 500ms";
        let times = bots_times(&play("hex", engine, flags)[0]);
        assert!(
            times.iter().any(|&time| time > 3_000) && times.len() >= 19,
            "{engine} took {times:?}"
        );
    }
}

#[test]
fn alphabeta_beats_random_from_either_seat() {
    for game in ["hex --set size=7", "santorini", "chess", "antichess"] {
        for record in play(game, "alphabeta --nodes 2000", "--seed 1 --games 2") {
            let winner = record["winner"].as_str().unwrap_or_default();
            assert_eq!(record["players"][winner], "bot", "{record}");
        }
    }
}

#[test]
fn an_argument_out_of_range_is_refused_by_name() {
    for (argument, value) in [("--depth", 0), ("--depth", 101), ("--threads", 0), ("--hash", 0)] {
        let output = Lab::new()
            .try_match(&format!("hex 'builtin:alphabeta {argument} {value}' builtin:random"));
        assert_has(&output.exits(2).stderr, argument);
    }
}
