//! The corners of Santorini's rules, and the course's format.

use bot_arbiter_games::RulesError;
use bot_arbiter_games::Seat::{First, Second};
use bot_arbiter_games::Status::ToMove;
use bot_arbiter_games::santorini::course;
use serde_json::json;

use crate::positions::{Board, after, load, problem, refusal, start, won};

const NAMES: [&str; 2] = ["alice", "bob"];

#[rustfmt::skip]
const HILLS: [[u8; 5]; 5] = [
    [2, 3, 0, 0, 0],
    [4, 1, 0, 0, 0],
    [0, 0, 0, 0, 0],
    [0, 0, 0, 2, 2],
    [0, 0, 0, 2, 0],
];

fn position(heights: [[u8; 5]; 5], first: &[&str], second: &[&str]) -> Result<Board, RulesError> {
    let workers = json!({"first": first, "second": second});
    let state = json!({"to_move": "first", "heights": heights, "workers": workers});
    load("santorini", json!({"rules": "published"}), state)
}

fn hills() -> Result<Board, RulesError> {
    position(HILLS, &["a1", "c3"], &["c2", "e5"])
}

#[test]
fn each_rule_set_has_its_order_of_placement() {
    for (rules, first) in [("course", ["a1", "c1"]), ("published", ["a1", "b1"])] {
        let placed = after(start("santorini", json!({"rules": rules})), "a1 b1 c1 d1");
        assert_eq!(placed.state()["workers"]["first"], json!(first));
        assert_eq!(placed.status(), ToMove(First));
    }
}

#[test]
fn a_climb_wins_and_is_recorded_without_its_build() {
    let mut position = hills().unwrap();
    assert_eq!(
        refusal(&position, "a1-b1-a2"),
        "a worker cannot build there: a2 has a dome (level 4)"
    );
    assert_eq!(position.play("a1-b1-c1").unwrap(), "a1-b1");
    assert_eq!(position.status(), won(First, "climbed"));
    assert_eq!(position.state()["heights"], json!(HILLS));
}

#[test]
fn a_player_with_no_turn_loses_and_the_state_says_so_whatever_was_built() {
    for spare in [0, 1] {
        let mut heights = HILLS;
        heights[0][4] = spare;
        heights[1] = [4, 4, 0, 0, 0];
        heights[0][0] = 0;
        let end = after(position(heights, &["c3", "a5"], &["a1", "e5"]), "a5-a4-a5");
        assert_eq!(end.status(), won(First, "blocked"));
        let again = load("santorini", json!(end.options()), end.state()).unwrap();
        assert_eq!(again.status(), end.status());
    }
}

#[test]
fn a_refused_move_gets_its_reason() {
    let position = hills().unwrap();
    for (text, reason) in [
        ("c2-c1-c2", "first has no worker on c2"),
        ("c3-c5-c4", "c5 is not next to c3"),
        ("c3-c2-c1", "a worker cannot step there: c2 has a worker"),
        ("c3-d4-c3", "d4 is too high: level 2, from level 0"),
        ("c3-b3-b3", "b3 is not next to b3"),
        ("c3-b3", "a step that does not win needs a build, such as c3-b3-c3"),
        ("b3", "a turn is from, to and build, such as c3-d4-d5"),
    ] {
        assert_eq!(refusal(&position, text), reason);
    }
    let placing = after(start("santorini", json!({})), "a1");
    assert_eq!(placing.status(), ToMove(Second));
    assert_eq!(refusal(&placing, "a1"), "a worker cannot be placed there: a1 has a worker");
}

#[test]
fn a_bad_state_gets_its_reason() {
    let flat = [[0; 5]; 5];
    for (position, reason) in [
        (position(flat, &["a1", "a1"], &[]), "workers.first: a1 has a worker"),
        (
            position(flat, &["a1"], &["b1"]),
            "workers are placed in the order first, first, second, second",
        ),
        (position(flat, &["a1", "b1"], &[]), "to_move must be second, who places next"),
        (position(HILLS, &[], &[]), "nothing is built until all four workers are placed"),
        (position([[5; 5]; 5], &[], &[]), "a1 has height 5: heights run from 0 to 4"),
    ] {
        assert_eq!(problem(position), reason);
    }
    assert!(
        problem(load("santorini", json!({}), hills().unwrap().state())).contains("rules=published")
    );
}

#[test]
fn the_course_board_names_each_worker_on_its_height() {
    let expected = json!([
        ["2alice1", 3, 0, 0, 0],
        [4, 1, "0bob1", 0, 0],
        [0, 0, "0alice2", 0, 0],
        [0, 0, 0, 2, 2],
        [0, 0, 0, 2, "0bob2"],
    ]);
    assert_eq!(course::board(&hills().unwrap().state(), NAMES), Some(expected));
    assert_eq!(
        course::board(&after(start("santorini", json!({})), "a1 b1 c1").state(), NAMES),
        None
    );
}

#[test]
fn a_course_action_sees_the_build_from_the_new_cell() {
    let action = |text| course::action(&hills().unwrap().state(), text, NAMES);
    assert_eq!(action("c3-b4-b3"), Some(json!(["alice2", "WEST", "SOUTH", "PUT", "NORTH"])));
    assert_eq!(action("a1-b1"), Some(json!(["alice1", "EAST", "PUT"])));
    assert_eq!(action("c3"), None);
}
