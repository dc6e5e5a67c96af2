//! The asking searches, in games that answer in this process.

use std::thread;
use std::time::Duration;

use bot_arbiter_protocol::{Ask, Ending, Node};

use super::mcts::MAX_LINE;
use super::*;
use crate::evaluation::WIN;
use crate::testing::untimed;

const SEATS: [&str; 2] = ["own", "opponent"];

fn to_move(seat: &str, moves: usize) -> Node {
    let mut node = Node::default();
    node.to_move = Some(seat.into());
    node.legal = Some((0..moves).map(|index| index.to_string()).collect());
    node
}

fn over(winner: Option<&str>) -> Node {
    let mut node = Node::default();
    node.ending.insert(Ending::default()).winner = winner.map(Into::into);
    node
}

/// A position of the arbitrary game number `game`. Either seat may move next, or win, at any time.
fn arbitrary(game: u64, line: &[String]) -> Node {
    let mut rng = SeededRng::new(game);
    for text in line {
        rng = SeededRng::new(rng.below(1 << 30) as u64 * 8 + text.parse::<u64>().unwrap());
    }
    match line.len() {
        0 => to_move("own", 3),
        plies if plies == 6 || rng.below(8) == 0 => over(SEATS.get(rng.below(3)).copied()),
        _ => to_move(SEATS[rng.below(2)], 1 + rng.below(4)),
    }
}

/// Plain negamax: the score after `line` for `seat`, whose mobility is the first.
fn negamax(game: u64, line: &[String], depth: u8, seat: &str, mobility: [i32; 2]) -> i32 {
    let node = arbitrary(game, line);
    let (Some(mover), Some(legal)) = (node.to_move, node.legal) else {
        let (winner, win) = (node.ending.unwrap().winner, WIN - line.len() as i32);
        return winner.map_or(0, |winner| if winner == seat { win } else { -win });
    };
    if mover != seat {
        return -negamax(game, line, depth, &mover, [mobility[1], mobility[0]]);
    }
    let mobility = [legal.len() as i32, mobility[1]];
    if depth == 0 {
        return mobility[0] - mobility[1];
    }
    let score = |text| negamax(game, &[line, &[text]].concat(), depth - 1, seat, mobility);
    legal.into_iter().map(score).max().unwrap()
}

fn alphabeta(depth: u8, nodes: Option<u64>) -> AskingAlphaBeta {
    AskingAlphaBeta { depth, nodes }
}

fn mcts(playouts: u64) -> AskingMcts {
    AskingMcts { playouts: Some(playouts), tree_bytes: 1 << 24 }
}

/// What `search` finds among three moves, and how many questions it asks of `rules`.
fn run(
    search: &dyn AskingSearch,
    time: Option<Duration>,
    rules: impl Fn(&[String]) -> Result<Node, String>,
) -> (Info, usize) {
    let mut questions = 0;
    let mut ask = |question: Ask| {
        questions += 1;
        rules(&question.moves)
    };
    let mut explorer = Explorer::new(&mut ask, 1, "own", Budget { time, ..untimed() });
    let legal = to_move("own", 3).legal.unwrap();
    (search.search(&mut explorer, legal, &mut SeededRng::new(1)), questions)
}

fn endless(line: &[String]) -> Result<Node, String> {
    Ok(to_move(SEATS[line.len() % 2], 3))
}

#[test]
fn alphabeta_scores_as_plain_negamax_does_and_its_line_leads_to_that_score() {
    for game in 0..300 {
        for depth in 1..=7 {
            let (info, _) = run(&alphabeta(depth, None), None, |line| Ok(arbitrary(game, line)));
            let expected = negamax(game, &[], depth, "own", [0, 0]);
            assert_eq!(info.score, Some(expected.into()), "game {game}, depth {depth}");
            assert_eq!(negamax(game, &info.pv[..1], depth - 1, "own", [3, 0]), expected);
            if expected.abs() > WIN - 10 {
                assert_eq!(negamax(game, &info.pv, 0, "own", [0, 0]), expected);
            }
        }
    }
}

#[test]
fn alphabeta_goes_no_deeper_once_it_has_seen_every_ending() {
    let drawn = |line: &[String]| if line.len() < 3 { endless(line) } else { Ok(over(None)) };
    assert_eq!(run(&alphabeta(100, None), None, drawn).0.depth, Some(3));
}

#[test]
fn mcts_keeps_the_result_of_perfect_play_whoever_moves_next() {
    for game in 0..100 {
        let (info, _) = run(&mcts(5000), None, |line| Ok(arbitrary(game, line)));
        let result = |line| negamax(game, line, 6, "own", [0, 0]).signum();
        assert_eq!(result(&info.pv[..1]), result(&[]), "game {game}");
    }
}

#[test]
fn mcts_takes_a_win_that_one_playout_would_miss() {
    for winning in ["0", "1", "2"] {
        let rules = |line: &[String]| Ok(over((line[0] == winning).then_some("own")));
        assert_eq!(run(&mcts(1), None, rules).0.pv, [winning]);
    }
}

#[test]
fn nodes_are_questions_for_alphabeta_and_playouts_of_bounded_length_for_mcts() {
    let (info, questions) = run(&alphabeta(100, Some(50)), None, endless);
    assert_eq!((info.nodes, questions), (Some(50), 50));
    let (info, questions) = run(&mcts(2), None, endless);
    assert_eq!((info.nodes, info.score, questions), (Some(2), Some(0.into()), 3 + 2 * MAX_LINE));
}

#[test]
fn mcts_goes_on_when_its_tree_is_full() {
    let search = AskingMcts { playouts: Some(100), tree_bytes: 3 << 10 };
    let drawn = |line: &[String]| if line.len() < 5 { endless(line) } else { Ok(over(None)) };
    let (info, _) = run(&search, None, drawn);
    assert_eq!((info.nodes, info.pv.len()), (Some(100), 1));
}

#[test]
fn each_has_a_move_and_asks_no_more_after_a_refusal_or_with_no_time_for_another_answer() {
    let slow = |line: &[String]| {
        thread::sleep(Duration::from_millis(300));
        endless(line)
    };
    for search in [&alphabeta(9, None) as &dyn AskingSearch, &mcts(9)] {
        let runs = [
            run(search, Some(Duration::ZERO), endless),
            run(search, Some(Duration::from_millis(590)), slow),
            run(search, None, |_| Err("the rules program failed".into())),
        ];
        assert_eq!(runs.map(|(info, asked)| (info.pv.len(), asked)), [(1, 0), (1, 1), (1, 1)]);
    }
}
