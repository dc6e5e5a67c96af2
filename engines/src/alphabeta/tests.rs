//! Tests of the search against plain negamax and against positions whose result is known.

use std::time::Duration;

use bot_arbiter_games::antichess::Antichess;
use bot_arbiter_games::chat_noir::ChatNoir;
use bot_arbiter_games::chess::Chess;
use bot_arbiter_games::hex::Hex;
use bot_arbiter_games::santorini::Santorini;
use bot_arbiter_games::{Game, History, Seat, Status};
use serde_json::{Value, json};

use super::score::{WIN, terminal};
use super::search::MAX_QUIESCENCE;
use super::*;
use crate::evaluation::Pruning;
use crate::testing::{fen, played, untimed};

const UNLIMITED: AlphaBeta = AlphaBeta { depth: None, nodes: None, threads: 1, hash: 1 };

fn to_depth(depth: u8) -> AlphaBeta {
    AlphaBeta { depth: Some(depth), ..UNLIMITED }
}

fn search<G: Evaluate>(history: &History<G>, arguments: AlphaBeta) -> (Best<G::Move>, u64) {
    LazySmp::new(arguments, Parameters::usual::<G>(), 1).think(history, untimed())
}

/// The score at `depth`, and the line in words.
fn analyse<G: Evaluate>(history: &History<G>, depth: u8) -> (i32, String) {
    let (found, _) = search(history, to_depth(depth));
    (found.score, found.line.into_iter().map(G::spell).collect::<Vec<_>>().join(" "))
}

fn begin<G: Game>(options: &Value, seed: u64) -> History<G> {
    History::start(options.as_object().unwrap(), seed).unwrap()
}

fn after<G: Game>(history: &History<G>, legal: G::Move) -> History<G> {
    let mut next = history.clone();
    next.play(legal);
    next
}

/// The score for `seat`, with no pruning, table or ordering.
fn negamax<G: Evaluate>(history: &History<G>, seat: Seat, depth: i32, ply: usize) -> i32 {
    let mover = match history.status() {
        Status::ToMove(mover) => mover,
        Status::Over(outcome) => return terminal(outcome.winner, seat, ply),
    };
    let (game, mut moves) = (history.game(), Vec::new());
    let mut best = i32::MIN;
    if depth <= -MAX_QUIESCENCE {
        best = game.evaluate_with(mover, &Parameters::usual::<G>().weights);
    } else if depth > 0 || game.is_forced() {
        game.moves(&mut moves);
    } else {
        best = game.evaluate_with(mover, &Parameters::usual::<G>().weights);
        game.noisy_moves(&mut moves);
    }
    for legal in moves {
        best = best.max(negamax(&after(history, legal), mover, depth - 1, ply + 1));
    }
    if mover == seat { best } else { -best }
}

/// Checks the score and the move in every third position of a random game, for 24 moves at most.
fn agrees_with_negamax<G: Evaluate>(mut history: History<G>, depth: u8, threads: u16) {
    let mut rng = SeededRng::new(7);
    for ply in 0..24 {
        let Status::ToMove(mover) = history.status() else {
            return assert!(ply > 0, "the game was over from the start");
        };
        if ply % 3 == 0 {
            let mut smp = LazySmp::new(
                AlphaBeta { threads, ..to_depth(depth) },
                Parameters { pruning: Pruning::NONE, ..Parameters::usual::<G>() },
                ply,
            );
            let (found, _) = smp.think(&history, untimed());
            let (depth, picture) = (i32::from(found.depth), history.game().picture());
            assert_eq!(found.score, negamax(&history, mover, depth, 0), "{picture:?}");
            let chosen = after(&history, found.line[0]);
            assert_eq!(found.score, negamax(&chosen, mover, depth - 1, 1), "{picture:?}");
        }
        let legal = history.game().pick_move(&mut Vec::new(), |count| rng.below(count));
        history.play(legal.unwrap());
    }
}

#[test]
fn in_hex_the_value_is_that_of_negamax() {
    agrees_with_negamax(begin::<Hex>(&json!({"size": 4}), 0), 4, 1);
    agrees_with_negamax(begin::<Hex>(&json!({"size": 3, "swap": true}), 0), 5, 1);
}

#[test]
fn in_chat_noir_the_value_is_that_of_negamax() {
    for seed in 0..3 {
        agrees_with_negamax(begin::<ChatNoir>(&json!({"size": 7, "blocked": 12}), seed), 4, 1);
    }
}

#[test]
fn in_santorini_the_value_is_that_of_negamax() {
    agrees_with_negamax(begin::<Santorini>(&json!({}), 0), 2, 1);
}

#[test]
fn in_chess_the_value_without_guesses_is_that_of_negamax() {
    agrees_with_negamax(fen::<Chess>("4k3/1p3pP1/2n5/3p4/4P3/5N2/8/4K3 w - - 0 1"), 3, 1);
    agrees_with_negamax(fen::<Chess>("7k/8/5K2/8/8/8/8/R7 w - - 90 80"), 4, 1);
}

#[test]
fn in_antichess_the_value_without_guesses_is_that_of_negamax() {
    agrees_with_negamax(fen::<Antichess>("r3k3/1p3p2/2n5/3p4/4P3/5N2/1P6/4K2R w - - 0 1"), 3, 1);
    agrees_with_negamax(fen::<Antichess>("7k/7p/7P/8/2B5/8/8/4K3 w - - 0 40"), 4, 1);
}

