//! The promises of `docs/promises.md`, tested on the runs, saved games and programs that the first
//! release made. `tests/fixtures/released/README.md` describes those files.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::harness::{Lab, assert_has, json_lines, lacks_sandbox, repository};
use crate::site;

const RELEASED: &str = "tests/fixtures/released";

/// A folder in `runs`, and the command that played it, apart from `--out` and `--jobs`.
type Run = (&'static str, &'static str);

const BUNDLED_RUNS: [Run; 6] = [
    (
        "match",
        "match chess builtin:random builtin:random --games 4 --openings openings.txt \
         --move-limit 20 --clock 10m+1s --startup 60s",
    ),
    (
        "sprt",
        "match hex builtin:random builtin:random --set size=4 --sprt 0,400 \
         --move-time 60s --startup 60s",
    ),
    ("round-robin", "tournament round-robin.toml"),
    ("swiss", "tournament swiss.toml"),
    ("long-swiss", "tournament long-swiss.toml"),
    ("shards", "tournament shards.toml"),
];
const PYTHON_RUNS: [Run; 2] = [
    ("eject", "tournament eject.toml"),
    ("rules", "match mygame mybot builtin:random --move-time 60s --startup 60s"),
];
const SANDBOXED_RUN: Run = ("gauntlet", "tournament gauntlet.toml");

fn run_names() -> impl Iterator<Item = &'static str> {
    BUNDLED_RUNS.into_iter().chain(PYTHON_RUNS).chain([SANDBOXED_RUN]).map(|(name, _)| name)
}

/// Everything in `folder`, in order of name.
fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|e| e.unwrap().path()).collect();
    paths.sort();
    paths
}

/// A lab with a copy of all the released files.
fn released() -> Lab {
    let (lab, root) = (Lab::new(), repository(RELEASED));
    let mut uncopied = children(&root);
    while let Some(path) = uncopied.pop() {
        if path.is_dir() {
            uncopied.extend(children(&path));
        } else {
            let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
            lab.write(name, fs::read(&path).unwrap());
        }
    }
    lab
}

fn read_json(lab: &Lab, name: &str) -> Value {
    serde_json::from_str(&lab.read(name)).unwrap_or_else(|e| panic!("{name}: {e}"))
}

