//! Tests of the whole search: what it finds, what it keeps, and what it costs.

use std::time::Duration;

use bot_arbiter_games::antichess::Antichess;
use bot_arbiter_games::chat_noir::ChatNoir;
use bot_arbiter_games::chess::Chess;
use bot_arbiter_games::hex::Hex;
use bot_arbiter_games::santorini::Santorini;
use bot_arbiter_games::{Seat, Status};
use serde_json::{Value, json};

use super::node::Node;
use super::*;
use crate::testing::{fen, played, start, untimed};

fn search<G: Playout>(nodes: u64, seed: u64) -> Search<G> {
    Search::new(&Mcts { nodes: Some(nodes), threads: 1, memory: 64 }, seed, None)
}

/// The move, and its score.
fn verdict<G: Playout>(history: &History<G>, nodes: u64) -> (String, i64) {
    let (best, info) = search(nodes, 1).run(history, untimed());
    (best.to_string(), info.score.unwrap().as_i64().unwrap())
}

/// Plays both seats for at most 60 moves.
fn self_play<G: Playout>(mut history: History<G>, mut search: Search<G>) -> Vec<String> {
    let mut moves = Vec::new();
    while matches!(history.status(), Status::ToMove(_)) && moves.len() < 60 {
        let text = search.run(&history, untimed()).0.to_string();
        let legal = history.parse_move(&text).unwrap();
        history.play(legal);
        search.advance(legal);
        moves.push(text);
    }
    moves
}

/// The memory of all that lies below `node`.
fn bytes_below<M>(node: &Node<M>) -> usize {
    let children = node.children.get().into_iter().flatten();
    children.map(|child| size_of_val(child) + bytes_below(&child.1)).sum()
}

#[test]
fn a_seed_decides_every_move_in_every_game() {
    fn check<G: Playout>(set: Value) {
        let play = |seed| self_play(start::<G>(set.clone(), ""), search(100, seed));
        assert_eq!(play(1), play(1), "{}", G::ABOUT.name);
    }
    check::<Hex>(json!({"swap": true}));
    check::<ChatNoir>(json!({}));
    check::<Santorini>(json!({"rules": "published"}));
    check::<Chess>(json!({}));
    check::<Antichess>(json!({}));
    let [one, two] = [1, 2].map(|seed| self_play(start::<Hex>(json!({}), ""), search(100, seed)));
    assert_ne!(one, two);
}

#[test]
fn the_smallest_and_largest_boards_are_played() {
    for size in [2, 26] {
        let history = start::<Hex>(json!({"size": size, "swap": true}), "");
        assert!(self_play(history, search(20, 1)).len() >= 3);
    }
    for size in [5, 25] {
        assert!(self_play(start::<ChatNoir>(json!({"size": size}), ""), search(5, 1)).len() >= 3);
    }
}

#[test]
fn its_proofs_agree_with_a_full_search_of_small_hex() {
    fn winner(hex: &Hex) -> Seat {
        let mover = match hex.status() {
            Status::ToMove(mover) => mover,
            Status::Over(outcome) => return outcome.winner.unwrap(),
        };
        let mut moves = Vec::new();
        hex.moves(&mut moves);
        let wins = |legal| {
            let mut next = hex.clone();
            next.play(legal);
            winner(&next) == mover
        };
        if moves.into_iter().any(wins) { mover } else { mover.other() }
    }
    for opening in ["a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"] {
        let history = start::<Hex>(json!({"size": 3}), opening);
        let (best, score) = verdict(&history, 1_000_000);
        let truth = winner(history.game());
        assert_eq!(score, [-1000, 1000][truth], "after {opening}");
        assert_eq!(winner(played(history, &best).game()), truth, "{best} after {opening}");
    }
}

#[test]
fn it_proves_a_mate_in_two() {
    let (best, score) = verdict(&fen::<Chess>("7k/8/8/8/8/8/R7/1R2K3 w - - 0 1"), 50_000);
    assert!(["a2a7", "b1b7"].contains(&best.as_str()), "{best}");
    assert_eq!(score, 1000);
}

