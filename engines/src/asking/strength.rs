//! How strong the asking searches are at Connect Four and Reversi.
//!
//! The two games answer in this process, which is many times quicker than their rules programs.
//! `ARBITER_STRENGTH_GAMES=100` with `--nocapture` prints the table in `docs/opponents.md`.

use bot_arbiter_protocol::{Ask, Ending, Node};

use super::*;
use crate::testing::untimed;

const SEATS: [&str; 2] = ["first", "second"];

/// A position in either game, with a bit for each cell of each seat.
#[derive(Clone, Copy)]
struct Board {
    discs: [u64; 2],
    mover: usize,
}

struct Rules {
    start: Board,
    /// The legal moves, or the winner if the game is over.
    moves: fn(Board) -> Result<Vec<u32>, Option<usize>>,
    /// The discs that a move turns over.
    flips: fn(Board, u32) -> u64,
}

/// A move is a cell. Each column has 7 bits, of which the top one stays empty.
const CONNECT_FOUR: Rules = Rules {
    start: Board { discs: [0, 0], mover: 0 },
    moves: |Board { discs, mover }| {
        let has_four =
            |step: u32| (0..4).fold(u64::MAX, |all, n| all & discs[1 - mover] >> (n * step)) != 0;
        if [1, 6, 7, 8].into_iter().any(has_four) {
            return Err(Some(1 - mover));
        }
        let landing = |x: u32| 7 * x + ((discs[0] | discs[1]) >> (7 * x)).trailing_ones();
        let cells: Vec<u32> = (0..7).map(landing).filter(|cell| cell % 7 < 6).collect();
        if cells.is_empty() { Err(None) } else { Ok(cells) }
    },
    flips: |_, _| 0,
};

const PASS: u32 = 64;

const REVERSI: Rules = Rules {
    start: Board { discs: [0x8_1000_0000, 0x10_0800_0000], mover: 0 },
    moves: |board @ Board { discs, mover }| {
        let playable = |board: Board| {
            let beyond = runs(board, discs[board.mover]).fold(0, |all, (_, next)| all | next);
            beyond & !(discs[0] | discs[1])
        };
        let [first, second] = discs.map(u64::count_ones);
        match (playable(board), playable(Board { discs, mover: 1 - mover })) {
            (0, 0) => Err((first != second).then_some(usize::from(second > first))),
            (0, _) => Ok(vec![PASS]),
            (cells, _) => Ok((0..64).filter(|cell| cells >> cell & 1 == 1).collect()),
        }
    },
    flips: |board, cell| {
        let closed =
            runs(board, 1 << cell).filter(|(_, next)| next & board.discs[board.mover] != 0);
        closed.fold(0, |all, (run, _)| all | run)
    },
};

/// In each direction, the opponent's discs in unbroken runs from `from`, and the cells beyond them.
fn runs(board: Board, from: u64) -> impl Iterator<Item = (u64, u64)> {
    [1, 7, 8, 9, -1, -7, -8, -9].into_iter().map(move |step: i32| {
        let shift = |cells: u64| if step > 0 { cells << step } else { cells >> -step };
        let inner = if step.abs() == 8 { !0 } else { 0x7e7e_7e7e_7e7e_7e7e };
        let run = (0..6).fold(0, |run, _| shift(run | from) & board.discs[1 - board.mover] & inner);
        (run, shift(run))
    })
}

impl Rules {
    fn play(&self, mut board: Board, cell: u32) -> Board {
        if cell != PASS {
            let flipped = (self.flips)(board, cell);
            board.discs[board.mover] |= flipped | 1 << cell;
            board.discs[1 - board.mover] &= !flipped;
        }
        Board { mover: 1 - board.mover, ..board }
    }

    fn perft(&self, board: Board, depth: u32) -> usize {
        let below =
            |cell| if depth == 1 { 1 } else { self.perft(self.play(board, cell), depth - 1) };
        (self.moves)(board).into_iter().flatten().map(below).sum()
    }

    fn answer(&self, board: Board, line: &[String]) -> Node {
        let board = line.iter().fold(board, |board, text| self.play(board, text.parse().unwrap()));
        let mut node = Node::default();
        match (self.moves)(board) {
            Ok(cells) => {
                node.to_move = Some(SEATS[board.mover].into());
                node.legal = Some(cells.iter().map(u32::to_string).collect());
            }
            Err(winner) => {
                node.ending.insert(Ending::default()).winner =
                    winner.map(|seat| SEATS[seat].into());
            }
        }
        node
    }

    /// The share of `games` that `engine` wins, in percent, with the seats alternating. An
    /// `opponent` of `None` moves at random.
    fn wins(&self, engine: Player<'_>, opponent: Player<'_>, games: usize) -> f64 {
        let is_won = |&game: &usize| {
            let (mut board, mut rng) = (self.start, SeededRng::new(game as u64));
            while let Some(mut legal) = self.answer(board, &[]).legal {
                rng.shuffle(&mut legal);
                if let Some(search) = if board.mover == game % 2 { engine } else { opponent } {
                    let mut ask = |question: Ask| Ok(self.answer(board, &question.moves));
                    let mut rules = Explorer::new(&mut ask, 1, SEATS[board.mover], untimed());
                    legal = search.search(&mut rules, legal, &mut rng).pv;
                }
                board = self.play(board, legal[0].parse().unwrap());
            }
            (self.moves)(board) == Err(Some(game % 2))
        };
        100.0 * (0..games).filter(is_won).count() as f64 / games as f64
    }
}

type Player<'a> = Option<&'a dyn AskingSearch>;

#[test]
fn these_games_have_the_published_perft_counts() {
    assert_eq!(CONNECT_FOUR.perft(CONNECT_FOUR.start, 8), 5_673_234);
    assert_eq!(REVERSI.perft(REVERSI.start, 9), 3_005_288);
}

#[test]
fn each_beats_random_and_a_larger_search_beats_a_smaller() {
    let games = std::env::var("ARBITER_STRENGTH_GAMES").map_or(20, |games| games.parse().unwrap());
    let [few, many] = [10, 100].map(|n| AskingMcts { playouts: Some(n), tree_bytes: 1 << 24 });
    let [greedy, deep] = [2, 4].map(|depth| AskingAlphaBeta { depth, nodes: None });
    let matches: [(&str, Player<'_>, Player<'_>, f64); 5] = [
        ("mcts 100 against random", Some(&many), None, 95.0),
        ("mcts 100 against mcts 10", Some(&many), Some(&few), 75.0),
        ("greedy against random", Some(&greedy), None, 60.0),
        ("alphabeta 4 against random", Some(&deep), None, 70.0),
        ("alphabeta 4 against greedy", Some(&deep), Some(&greedy), 55.0),
    ];
    let mut shortfalls = Vec::new();
    for (game, rules) in [("Connect Four", CONNECT_FOUR), ("Reversi", REVERSI)] {
        for (name, engine, opponent, least) in matches {
            let wins = rules.wins(engine, opponent, games);
            println!("{game}, {name}: {wins}%");
            shortfalls.extend((wins < least).then_some((game, name, wins)));
        }
    }
    assert_eq!(shortfalls, []);
}
