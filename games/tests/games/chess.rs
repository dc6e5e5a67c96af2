//! The corners of Chess's rules, and of FEN and EPD.

use bot_arbiter_games::Seat::{First, Second};
use bot_arbiter_games::Status::ToMove;
use bot_arbiter_games::{RulesError, find};
use serde_json::json;

use crate::positions::{Board, after, drawn, load, problem, refusal, start, won};

const CASTLES: &str = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1";

fn fen(fen: &str) -> Result<Board, RulesError> {
    load("chess", json!({}), json!({"fen": fen}))
}

#[test]
fn castling_is_the_kings_two_steps_and_a_rook_on_e1_does_not_castle() {
    assert_eq!(
        after(fen(CASTLES), "e1g1 e8c8").state()["fen"],
        "2kr3r/8/8/8/8/8/8/R4RK1 w - - 2 2"
    );
    let rook = after(fen("7k/8/8/8/8/8/8/K3R3 w - - 0 1"), "e1g1");
    assert_eq!(rook.state()["fen"], "7k/8/8/8/8/8/8/K5R1 b - - 1 1");
}

#[test]
fn a_fen_names_en_passant_only_when_the_capture_is_legal() {
    let square = |text| after(fen(text), "e2e4").state()["fen"].as_str().unwrap().contains("e3");
    assert!(square("3k4/8/8/8/3p4/8/4P3/4K3 w - - 0 1"));
    assert!(!square("3k4/8/8/8/3p4/8/4P3/3RK3 w - - 0 1"), "the pawn is pinned");
    assert!(!square("3k4/8/8/8/3n4/8/4P3/4K3 w - - 0 1"));
}

#[test]
fn a_double_step_that_cannot_be_taken_counts_towards_repetition() {
    let twice = after(start("chess", json!({})), "e2e4 g8f6 g1f3 f6g8 f3g1 g8f6 g1f3 f6g8");
    assert_eq!(twice.status(), ToMove(First));
    assert_eq!(after(Ok(twice), "f3g1").status(), drawn("repetition"));
}

#[test]
fn mate_outranks_the_fifty_moves() {
    let last_chance = "7k/8/6K1/8/8/8/8/R7 w - - 99 80";
    assert_eq!(after(fen(last_chance), "a1a8").status(), won(First, "checkmate"));
    assert_eq!(after(fen(last_chance), "a1a7").status(), drawn("fifty_moves"));
}

#[test]
fn material_is_insufficient_only_as_listed() {
    let status = |rank| fen(&format!("7k/8/8/8/{rank}/8/8/7K b - -")).unwrap().status();
    for rank in ["8", "N7", "b7", "B1b5"] {
        assert_eq!(status(rank), drawn("insufficient_material"), "{rank}");
    }
    for rank in ["NN6", "Nn6", "Bb6", "Bn6", "P7"] {
        assert_eq!(status(rank), ToMove(Second), "{rank}");
    }
}

#[test]
fn a_refused_move_gets_its_reason() {
    let position = fen("4kr2/1P6/8/b7/8/8/3N3P/RN2K2R w KQ - 0 1").unwrap();
    for (text, reason) in [
        ("e4e5", "there is no piece on e4"),
        ("a5b4", "the bishop on a5 is black's, and white is to move"),
        ("h2h5", "the pawn on h2 cannot move to h5"),
        ("a1a7", "the rook on a1 cannot move to a7: a piece is in the way"),
        ("h1h2", "white's own piece is on h2"),
        ("d2f3", "it puts white's king in check"),
        ("b7b8", "the pawn needs a promotion piece (q, r, b or n), as in b7b8q"),
        ("h2h3q", "only a pawn that reaches the last rank is promoted"),
        ("e1h1", "castling is spelled e1g1"),
        ("e1g1", "the king cannot castle out of, through or into check"),
        ("e1c1", "castling needs the squares between e1 and a1 to be empty"),
        ("O-O", "a move is two squares, such as e2e4, e7e8q to promote or e1g1 to castle"),
    ] {
        assert_eq!(refusal(&position, text), reason);
    }
    let checked = after(fen(CASTLES), "a1a8");
    assert_eq!(refusal(&checked, "h8h1"), "it leaves black's king in check");
    assert_eq!(refusal(&checked, "e8c8"), "black has no right to castle on that side");
}

#[test]
fn a_bad_fen_gets_its_reason() {
    for (text, reason) in [
        ("k7/8/8/8/8/8/8/K7", "a FEN needs the pieces"),
        ("k7/8/8/8/8/8/K7 w - -", "the FEN has 7 ranks"),
        ("k8/8/8/8/8/8/8/K7 w - -", "rank 8 has 9 squares"),
        ("k7/8/8/8/8/8/8/X7 w - -", "rank 1 has \"X\""),
        ("8/8/8/8/8/8/8/K7 w - -", "black has 0 kings"),
        ("k7/8/8/8/8/NNNNNNNN/NNNNNNNN/K7 w - -", "white has 17 pieces"),
        ("k7/8/8/8/8/P7/PPPPPPPP/K7 w - -", "white has 9 pawns"),
        ("k7/8/8/8/8/8/8/K6P w - -", "a pawn cannot stand on h1"),
        ("8/8/8/8/8/8/8/Kk6 w - -", "the kings are next to each other"),
        ("k7/8/8/8/8/8/8/RK6 w - -", "black is in check, but white is to move"),
        ("k6R/8/8/8/8/8/8/RK5B b - -", "black is in check from more than two"),
        ("k7/8/8/8/8/8/8/3K3R w K -", "the castling right K needs white's king on e1"),
        ("k7/8/8/8/8/8/8/4K2R w KK -", "castling is \"KK\""),
        ("k7/8/8/8/8/8/8/K7 w - e6", "the en passant square is not one"),
        ("k7/8/8/8/8/8/8/K7 w - - -1 1", "the halfmove clock is \"-1\""),
    ] {
        let problem = problem(fen(text));
        assert!(problem.starts_with(reason), "{text}: {problem}");
    }
}

#[test]
fn the_other_fields_must_agree_with_the_fen() {
    let with = |field: &str, value| {
        problem(load("chess", json!({}), json!({"fen": CASTLES, field: value})))
    };
    assert_eq!(with("to_move", json!("black")), "to_move is black, but fen has white to move");
    assert_eq!(with("to_move", json!(null)), "to_move is null, but the game is not over");
    assert!(with("board", json!(["........"])).starts_with("board disagrees with fen"));
}

#[test]
fn a_position_is_read_from_fen_or_epd() {
    let rules = find("chess").unwrap();
    let four = "r3k2r/8/8/8/8/8/8/R3K2R b KQkq -";
    for (rest, counters) in [
        ("", "0 1"),
        (";", "0 1"),
        (" 7", "7 1"),
        (" 7 30\r\n", "7 30"),
        (" 7 30 ;D1 26 ;D2 568", "7 30"),
        (" bm O-O; id \"a; hmvc 9; b\";", "0 1"),
        (" hmvc 12; c0 \"x\"; fmvn 40;", "12 40"),
    ] {
        let state = rules.state_from_notation(&format!("{four}{rest}")).unwrap();
        assert_eq!(state, json!({"fen": format!("{four} {counters}")}));
    }
    for text in
        ["e2e4 e7e5", "openings/a.json", "/a/b/c/d/start.json", "{\"fen\":\"8/8/8/8/8\"}", ""]
    {
        assert_eq!(rules.state_from_notation(text), None, "{text}");
    }
}
