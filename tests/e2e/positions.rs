//! Asking about one position with `legal`, `apply` and `perft`, and reaching it with `--from`.

use serde_json::{Value, json};

use crate::harness::{Lab, assert_has, items, puppet};

/// Both sides' knights go out and back. One more move, f6g8, is a draw by repetition.
const SHUFFLE: &str = "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1";

#[test]
fn legal_lists_the_moves_of_a_position_one_to_a_line() {
    let lab = Lab::new();
    assert_eq!(lab.run("legal hex B1 --set size=2").exits(0).stdout, "a1\na2\nb2\n");
    let cornered = lab.run("legal chess --start '7k/8/8/8/8/8/8/K5R1 b - - 0 1'").exits(0);
    assert_eq!(cornered.stdout, "h8h7\n");
}

#[test]
fn a_finished_position_has_no_legal_moves_and_says_why() {
    let output = Lab::new().run("legal hex a1 b1 a2 --set size=2").exits(0);
    assert_eq!(output.stdout, "");
    assert_has(&output.stderr, "x wins: connected");
}

#[test]
fn apply_shows_the_board_the_state_and_who_moves() {
    let stdout = Lab::new().run("apply hex b2 --set size=3").exits(0).stdout;
    assert_has(&stdout, "/ . x . /");
    assert_has(&stdout, "\n{\"to_move\":\"o\",\"board\":[\"...\",\".x.\",\"...\"]}\no to move\n");
}

#[test]
fn apply_gives_canonical_moves_and_the_result_as_json() {
    let mated = Lab::new().run("apply chess f2-f3 E7E5 g2g4 d8h4 --json").exits(0).json();
    assert_eq!(mated["moves"], json!(["f2f3", "e7e5", "g2g4", "d8h4"]));
    assert_eq!([&mated["winner"], &mated["reason"]], ["black", "checkmate"]);
    assert_eq!((&mated["to_move"], &mated["legal"]), (&Value::Null, &json!([])));
}

#[test]
fn in_every_game_the_state_from_apply_is_a_start_with_the_same_moves() {
    let lab = Lab::new();
    for game in ["chat-noir", "hex", "santorini", "chess", "antichess"] {
        let first = lab.run(&format!("legal {game} --json")).exits(0).json()["legal"][0].clone();
        let after = lab.run(&format!("apply {game} {first} --json")).exits(0).json();
        lab.write("state.json", after["state"].to_string());
        let loaded = lab.run(&format!("legal {game} --start state.json --json")).exits(0).json();
        assert!(!items(&after["legal"]).is_empty(), "{game}");
        assert_eq!(loaded["legal"], after["legal"], "{game}");
    }
}

#[test]
fn an_illegal_move_is_refused_with_its_number_and_reason() {
    for command in ["legal hex", "apply hex", "perft hex 1"] {
        let output = Lab::new().run(&format!("{command} b2 a1 b2")).exits(2);
        assert_has(&output.stderr, "move 3 (b2) is illegal: b2 is taken");
        assert_eq!(output.stdout, "");
    }
}

#[test]
fn perft_splits_by_first_move_and_ends_with_the_total() {
    let lab = Lab::new();
    let stdout = lab.run("perft chess 3 --split").exits(0).stdout;
    assert!(stdout.starts_with("a2a3: 380\na2a4: 420\n"), "{stdout}");
    assert_eq!((stdout.lines().count(), stdout.lines().last()), (21, Some("8902")));
    let counts = lab.run("perft chess 3 --split --json").exits(0).json();
    assert_eq!([&counts["split"]["e2e4"], &counts["total"]], [600, 8902]);
    assert_eq!(lab.run("perft chess 2 e2e4").exits(0).stdout, "600\n");
    assert_eq!(lab.run("perft chess 0 --split").exits(0).stdout, "1\n");
}

#[test]
fn a_split_counts_on_through_a_draw_and_never_gives_another_total() {
    let lab = Lab::new();
    let split = lab.run(&format!("perft chess 2 {SHUFFLE} --split --json")).exits(0).json();
    assert_eq!(split["split"]["f6g8"], 20);
    let whole = lab.run(&format!("perft chess 2 {SHUFFLE} --json")).exits(0).json();
    assert_eq!(split["total"], whole["total"]);
}

