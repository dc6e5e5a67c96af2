//! `arbiter tune`: an engine against itself, under values that follow from its results.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Lab, assert_has, items, repository};

const TUNE: &str = "tune t.toml --out run --json";
/// It plays at random, and resigns more often the further its `x` is from 70.
const PLANTED: &str = r#"
import json, random, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        flaw = abs(message["parameters"]["x"] - 70) / 100
        luck = random.Random(message["seed"])
        print(json.dumps({"type": "ready"}), flush=True)
    elif message["type"] == "turn" and luck.random() < flaw:
        print(json.dumps({"type": "resign", "id": message["id"]}), flush=True)
    elif message["type"] == "turn":
        print(json.dumps({"type": "move", "id": message["id"], "move": luck.choice(message["legal"])}), flush=True)
"#;

fn file(keys: &str, parameter: &str) -> String {
    format!(
        "game = 'antichess'\nnodes = 20\nmove_limit = 150\nseed = 1\nreuse = true\noption.hash = 1\n{keys}\n\
         [[engine]]\nrun = 'builtin:alphabeta'\n[[parameter]]\n{parameter}"
    )
}

const PAWN: &str = "name = 'pawn'\nstart = 0\nmin = -300\nmax = 300";

#[test]
fn the_values_are_the_same_at_any_jobs_and_after_an_interruption_and_can_be_confirmed() {
    let lab = Lab::new();
    lab.write("t.toml", file("games = 40", PAWN));
    let whole = lab.run(&format!("{TUNE} --jobs 1")).exits(0).json();
    let path = items(&whole["parameters"][0]["path"]);
    assert!(path.len() == 21 && path[0] == json!([0, 0.0]) && path.iter().any(|it| it[1] != 0.0));

    let journal = lab.read("run/games.jsonl");
    let kept = journal.split_inclusive('\n').enumerate().filter(|(at, _)| *at < 16 && *at != 12);
    lab.write("run/games.jsonl", kept.map(|(_, line)| line).collect::<String>());
    assert_has(&lab.run("standings run").exits(0).stdout, "after 12 of 40 games");
    let continued = lab.run(&format!("{TUNE} --jobs 12")).exits(0).json();
    assert_eq!(
        (&continued["played"], &continued["parameters"]),
        (&json!(25), &whole["parameters"])
    );
    lab.run("verify run").exits(0);

    let command = whole["confirm"].as_str().unwrap();
    let arguments = &command[command.find(" match ").unwrap()..];
    lab.run(&format!("{arguments} --games 2 --out test")).exits(0);
    let test: Value = serde_json::from_str(&lab.read("test/run.json")).unwrap();
    let [tuned, start] = [0, 1].map(|side| &test["entrants"][side]["limits"]);
    assert_eq!(tuned["parameters"], json!({"hash": 1, "pawn": whole["parameters"][0]["value"]}));
    assert_eq!(json!([start["parameters"]["pawn"], start["nodes"]]), json!([0, 20]));

    lab.write(
        "run/games.jsonl",
        journal.replacen(r#""hash":1,"pawn":"#, r#""hash":1,"pawn":0.5e"#, 1),
    );
    let output = lab.run("verify run").exits(1);
    assert_has(&(output.stdout + &output.stderr), "game 1: its parameters");
    lab.write("t.toml", file("games = 60", PAWN));
    assert_has(&lab.run(TUNE).exits(2).stderr, "games was 40");
}

#[test]
#[ignore = "needs python3"]
fn a_planted_optimum_is_found_in_real_games() {
    let lab = Lab::new();
    lab.write("bot.py", PLANTED);
    lab.write(
        "t.toml",
        "game = 'hex'\noptions.size = 3\nopening_moves = 0\nmove_time = '30s'\nseed = 1\nreuse = true\ngames = 3000\n\
         [[engine]]\nrun = 'bot.py'\n[[parameter]]\nname = 'x'\nstart = 20.0\nmin = 0\nmax = 100",
    );
    let found = lab.run(TUNE).exits(0).json()["parameters"][0]["value"].as_f64().unwrap();
    assert!((found - 70.0).abs() < 7.0, "{found}");
}

#[test]
fn a_file_that_cannot_be_tuned_is_refused_before_any_game() {
    for (keys, parameter, words) in [
        ("", PAWN.replace("pawn", "pwan"), "no option pwan"),
        ("", PAWN.replace("= 300", "= 9000"), "not 9000"),
        ("", PAWN.replace("= 0", "= 400"), "start must be from min to max"),
        ("", format!("{PAWN}\nstep = 0"), "step must be above 0"),
        ("", format!("{PAWN}\nsetp = 1"), "setp"),
        ("", format!("{PAWN}\n[[parameter]]\n{PAWN}"), "listed twice"),
        ("", format!("{PAWN}\n[[engine]]\nrun = 'builtin:random'"), "takes one [[engine]]"),
        ("games = 7", PAWN.into(), "an even number"),
        ("sprt = [0, 5]", PAWN.into(), "cannot be combined"),
    ] {
        let lab = Lab::new();
        lab.write("t.toml", file(keys, &parameter));
        assert_has(&lab.run(TUNE).exits(2).stderr, words);
        assert_eq!(lab.read("run/games.jsonl"), "");
    }
    let lab = Lab::new();
    lab.write("t.toml", file("", PAWN));
    assert_has(&lab.run("tournament t.toml").exits(2).stderr, "is for `arbiter tune`");
    lab.write(
        "t.toml",
        file("startup = '200ms'", PAWN).replace("builtin:alphabeta", "./puppet line:mute"),
    );
    assert_has(&lab.run(TUNE).exits(2).stderr, "If it speaks UCI, give it as uci:./puppet");
}

/// Every later version must read a stored tuning run, with its shuffled book and adjudicated games.
#[test]
fn a_stored_run_keeps_its_values() {
    let lab = Lab::new();
    for file in repository("tests/fixtures/tuning").read_dir().unwrap().flatten() {
        lab.write(&format!("run/{}", file.file_name().display()), fs::read(file.path()).unwrap());
    }
    lab.run("verify run").exits(0);
    let stored = lab.run("standings run --json").exits(0).json();
    assert_eq!(stored["parameters"][0]["value"], 71);
}
