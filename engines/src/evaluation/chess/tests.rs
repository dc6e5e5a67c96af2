//! What the evaluations of Chess and Antichess must prefer.

use bot_arbiter_games::antichess::Antichess;
use bot_arbiter_games::{Game, History, Options, Status};
use serde_json::json;

use super::*;

fn load<G: Game>(fen: &str) -> G {
    History::<G>::load(&Options::new(), &json!({ "fen": fen })).unwrap().game().clone()
}

/// The worth of these pieces to the side that moves, `w` or `b`.
fn worth<G: Evaluate>(pieces: &str, side: char) -> i32 {
    let game = load::<G>(&format!("{pieces} {side} - - 0 1"));
    let Status::ToMove(mover) = game.status() else { panic!("{pieces} is over") };
    game.evaluate(mover)
}

#[track_caller]
fn white_prefers<G: Evaluate>(better: &str, worse: &str) {
    let [better, worse] = [better, worse].map(|pieces| worth::<G>(pieces, 'w'));
    assert!(better > worse, "{better} is not above {worse}");
}

#[test]
fn a_position_is_worth_the_same_with_the_colours_exchanged() {
    let swap = |c: char| if c.is_alphabetic() { char::from(c as u8 ^ b' ') } else { c };
    for pieces in [
        "r1bq1rk1/pp3ppp/2n1pn2/2bpN3/2P5/1P2P3/PB3PPP/RN1QKB1R",
        "8/1R3pk1/6p1/P6p/2p5/6P1/r4PKP/8",
        "8/6k1/8/P7/8/8/5pK1/8",
        "8/8/3k4/8/8/8/2BN4/4K3",
    ] {
        let mirrored = pieces.rsplit('/').collect::<Vec<_>>().join("/");
        let mirrored: String = mirrored.chars().map(swap).collect();
        assert_eq!(worth::<Chess>(pieces, 'w'), worth::<Chess>(&mirrored, 'b'), "{pieces}");
        if pieces.contains('p') {
            assert_eq!(worth::<Antichess>(pieces, 'w'), worth::<Antichess>(&mirrored, 'b'));
        }
    }
}

#[test]
fn a_knight_is_a_gain_in_chess_and_a_burden_in_antichess() {
    let [with, without] = ["4k3/pppp4/8/8/8/8/PPPP4/4K1N1", "4k3/pppp4/8/8/8/8/PPPP4/4K3"];
    white_prefers::<Chess>(with, without);
    white_prefers::<Antichess>(without, with);
}

#[test]
fn a_passed_pawn_is_worth_more_than_a_stopped_one() {
    white_prefers::<Chess>("r5k1/7p/8/2P5/8/8/8/1R4K1", "r5k1/1p6/8/2P5/8/8/8/1R4K1");
}

#[test]
fn a_king_belongs_behind_its_pawns_until_the_pieces_are_gone() {
    white_prefers::<Chess>(
        "rnbq1rk1/ppp2ppp/8/8/8/8/PPP2PPP/RNBQ1RK1",
        "rnbq1rk1/ppp2ppp/8/8/8/4K3/PPP2PPP/RNBQ1R2",
    );
    white_prefers::<Chess>("6k1/ppp2ppp/8/8/8/4K3/PPP2PPP/8", "6k1/ppp2ppp/8/8/8/8/PPP2PPP/6K1");
}

#[test]
fn a_bare_king_is_driven_to_a_corner_and_followed() {
    white_prefers::<Chess>("7k/8/5K2/8/8/8/8/R7", "8/8/5K2/3k4/8/8/8/R7");
    white_prefers::<Chess>("7k/8/5K2/8/8/8/8/R7", "7k/8/8/8/8/2K5/8/R7");
}

#[test]
fn a_lead_that_cannot_mate_is_nearly_a_draw() {
    assert!(worth::<Chess>("4k3/8/8/8/8/8/8/1N2K1N1", 'w') < 100);
    assert!(worth::<Chess>("4k3/8/8/8/8/8/8/R3K3", 'w') > 400);
}

#[test]
fn a_capture_is_noisy_only_if_the_whole_exchange_loses_nothing() {
    let noisy = |fen| {
        let mut moves = Vec::new();
        load::<Chess>(fen).noisy_moves(&mut moves);
        moves.into_iter().map(Chess::spell).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(noisy("3r2k1/8/8/3p4/8/8/3R4/6K1 w - - 0 1"), "");
    assert_eq!(noisy("3r2k1/8/8/3p4/8/8/3R4/3R2K1 w - - 0 1"), "d2d5");
    assert_eq!(noisy("8/P5k1/8/8/8/8/8/6K1 w - - 0 1"), "a7a8q");
}

#[test]
fn nobody_passes_in_check_or_with_only_pawns() {
    let passed = |fen| load::<Chess>(fen).try_null_move().map(|game| game.status());
    assert_eq!(passed("4k3/8/8/8/8/8/8/R3K3 w - - 0 1"), Some(Status::ToMove(Seat::Second)));
    assert_eq!(passed("4k3/4r3/8/8/8/8/8/R3K3 w - - 0 1"), None);
    assert_eq!(passed("4k3/8/8/8/8/8/P7/4K3 w - - 0 1"), None);
}
