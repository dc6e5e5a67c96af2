//! The corners of Hex's rules.

use bot_arbiter_games::Seat::{First, Second};
use bot_arbiter_games::Status::ToMove;
use serde_json::json;

use crate::positions::{after, load, problem, refusal, start, won};

#[test]
fn a_chain_runs_along_one_diagonal_and_not_the_other() {
    let status =
        |board| load("hex", json!({}), json!({"to_move": "o", "board": board})).unwrap().status();
    assert_eq!(status(["..x", ".x.", "x.."]), won(First, "connected"));
    assert_eq!(status(["..o", ".o.", "o.."]), won(Second, "connected"));
    assert_eq!(status(["x..", ".x.", "..x"]), ToMove(Second));
}

#[test]
fn one_stone_can_complete_a_chain_that_doubles_back() {
    let board = ["x....", "..xxx", "x.x.x", "xx..x", "....."];
    let state = json!({"to_move": "x", "board": board});
    let position = after(load("hex", json!({}), state.clone()), "e5 d1");
    assert_eq!(position.status(), ToMove(First));
    assert_eq!(after(Ok(position), "a2").status(), won(First, "connected"));
}

#[test]
fn a_swap_mirrors_the_stone_and_is_only_the_second_move() {
    let position = after(start("hex", json!({"size": 3, "swap": true})), "c1 swap");
    assert_eq!(position.state(), json!({"to_move": "x", "board": ["...", "...", "o.."]}));
    assert_eq!(refusal(&after(Ok(position), "b2"), "swap"), "only the second move may be swap");
    let without = after(start("hex", json!({})), "c1");
    assert_eq!(refusal(&without, "swap"), "the option swap is off in this game");
}

#[test]
fn a_cell_may_be_typed_as_the_course_does() {
    for text in ["(2 5)", "( 2  5 )", "(2, 5)", "(2,5)", "(2 , 5)"] {
        assert_eq!(start("hex", json!({})).unwrap().play(text).unwrap(), "c6");
    }
}

#[test]
fn a_refused_move_gets_its_reason() {
    let position = after(start("hex", json!({"size": 2})), "b2");
    assert_eq!(refusal(&position, "b2"), "b2 is taken");
    assert_eq!(refusal(&position, "c1"), "c1 is off the board, which runs from a1 to b2");
    assert_eq!(
        refusal(&position, "(255 255)"),
        "that cell is off the board, which runs from a1 to b2"
    );
    assert_eq!(refusal(&after(Ok(position), "a1 b1"), "a2"), "the game is over (connected)");
}

#[test]
fn a_state_sets_the_size_and_may_leave_out_an_obvious_mover() {
    let position =
        load("hex", json!({"size": 9}), json!({"board": ["x.", ".."], "note": 1})).unwrap();
    assert_eq!((position.status(), &position.options()["size"]), (ToMove(Second), &json!(2)));

    let ambiguous = load("hex", json!({"swap": true}), json!({"board": ["xo", ".."]}));
    assert!(problem(ambiguous).starts_with("to_move is needed"));
}

#[test]
fn a_bad_state_gets_its_reason() {
    let refused = |to_move, board: &[&str]| {
        problem(load("hex", json!({}), json!({"to_move": to_move, "board": board})))
    };
    assert_eq!(refused(Some("x"), &["."]), "the board must have 2 to 26 rows, not 1");
    assert_eq!(refused(Some("x"), &["..", "."]), "the board has 2 rows, but board[1] has 1 cells");
    assert_eq!(refused(Some("x"), &["..", ".X"]), "b2 holds \"X\", which is not one of \".xo\"");
    assert_eq!(refused(Some("y"), &["..", ".."]), "to_move is \"y\", not \"x\" or \"o\"");
    assert_eq!(refused(None, &["..", ".."]), "to_move is null, but the game is not over");
}
