//! Deadlines, extensions, and the graded gauntlet and the knockout that end a term.

use serde_json::json;

use super::client::{RESIGNS, SEED};
use crate::harness::{Lab, assert_has, column, items, lacks_sandbox};

const GOAL: &str = "[[goal]]\nagainst = 'easy'\nscore = 0.05\npoints = 10\n";

#[test]
fn the_versions_that_stood_at_each_deadline_are_marked_under_a_fresh_seed() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    lab.ladder(
        &["ann", "bob", "cy", "di"],
        "final_games = 40\ngames = 4\ndeadline = 2999-01-01T00:00:00Z",
    );
    lab.write("t.toml", lab.read("t.toml") + GOAL);
    let served = lab.serve_ladder("");
    let [(_, ann), (alias, bob), (_, cy)] = ["ann", "bob", "cy"].map(|name| served.student(name));
    let [plays, resigns] = [lab.version("plays", &[]), lab.version("resigns", &RESIGNS)];
    for (student, recipe) in
        [(&ann, &*plays), (&ann, &resigns), (&bob, &resigns), (&cy, "run = './gone'")]
    {
        student.upload(recipe).is(200);
    }
    served.settle();
    ann.post("choice", json!({"version": 1})).is(200);
    let last_act = lab.events("chose")[0]["at"].clone();
    served.staff.post("staff/deadline", json!({"until": last_act})).is(200);
    std::thread::sleep(std::time::Duration::from_millis(5));
    assert_has(&bob.upload(&plays).is(403).to_string(), "The deadline was");
    assert_has(&ann.post("choice", json!({"version": 2})).is(400).to_string(), "The deadline was");

    let command = "tournament t.toml --final-of run --out final";
    let marks = || {
        lab.run(command).exits(0);
        column(items(&lab.run("grade final --json").exits(0).json()["marks"]), "mark")
    };
    assert_eq!(marks(), json!([10.0, 0.0, 0.0]));
    assert!(!lab.read("final/run.json").contains(SEED));
    let graded = lab.run("grade final").exits(0).stdout;
    assert!(graded.contains("cy: set aside") && graded.contains("no work:\n  di"), "{graded}");

    let extend = |until| served.staff.post("staff/deadline", json!({"key": alias, "until": until}));
    assert_has(&extend("2000-01-01T00:00Z").is(400).to_string(), "must end after");
    extend("2999-01-01T00:00Z").is(200);
    bob.upload(&plays).is(200);
    served.settle();
    assert_has(&lab.run(command).exits(0).stderr, "takes uploads until 2999");
    assert_eq!(marks(), json!([10.0, 10.0, 0.0]));

    // The page's deadline holds until the file's changes.
    drop(served);
    assert_eq!(lab.serve_ladder("").public.get("board")["deadline"], last_act);
    let terms = lab.read("t.toml");
    let terms = terms[..terms.find("final_games").unwrap()].replace("'ladder'", "'knockout'");
    lab.write("cup.toml", terms + "submissions = 'run'");
    let cup = lab.run("tournament cup.toml --out cup --json").exits(0).json();
    let ladder = lab.run("standings run --json").exits(0).json();
    let best = items(&ladder["standings"]).iter().find(|row| row["staff"] == false).unwrap();
    assert_eq!(cup["bracket"][0][0]["sides"][0]["name"], best["name"]);
    lab.run("export cup --format site --to site").exits(0);
    assert_has(&lab.read("site/data/board.js"), &alias);
}
