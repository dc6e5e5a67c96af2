//! The corners of Antichess's rules.

use bot_arbiter_games::RulesError;
use bot_arbiter_games::Seat::{First, Second};
use bot_arbiter_games::Status::ToMove;
use serde_json::json;

use crate::positions::{Board, after, drawn, load, problem, refusal, start, won};

fn fen(rules: &str, fen: &str) -> Result<Board, RulesError> {
    load("antichess", json!({"rules": rules}), json!({"fen": fen}))
}

#[test]
fn a_capture_is_compulsory_unless_it_exposes_the_king() {
    let position = after(start("antichess", json!({})), "d2d4 e7e5");
    assert_eq!(refusal(&position, "a2a3"), "a capture is compulsory: d4e5");
    let pinned = fen("mit", "3r3k/8/8/4p3/3P4/8/8/3K4 w - -").unwrap();
    assert!(pinned.legal().contains(&"d4d5".to_owned()));
}

#[test]
fn only_mit_encastle_has_en_passant_which_is_then_compulsory() {
    let moves = "e2e4 a7a5 e4e5 d7d5";
    assert_eq!(
        after(start("antichess", json!({"rules": "mit-encastle"})), moves).legal(),
        ["e5d6"]
    );
    let mit = after(start("antichess", json!({})), moves);
    assert_eq!(refusal(&mit, "e5d6"), "there is no en passant under the mit rules");
}

#[test]
fn mit_drops_the_castling_rights_and_en_passant_of_a_fen() {
    let position = fen("mit", "4k3/8/8/3pP3/8/8/8/4K2R w KQkq d6 0 9").unwrap();
    assert_eq!(position.state()["fen"], "4k3/8/8/3pP3/8/8/8/4K2R w - - 0 9");
    assert_eq!(refusal(&position, "e1g1"), "there is no castling under the mit rules");
}

#[test]
fn a_pawn_always_becomes_a_queen() {
    let mut position = fen("mit", "8/P6k/8/8/8/8/7p/K7 w - -").unwrap();
    assert_eq!(refusal(&position, "a7a8n"), "a pawn always becomes a queen");
    assert_eq!(position.play("a7a8").unwrap(), "a7a8q");
}

#[test]
fn taking_the_last_piece_loses_unless_it_mates() {
    let taken = |text| after(fen("mit", text), "a1a8").status();
    assert_eq!(taken("r6k/8/5K2/8/8/8/8/R7 w - -"), won(Second, "bare_king"));
    assert_eq!(taken("r6k/8/6K1/8/8/8/8/R7 w - -"), won(First, "checkmate"));
    assert!(problem(fen("mit", "7k/8/8/8/8/8/8/K7 w - -")).starts_with("both kings are bare"));
}

#[test]
fn a_stalemated_player_is_skipped_and_the_skip_is_not_counted() {
    let position = after(fen("mit", "7k/5Q2/8/8/p7/P7/8/4K3 b - - 0 1"), "e1e2");
    assert_eq!(position.status(), ToMove(First));
    assert_eq!(position.state()["fen"], "7k/5Q2/8/8/p7/P7/4K3/8 w - - 1 1");
    assert_eq!(after(Ok(position), "e2e1 e1e2 e2e1").status(), drawn("repetition"));

    let both = fen("mit", "5b1k/4p1pP/4P1P1/8/8/1p1p4/pP1P4/K1B5 w - -").unwrap();
    assert_eq!(both.status(), drawn("double_stalemate"));
}

#[test]
fn without_draws_the_counters_run_on_and_never_overflow() {
    let play = |counters: &str| {
        let state = json!({"fen": format!("k7/p7/8/8/8/8/P7/K7 w - - {counters}")});
        after(load("antichess", json!({"draws": false}), state), &"a1b1 a8b8 b1a1 b8a8 ".repeat(3))
    };
    assert_eq!(play("99 70").state()["fen"], "k7/p7/8/8/8/8/P7/K7 w - - 111 76");
    assert_eq!(play("4294967295 4294967295").status(), ToMove(First));
}
