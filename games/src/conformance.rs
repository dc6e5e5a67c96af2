//! The checks that any [`Rules`] must pass, whatever implements them.
//!
//! ```
//! use bot_arbiter_games::{Options, conformance, find};
//!
//! let last = conformance::check_game(&*find("hex")?, &Options::new(), 7, 2000)?;
//! assert!(last.legal().is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::collections::HashSet;
use std::fmt;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

use crate::input::quoted;
use crate::{Options, Position, Rules, RulesError, Status};

/// Text that is a move in no game.
const JUNK: [&str; 7] = ["", " ", "-", "\0", "\u{1b}[2J", "é♞", "no such move"];
/// How many of a position's legal moves are tried, besides the one that is played.
const MOVES_TRIED: usize = 8;

/// A way in which rules contradict themselves, and the game that shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The seed of the start.
    pub seed: u64,
    /// The moves from the start to the position that is wrong.
    pub moves: Vec<String>,
    /// What is wrong there.
    pub problem: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (seed {}, ", self.problem, self.seed)?;
        match self.moves.join(" ").as_str() {
            "" => write!(f, "at the start)"),
            moves => write!(f, "after {})", moves.escape_debug()),
        }
    }
}

impl std::error::Error for Failure {}

/// Plays one random game from `seed`, for at most `max_plies`, and checks every position in it.
/// Returns the last.
pub fn check_game(
    rules: &dyn Rules,
    options: &Options,
    seed: u64,
    max_plies: usize,
) -> Result<Box<dyn Position>, Failure> {
    let mut moves = Vec::new();
    play_out(rules, options, seed, max_plies, &mut moves).map_err(|problem| Failure {
        seed,
        moves,
        problem,
    })
}

fn play_out(
    rules: &dyn Rules,
    options: &Options,
    seed: u64,
    max_plies: usize,
    moves: &mut Vec<String>,
) -> Result<Box<dyn Position>, String> {
    let start = || rules.start(options, seed).map_err(|why| format!("there is no start: {why}"));
    let (mut position, mut twin) = (start()?, start()?);
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    loop {
        require(same(&*position, &*twin), "one seed and the same moves give two positions")?;
        let legal = position.legal();
        check_status(rules, &*position, &legal)?;
        check_reload(rules, &*position)?;
        check_junk(&*position)?;
        let tried: Vec<&String> = legal.choose_multiple(&mut random, MOVES_TRIED).collect();
        check_picture(&*position, &tried)?;
        for text in tried {
            play_listed(&mut *position.fork(), text)?;
        }
        let Some(text) = legal.choose(&mut random).filter(|_| moves.len() < max_plies) else {
            return Ok(position);
        };
        play_listed(&mut *position, text)?;
        play_listed(&mut *twin, text)?;
        moves.push(text.clone());
    }
}

fn require(holds: bool, problem: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}

fn same(a: &dyn Position, b: &dyn Position) -> bool {
    a.status() == b.status() && a.state() == b.state() && a.legal() == b.legal()
}

fn play_listed(position: &mut dyn Position, text: &str) -> Result<(), String> {
    let listed = quoted(text);
    match position.play(text) {
        Ok(spelled) if spelled == text => Ok(()),
        Ok(spelled) => Err(format!("the listed move {listed} is respelled {}", quoted(&spelled))),
        Err(RulesError::Failed(how)) => Err(format!("at the listed move {listed}, {how}")),
        Err(why) => Err(format!("the listed move {listed} is refused: {why}")),
    }
}

fn check_status(
    rules: &dyn Rules,
    position: &dyn Position,
    legal: &[String],
) -> Result<(), String> {
    let mover = match position.status() {
        Status::ToMove(seat) => Some(rules.seats()[seat]),
        Status::Over(_) => None,
    };
    require(mover.is_some() || legal.is_empty(), "the game is over, yet it lists moves")?;
    require(mover.is_none() || !legal.is_empty(), "the game goes on, yet it lists no move")?;
    require(legal.iter().collect::<HashSet<_>>().len() == legal.len(), "a move is listed twice")?;
    require(position.state()["to_move"].as_str() == mover, "the state's to_move is wrong")
}

fn check_reload(rules: &dyn Rules, position: &dyn Position) -> Result<(), String> {
    let loaded = rules.load(&position.options(), &position.state());
    let loaded = loaded.map_err(|why| format!("the game's own state is refused: {why}"))?;
    // A state has no memory, so a draw that came from the game's past may be lost with it.
    let is_draw = matches!(position.status(), Status::Over(outcome) if outcome.winner.is_none());
    let forgot_draw = is_draw && matches!(loaded.status(), Status::ToMove(_));
    require(forgot_draw || same(position, &*loaded), "the state loads as another position")?;
    require(position.options() == loaded.options(), "the state loads with other options")
}

fn check_junk(position: &dyn Position) -> Result<(), String> {
    let mut copy = position.fork();
    for text in JUNK {
        match copy.play_strict(text) {
            Err(RulesError::Illegal(why)) if !why.0.is_empty() => {}
            Err(RulesError::Failed(how)) => {
                return Err(format!("at {}, which must be refused, {how}", quoted(text)));
            }
            _ => return Err(format!("{} is not refused with a reason", quoted(text))),
        }
    }
    require(same(position, &*copy), "a refused move changes the position")
}

fn check_picture(position: &dyn Position, legal: &[&String]) -> Result<(), String> {
    let Some(picture) = position.picture() else { return Ok(()) };
    let names: HashSet<&String> = picture.cells.iter().map(|tile| &tile.name).collect();
    let places: HashSet<(u8, u8)> = picture.cells.iter().map(|t| (t.row, t.column)).collect();
    require(names.len() == picture.cells.len(), "two cells of the picture have one name")?;
    let is_crowded = |&(row, column): &(u8, u8)| column > 0 && places.contains(&(row, column - 1));
    let are_apart = places.len() == picture.cells.len() && !places.iter().any(is_crowded);
    require(are_apart, "two cells of the picture overlap")?;
    for text in legal {
        if let Some(name) = position.touches(text).iter().find(|name| !names.contains(name)) {
            let (text, name) = (quoted(text), quoted(name));
            return Err(format!("{text} touches {name}, which is not in the picture"));
        }
    }
    Ok(())
}
