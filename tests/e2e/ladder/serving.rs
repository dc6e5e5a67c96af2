//! What students and staff can do on a ladder's server.

use serde_json::{Value, json};

use super::client::{Client, RESIGNS};
use crate::harness::{Lab, assert_has, column, items, lacks_sandbox, wait_until};

#[test]
fn an_upload_is_checked_placed_and_rated_and_the_folder_alone_says_the_same() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    lab.ladder(&["ann", "bob", "idle"], "games = 6\nanchor = 'hard'\nanchor_elo = 1200");
    let served = lab.serve_ladder("");
    let [(alias, ann), (_, bob)] = ["ann", "bob"].map(|name| served.student(name));
    assert_eq!(ann.upload(&lab.version("1", &[])).is(200)["version"], 1);
    bob.upload(&lab.version("1", &RESIGNS)).is(200);
    served.settle();
    let checked = ann.get(&format!("players/{alias}/checks/1"));
    assert_eq!(
        column(items(&checked["checks"]), "status"),
        json!(["passed"].repeat(9)),
        "{checked}"
    );
    assert_eq!(lab.records().len(), 12);

    let (board, folder) =
        (served.public.get("leaderboard"), lab.run("standings run --json").exits(0).json());
    let [board, folder] = [&board, &folder].map(|all| items(&all["standings"]));
    let elo = |rows: &[Value], field, name: &str| {
        rows.iter().find(|row| row[field] == name).unwrap()["elo"].as_f64().unwrap()
    };
    assert_eq!((board.len(), elo(board, "alias", "hard")), (4, 1200.0));
    assert!((elo(board, "alias", &alias) - elo(folder, "name", "ann")).abs() <= 0.1);
    lab.run("verify run").exits(0);
    assert_has(&lab.run("serve t.toml --out run").exits(2).stderr, "another arbiter");
}

#[test]
fn a_broken_upload_displaces_nothing_and_a_student_chooses_what_stands() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    lab.ladder(&["ann"], "");
    let served = lab.serve_ladder("");
    let (alias, ann) = served.student("ann");
    let [first, second] = ["1", "2"].map(|mark| lab.version(mark, &[]));
    for recipe in
        [&first, &second, &lab.version("3", &["turn:log=oops", "turn:exit=3"]), "run = './gone'"]
    {
        ann.upload(recipe).is(200);
    }
    served.settle();
    let versions = || ann.get(&format!("players/{alias}"))["versions"].take();
    let stands =
        || items(&versions()).iter().find(|it| it["stands"] == true).unwrap()["number"].clone();
    assert_eq!(
        column(items(&column(items(&versions()), "own")), "state"),
        json!(["ready", "ready", "faulty", "rejected"])
    );
    assert_eq!(stands(), 2);
    assert_has(&ann.get(&format!("players/{alias}/checks/3")).to_string(), "| oops");
    assert_has(
        &ann.post("choice", json!({"version": 4})).is(400).to_string(),
        "no version 4 that can play",
    );
    ann.post("choice", json!({"version": 1})).is(200);
    ann.upload(&second).is(200);
    served.settle();
    assert_eq!(
        (stands(), &versions()[4]["same_as"], lab.records().len()),
        (json!(1), &json!(2), 12)
    );
    ann.post("choice", json!({"version": null})).is(200);
    assert_eq!(stands(), 5);
    assert_eq!(items(&served.staff.get("staff/faults")["games"]).len(), 4);
}

#[test]
fn one_who_uploads_all_night_has_one_turn_like_anybody() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    lab.ladder(&["owl", "lark"], "games = 40");
    let served = lab.serve_ladder("--jobs 1");
    let [(_, owl), (_, lark)] = ["owl", "lark"].map(|name| served.student(name));
    (0..4).for_each(|mark| {
        drop(owl.upload(&lab.version(&mark.to_string(), &["start:sleep=40"])).is(200))
    });
    lark.upload(&lab.version("1", &[])).is(200);
    served.settle();
    // The lark's entrant is the challenger in twenty pairs, and the owl's four in the rest.
    let challengers: Vec<_> =
        lab.events("paired").iter().map(|it| it["entrants"][0].clone()).collect();
    let records = lab.records();
    let key =
        &records.iter().find(|it| it["players"]["x"] == "lark").unwrap()["engines"]["x"]["entrant"];
    let turns: Vec<_> = (0..challengers.len()).filter(|&at| challengers[at] == *key).collect();
    assert_eq!((challengers.len(), turns.len()), (100, 20));
    assert!(turns.windows(2).all(|two| two[1] - two[0] <= 2), "{turns:?}");
}

