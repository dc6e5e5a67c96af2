//! A ladder that `arbiter tournament` plays, from a download each night.

use std::fs;

use serde_json::{Value, json};

use super::client::RESIGNS;
use crate::harness::{Lab, assert_has, column, items, repository};
use crate::tournaments::{COMMAND, lasting, rows};

impl Lab {
    fn nightly(students: &[&str], keys: &str) -> Self {
        let lab = Self::new();
        lab.ladder(students, &format!("submissions = 'handins'\nsandbox = false\n{keys}"));
        students.iter().for_each(|name| lab.hand_in_version(name, "1", &[]));
        lab
    }

    fn hand_in_version(&self, name: &str, mark: &str, steps: &[&str]) {
        self.write(&format!("handins/{name}/engine.toml"), self.version(mark, steps));
    }

    fn night(&self) -> Value {
        self.run(&format!("{COMMAND} --json")).exits(0).json()
    }
}

fn row<'a>(result: &'a Value, name: &str) -> &'a Value {
    items(&result["standings"]).iter().find(|row| row["name"] == name).unwrap()
}

#[test]
fn only_a_new_version_plays_and_it_plays_the_same_games_in_a_class_of_any_size() {
    for size in [1, 12] {
        let names: Vec<_> = (0..size).map(|number| format!("s{number}")).collect();
        let lab = Lab::nightly(&Vec::from_iter(names.iter().map(String::as_str)), "games = 8");
        assert_eq!(lab.night()["played"], 8 * size);
        assert_eq!(lab.night()["played"], 0);
        lab.hand_in_version("s0", "2", &RESIGNS);
        let night = lab.night();
        assert_eq!(
            json!([night["played"], night["complete"], row(&night, "easy")["elo"]]),
            json!([8, true, 0.0])
        );
        let (own, history) = (row(&night, "s0"), items(&row(&night, "s0")["history"]));
        assert_eq!(
            json!([column(history, "stands"), own["losses"], own["elo"]]),
            json!([[false, true], 8, history[1]["elo"]])
        );
        assert!(history[1]["elo"].as_f64() < history[0]["elo"].as_f64());
        assert_eq!(items(&night["standings"]).len(), size + 2);
        assert_eq!(lasting(lab.run("standings run --json").exits(0).json()), lasting(night));
        for command in [
            "verify run",
            "export run --to a.html",
            "export run --to a.csv",
            "export run --to a.sgf",
        ] {
            lab.run(command).exits(0);
        }
    }
}

