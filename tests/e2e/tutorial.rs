//! The tutorial is true: its own commands and code, followed in order, end in a winning engine.

use std::fs;

use serde_json::json;

use crate::harness::{Lab, assert_has, items, json_lines, repository};

const BOT: &str = "mybot/bot.py";
const SEARCH: &str = "## 6. Search";

fn page(path: &str) -> String {
    fs::read_to_string(repository(path)).unwrap()
}

/// The first block of `text` that is fenced as `language`.
fn block<'a>(text: &'a str, language: &str) -> &'a str {
    let (_, rest) = text.split_once(&format!("```{language}\n")).expect("there is such a block");
    rest.split_once("```").unwrap().0
}

/// `source` with `function` in place of its `choose_move`.
fn with_function(source: &str, function: &str) -> String {
    let (before, rest) = source.split_once("def choose_move(").expect("the starter has it");
    let (_, after) = rest.split_once("\n\n\n").expect("something follows it");
    format!("{before}{function}\n\n{after}")
}

#[test]
#[ignore = "needs python3"]
fn following_the_tutorial_beats_the_random_engine() {
    let page = page("docs/tutorial.md");
    let (page, _) = page.split_once(SEARCH).unwrap();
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

/// Checks that the search in `mybot` wins most games of `game`, and never faults.
///
/// Its clock must go on by a millisecond at each reading, which is once a question. So it plays the
/// same games however busy the machine is, and one that ignored its budget would ask too much.
fn assert_beats_random(lab: &Lab, game: &str, move_ms: u64, games: usize) {
    let _ = fs::remove_dir_all(lab.path("run"));
    let limits = format!("--move-time {move_ms}ms --margin 60s --startup 60s");
    lab.try_match(&format!(
        "{game} mybot builtin:random --games {games} --seed 1 --reuse {limits}"
    ))
    .exits(0);
    let mut wins = 0;
    for record in lab.records() {
        assert_eq!(record["faults"], json!([]), "{game}");
        let is_mine = |seat: &&String| record["players"][seat] == "mybot";
        let seat = record["players"].as_object().unwrap().keys().find(is_mine).unwrap();
        wins += usize::from(record["winner"] == **seat);
        let questions = record["engines"][seat]["questions"].as_u64().unwrap();
        let turns = items(&record["moves"]).len() as u64 / 2 + 1;
        assert!(questions <= turns * move_ms, "{game}: {questions} questions in {turns} turns");
    }
    assert!(2 * wins > games, "{game}: it won {wins} of {games}");
}

#[test]
#[ignore = "needs python3"]
fn the_search_beats_the_random_engine_at_every_game() {
    let (lab, page) = (Lab::new(), page("docs/tutorial.md"));
    let (_, section) = page.split_once(SEARCH).unwrap();
    let clock = "import itertools\ntime.monotonic = itertools.count(0, 0.001).__next__\n";
    lab.run("new python mybot").exits(0);
    lab.run("new-game four").exits(0);
    let search = format!("{}\n{clock}", block(section, "python"));
    lab.write(BOT, with_function(&lab.read(BOT), &search));
    // Any edit to the engine changes its seeds, so the closer games are played more often.
    for (game, move_ms, games) in [
        ("hex --set size=5", 30, 8),
        ("chat-noir --set size=7", 40, 60),
        ("santorini", 10, 8),
        ("chess", 10, 8),
        ("antichess", 10, 8),
        ("four", 15, 16),
    ] {
        assert_beats_random(&lab, game, move_ms, games);
    }
    for command in block(section, "sh").lines() {
        // The match has been played above, in short.
        let shorter = command.replace("--move-time 100ms --games 20", "--move-time 3ms --games 1");
        lab.run(&format!("{} --margin 60s", shorter.strip_prefix("arbiter ").unwrap())).exits(0);
    }
}

#[test]
#[ignore = "needs a JDK"]
fn the_search_in_java_beats_the_random_engine() {
    let lab = Lab::new();
    lab.run("new java mybot").exits(0);
    let search = block(&lab.read("mybot/README.md"), "java").replace("System.nanoTime", "tick");
    let clock = "long ticks; long tick() { return ticks += 1_000_000; }";
    let source = lab.read("mybot/Bot.java");
    let (before, rest) = source.split_once("    String chooseMove(").unwrap();
    let (_, after) = rest.split_once("\n    }\n").unwrap();
    lab.write("mybot/Bot.java", format!("import java.util.*;\n{before}{search}{clock}{after}"));
    assert_beats_random(&lab, "hex --set size=5", 30, 8);
    assert_beats_random(&lab, "antichess", 10, 8);
}
