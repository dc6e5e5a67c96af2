//! Searching any game for the turns that an engine's author is least likely to have thought of.

use std::collections::HashSet;

use bot_arbiter_games::{Position, Rules, Seat, Status, Trait};

use super::SEED;
use crate::error::Error;
use crate::game::{SeededRng, move_seed};

const SEARCHED_PLIES: usize = 10_000;
const LONGEST_OPENING: usize = 300;
const MAX_CASES: usize = 8;

/// An unusual turn for `seat`, and the start and the moves that lead to it.
pub(super) struct EdgeCase {
    pub(super) name: String,
    pub(super) start: Box<dyn Position>,
    pub(super) moves: Vec<String>,
    pub(super) seat: Seat,
}

/// The game's own rare turns, and those that random play from `start` meets.
pub(super) fn find(rules: &dyn Rules, start: &dyn Position) -> Result<Vec<EdgeCase>, Error> {
    let mut found = search(start, rules.traits().contains(&Trait::Chance))?;
    for (name, state) in rules.rare_turns() {
        let start = rules.load(&start.options(), &state)?;
        if let Status::ToMove(seat) = start.status() {
            found.push(EdgeCase { name, start, moves: Vec::new(), seat });
        }
    }
    Ok(found)
}

/// The first example of each kind.
fn search(start: &dyn Position, has_chance: bool) -> Result<Vec<EdgeCase>, Error> {
    let mut random = SeededRng::new(0);
    let (mut found, mut kinds) = (Vec::new(), HashSet::new());
    let (mut position, mut moves) = (start.fork(), Vec::<String>::new());
    for _ in 0..SEARCHED_PLIES {
        let seat = match position.status() {
            Status::ToMove(seat) if moves.len() < LONGEST_OPENING => seat,
            _ => {
                (position, moves) = (start.fork(), Vec::new());
                continue;
            }
        };
        let legal = position.legal();
        let chosen = random.pick(&legal);
        if has_chance {
            position.seed_next_move(move_seed(SEED, moves.len()));
        }
        let before = position.fork();
        position.play(chosen)?;
        let mut note = |kind: &str, name: &dyn Fn() -> String| {
            if found.len() < MAX_CASES && !kinds.contains(kind) {
                kinds.insert(kind.to_owned());
                found.push(EdgeCase {
                    name: name(),
                    start: start.fork(),
                    moves: moves.clone(),
                    seat,
                });
            }
        };
        if moves.len() == 3 {
            note("late", &|| "joining a game late".into());
        }
        if legal.len() == 1 {
            note("only", &|| "one legal move".into());
        }
        if position.status() == Status::ToMove(seat) && always_moves_again(&*before, &legal, seat) {
            note("twice", &|| "two turns running".into());
        }
        note(&shape(chosen), &|| format!("moves spelt like {chosen}"));
        moves.push(chosen.clone());
    }
    Ok(found)
}

/// Whether `seat` is to move again whichever of `legal` it plays.
fn always_moves_again(position: &dyn Position, legal: &[String], seat: Seat) -> bool {
    legal.iter().all(|text| {
        let mut next = position.fork();
        next.play(text).is_ok() && next.status() == Status::ToMove(seat)
    })
}

/// What moves that are spelt alike have in common: `c3-d4` and `a1-b2`, but not `c3-d10`.
fn shape(text: &str) -> String {
    let class = |c: char| match c {
        '0'..='9' => '0',
        'a'..='z' => 'a',
        other => other,
    };
    text.chars().map(class).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn names(game: &str, options: serde_json::Value) -> Vec<String> {
        let rules = bot_arbiter_games::find(game).unwrap();
        let start = rules.start(options.as_object().unwrap(), 0).unwrap();
        find(&*rules, &*start).unwrap().into_iter().map(|case| case.name).collect()
    }

    #[test]
    fn antichess_has_a_turn_that_is_sure_to_be_followed_by_a_skip() {
        let rules = bot_arbiter_games::find("antichess").unwrap();
        let start = rules.start(&Default::default(), 0).unwrap();
        let EdgeCase { start, seat, .. } = find(&*rules, &*start).unwrap().pop().unwrap();
        assert!(always_moves_again(&*start, &start.legal(), seat));
    }

    #[test]
    fn santorinis_placements_and_winning_steps_are_found() {
        let names = names("santorini", json!({"rules": "published"}));
        assert!(names.contains(&"two turns running".into()));
        let examples = names.iter().filter_map(|name| name.strip_prefix("moves spelt like "));
        assert_eq!(examples.map(shape).collect::<Vec<_>>(), ["a0", "a0-a0-a0", "a0-a0"]);
    }
}
