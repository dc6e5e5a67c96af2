//! A game whose rules are a program: everything works as it does in a built-in game.

mod checking;
mod examples;
mod failures;
mod openspiel;
mod opponents;
mod starter_games;

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Lab, assert_has, column, items, puppet, quote, repository, wait_until};
use crate::human::typing;
use crate::site::{Link, serve};
use crate::tournaments::{COMMAND, lasting, randoms};

/// Both take one stone at a time, so left takes the seventh and wins.
const PUPPETS: &str = "nim ./puppet ./puppet --a name=alice --b name=bob --seed 1";

/// A lab whose folder `nim` is a rules program, with a `flaw` that `tests/puppet/nim.rs` lists.
fn nim(flaw: &str) -> Lab {
    let lab = Lab::new();
    write_nim(&lab, "nim", flaw);
    lab
}

fn write_nim(lab: &Lab, folder: &str, flaw: &str) {
    let run = format!("{} nim {flaw}", quote(&lab.path("puppet").to_string_lossy()));
    lab.write(&format!("{folder}/engine.toml"), format!("run = {}\n", json!(run)));
}

impl Link {
    /// Makes the first move that the page offers, and gives it and the game that follows.
    fn make_first_move(&self) -> (Value, Value) {
        let game = || self.game();
        wait_until("a move is offered", || !items(&game()["legal"]).is_empty());
        let (id, offered) = (game()["id"].take(), game()["legal"][0].take());
        self.post("move", json!({"id": id, "ply": 0, "move": offered["move"]}), 200);
        wait_until("the move is made", || game()["moves"][0]["move"] == offered["move"]);
        (offered, game())
    }
}

#[test]
fn a_match_is_played_by_the_programs_rules_and_options() {
    let lab = nim("");
    lab.try_match(&format!("{PUPPETS} --games 2 --set heap=4")).exits(0);
    let records = lab.records();
    assert_eq!(column(&records, "winner"), json!(["right", "right"]));
    assert_eq!(records[1]["players"], json!({"left": "bob", "right": "alice"}));
    let facts = ["game", "options", "reason", "moves"].map(|key| &records[0][key]);
    assert_eq!(json!(facts), json!(["nim", {"heap": 4}, "last_stone", vec!["take1"; 4]]));
}

#[test]
fn a_person_can_type_every_move_that_is_listed() {
    for [one, two, three] in [["B", "b", "(2,5)"], ["help", "moves", "É"]] {
        let lab = nim(&quote(&format!("moves={one}/{two}/{three}")));
        typing(&lab, &format!("{three}\n{two}\n{one}\nRESIGN\n"), "nim human human").exits(0);
        let game = &lab.records()[0];
        assert_eq!(
            (&game["moves"], &game["reason"]),
            (&json!([three, two, one]), &json!("resign"))
        );
    }
}

#[test]
fn a_run_cannot_go_on_under_a_rules_program_that_has_changed() {
    let lab = nim("");
    lab.try_match(PUPPETS).exits(0);
    let original = lab.read("nim/engine.toml");
    lab.write("nim/engine.toml", format!("{original}# edited\n"));
    let refusal = lab.try_match(&format!("{PUPPETS} --games 4")).exits(2).stderr;
    assert_has(&refusal, "the rules program has changed");
    assert!(!refusal.contains("rules_version"), "{refusal}");
    lab.write("nim/engine.toml", original);
    lab.try_match(&format!("{PUPPETS} --games 4")).exits(0);
    assert_eq!(lab.records().len(), 4);
}

/// Every later version must still read the stored run, so it is never regenerated.
#[test]
fn a_stored_run_with_frames_and_openings_is_shown_and_verified() {
    let lab = nim("");
    let stored = quote(&repository("tests/fixtures/rules-and-openings").to_string_lossy());
    let shown = lab.run(&format!("replay {stored} --game 3")).exits(0).stdout;
    assert_has(&shown, "| . . . . . . . |");
    assert_has(&shown, "bob (right) wins: last_stone, after 4 moves");
    let verified = lab.run(&format!("verify {stored} --rules nim")).exits(0).stdout;
    assert_has(&verified, "Verified 3 games");
}

