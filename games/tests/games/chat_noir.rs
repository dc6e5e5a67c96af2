//! The corners of Chat Noir's rules.

use bot_arbiter_games::Status::ToMove;
use bot_arbiter_games::chat_noir::{CAT, KEEPER};
use bot_arbiter_games::{RulesError, find};
use serde_json::json;

use crate::positions::{Board, after, load, options, problem, refusal, won};

const OPEN: [&str; 5] = ["-....", ".....", ".....", ".....", "-...."];

fn position(to_move: &str, cat: &str, board: [&str; 5]) -> Result<Board, RulesError> {
    // More than this board could hold: the option does not bind a state.
    let options = json!({"blocked": 100});
    load("chat-noir", options, json!({"to_move": to_move, "cat": cat, "board": board}))
}

#[test]
fn the_neighbours_depend_on_the_row() {
    assert_eq!(position("cat", "c3", OPEN).unwrap().legal(), ["b2", "c2", "b3", "d3", "b4", "c4"]);
    assert_eq!(position("cat", "c2", OPEN).unwrap().legal(), ["c1", "d1", "b2", "d2", "c3", "d3"]);
    assert_eq!(after(position("cat", "c2", OPEN), "d1").status(), won(CAT, "escaped"));
}

#[test]
fn a_walled_in_cat_plays_on_until_it_has_no_step() {
    let walled = after(position("cat", "c3", ["-####", "#####", "##..#", "#####", "-####"]), "d3");
    assert_eq!(walled.status(), ToMove(KEEPER));
    assert_eq!(after(Ok(walled), "c3").status(), won(KEEPER, "trapped"));
}

#[test]
fn a_start_blocks_as_many_cells_as_asked_and_leaves_the_cat_a_step() {
    let rules = find("chat-noir").unwrap();
    for seed in 0..50 {
        let position = rules.start(&options(json!({"size": 5, "blocked": 21})), seed).unwrap();
        assert_eq!(position.state().to_string().matches('#').count(), 21);
        assert_eq!(position.status(), ToMove(KEEPER));
    }
}

#[test]
fn a_seed_keeps_its_start_from_one_version_to_the_next() {
    let position = find("chat-noir").unwrap().start(&options(json!({"size": 5})), 42).unwrap();
    assert_eq!(position.state()["board"], json!(["-....", ".##..", "...#.", "..#.#", "-..#."]));
}

#[test]
fn a_refused_move_gets_its_reason() {
    let position = after(position("keeper", "c3", OPEN), "b3");
    assert_eq!(refusal(&position, "b3"), "b3 is blocked");
    assert_eq!(refusal(&position, "c3"), "the cat is on c3");
    assert_eq!(refusal(&position, "d2"), "d2 is not next to the cat, which is on c3");
    assert_eq!(refusal(&position, "a5"), "there is no cell a5: that corner is missing");
}

#[test]
fn a_bad_state_gets_its_reason() {
    assert_eq!(problem(position("cat", "a1", OPEN)), "the cat is on a1, which is not a free cell");
    assert!(problem(position("cat", "f1", OPEN)).starts_with("cat: f1 is off the board"));
    assert_eq!(problem(position("cat", "c3", ["....."; 5])), "a1 is no cell: write \"-\" there");
    assert_eq!(problem(position("cat", "c3", ["-...."; 5])), "a2 is a cell, so it cannot be \"-\"");
    let unsaid = load("chat-noir", json!({}), json!({"cat": "c3", "board": OPEN}));
    assert!(problem(unsaid).starts_with("to_move is needed"));
}
