//! No route and no file of a site gives a student what is another's.

use std::fs;
use std::path::Path;

use super::client::{Client, SEED};
use crate::harness::{Lab, assert_has, items, lacks_sandbox};

const STUDENTS: [&str; 2] = ["Annabel Q", "Roberto Z"];

/// The text of every file under `folder`, and of every file's name.
fn everything_in(folder: &Path) -> String {
    let text = |path: &Path| {
        if path.is_dir() { everything_in(path) } else { fs::read_to_string(path).unwrap() }
    };
    let entries = folder.read_dir().unwrap().flatten();
    entries.map(|entry| entry.file_name().display().to_string() + &text(&entry.path())).collect()
}

/// The reply to every route that a page could ask for.
fn everything_for(client: &Client, lab: &Lab, aliases: &[&str]) -> String {
    let mut routes = [
        "leaderboard",
        "board",
        "reader",
        "revision",
        "staff/students",
        "staff/queue",
        "staff/faults",
    ]
    .map(String::from)
    .to_vec();
    for key in aliases.iter().chain(&["staff.1", "staff.2"]) {
        routes.extend(["", "/checks/1", "/checks/2"].map(|rest| format!("players/{key}{rest}")));
    }
    let exported = lab.path("site/data/games").read_dir().unwrap().flatten();
    for file in exported.map(|file| file.path()) {
        let route = format!("games/{}", file.file_stem().unwrap().display());
        client.get(&route);
        routes.push(route);
    }
    let files = [
        "",
        "run.json",
        "members.json",
        "links.csv",
        "assets/..%2Frun.json",
        "uploads/1/engine.toml",
    ];
    let routes = routes.iter().map(|route| format!("api/{route}")).chain(files.map(String::from));
    routes.map(|route| client.fetch(&route).body).collect()
}

#[test]
fn each_reader_gets_what_is_theirs_and_nothing_else_from_the_server_and_from_the_site() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    lab.ladder(&STUDENTS, "games = 12");
    let served = lab.serve_ladder("");
    let students = STUDENTS.map(|name| served.student(name));
    let logs = STUDENTS.map(|name| format!("log-of-{}", &name[..3]));
    for ((_, student), log) in students.iter().zip(&logs) {
        let steps = [&*format!("turn:log={log}"), "turn2@x:exit=3"];
        student.upload(&lab.version("source-of-it", &steps)).is(200);
        student.send("POST", &format!("upload?name=file-{log}.txt"), "", b"x").is(200);
    }
    served.settle();
    let aliases = students.each_ref().map(|(alias, _)| alias.as_str());
    let meeting = lab
        .records()
        .iter()
        .any(|it| it["players"]["x"] == STUDENTS[0] && it["players"]["o"] == STUDENTS[1]);
    assert!(meeting && items(&served.staff.get("staff/faults")["games"]).len() > 4);

    lab.run("export run --format site --to site").exits(0);
    let list = lab.read("run/site-links.csv");
    let homes = STUDENTS.map(|name| {
        let row = list.lines().find(|line| line.starts_with(name)).unwrap();
        row.rsplit(',').next().unwrap().strip_suffix("/index.html").unwrap().to_owned()
    });
    let private = homes.each_ref().map(|home| everything_in(&lab.path("site").join(home)));
    homes.iter().for_each(|home| fs::remove_dir_all(lab.path("site").join(home)).unwrap());
    assert_eq!(lab.path("site/data/games").read_dir().unwrap().count(), 24);

    let folder = lab.path("").canonicalize().unwrap().display().to_string();
    let secrets = students.each_ref().map(|(_, student)| student.path.trim_matches('/'));
    let never = [
        SEED,
        &folder,
        served.staff.path.trim_matches('/'),
        "source-of-it",
        secrets[0],
        secrets[1],
    ];
    let check = |text: &str, owner: Option<usize>| {
        never
            .iter()
            .for_each(|secret| assert!(!text.contains(secret), "{secret} is shown to {owner:?}"));
        // A record's id is a hash of real names.
        assert!(!lab.records().iter().any(|it| text.contains(it["id"].as_str().unwrap())));
        for student in 0..2 {
            assert!(!text.contains(&homes[student]));
            for own in [STUDENTS[student], &logs[student]] {
                assert_eq!(text.contains(own), owner == Some(student), "{own}, for {owner:?}");
            }
        }
    };
    check(&everything_for(&served.public, &lab, &aliases), None);
    check(&everything_in(&lab.path("site")), None);
    for student in 0..2 {
        check(&everything_for(&students[student].1, &lab, &aliases), Some(student));
        check(&private[student], Some(student));
    }
    let of_staff = everything_for(&served.staff, &lab, &aliases);
    [STUDENTS[0], STUDENTS[1], &logs[0], &logs[1], secrets[0]]
        .iter()
        .for_each(|it| assert_has(&of_staff, it));

    // A link that is replaced takes its folder with it.
    lab.run("export run --format site --to site").exits(0);
    served.staff.post("staff/link", serde_json::json!({"key": aliases[0]})).is(200);
    lab.run("export run --format site --to site").exits(0);
    assert_eq!(homes.map(|home| lab.path("site").join(home).exists()), [false, true]);
    assert_has(&lab.run("export run --format site --to .").exits(2).stderr, "a folder of its own");
}