#[test]
fn an_option_that_is_unknown_or_refused_is_the_users_mistake() {
    nim("").refuses(&format!("{PUPPETS} --set size=4"), &["nim has no option size; it has heap"]);
    nim("").refuses(&format!("{PUPPETS} --set heap=99"), &["a heap has 1 to 20 stones"]);
}

#[test]
fn an_engine_is_told_what_it_would_be_in_any_game_and_may_spell_a_move_otherwise() {
    let lab = nim("");
    let three = r#"turn1:say={"type":"move","id":$id,"move":"3"}"#;
    let engine = puppet(&["line:record=heard", three, "turn1:mute"]);
    lab.try_match(&format!("nim {engine} ./puppet --games 1")).exits(0);
    let (start, turn) = (&lab.heard("heard", "start")[0], &lab.heard("heard", "turn")[1]);
    assert_eq!(json!([start["game"], start["you"]]), json!(["nim", "left"]));
    assert_eq!(turn["state"], json!({"heap": 3, "turn": 0, "to_move": "left"}));
    assert_eq!(turn["legal"], json!(["take1", "take2", "take3"]));
    assert_eq!(lab.records()[0]["moves"][0], "take3");
}

#[test]
fn check_passes_a_sound_engine_and_fails_one_that_crashes() {
    let lab = nim("plain");
    lab.run("check nim builtin:random --move-time 30s").exits(0);
    lab.run(&format!("check nim {} --move-time 30s", puppet(&["turn:exit=3"]))).exits(1);
}

#[test]
fn an_observer_hears_each_board_and_the_result() {
    let lab = nim("");
    let observer = puppet(&["line:mute", "line:record=events"]);
    lab.try_match(&format!("{PUPPETS} --games 1 --observer {observer}")).exits(0);
    assert_eq!(column(&lab.heard("events", "board"), "move"), json!(vec!["take1"; 7]));
    assert_eq!(column(&lab.heard("events", "result"), "reason"), json!(["last_stone"]));
}

#[test]
fn shards_of_a_tournament_add_up_to_a_local_run() {
    let lab = Lab::new();
    // The path is from the tournament's file, not from where the command is run.
    write_nim(&lab, "course/rules", "");
    let keys = "game = 'rules'\nseed = 1\nsandbox = false\nmove_time = '30s'\nstartup = '60s'";
    lab.write("course/t.toml", format!("{keys}\n{}", randoms("abc")));
    let command = COMMAND.replace("t.toml", "course/t.toml");
    for flags in ["--prepare", "--shard 2/2", "--shard 1/2"] {
        lab.run(&format!("{command} {flags}")).exits(0);
    }
    let local = lab.run("tournament course/t.toml --out local --json").exits(0).json();
    assert_eq!(local["games"], 6);
    assert_eq!(lasting(lab.run("standings run --json").exits(0).json()), lasting(local));
    assert_has(&lab.run("verify run --rules course/rules").exits(0).stdout, "Verified 6 games");
}

#[test]
fn verify_runs_only_the_rules_that_its_user_gives() {
    let lab = nim("");
    lab.try_match(&format!("{PUPPETS} --games 2")).exits(0);
    assert_has(&lab.run("verify run").exits(2).stderr, "give its rules program with --rules");
    assert_has(&lab.run("verify run --rules nim").exits(0).stdout, "Verified 2 games (14 moves)");
    assert_has(&lab.run("verify run --rules hex").exits(2).stderr, "this is a game of nim");
}

