//! The tutorial is true: its own commands and code, followed in order, end in a winning engine.

use std::fs;

use crate::harness::{Lab, assert_has, json_lines, repository};

const BOT: &str = "mybot/bot.py";

/// `source` with `function` in place of its `choose_move`.
fn with_function(source: &str, function: &str) -> String {
    let (before, rest) = source.split_once("def choose_move(").expect("the starter has it");
    let (_, after) = rest.split_once("\n\n\n").expect("something follows it");
    format!("{before}{function}\n\n{after}")
}

#[test]
#[ignore = "needs python3"]
fn following_the_tutorial_beats_the_random_engine() {
    let page = fs::read_to_string(repository("docs/tutorial.md")).unwrap();
    let lab = Lab::new();
    let mut printed = String::new();
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("python", function) => lab.write(BOT, with_function(&lab.read(BOT), function)),
            ("text", shown) => shown.lines().for_each(|line| assert_has(&printed, line)),
            ("sh", commands) => {
                for command in commands.lines() {
                    let arguments = command.strip_prefix("arbiter ").unwrap();
                    // A busy machine must not cost a game.
                    let margin = if arguments.starts_with("match") { "--margin 60s" } else { "" };
                    printed = lab.run(&format!("{arguments} {margin}")).exits(0).stdout;
                }
            }
            (language, _) => panic!("a block of {language:?} cannot be followed"),
        }
    }

    let games = json_lines(&lab.read("routes/games.jsonl"));
    assert_eq!(games.len(), 20);
    assert!(games.iter().all(|game| game["reason"] == "connected"));
    let winners = games.iter().map(|game| &game["players"][game["winner"].as_str().unwrap()]);
    let wins = winners.filter(|&winner| winner == "mybot").count();
    assert!(wins >= 19, "it won {wins} of 20");
}