#[test]
fn a_position_that_is_already_drawn_is_split_like_any_other() {
    let lab = Lab::new();
    let split = |place: &str| lab.run(&format!("perft chess 3 {place} --split")).exits(0).stdout;
    assert_eq!(split(&format!("{SHUFFLE} f6g8")), split(""));
    let rook = |clock| format!("--start '7k/8/8/8/8/8/8/KR6 w - - {clock} 90'");
    assert_eq!(split(&rook(100)), split(&rook(0)));
    let bare_kings = "--start '7k/8/8/8/8/8/8/K7 w - - 0 1'";
    assert_eq!(split(bare_kings), "a1a2: 15\na1b1: 15\na1b2: 24\n54\n");
    assert_eq!(split("f2f3 e7e5 g2g4 d8h4"), "0\n");
}

#[test]
fn from_gives_the_position_in_which_a_move_was_chosen() {
    let lab = Lab::new();
    lab.duel(&[], "--set swap=true");
    let record = &lab.records()[1];
    let moves = items(&record["moves"]);
    for (place, plies) in [("run:2:1", 0), ("run:2:3", 2), ("run:2", moves.len() - 1)] {
        let position = lab.run(&format!("legal hex --from {place} --json")).exits(0).json();
        assert_eq!(items(&position["moves"]), &moves[..plies]);
        assert_eq!(position["options"], record["options"]);
        assert!(items(&position["legal"]).contains(&moves[plies]));
    }
    assert_eq!(lab.run("perft hex 2 --from run:2:1").exits(0).stdout, "81\n");
}

#[test]
fn from_goes_by_default_to_the_move_that_was_forfeited_whatever_the_folder_is_called() {
    let lab = Lab::new();
    lab.duel(&["turn2:exit=3"], "--games 1");
    std::fs::rename(lab.path("run"), lab.path("at 10:30")).unwrap();
    let position = lab.run("apply hex --from 'at 10:30:1' --json").exits(0).json();
    assert_eq!((items(&position["moves"]).len(), &position["to_move"]), (2, &json!("x")));
    lab.run("apply hex --from 'at 10:30:1:3'").exits(0);
}

#[test]
fn a_match_from_a_record_forces_the_earlier_moves_and_remembers_repetitions() {
    let lab = Lab::new();
    lab.write("openings", SHUFFLE);
    lab.run("match chess ./puppet ./puppet --openings openings --move-limit 8 --out old").exits(0);
    let repeater = puppet(&[r#"turn:say={"type":"move","id":$id,"move":"f6g8"}"#, "turn:mute"]);
    lab.play(&format!("chess {repeater} {repeater} --from old:1:8"));
    assert_eq!(lab.records().len(), 2);
    for record in lab.records() {
        assert_eq!((&record["forced"], &record["reason"]), (&json!(7), &json!("repetition")));
    }
}

#[test]
fn a_match_from_a_record_keeps_its_random_start_and_its_options() {
    let lab = Lab::new();
    lab.play("chat-noir ./puppet ./puppet --set size=7 --set blocked=3 --seed 1 --games 1");
    let old = lab.records().remove(0);
    std::fs::rename(lab.path("run"), lab.path("old")).unwrap();
    lab.play("chat-noir ./puppet ./puppet --from old:1:2 --seed 2 --games 1");
    let new = lab.records().remove(0);
    for pointer in ["/start", "/options", "/moves/0"] {
        assert_eq!(new.pointer(pointer), old.pointer(pointer));
    }
}

#[test]
fn a_place_that_no_record_has_is_refused() {
    let lab = Lab::new();
    lab.duel(&["turn2:exit=3"], "--games 1");
    for (arguments, complaint) in [
        ("legal hex --from run", "a game's number"),
        ("legal hex --from run:1:x", "a game's number"),
        ("legal hex --from nowhere:1", "has no run.json"),
        ("legal hex --from run:2", "games 1 to 1"),
        ("legal hex --from run:1:0", "moves 1 to 3"),
        ("legal hex --from run:1:4", "moves 1 to 3"),
        ("legal chess --from run:1", "a game of hex, not of chess"),
        ("legal hex --from run:1 --set size=5", "cannot be used with"),
        ("legal hex --from run:1 --start {}", "cannot be used with"),
        ("match hex ./puppet ./puppet --from run:1 --openings file", "Give one"),
    ] {
        assert_has(&lab.run(arguments).exits(2).stderr, complaint);
    }
}
