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

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use serde_json::{Value, json};

use crate::input::quoted;
use crate::{Options, Picture, Position, Rules, RulesError, Seat, Status, Trait};

/// Text that is a move in no game.
const JUNK: [&str; 7] = ["", " ", "-", "\0", "\u{1b}[2J", "é♞", "no such move"];
/// How many of a position's legal moves are tried, besides the one that is played.
const MOVES_TRIED: usize = 8;

/// A seed that no state would hold by accident.
const TELLTALE_SEED: u64 = 7_305_912_846_137;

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
    let mut luck = Pcg64Mcg::seed_from_u64(!seed);
    let (has, mut is_half_played) = (|it| rules.traits().contains(&it), false);
    check_seed_is_unseen(
        rules,
        &*rules.start(options, TELLTALE_SEED).map_err(|why| format!("there is no start: {why}"))?,
    )?;
    let mut sights = Sights::default();
    loop {
        require(same(&*position, &*twin), "one seed and the same moves give two positions")?;
        let legal = position.legal();
        let is_simultaneous = position.simultaneous(Seat::First).is_some();
        check_status(rules, &*position, &legal, is_simultaneous || is_half_played)?;
        if !is_half_played {
            check_reload(rules, &*position)?;
        }
        if has(Trait::Hidden) {
            sights.add(rules, &*position)?;
        }
        let next_seed = luck.random::<u64>() >> 11;
        position.seed_next_move(next_seed);
        twin.seed_next_move(next_seed);
        check_junk(&*position, has(Trait::Unlisted))?;
        let tried: Vec<&String> = legal.choose_multiple(&mut random, MOVES_TRIED).collect();
        check_picture(&*position, &tried)?;
        for text in tried {
            play_listed(&mut *position.fork(), text)?;
        }
        let Some(text) = legal.choose(&mut random).filter(|_| moves.len() < max_plies) else {
            return sights.check(rules, legal.is_empty()).map(|()| position);
        };
        let mut other_luck = position.fork();
        play_listed(&mut *position, text)?;
        play_listed(&mut *twin, text)?;
        other_luck.seed_next_move(TELLTALE_SEED);
        play_listed(&mut *other_luck, text)?;
        moves.push(text.clone());
        is_half_played = is_simultaneous;
        require(
            has(Trait::Chance) || !same(&*position, &*twin) || same(&*position, &*other_luck),
            "what follows a move depends on its seed. Add the trait \"chance\", or the arbiter sends none",
        )?;
        check_seed_is_unseen(rules, &*other_luck)?;
    }
}

fn require(holds: bool, problem: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}

fn same(a: &dyn Position, b: &dyn Position) -> bool {
    a.status() == b.status()
        && a.state() == b.state()
        && a.legal() == b.legal()
        && a.scores() == b.scores()
        && Seat::BOTH.iter().all(|&seat| a.view(seat) == b.view(seat))
}

/// Checks that no seat is shown [`TELLTALE_SEED`], which has just been used.
fn check_seed_is_unseen(rules: &dyn Rules, position: &dyn Position) -> Result<(), String> {
    let is_hidden = rules.traits().contains(&Trait::Hidden);
    let shown =
        Seat::BOTH.map(|seat| if is_hidden { position.view(seat) } else { Some(position.state()) });
    require(
        !json!(shown).to_string().contains(&TELLTALE_SEED.to_string()),
        "engines are shown the seed, so they can foresee whatever comes from it. Keep it out of the \
         state: with the trait \"chance\", each move brings a seed of its own",
    )
}

/// What the seats have seen in one game with secrets.
#[derive(Default)]
struct Sights {
    /// Whether a seat's view has lacked anything of the state.
    has_secret: bool,
    positions: usize,
}

impl Sights {
    fn add(&mut self, rules: &dyn Rules, position: &dyn Position) -> Result<(), String> {
        let state = position.state();
        for seat in Seat::BOTH {
            let name = rules.seats()[seat];
            let view =
                position.view(seat).ok_or(format!("the game is hidden, yet {name} has no view"))?;
            self.has_secret |= !holds(&view, &state);
        }
        self.positions += 1;
        Ok(())
    }

    /// One seat may know everything, and both may at times, but not both throughout a game.
    fn check(&self, rules: &dyn Rules, is_over: bool) -> Result<(), String> {
        let [first, second] = rules.seats();
        let problem = format!(
            "the views of {first} and {second} hold the whole state throughout, so nothing is hidden"
        );
        require(self.has_secret || self.positions < 2 || !is_over, &problem)
    }
}

/// Whether `view`, or an object in it, has every field of `state`.
fn holds(view: &Value, state: &Value) -> bool {
    let (Some(view), Some(fields)) = (view.as_object(), state.as_object()) else { return false };
    fields.iter().all(|(name, value)| name == "to_move" || view.get(name) == Some(value))
        || view.values().any(|inner| holds(inner, state))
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
    is_simultaneous: bool,
) -> Result<(), String> {
    let mover = match position.status() {
        Status::ToMove(seat) => Some(rules.seats()[seat]),
        Status::Over(_) => None,
    };
    require(mover.is_some() || legal.is_empty(), "the game is over, yet it lists moves")?;
    require(mover.is_none() || !legal.is_empty(), "the game goes on, yet it lists no move")?;
    require(legal.iter().collect::<HashSet<_>>().len() == legal.len(), "a move is listed twice")?;
    let to_move = &position.state()["to_move"];
    let is_right = if is_simultaneous { to_move.is_array() } else { to_move.as_str() == mover };
    require(is_right, "the state's to_move is wrong")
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

fn check_junk(position: &dyn Position, is_unlisted: bool) -> Result<(), String> {
    let mut copy = position.fork();
    for text in JUNK {
        match copy.play_strict(text) {
            Err(RulesError::Illegal(why)) if !why.0.is_empty() => {}
            Ok(_) if is_unlisted => copy = position.fork(),
            Err(RulesError::Failed(how)) => {
                return Err(format!("at {}, which must be refused, {how}", quoted(text)));
            }
            _ => return Err(format!("{} is not refused with a reason", quoted(text))),
        }
    }
    require(same(position, &*copy), "a refused move changes the position")
}

fn check_picture(position: &dyn Position, legal: &[&String]) -> Result<(), String> {
    let mover = if let Status::ToMove(seat) = position.status() { Some(seat) } else { None };
    for seat in Seat::BOTH {
        let legal = if mover == Some(seat) { legal } else { &[] };
        position
            .picture_for(seat)
            .map_or(Ok(()), |picture| check_cells(position, &picture, legal))?;
    }
    position.picture().map_or(Ok(()), |picture| check_cells(position, &picture, legal))
}

fn check_cells(
    position: &dyn Position,
    picture: &Picture,
    legal: &[&String],
) -> Result<(), String> {
    let items =
        picture.trays.iter().flat_map(|tray| &tray.items).filter_map(|item| item.name.as_ref());
    let all: Vec<&String> = picture.cells.iter().map(|tile| &tile.name).chain(items).collect();
    let names: HashSet<&String> = all.iter().copied().collect();
    let places: HashSet<(u8, u8)> = picture.cells.iter().map(|t| (t.row, t.column)).collect();
    require(names.len() == all.len(), "two cells of the picture have one name")?;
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
