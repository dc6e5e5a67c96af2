//! An instant random engine that speaks UCI, for other arbiters. Like `builtin:random`, it keeps
//! its position between turns, and answers with one write.

use std::io::{self, BufRead, Write};

use bot_arbiter_games::Game;
use bot_arbiter_games::chess::{Chess, Move, Options};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// Calls `think` before each move.
pub(crate) fn serve(think: impl Fn()) {
    let mut dice = Pcg64Mcg::seed_from_u64(std::process::id().into());
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let (mut line, mut game, mut moves) = (String::new(), Followed::default(), Vec::<Move>::new());
    while input.read_line(&mut line).is_ok_and(|count| count > 0) {
        let (command, rest) = line.trim_end().split_once(' ').unwrap_or((line.trim_end(), ""));
        let reply = match command {
            "uci" => "id name random\nuciok\n".into(),
            "isready" => "readyok\n".into(),
            "position" => {
                game.set(rest);
                String::new()
            }
            "go" => {
                think();
                let chosen = game.now.pick_move(&mut moves, |count| dice.random_range(0..count));
                let chosen = Chess::spell(chosen.expect("a legal move"));
                ["info depth 1 score cp 0\nbestmove ", &chosen, "\n"].concat()
            }
            "quit" => return,
            _ => String::new(),
        };
        output.write_all(reply.as_bytes()).expect("a reader");
        line.clear();
    }
}

/// A position, and the words that it was last given in.
struct Followed {
    words: String,
    now: Chess,
}

impl Default for Followed {
    fn default() -> Self {
        Self { words: "startpos".into(), now: Chess::new(&Options::default(), 0).expect("a start") }
    }
}

impl Followed {
    /// Plays only the moves that are new, unless `words` begin from another position.
    fn set(&mut self, words: &str) {
        let news = words.strip_prefix(&self.words).filter(|n| n.is_empty() || n.starts_with(' '));
        let news = news.unwrap_or_else(|| {
            let (start, moves) = words.split_once(" moves").unwrap_or((words, ""));
            self.now = start.strip_prefix("fen ").map_or_else(|| Self::default().now, from_fen);
            moves
        });
        for text in news.split_ascii_whitespace().filter(|&word| word != "moves") {
            self.now.play(self.now.parse_move(text).expect("a legal move"));
        }
        words.clone_into(&mut self.words);
    }
}

fn from_fen(fen: &str) -> Chess {
    let state = Chess::state_from_notation(fen).expect("a FEN");
    Chess::from_state(&Options::default(), &state).expect("a legal position")
}
