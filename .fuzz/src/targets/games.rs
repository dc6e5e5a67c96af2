//! Options, states, moves and pictures, of the built-in games and of a rules program.

use bot_arbiter_games::{Options, Picture, Position, Rules, Status, find};

use super::accepted;
use crate::input::texts;
use crate::wire::Reply;

/// A game's name, its options, a state as JSON or FEN, and a move on each line.
pub fn position(bytes: &[u8]) {
    let [game, options, state, moves] = texts(bytes);
    let Some(rules) = accepted(find(&game)) else { return };
    let options: Options = serde_json::from_str(&options).unwrap_or_default();
    let state = serde_json::from_str(&state).ok().or_else(|| rules.state_from_notation(&state));
    let position = match state {
        Some(state) => rules.load(&options, &state),
        None => rules.start(&options, bytes.len() as u64),
    };
    let Some(mut position) = accepted(position) else { return };
    check(&*rules, &*position);
    for text in moves.lines().take(8) {
        let (legal, before) = (position.legal(), position.state());
        match accepted(position.play(text)) {
            Some(played) => assert!(legal.contains(&played), "{played} was not listed"),
            None => {
                assert!(legal.iter().all(|listed| listed != text), "{text} is listed");
                assert_eq!(position.state(), before, "a refused move changed the position");
                // So that an odd start is played on from, whatever the text.
                let Some(index) = text.len().checked_rem(legal.len()) else { break };
                assert_eq!(position.play(&legal[index]).unwrap(), legal[index]);
            }
        }
    }
    check(&*rules, &*position);
}

fn check(rules: &dyn Rules, position: &dyn Position) {
    let (legal, state) = (position.legal(), position.state());
    let goes_on = matches!(position.status(), Status::ToMove(_));
    assert_eq!(goes_on, !legal.is_empty());
    assert!(legal.first().is_none_or(|text| text == "swap" || !position.touches(text).is_empty()));
    if goes_on {
        let again = rules.load(&position.options(), &state);
        let again = again.unwrap_or_else(|why| panic!("its own state is refused: {why}: {state}"));
        assert_eq!((again.state(), again.legal()), (state, legal));
    }
    draw(&position.picture().unwrap());
}

/// A line from a rules program.
pub fn rules_program(line: &[u8]) {
    match Reply::parse(line).and_then(accepted) {
        Some(Reply::Game(game)) => drop(accepted(game.check())),
        Some(Reply::Position(told)) => {
            let traits = ["chance", "hidden", "simultaneous", "unlisted"];
            let traits = if line.len().is_multiple_of(2) { &traits[..] } else { &[] };
            let game =
                serde_json::json!({"name": "g", "seats": ["first", "second"], "traits": traits});
            let Some(answer) = accepted(told.check(&serde_json::from_value(game).unwrap())) else {
                return;
            };
            assert_eq!(
                matches!(answer.status, Status::ToMove(_)),
                answer.legal.iter().any(|moves| !moves.is_empty())
            );
            answer.picture.iter().for_each(draw);
        }
        Some(Reply::Refused(text)) => assert!(!text.is_empty()),
        None => {}
    }
}

fn draw(picture: &Picture) {
    assert!(picture.to_string().chars().all(|c| c == '\n' || !c.is_control()));
}
