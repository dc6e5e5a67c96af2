//! What a person is told beyond the pieces: marks, notes, prompts and notation.

use bot_arbiter_games::{Mark, Picture};
use serde_json::json;

use crate::positions::{Board, after, load, start};

fn marked(position: &Board, mark: Mark) -> Vec<String> {
    let cells = position.picture().unwrap().cells.into_iter();
    cells.filter(|cell| cell.mark == Some(mark)).map(|cell| cell.name).collect()
}

#[test]
fn chess_is_written_in_san_and_shows_a_check() {
    let mut position = start("chess", json!({})).unwrap();
    let mut write = |text| (position.notation(text).unwrap(), position.play(text).unwrap()).0;
    let moves = ["e2e4", "d7d5", "g1f3", "d5e4", "f1b5", "c7c6", "e1g1"].map(&mut write);
    assert_eq!(moves, ["e4", "d5", "Nf3", "dxe4", "Bb5+", "c6", "O-O"]);

    let checked = after(start("chess", json!({})), "e2e4 d7d5 f1b5");
    assert_eq!(marked(&checked, Mark::Check), ["e8"]);
    assert_eq!(checked.picture().unwrap().note.unwrap(), "Black is in check");
    let mated = after(start("chess", json!({})), "f2f3 e7e5 g2g4 d8h4");
    assert_eq!(
        (marked(&mated, Mark::Check), mated.picture().unwrap().note),
        (vec!["e1".into()], None)
    );
}

#[test]
fn antichess_marks_who_must_capture_and_tells_of_a_skipped_turn() {
    let position = after(start("antichess", json!({})), "e2e4 d7d5");
    assert_eq!(marked(&position, Mark::MustMove), ["e4"]);
    assert_eq!(position.picture().unwrap().prompts[0], "You must capture");

    let state = json!({"fen": "7k/7p/7P/8/2B5/8/8/Rn2K3 w - - 0 40"});
    let before = load("antichess", json!({}), state).unwrap();
    assert_eq!(before.picture().unwrap().note, None);
    let note = after(Ok(before), "a1b1").picture().unwrap().note;
    assert_eq!(note.unwrap(), "Black has no move, so White moves again");
}

#[test]
fn a_win_at_hex_marks_a_shortest_chain_and_no_other_stone() {
    let state = json!({"board": ["ox.x", "oxx.", "xo..", "x.oo"]});
    assert_eq!(
        marked(&load("hex", json!({}), state).unwrap(), Mark::Win),
        ["b1", "b2", "a3", "a4"]
    );
    assert!(marked(&after(start("hex", json!({})), "a1 b1"), Mark::Win).is_empty());
}

#[test]
fn santorini_names_each_step() {
    let placing = start("santorini", json!({})).unwrap();
    assert_eq!(placing.picture().unwrap().prompts, ["Place a worker"]);
    assert_eq!(after(Ok(placing), "a1 e5 a5 e1").picture().unwrap().prompts[2], "Build beside it");
}

#[test]
fn the_rules_of_every_game_open_with_its_aim() {
    for game in bot_arbiter_games::all() {
        let first = game.rules.split("\n\n").next().unwrap();
        assert!(first.contains("aim") && !first.contains('('), "{first}");
    }
}

#[test]
fn a_mark_or_a_note_of_another_kind_is_ignored() {
    let cell = json!({"name": "a", "column": 0, "row": 0, "mark": "X"});
    let picture = json!({"cells": [cell], "note": 7, "prompts": {}});
    let picture: Picture = serde_json::from_value(picture).unwrap();
    assert_eq!((picture.cells[0].mark, picture.note, picture.prompts), (None, None, vec![]));
}