#[test]
fn links_outlast_a_restart_until_they_are_replaced_or_their_student_leaves() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    lab.ladder(&["ann", "bob"], "");
    let served = lab.serve_ladder("");
    let [(alias, leaked), (_, bob)] = ["ann", "bob"].map(|name| served.student(name));
    let link = served.staff.post("staff/link", json!({"key": alias})).is(200)["link"].take();
    assert_has(&lab.read("run/links.csv"), link.as_str().unwrap());
    assert_has(&leaked.upload("run = 'x'").is(404).to_string(), "has been replaced");
    let (ann, staff) = (served.student("ann").1, served.staff.path.clone());
    drop(served);

    lab.ladder(&["ann", "cy"], "");
    let served = lab.serve_ladder("");
    let moved = |old: &Client| served.public.at(&format!("http://host{}", old.path));
    assert_eq!(moved(&ann).get("reader")["key"], alias);
    assert_eq!([&leaked, &bob].map(|old| moved(old).fetch("").status), [404; 2]);
    assert_eq!((served.student("cy").1.fetch("").status, &served.staff.path), (200, &staff));
    served.staff.post("staff/link", json!({})).is(200);
    assert_eq!(served.staff.fetch("").status, 404);
}

#[test]
fn a_disk_that_fills_loses_nothing_that_was_acknowledged_and_the_ladder_goes_on() {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    lab.ladder(&["ann"], "games = 40");
    let served = lab.serve_ladder("");
    let (_, ann) = served.student("ann");
    ann.upload(&lab.version("1", &["start:sleep=100"])).is(200);
    wait_until("a game ends", || !lab.read("run/games.jsonl").is_empty());
    // No file can grow past this size, which the journals already have.
    let limit_files = |current| {
        let pid = Pid::from_raw(served.process.id() as i32);
        prlimit(pid, Resource::Fsize, Rlimit { current, maximum: None }).unwrap();
    };
    limit_files(Some(lab.read("run/ladder.jsonl").len() as u64 + 20));
    assert_has(&ann.upload(&lab.version("2", &[])).is(507).to_string(), "it is not kept");
    assert_has(&served.staff.get("revision").to_string(), "cannot write");
    served.public.get("leaderboard");
    limit_files(None);
    assert_eq!(ann.upload(&lab.version("3", &[])).is(200)["version"], 2);
    served.settle();
    assert_eq!(
        (lab.records().len(), lab.read("run/uploads/2/engine.toml")),
        (80, lab.version("3", &[]))
    );
    lab.run("verify run").exits(0);
}

#[test]
fn a_new_harness_does_not_put_an_old_download_back_over_an_upload() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    lab.ladder(&["ann"], "submissions = 'handins'\nharness = 'harness'");
    lab.write("handins/ann/player.py", "# old");
    lab.write("harness/engine.toml", lab.version("one", &[]));
    let served = lab.serve_ladder("");
    served.student("ann").1.send("POST", "upload?name=player.py", "", b"# new").is(200);
    served.settle();
    drop(served);
    lab.write("harness/engine.toml", lab.version("two", &[]));
    drop(lab.serve_ladder(""));
    assert_eq!(lab.events("entered").len(), 3);
    lab.write("handins/ann/player.py", "# newer");
    drop(lab.serve_ladder(""));
    assert_eq!(lab.events("entered").len(), 4);

    std::fs::remove_file(lab.path("run/members.json")).unwrap();
    for command in ["export run --format site --to site", "tournament t.toml --out run"] {
        assert_has(&lab.run(command).exits(2).stderr, "from a backup");
    }
}