/// Checks that `now` has all that `then` has. Objects may have gained fields, and fractions may
/// differ by rounding. `place` names the values in a failure.
#[track_caller]
fn assert_keeps(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            for (key, then) in then {
                let Some(now) = now.get(key) else { panic!("{place}/{key} is gone") };
                assert_keeps(now, then, &format!("{place}/{key}"));
            }
        }
        (Value::Array(now), Value::Array(then)) => {
            assert_eq!(now.len(), then.len(), "the length of {place}");
            for (index, (now, then)) in now.iter().zip(then).enumerate() {
                assert_keeps(now, then, &format!("{place}/{index}"));
            }
        }
        (Value::Number(a), Value::Number(b)) if a.is_f64() && b.is_f64() => {
            let difference = a.as_f64().unwrap() - b.as_f64().unwrap();
            assert!(difference.abs() < 1e-6, "{place} was {then}, and is {now}");
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

#[test]
fn released_runs_give_the_same_standings() {
    let lab = released();
    for name in run_names() {
        let now = lab.run(&format!("standings runs/{name} --json")).exits(0).json();
        assert_keeps(&now, &read_json(&lab, &format!("expected/{name}.json")), name);
    }
}

#[track_caller]
fn assert_verifies(lab: &Lab, name: &str) {
    let rules = if name == "rules" { "--rules mygame" } else { "" };
    let stdout = lab.run(&format!("verify runs/{name} {rules}")).exits(0).stdout;
    assert_has(&stdout, &format!("Verified {} games", games(lab, name).len()));
}

#[test]
fn released_runs_of_built_in_games_verify() {
    let lab = released();
    run_names().filter(|name| *name != "rules").for_each(|name| assert_verifies(&lab, name));
}

#[test]
fn released_runs_open_as_pages_and_replay_with_no_engine_or_rules_program() {
    let lab = released();
    for folder in ["mybot", "mygame", "handins"] {
        fs::remove_dir_all(lab.path(folder)).unwrap();
    }
    for name in run_names() {
        lab.run(&format!("replay runs/{name} --game 1")).exits(0);
        let report = lab.run(&format!("export runs/{name} --format html --to -")).exits(0);
        assert_has(&report.stdout, games(&lab, name)[0]["reason"].as_str().unwrap());
    }
}

/// The parts of the export `text` that a later release must keep: the CSV columns and PGN tags that
/// the `released` export has, and all of an SGF but the version that wrote it.
fn promised_parts(format: &str, text: &str, released: &str) -> Vec<String> {
    match format {
        "csv" => {
            let rows = |text: &str| -> Vec<csv::StringRecord> {
                let mut reader = csv::ReaderBuilder::new();
                let reader = reader.has_headers(false).from_reader(text.as_bytes());
                reader.into_records().map(Result::unwrap).collect()
            };
            let (known, rows) = (&rows(released)[0], rows(text));
            let is_known = |title: &str| known.iter().any(|known| known == title);
            let cells = rows.iter().flat_map(|row| rows[0].iter().zip(row));
            let kept = cells.filter(|(title, _)| is_known(title));
            kept.map(|(title, cell)| format!("{title}: {cell}")).collect()
        }
        "pgn" => {
            let is_tag = |line: &str| line.starts_with('[') && line.ends_with("\"]");
            let is_known = |line: &str| released.contains(line.split('"').next().unwrap());
            text.lines().filter(|line| !is_tag(line) || is_known(line)).map(Into::into).collect()
        }
        _ => {
            let is_version = |part: &str| part.contains("AP[");
            let is_added = |part: &str| {
                ["GN[", "DT["].iter().any(|name| part.starts_with(name) && !released.contains(name))
            };
            let parts = text.split_inclusive(']');
            parts.filter(|part| !is_version(part) && !is_added(part)).map(Into::into).collect()
        }
    }
}

#[test]
fn released_runs_give_the_same_exports() {
    let lab = released();
    let standings = run_names().map(|name| (format!("{name}.csv"), name));
    let games = [
        ("match.1.csv", "match --game 1"),
        ("match.pgn", "match"),
        ("shards.pgn", "shards"),
        ("eject.sgf", "eject"),
        ("gauntlet.sgf", "gauntlet"),
    ];
    for (file, run) in standings.chain(games.map(|(file, run)| (file.into(), run))) {
        lab.run(&format!("export runs/{run} --to {file}")).exits(0);
        let (now, then) = (lab.read(&file), lab.read(&format!("expected/{file}")));
        let format = file.rsplit('.').next().unwrap();
        let [now, then] = [&now, &then].map(|text| json!(promised_parts(format, text, &then)));
        assert_keeps(&now, &then, &file);
    }
}

/// The path and the text of each journal of a run.
fn journals(lab: &Lab, name: &str) -> Vec<(PathBuf, String)> {
    let is_journal =
        |path: &PathBuf| path.file_name().unwrap().to_str().unwrap().starts_with("games");
    let paths = children(&lab.path(&format!("runs/{name}"))).into_iter().filter(is_journal);
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn journal_text(lab: &Lab, name: &str) -> String {
    journals(lab, name).into_iter().map(|(_, text)| text).collect()
}

/// A run's records in schedule order, without the fields that depend on the machine.
fn games(lab: &Lab, name: &str) -> Vec<Value> {
    fn keep(object: &mut Value, wanted: impl Fn(&str) -> bool) {
        object.as_object_mut().unwrap().retain(|key, _| wanted(key));
    }
    let mut records = json_lines(&journal_text(lab, name));
    records.sort_by_key(|record| record["number"].as_u64());
    for record in &mut records {
        keep(record, |key| !["times_us", "ended_at", "protections", "gaps"].contains(&key));
        for engine in record["engines"].as_object_mut().unwrap().values_mut() {
            keep(engine, |key| ["entrant", "seed", "limits"].contains(&key));
        }
        for fault in record["faults"].as_array_mut().unwrap() {
            keep(fault, |key| ["seat", "reason", "ply", "exit_code"].contains(&key));
        }
    }
    records
}

/// Gives a run's command again, which must play this many games and end with the released standings.
#[track_caller]
fn assert_continues(lab: &Lab, (name, command): Run, played: usize) {
    let now = lab.run(&format!("{command} --out runs/{name} --jobs 1 --json")).exits(0).json();
    let mut then = read_json(lab, &format!("expected/{name}.json"));
    then["played"] = json!(played);
    assert_keeps(&now, &then, name);
    assert_verifies(lab, name);
}

fn assert_replays_nothing(run @ (name, _): Run) {
    let lab = released();
    let before = journal_text(&lab, name);
    assert_continues(&lab, run, 0);
    assert!(journal_text(&lab, name) == before, "the journal of {name} has changed");
}

/// Cuts each journal to its first half, and then to nothing, and continues the run each time.
fn assert_plays_the_missing_games(run @ (name, _): Run) {
    for halves_kept in [1, 0] {
        let lab = released();
        let whole = games(&lab, name);
        for (path, text) in journals(&lab, name) {
            let kept = text.split_inclusive('\n').take(text.lines().count() * halves_kept / 2);
            fs::write(path, kept.collect::<String>()).unwrap();
        }
        assert_continues(&lab, run, whole.len() - games(&lab, name).len());
        assert_keeps(&json!(games(&lab, name)), &json!(whole), &format!("the games of {name}"));
    }
}

#[test]
fn released_runs_continue_without_replaying() {
    BUNDLED_RUNS.into_iter().for_each(assert_replays_nothing);
}

#[test]
fn released_runs_that_were_cut_short_play_the_same_games_from_the_same_seeds() {
    BUNDLED_RUNS.into_iter().for_each(assert_plays_the_missing_games);
}

#[test]
#[ignore = "needs python3"]
fn released_runs_of_python_programs_continue_with_only_the_missing_games() {
    PYTHON_RUNS.into_iter().for_each(assert_replays_nothing);
    PYTHON_RUNS.into_iter().for_each(assert_plays_the_missing_games);
}

#[test]
#[ignore = "needs python3"]
fn a_released_gauntlet_of_submissions_continues_with_only_the_missing_games() {
    if lacks_sandbox() {
        return;
    }
    assert_replays_nothing(SANDBOXED_RUN);
    assert_plays_the_missing_games(SANDBOXED_RUN);
}

#[test]
fn a_released_shard_plays_only_its_missing_games() {
    let lab = released();
    let whole = games(&lab, "shards");
    let is_second = |(path, _): &(PathBuf, _)| path.to_string_lossy().contains("2of2");
    let (path, lost) = journals(&lab, "shards").into_iter().find(is_second).unwrap();
    fs::remove_file(path).unwrap();
    for (shard, missing) in [("1/2", 0), ("2/2", lost.lines().count())] {
        let command = format!("tournament shards.toml --out runs/shards --shard {shard} --json");
        assert_eq!(lab.run(&command).exits(0).json()["played"], missing, "shard {shard}");
    }
    assert_keeps(&json!(games(&lab, "shards")), &json!(whole), "the games of shards");
}

#[test]
fn released_saved_games_load_whole_and_the_unfinished_one_plays_on() {
    for name in ["finished", "unfinished"] {
        let lab = released();
        let (_server, links) = site::serve(&lab, &format!("play --load saved/{name}.json"));
        let host = &links[0];
        assert_keeps(&host.game(), &read_json(&lab, &format!("expected/{name}.json")), name);
        assert_keeps(&host.get("save"), &read_json(&lab, &format!("saved/{name}.json")), name);
        if name == "unfinished" {
            host.post("resume", json!({"id": 1}), 200);
            host.post("move", json!({"id": 1, "ply": 4, "move": "b1c3"}), 200);
        }
    }
}

#[test]
#[ignore = "needs python3"]
fn the_released_starter_and_rules_pass_their_checks() {
    let lab = released();
    let check = lab.run("check hex mybot --set size=5 --move-time 60s --startup 60s --json");
    assert_eq!(check.exits(0).json()["passed"], true);
    lab.run("check-game mygame --games 3").exits(0);
}

#[test]
#[ignore = "needs python3"]
fn the_released_starter_plays_every_released_game_without_a_fault() {
    for game in ["chat-noir", "hex", "santorini", "chess", "antichess"] {
        let lab = released();
        lab.play(&format!("{game} mybot builtin:random --seed 1 --move-limit 40 --startup 60s"));
        assert!(lab.records().iter().all(|record| record["faults"] == json!([])), "{game}");
    }
}