#[test]
fn verify_finds_a_position_that_was_tampered_with() {
    let lab = nim("");
    lab.try_match(&format!("{PUPPETS} --games 1")).exits(0);
    lab.write("run/games.jsonl", lab.read("run/games.jsonl").replace(r#""heap":5"#, r#""heap":4"#));
    let output = lab.run("verify run --rules nim").exits(1);
    assert_has(&output.stdout, "its positions are not those that the rules give");
}

#[test]
fn perft_counts_the_programs_moves() {
    // Of the 27 ways to take three times, four take more than seven stones.
    assert_eq!(nim("").run("perft nim 3").exits(0).stdout, "23\n");
}

#[test]
fn games_shows_what_a_program_says_of_itself() {
    let stdout = nim("").run("games nim").exits(0).stdout;
    for wanted in ["Seats: left, right", "--set heap=7", "take1 take2 take3", "@ @ @ @ @ @ @"] {
        assert_has(&stdout, wanted);
    }
}

#[test]
fn a_run_is_replayed_viewed_and_exported_with_its_rules_program_gone() {
    for flaw in ["", "plain"] {
        let lab = nim(flaw);
        lab.try_match(&format!("{PUPPETS} --games 2")).exits(0);
        fs::remove_dir_all(lab.path("nim")).unwrap();

        let shown = lab.run("replay run --game 1 --stop 5").exits(0).stdout;
        assert_has(&shown, r#"{"heap":3,"turn":0,"to_move":"left"}"#);
        assert_has(&shown, " --stop 5 --rules nim --relative-to ");
        assert_eq!(shown.contains("@ @ @ . . . ."), flaw.is_empty(), "{shown}");
        for flags in ["", "--game 2"] {
            let page = lab.run(&format!("export run --format html --to - {flags}")).exits(0).stdout;
            assert_has(&page, r#""game":"nim","seats":["left","right"]"#);
            assert_has(&page, "take1");
        }
        let game = serve(&lab, "view run").1[0].get("games/2");
        assert_eq!(items(&game["frames"]).len(), 8, "{game}");
    }
}

#[test]
fn a_game_is_put_to_an_engine_again_only_with_its_rules() {
    let lab = nim("");
    lab.try_match(&format!("{PUPPETS} --games 1")).exits(0);
    assert_has(&lab.run("replay run --game 1 ./puppet").exits(2).stderr, "--rules PATH");
    let output = lab.run("replay run --game 1 ./puppet --rules nim").exits(0);
    assert_has(&output.stdout, "Turns answered: 4");
}

#[test]
fn a_run_is_continued_only_under_the_same_rules() {
    let lab = nim("");
    lab.try_match(&format!("{PUPPETS} --games 2")).exits(0);
    lab.try_match(&format!("{PUPPETS} --games 4")).exits(0);
    write_nim(&lab, "nim", "plain");
    assert_has(&lab.try_match(&format!("{PUPPETS} --games 6")).exits(2).stderr, "rules");
    assert_eq!(lab.records().len(), 4);
}

#[test]
fn a_game_with_no_picture_is_offered_in_the_browser_and_played_from_a_list() {
    let lab = nim("plain");
    let (_server, links) = serve(&lab, "play nim human human");
    let site = &links[0];
    let offered = &site.get("setup")["games"][0];
    assert_eq!(json!([offered["name"], offered["options"][0]["default"]]), json!(["nim", "7"]));
    let (_, game) = site.make_first_move();
    assert_eq!(json!([game["frame"]["picture"], game["frame"]["state"]["heap"]]), json!([null, 6]));
}

#[test]
fn a_change_to_the_rules_names_its_file_and_a_change_to_their_documents_is_none() {
    let lab = nim("");
    lab.write("nim/data/table.txt", "1");
    lab.try_match(&format!("{PUPPETS} --games 1")).exits(0);
    lab.write("nim/README.md", "Take stones.");
    assert_eq!(lab.run("verify run --rules nim").exits(0).stderr, "");
    assert_eq!(lab.try_match(&format!("{PUPPETS} --games 2 --json")).exits(0).json()["played"], 1);
    lab.write("nim/data/table.txt", "2");
    assert_has(&lab.try_match(PUPPETS).exits(2).stderr, "were played (data/table.txt)");
}