#[test]
fn lost_games_are_played_as_they_were_paired_and_a_broken_version_displaces_nothing() {
    let lab = Lab::nightly(&["ann", "bob"], "");
    lab.night();
    let (ids, journal) = (column(&lab.records(), "id"), lab.read("run/games.jsonl"));
    lab.write("run/games.jsonl", journal.split_inclusive('\n').step_by(2).collect::<String>());
    lab.write("run/ladder.jsonl", lab.read("run/ladder.jsonl") + r#"{"type":"pai"#);
    assert_eq!(lab.run("standings run --json").exits(0).json()["missing"], 4);
    lab.write("handins/ann/engine.toml", "run = './gone'");
    let night = lab.night();
    assert_eq!(
        (column(&lab.records(), "id"), &row(&night, "ann")["history"][0]["stands"]),
        (ids, &json!(true))
    );
    assert_has(&lab.read("run/feedback/ann.txt"), "so an earlier one stands");
}

#[test]
fn the_staff_may_change_and_the_students_limits_may_not() {
    let lab = Lab::nightly(&["ann"], "");
    lab.night();
    let good = lab.read("t.toml");
    lab.write("t.toml", good.replace("'hard'", "'harder'"));
    assert_eq!(rows(&lab.night(), ["name"]).to_string().matches("hard").count(), 1);
    lab.run("verify run").exits(0);
    lab.write(
        "t.toml",
        good.replace("'30s'", "'20s'").replace("staff = true", "staff = true\nmove_time = '30s'"),
    );
    assert_has(&lab.run(COMMAND).exits(2).stderr, "move_time was 30 s, and would be 20 s");
}

#[test]
fn a_downloads_work_goes_by_the_rosters_name_and_a_namesakes_by_none() {
    let lab = Lab::nightly(&["ann_lee", "bob_roy"], "");
    lab.write("roster.csv", "name,id\n\"Lee, Ann\",1\nBob Roy,2\nBob Roy,3\n");
    let night = lab.night();
    assert_eq!(row(&night, "Lee, Ann")["rank"], 1);
    assert_has(&night["set_aside"].to_string(), "the roster cannot tell whose it is");
}

#[test]
fn keys_that_do_not_fit_a_ladder_are_refused_at_their_line() {
    for (keys, words) in [
        ("games = 5", "an even number"),
        ("anchor = 'esay'", "the staff are: easy, hard"),
        ("anchor_elo = 1000", "name that too"),
        ("deadline = 2027-03-01T23:59:00", "its offset from UTC"),
        ("deadline = 2027-03-01", "its offset from UTC"),
        ("upload_size = '10'", "such as 16MB"),
        ("uploads_per_hour = 0", "uploads_per_hour"),
        ("on_fault = 'eject'", "neither on_fault nor rank_by"),
        ("top = 8", "only format = \"knockout\""),
        ("dealine = 1", "The nearest is deadline"),
    ] {
        let lab = Lab::nightly(&["ann"], keys);
        let refusal = lab.run(COMMAND).exits(2).stderr;
        [words, "t.toml, line "].iter().for_each(|words| assert_has(&refusal, words));
    }
    let lab = Lab::nightly(&["ann"], "");
    assert_has(&lab.run(&format!("{COMMAND} --shard 1/2")).exits(2).stderr, "cannot be sharded");
    assert_has(
        &lab.run(&format!("{COMMAND} --final-of handins")).exits(2).stderr,
        "holds no ladder",
    );
}

/// Every later version must give a stored ladder and a stored knockout the same standings.
#[test]
fn a_stored_term_keeps_its_standings_and_its_links() {
    let lab = Lab::new();
    let ladder = json!([
        ["greedy", null, 1000.0],
        ["random", null, 265.3],
        ["student-a", 1, 230.3],
        ["student-b", 2, 162.8]
    ]);
    let knockout = json!([
        ["e1", 1, 106.8],
        ["e3", 2, 18.0],
        ["student-a", 3, -102.4],
        ["student-b", 3, 18.0],
        ["e2", 5, -40.4]
    ]);
    for (run, wanted) in [("ladder", ladder), ("knockout", knockout)] {
        for file in repository("tests/fixtures").join(run).read_dir().unwrap().flatten() {
            lab.write(
                &format!("{run}/{}", file.file_name().display()),
                fs::read(file.path()).unwrap(),
            );
        }
        lab.run(&format!("verify {run}")).exits(0);
        let standings = lab.run(&format!("standings {run} --json")).exits(0).json();
        assert_eq!(rows(&standings, ["name", "rank", "elo"]), wanted);
    }
    lab.run("export ladder --format site --to site").exits(0);
    assert_has(
        &lab.read("ladder/site-links.csv"),
        "student-a,civic-ferret,702759f3f370bba10e1d910508feaf18/",
    );
    lab.run("tournament ladder/ladder.toml --dry-run").exits(0);
}

#[test]
fn the_final_sets_aside_what_never_played_and_follows_a_corrected_name_and_no_stale_deadline() {
    let lab = Lab::nightly(&["ann", "bob"], "final_games = 2\ngames = 2");
    lab.write("t.toml", lab.read("t.toml") + "[[goal]]\nagainst = 'easy'\nscore = 0.5\npoints = 1");
    lab.write("roster.csv", "name,student number\nann,1001\nbob,1002\n");
    lab.write("handins/bob/engine.toml", "run = './gone'");
    lab.night();
    lab.write("roster.csv", "name,student number\nanne,1001\nbob,1002\n");
    lab.night();
    let command = "tournament t.toml --final-of run --out final";
    lab.run(command).exits(0);
    let graded = lab.run("grade final").exits(0).stdout;
    assert!(graded.contains("bob: set aside") && !graded.contains("roster"), "{graded}");
    let secret =
        |run: &str| lab.read(&format!("{run}/members.json")).lines().nth(1).unwrap().to_owned();
    assert_ne!(secret("run"), secret("final"));

    lab.write("t.toml", format!("deadline = 2000-01-01T00:00:00Z\n{}", lab.read("t.toml")));
    assert_has(&lab.run(command).exits(2).stderr, "deadline has changed");
    lab.write("roster.csv", "name\nann\nann\n");
    assert_has(&lab.run(COMMAND).exits(2).stderr, "has ann twice");
}

#[test]
fn twins_compares_only_the_versions_that_stand() {
    let lab = Lab::nightly(&["ann", "bob"], "");
    lab.night();
    lab.hand_in_version("ann", "2", &[]);
    lab.night();
    let twins = lab.run("twins run --positions 20 --json").exits(0).json();
    let left_out = twins["left_out"].as_object().map_or(0, |names| names.len());
    assert_eq!(twins["compared"].as_u64().unwrap() + left_out as u64, 2, "{twins}");
}

#[test]
fn marks_come_from_the_final_and_its_printed_command_continues_it() {
    let lab = Lab::nightly(&["ann"], "final_games = 4");
    lab.write("t.toml", lab.read("t.toml") + "[[goal]]\nagainst = 'easy'\nscore = 0.5\npoints = 1");
    lab.night();
    assert_has(&lab.run("grade run").exits(2).stderr, "--final-of run");
    lab.run("tournament t.toml --final-of run --out final").exits(0);
    lab.write("final/games.jsonl", "");
    let command = lab.run("grade final --json").json()["command"].take();
    let (_, arguments) = command.as_str().unwrap().split_once(" tournament ").unwrap();
    assert_eq!(lab.run(&format!("tournament {arguments} --json")).exits(0).json()["played"], 8);
}
