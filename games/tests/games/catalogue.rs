//! Finding a game, its description, and its options.

use bot_arbiter_games::all;
use serde_json::{Value, json};

use crate::positions::{load, problem, start};

#[test]
fn an_unknown_game_gets_the_nearest_name_and_the_list() {
    let list = "the games are chat-noir, hex, santorini, chess, antichess";
    assert_eq!(
        problem(start("ChatNoir", json!({}))),
        format!("there is no game \"ChatNoir\" (did you mean chat-noir?); {list}")
    );
    assert_eq!(
        problem(start("go\u{1b}", json!({}))),
        format!("there is no game \"go\\u{{1b}}\"; {list}")
    );
}

#[test]
fn a_bad_option_gets_the_valid_choices() {
    let refused = |game, options| problem(start(game, options));
    for size in [json!(1), json!(27), json!(-1), json!(300), json!(2.5), json!("big"), json!(null)]
    {
        let expected = format!("hex's option size cannot be {size}: it takes 2 to 26");
        assert_eq!(refused("hex", json!({"size": size})), expected);
    }
    assert_eq!(
        refused("hex", json!({"sise": 5})),
        "hex has no option \"sise\" (did you mean size?); it has size (2 to 26), swap (true or false)"
    );
    assert_eq!(
        refused("chess", json!({"size": 5})),
        "chess has no options, so \"size\" cannot be set"
    );
    assert_eq!(
        refused("santorini", json!({"rules": "gods"})),
        "santorini's option rules cannot be \"gods\": it takes course or published"
    );
    assert!(refused("chat-noir", json!({"size": 6})).ends_with("an odd number from 5 to 25"));
    assert!(refused("chat-noir", json!({"size": 5, "blocked": 22})).ends_with("it takes 0 to 21"));
}

#[test]
fn a_bad_state_gets_a_short_reason_and_a_valid_example() {
    let refused = |state| load("hex", json!({"size": 2}), state).err().unwrap().to_string();
    assert_eq!(
        refused(json!([])),
        "not a valid hex state: it must be a JSON object\n\
         A valid one: {\"to_move\":\"x\",\"board\":[\"..\",\"..\"]}"
    );
    assert!(refused(json!({"board": ["..", 7]})).contains("board[1]: invalid type"));
    assert!(refused(json!({"board": "x".repeat(100_000)})).len() < 300);
}

#[test]
fn the_described_options_and_defaults_are_the_real_ones() {
    for about in all() {
        let described = about.options.iter().map(|option| {
            let value = option.default.parse().unwrap_or_else(|_| Value::from(option.default));
            (option.name.to_owned(), value)
        });
        assert_eq!(start(about.name, json!({})).unwrap().options(), described.collect());
    }
}

#[test]
fn descriptions_fit_a_terminal() {
    for about in all() {
        for line in [about.summary, about.rules, about.notation].into_iter().flat_map(str::lines) {
            assert!(line.is_ascii() && line.len() <= 80, "{line}");
        }
    }
}

#[test]
fn perft_refuses_a_depth_that_would_overflow_the_stack() {
    let position = start("chess", json!({})).unwrap();
    assert_eq!(position.perft(0), Ok(1));
    assert!(position.perft(u32::MAX).is_err());
}