#[test]
fn a_lost_game_is_saved_by_repetition() {
    let history = fen::<Chess>("k7/qr6/8/8/8/8/7P/7K b - - 0 1");
    let history = played(history, "a8b8 h1g2 b8a8 g2h1 a8b8 h1g2 b8a8");
    assert_eq!(verdict(&history, 2_000), ("g2h1".into(), 0));
}

#[test]
fn a_player_who_moves_twice_in_a_row_plays_both_moves_well() {
    let history = start::<Santorini>(json!({"rules": "published"}), "");
    let pv = search(3_000, 1).run(&history, untimed()).1.pv;
    let on_the_rim = |cell: &String| cell.contains(['a', 'e', '1', '5']);
    assert!(!pv[..2].iter().any(on_the_rim), "{pv:?}");
}

#[test]
fn it_swaps_a_strong_opening_and_makes_a_modest_one() {
    let hex = |moves| verdict(&start::<Hex>(json!({"size": 7, "swap": true}), moves), 20_000).0;
    assert_eq!(hex("d4"), "swap");
    assert_ne!(hex("a1"), "swap");
    assert!(hex("").starts_with('a'));
}

#[test]
fn the_tree_below_the_moves_played_is_kept_and_the_rest_is_freed_by_degrees() {
    let (mut history, mut search) = (start::<Hex>(json!({"size": 7}), ""), search(10_000, 1));
    search.run(&history, untimed());
    let before = search.tree.bytes();
    let line: Vec<_> = search.tree.best_line().iter().map(|(m, n)| (*m, n.playouts())).collect();
    for &(legal, playouts) in &line[..2] {
        history.play(legal);
        search.advance(legal);
        assert_eq!(search.tree.root.playouts(), playouts);
    }
    assert!(search.tree.root.children.get().is_some());
    assert_eq!(search.tree.bytes(), before);

    search.run(&history, untimed());
    assert_eq!(search.tree.root.playouts(), line[1].1 + 10_000);
    assert_eq!(search.tree.bytes(), bytes_below(&search.tree.root));
}

#[test]
fn a_full_tree_stops_growing_and_the_search_goes_on() {
    let mut search = Search::new(&Mcts { nodes: Some(30_000), threads: 1, memory: 1 }, 1, None);
    let info = search.run(&start::<Hex>(json!({}), ""), untimed()).1;
    assert_eq!(info.nodes, Some(30_000));
    let bytes = bytes_below(&search.tree.root);
    assert!((1 << 20..(1 << 20) + 10_000).contains(&bytes), "{bytes}");
}

#[test]
fn the_tree_takes_at_most_a_third_of_the_engines_memory() {
    let arguments = Mcts { nodes: None, threads: 1, memory: 128 };
    let limits = [None, Some(u64::MAX), Some(96)];
    assert_eq!(limits.map(|mb| arguments.tree_bytes(mb) >> 20), [128, 128, 32]);
}

#[test]
fn threads_add_their_playouts_to_one_tree() {
    let mut search = Search::new(&Mcts { nodes: Some(20_000), threads: 4, memory: 64 }, 1, None);
    let nodes = search.run(&start::<Hex>(json!({}), ""), untimed()).1.nodes.unwrap();
    assert!((20_000..20_020).contains(&nodes), "{nodes}");
    let children = search.tree.root.children.get().unwrap();
    assert_eq!(children.iter().map(|(_, node)| u64::from(node.playouts())).sum::<u64>(), nodes);
    assert_eq!(search.tree.bytes(), bytes_below(&search.tree.root));
}

#[test]
fn with_no_time_left_no_thread_begins_a_playout() {
    let mut search = Search::new(&Mcts { nodes: Some(100), threads: 2, memory: 64 }, 1, None);
    let budget = Budget { time: Some(Duration::ZERO), ..untimed() };
    assert_eq!(search.run(&start::<Hex>(json!({"size": 26}), ""), budget).1.nodes, Some(0));
}

#[test]
fn with_no_time_at_all_it_still_takes_a_win() {
    let history = start::<Hex>(json!({"size": 3}), "a1 c1 a2 c2");
    let (best, info) =
        search(100, 1).run(&history, Budget { time: Some(Duration::ZERO), ..untimed() });
    assert_eq!((best.to_string().as_str(), info.nodes), ("a3", Some(0)));
}
