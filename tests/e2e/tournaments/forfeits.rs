//! What a fault does to everybody's score, and how that is shown: staff faults, ejection and
//! disqualification.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{CRASHER, QUITTER, RANDOM, engine, lasting, randoms, rows};
use crate::harness::{Lab, assert_has, column, repository};

const DISQUALIFY: &str = "on_fault = 'disqualify'";
/// It beats a quitter, and crashes against anybody who lasts longer.
const FRAGILE: &str = "./puppet turn2:exit=3";

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// These cells of the CSV's row for `name`.
fn cells<const N: usize>(lab: &Lab, name: &str, headings: [&str; N]) -> [String; N] {
    let sheet = lab.run("export run --format csv --to -").exits(0).stdout;
    let rows = csv::Reader::from_reader(sheet.as_bytes()).into_deserialize();
    let row: HashMap<String, String> =
        rows.map(Result::unwrap).find(|row: &HashMap<_, _>| row["name"] == name).unwrap();
    headings.map(|heading| row[heading].clone())
}

#[test]
fn wins_through_a_staff_fault_are_shown_apart_until_the_staff_is_mended() {
    let lab = Lab::new();
    let play = |staff: &str, flags| {
        let students = engine("a", "./puppet") + &engine("q", QUITTER);
        let engines = students + &engine("s\x1b", staff) + "staff = true";
        lab.tournament("format = 'gauntlet'", &engines, flags)
    };
    // So late in the game that no trial would find it. Against a, it loses as o in any case.
    let broken = "./puppet turn5@x:exit=3";
    let output = play(broken, "");
    assert_has(&output.stderr, r"include 1 game won through a fault of the staff (s\x1b)");
    assert_has(&words(&output.stdout), "Faults By staff fault As x");
    assert_has(&words(&output.stdout), "1 a 2 100.0% 2 0 0 0 1 1/1 1/1");
    let fields = ["name", "wins", "wins_by_staff_fault"];
    let expected = json!([["a", 2, 1], ["s\x1b", 2, 0], ["q", 0, 0]]);
    assert_eq!(rows(&play(broken, "--json").json(), fields), expected);
    assert_eq!(cells(&lab, "a", ["wins", "wins by staff fault"]), ["2", "1"]);
    assert_has(&lab.read("run/feedback/a.txt"), "Wins through a staff engine's fault: 1\n");
    assert!(!lab.read("run/feedback/q.txt").contains("staff"));

    let output = play("./puppet", "");
    assert!(!(output.stdout + &output.stderr).contains("fault"));
}

#[test]
fn games_that_an_ejection_awards_are_marked() {
    let lab = Lab::new();
    let engines = engine("c", FRAGILE) + &engine("q", QUITTER) + &engine("a", RANDOM);
    let shown = words(&lab.tournament("on_fault = 'eject'", &engines, "").stdout);
    assert_has(&shown, "Faults Awarded As x");
    assert_has(&shown, "2 q 1 2 50.0% 2 0 2 0 2 0/2 0/2");
    assert_has(&shown, "1 a . 2 *2 2 q 0 . *2 3 c *0 *0 . * Awarded by an ejection");
    let result = lab.run("standings run --json").exits(0).json();
    assert_eq!(rows(&result, ["name", "awarded_games"]), json!([["a", 2], ["q", 2], ["c", 4]]));
    assert_eq!(cells(&lab, "q", ["points vs c", "awarded vs c", "awarded games"]), ["2"; 3]);
    let feedback = lab.read("run/feedback/q.txt");
    assert_has(&feedback, "an opponent's ejection: 2\n");
    assert_has(&feedback, "Against a: 0 of 2 (won 0, drew 0, lost 2; 0 by a fault)\n");
    assert_has(&feedback, "lost 0; 0 by a fault), awarded by ejection\n");
}

#[test]
fn a_disqualified_entrants_games_are_all_played_and_count_for_nobody() {
    let lab = Lab::new();
    let rest = engine("q", QUITTER) + &randoms("a");
    let shown = words(&lab.tournament(DISQUALIFY, &(engine("c", FRAGILE) + &rest), "").stdout);
    assert_eq!(column(&lab.records(), "format"), json!(vec![1; 6]));
    assert_eq!(lab.read("run/run.json").parse::<Value>().unwrap()["format"], 2);
    assert_has(&shown, "3 c (disqualified) 0 - 0 0 0 2 4 0/0 0/0");

    let result = lab.run("standings run --json").exits(0).json();
    assert_eq!(
        rows(&result, ["name", "points", "losses", "faults", "disqualified", "uncounted_games"]),
        json!([["a", 2, 0, 0, false, 2], ["q", 0, 2, 0, false, 2], ["c", 0, 0, 2, true, 4]])
    );
    assert_eq!(json!([result["games"], result["complete"]]), json!([2, true]));
    let headings = ["note", "score", "faults", "uncounted games"];
    assert_eq!(cells(&lab, "c", headings), ["disqualified", "", "2", "4"]);
    let exported = lab.run("export run --format sgf --to -").exits(0).stdout;
    assert_eq!(exported.matches("GM[11]").count(), 2);
    let feedback = lab.read("run/feedback/c.txt");
    assert_has(&feedback, "It is disqualified");
    assert_eq!(feedback.matches("against a: c crashed").count(), 2, "{feedback}");
    assert_has(&lab.read("run/feedback/q.txt"), "the opponent is disqualified: 2\n");
    assert_eq!(lab.read("run/feedback/q.txt").matches("(does not count)").count(), 2);

    let mended = lab.tournament(DISQUALIFY, &(engine("c", "./puppet") + &rest), "--json").json();
    assert_eq!(json!([mended["games"], mended["played"]]), json!([6, 4]));
}

#[test]
fn neither_order_nor_jobs_nor_continuing_changes_who_is_disqualified() {
    let keys = format!("{DISQUALIFY}\ngames = 3");
    let mut engines = [engine("c", FRAGILE), engine("d", CRASHER), randoms("a"), randoms("b")];
    let whole = Lab::new().tournament(&keys, &engines.concat(), "--json --jobs 1").json();
    engines.reverse();
    let lab = Lab::new();
    lab.tournament(&keys, &engines[1..].concat(), "");
    let continued = lab.tournament(&keys, &engines.concat(), "--json --jobs 3").json();
    assert_eq!(rows(&whole, ["disqualified"]), json!([[false], [false], [true], [true]]));
    assert_eq!(lasting(continued), lasting(whole));
}

/// Every later version must read the stored run alike, so it is never regenerated.
#[test]
fn a_stored_run_of_format_2_keeps_its_standings() {
    let lab = Lab::new();
    let run = |command| {
        let mut command = lab.command(command);
        lab.start(command.arg(repository("tests/fixtures/format-2"))).finish().exits(0)
    };
    assert_has(&run("verify").stdout, "Verified 9 games");
    let result = run("standings --json").json();
    // Each series has three games, so some would be missing if another entrant were to begin it.
    assert_eq!(result["complete"], true);
    assert_eq!(
        rows(&result, ["name", "points", "faults", "disqualified"]),
        json!([["ann", 2, 0, false], ["ben", 1, 0, false], ["cy", 0, 3, true]])
    );
}
