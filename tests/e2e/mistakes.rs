//! A mistyped argument is refused with the valid choices, before any game.

use crate::harness::{Lab, assert_has};

#[track_caller]
fn refused(game_and_flags: &str, words: &[&str]) {
    Lab::new().refuses(&format!("{game_and_flags} builtin:random builtin:random"), words);
}

#[test]
fn a_mistyped_game_gets_the_list_of_games() {
    refused("hx", &["hx", "chat-noir, hex, santorini, chess, antichess"]);
    for command in ["games hx", "perft hx 1"] {
        assert_has(&Lab::new().run(command).exits(2).stderr, "chat-noir, hex");
    }
}

#[test]
fn a_mistyped_option_gets_its_choices() {
    refused("hex --set sise=3", &["did you mean size?", "swap (true or false)"]);
    refused("hex --set size=99", &["2 to 26"]);
    refused("hex --set size", &["KEY=VALUE"]);
    refused("santorini --set rules=house", &["course or published"]);
    refused("hex --a colour=red", &["colour", "move_time"]);
    refused("hex --withhold state", &["legal"]);
}

#[test]
fn a_mistyped_duration_gets_its_flag_and_the_units() {
    for flag in ["--move-time", "--clock", "--margin", "--startup"] {
        refused(&format!("hex {flag} 5"), &[flag, "ms, s, m or h"]);
    }
    refused("hex --clock 5s+x", &["60s+1s"]);
    refused("hex --b move_time=soon", &["--b move_time", "250ms"]);
    refused("hex --move-time 0s", &["at least 1ms"]);
}

#[test]
fn a_count_out_of_range_is_refused() {
    refused("hex --games 0", &["from 1"]);
    refused("hex --cores 0", &["--cores", "from 1"]);
    refused("hex --jobs 0", &["--jobs"]);
    refused("hex --set size=2 --opening-moves 4", &["Ask for fewer"]);
}

#[test]
fn a_mistyped_start_gets_a_valid_one() {
    refused("hex --start {}", &["board", r#"{"to_move":"x""#]);
    refused("hex --start {oops", &["not valid JSON", r#"{"to_move":"x""#]);
    refused("chess --start nowhere.fen", &["nowhere.fen", "or a FEN"]);
}

#[test]
fn a_start_that_is_already_over_is_refused() {
    refused("chess --start '7k/5Q2/6K1/8/8/8/8/8 b - - 0 1'", &["already over", "stalemate"]);
}

#[test]
fn a_folder_that_is_no_run_is_refused() {
    for command in ["verify .", "replay . --game 1"] {
        assert_has(&Lab::new().run(command).exits(2).stderr, "has no run.json");
    }
}
