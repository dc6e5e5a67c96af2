//! What a class's run tells the instructor and each entrant, before and after late work.

use std::collections::HashMap;

use super::HANDINS;
use crate::harness::{Lab, assert_has, lacks_sandbox, outcome};
use crate::tournaments::{COMMAND, RANDOM, engine, file};

type Row = HashMap<String, String>;

/// Plays a gauntlet against two of the staff. Returns the number of games that it had to play.
fn gauntlet(lab: &Lab, keys: &str) -> u64 {
    let staff = ["easy", "fair"].map(|name| engine(name, RANDOM) + "staff = true\n").concat();
    let keys = format!("{HANDINS}\nformat = 'gauntlet'\n{keys}");
    lab.tournament(&keys, &staff, "--json").json()["played"].as_u64().unwrap()
}

/// The CSV's row for this entrant.
fn row(lab: &Lab, name: &str) -> Row {
    let sheet = lab.run("export run --format csv --to -").exits(0).stdout;
    let rows = csv::Reader::from_reader(sheet.as_bytes()).into_deserialize::<Row>();
    rows.map(Result::unwrap).find(|row| row["name"] == name).expect("it has a row")
}

#[test]
fn one_table_says_who_is_ready_and_why_not() {
    let lab = Lab::new();
    lab.hand_in("fine", &[]);
    lab.hand_in("crashes", &["turn:exit=3"]);
    lab.write("handins/essay.pdf", "%PDF");
    lab.write("handins/unbuilt/engine.toml", "build = 'sh make.sh'\nrun = './bot'");
    lab.write("handins/unbuilt/make.sh", "echo compiling; echo 'error: no semicolon'; exit 1");
    let shown = lab.tournament(HANDINS, "", "--prepare").stdout;
    let line = |name: &str| {
        let line = shown.lines().find(|line| line.starts_with(name)).unwrap_or(&shown);
        line.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(line("fine"), "fine yes");
    assert_has(&line("crashes"), "crashes yes but in a trial it");
    assert_has(&line("essay"), "essay NO cannot tell which program to run");
    assert_has(&line("essay"), "essay.pdf");
    assert_has(&line("unbuilt"), "unbuilt NO the build failed");
    assert_has(&line("unbuilt"), "error: no semicolon");
    assert_has(&shown, "2 ready, 2 set aside.");
    assert_has(&lab.read("run/feedback/unbuilt.txt"), "| compiling");
    assert_eq!(lab.read("run/games.jsonl"), "");
}

#[test]
fn feedback_has_an_entrants_own_logs_and_nobody_elses() {
    let lab = Lab::new();
    // Each faults as x, so each is in the other's games with logs kept.
    lab.hand_in("a", &["start:log=secret-of-a", r"start:log=\x1b[2J", "turn2@x:exit=3"]);
    lab.hand_in("b", &["start:log=secret-of-b", "turn2@x:exit=4"]);
    lab.hand_in("c", &["start:log=secret-of-c"]);
    assert_has(&lab.tournament(HANDINS, "", "--keep-logs").stdout, "feedback is in run/feedback");
    for name in ["a", "b", "c"] {
        let text = lab.read(&format!("run/feedback/{name}.txt"));
        assert_has(&text, &format!("Feedback for {name}, at hex"));
        assert!(!text.replace(&format!("secret-of-{name}"), "").contains("secret"), "{text}");
        assert!(!text.contains('\x1b'), "{text}");
    }
    let text = lab.read("run/feedback/b.txt");
    assert_has(&text, "Against a: 1 of 2 (won 1, drew 0, lost 1; 1 by a fault)");
    let id = lab.records()[1]["id"].as_str().unwrap().to_owned();
    assert_has(&text, &format!("Game {id}, as x against a: b "));
    assert_has(&text, "! secret-of-b");
}

#[test]
fn a_gauntlets_csv_has_each_score_against_each_of_the_staff_with_its_interval() {
    let lab = Lab::new();
    lab.hand_in("plays", &[]);
    lab.hand_in("crashes", &["turn:exit=3"]);
    lab.write("handins/essay.pdf", "%PDF");
    gauntlet(&lab, "games = 12\nopening_moves = 2");
    let (plays, records) = (row(&lab, "plays"), lab.records());
    for staff in ["easy", "fair"] {
        let is_win = |game: &&serde_json::Value| {
            let [winner, loser] = if game["winner"] == "x" { ["x", "o"] } else { ["o", "x"] };
            game["players"][winner] == "plays" && game["players"][loser] == staff
        };
        let wins = records.iter().filter(is_win).count() as f64;
        let [points, games, score, low, high] = ["points", "games", "score", "low", "high"]
            .map(|what| plays[&format!("{what} vs {staff}")].parse::<f64>().unwrap());
        assert_eq!([points, games], [wins, 12.0]);
        assert!((score - wins / 12.0).abs() < 1e-4, "{plays:?}");
        assert!(low <= score && score <= high && (0.2..0.9).contains(&(high - low)), "{plays:?}");
    }
    assert_eq!(row(&lab, "crashes")["score vs easy"], "0.0000");
    assert_has(&row(&lab, "essay")["note"], "set aside");
}

#[test]
fn late_work_changes_nobody_elses_score_or_name() {
    let lab = Lab::new();
    lab.write("handins/twin_20_1_bot.sh", lab.script());
    lab.hand_in("other", &[]);
    let play = || gauntlet(&lab, "games = 4\nopening_moves = 2");
    let scores = |name: &str| {
        let mut row = row(&lab, name);
        row.retain(|heading, _| heading.contains(" vs ") || heading == "score");
        (row, lab.read(&format!("run/feedback/{name}.txt")))
    };
    assert_eq!(play(), 16);
    let before = ["twin", "other"].map(scores);

    // Both come first in the download.
    lab.write("handins/twin_LATE_10_2_bot.sh", "exit 1");
    lab.hand_in("a latecomer", &[]);
    assert_eq!(play(), 16);
    assert_eq!(["twin", "other"].map(scores), before);
    assert_eq!(row(&lab, "twin-2")["faults"], "8");

    lab.write("handins/twin_LATE_10_3_bot-1.sh", lab.script());
    assert_eq!(play(), 8);
    assert_eq!(["twin", "other"].map(scores), before);
    assert_eq!(row(&lab, "twin-2")["faults"], "0");
    assert_eq!(play(), 0);
}

#[test]
fn no_grant_opens_a_rivals_original_or_the_run() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    lab.write("book", "granted");
    let read = |path: &str| format!("read {}", lab.path(path).display());
    let attempts = ["book", "handins/rival.zip", "run/submissions/names.json"].map(read);
    let steps = attempts.clone().map(|attempt| format!("launch:try={attempt}"));
    lab.write("handins/cheat.zip", lab.self_contained(&steps.each_ref().map(String::as_str)));
    lab.write("handins/rival.zip", lab.self_contained(&[]));
    let keys = format!("{HANDINS}\nread = '.'\nkeep_logs = true");
    lab.write("t.toml", file(&keys, "").replace("sandbox = false", ""));
    lab.run(COMMAND).exits(0);
    let log = lab.log(0, "x");
    assert_eq!(attempts.map(|it| outcome(&log, &it).is_ok()), [true, false, false], "{log}");
}