#[test]
fn several_threads_find_the_value_of_negamax() {
    agrees_with_negamax(begin::<Hex>(&json!({"size": 4}), 0), 3, 2);
    let (found, _) =
        search(&begin::<Hex>(&json!({"size": 3}), 0), AlphaBeta { threads: 4, ..UNLIMITED });
    assert_eq!(found.score, WIN - 5);
}

#[test]
fn it_finds_legals_mate_in_two() {
    let game = fen::<Chess>("r2qkbnr/ppp2ppp/2np4/4N3/2B1P3/2N4P/PPPP1PP1/R1BbK2R w KQkq - 0 7");
    assert_eq!(analyse(&game, 6), (WIN - 3, "c4f7 e8e7 c3d5".into()));
}

#[test]
fn it_gives_up_the_queen_for_a_smothered_mate() {
    let game = fen::<Chess>("r6k/6pp/8/6N1/2Q5/8/8/6K1 w - - 0 1");
    assert_eq!(analyse(&game, 10), (WIN - 7, "g5f7 h8g8 f7h6 g8h8 c4g8 a8g8 h6f7".into()));
}

#[test]
fn it_finds_a_mate_that_rests_on_zugzwang() {
    let (score, line) = analyse(&fen::<Chess>("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"), 12);
    assert_eq!((score, &line[..4]), (WIN - 3, "a1a6"));
}

#[test]
fn on_four_by_four_it_opens_on_the_short_diagonal_which_alone_wins() {
    let (score, line) = analyse(&begin::<Hex>(&json!({"size": 4}), 0), 16);
    assert!(score >= WIN - 16, "{score}");
    assert!(["a4", "b3", "c2", "d1"].contains(&&line[..2]), "{line}");
}

#[test]
fn each_move_of_a_won_game_brings_the_win_nearer() {
    let mut game = fen::<Chess>("7k/8/8/5K2/8/8/8/R7 w - - 0 1");
    let mut smp = LazySmp::new(to_depth(8), Parameters::usual::<Chess>(), 1);
    for score in [WIN - 3, 2 - WIN, WIN - 1] {
        let (found, _) = smp.think(&game, untimed());
        assert_eq!(found.score, score);
        game.play(found.line[0]);
    }
}

#[test]
fn it_moves_twice_running_when_the_opponent_is_skipped() {
    let game = fen::<Antichess>("7k/7p/7P/8/2B5/8/8/Rn2K3 w - - 0 40");
    assert_eq!(analyse(&game, 4), (WIN - 2, "a1b1 b1b8".into()));
}

#[test]
fn it_saves_a_lost_game_by_perpetual_check() {
    let (score, line) = analyse(&fen::<Chess>("6k1/6p1/8/7Q/8/8/rq6/7K w - - 0 1"), 8);
    assert_eq!(score, 0, "{line}");
}

#[test]
fn it_repeats_for_the_third_time_but_a_second_is_no_draw() {
    let start = fen::<Chess>("q5k1/8/8/8/8/8/8/1N4K1 b - - 0 1");
    let once = played(start, "g8h8 b1c3 h8g8");
    assert!(analyse(&once, 2).0 < -300);
    let twice = played(once, "c3b1 g8h8 b1c3 h8g8");
    assert_eq!(analyse(&twice, 2), (0, "c3b1".into()));
}

#[test]
fn it_sees_the_recapture_beyond_its_depth() {
    let (_, line) = analyse(&fen::<Chess>("4k3/8/4p3/3r4/8/8/8/3QK3 w - - 0 1"), 1);
    assert_ne!(line, "d1d5");
}

#[test]
fn it_searches_exactly_the_nodes_allowed_and_always_has_a_legal_line() {
    let game = begin::<Chess>(&json!({}), 0);
    for nodes in [1, 2, 30, 5000] {
        let (found, searched) = search(&game, AlphaBeta { nodes: Some(nodes), ..UNLIMITED });
        assert_eq!(searched, nodes);
        let line: Vec<String> = found.line.into_iter().map(Chess::spell).collect();
        assert_eq!(played(game.clone(), &line.join(" ")).keys().len(), line.len() + 1);
    }
    assert!(search(&game, AlphaBeta { nodes: Some(5000), threads: 3, ..UNLIMITED }).1 <= 5000);
}

#[test]
fn with_no_time_left_each_thread_stops_within_a_few_nodes() {
    fn check<G: Evaluate>(options: &Value) {
        let budget = Budget { time: Some(Duration::ZERO), ..untimed() };
        for threads in [1, 2] {
            // The limit on nodes only ends a search that ignores the clock.
            let arguments = AlphaBeta { threads, nodes: Some(1000), ..UNLIMITED };
            let mut smp = LazySmp::new(arguments, Parameters::usual::<G>(), 1);
            let (_, nodes) = smp.think(&begin::<G>(options, 0), budget);
            assert!(nodes < 20 * u64::from(threads), "{nodes} in {}", G::ABOUT.name);
        }
    }
    check::<Hex>(&json!({"size": 26}));
    check::<ChatNoir>(&json!({}));
    check::<Santorini>(&json!({}));
    check::<Chess>(&json!({}));
    check::<Antichess>(&json!({}));
}

#[test]
fn the_table_keeps_within_a_third_of_the_memory_limit() {
    let hash = |limit_mb| AlphaBeta { hash: 64, ..UNLIMITED }.within(limit_mb).hash;
    assert_eq!([None, Some(u64::MAX), Some(90), Some(0)].map(hash), [64, 64, 30, 1]);
}
