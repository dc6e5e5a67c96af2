//! Goals, marks, overrides and gradebooks.

use serde_json::{Value, json};

use super::HANDINS;
use crate::harness::{Lab, assert_has, column, items, repository};
use crate::tournaments::{COMMAND, RANDOM, engine, file, lasting};

const RESIGNS: [&str; 2] = [r#"turn:say={"type":"resign","id":$id}"#, "turn:mute"];
const RESIGNS_AS_X: [&str; 2] = [r#"turn@x:say={"type":"resign","id":$id}"#, "turn@x:mute"];
const GAUNTLET: &str = "submissions = 'handins'\nformat = 'gauntlet'\nopening_moves = 2";
const GRADEBOOK: &str = "Student,ID,Section,Bot (7)\n    Points Possible,,,30\n\
                         \"Lee, Ann\",11,A,\n\"Roy, Bob\",12,A,\n\"Tan, Cy\",13,A,\n\"Ito, Di\",14,A,\n";

/// A staff engine that resigns at its third turn, and so loses unless the student goes first.
fn staff(more: &str) -> String {
    let run = format!(r#"./puppet 'turn3:say={{"type":"resign","id":$id}}' turn3:mute {more}"#);
    engine("easy", &run) + "staff = true\n"
}

fn goal(score: f64, points: u32) -> String {
    format!("[[goal]]\nagainst = 'easy'\nscore = {score:?}\npoints = {points}\n")
}

impl Lab {
    /// A download from Canvas: Ann wins every game and is late, Bob wins half, and Cy cannot play.
    fn of_three() -> Self {
        let lab = Self::new();
        lab.write("handins/leeann_LATE_11_1_engine.toml", lab.recipe(&[]));
        lab.write("handins/roybob_12_2_engine.toml", lab.recipe(&RESIGNS_AS_X));
        lab.write("handins/tancy_13_3_engine.toml", "run = './missing'");
        lab
    }

    /// Plays a class on 6 by 6, where nobody connects in three moves.
    fn class(&self, keys: &str, tables: &str, flags: &str) -> Value {
        let text = file(&format!("{GAUNTLET}\n{keys}"), tables).replace("size = 4", "size = 6");
        self.write("t.toml", text);
        self.run(&format!("{COMMAND} --json {flags}")).exits(0).json()
    }

    fn marks(&self) -> Value {
        self.run("grade run --json").exits(0).json()
    }
}

fn each(marks: &Value, field: &str) -> Value {
    column(items(&marks["marks"]), field)
}

#[test]
fn goals_partial_credit_and_lateness_make_marks_that_change_with_no_game_replayed() {
    let lab = Lab::of_three();
    let goals = goal(0.5, 10) + &goal(0.75, 20) + "partial_from = 0.25\n";
    lab.class("games = 4\nlate_penalty = 0.1", &(staff("") + &goals), "");
    let marks = lab.marks();
    assert_eq!(each(&marks, "mark"), json!([27.0, 20.0, 0.0]));
    assert_eq!(each(&marks, "id"), json!(["11", "12", "13"]));
    assert_eq!(each(&marks, "late"), json!([true, false, false]));
    assert_eq!(each(&marks, "doubtful"), json!([true, true, false]));
    let bob = &marks["marks"][1];
    let fields = ["against", "games", "score", "met"].map(|field| &bob["goals"][0][field]);
    assert_eq!(json!([bob["out_of"], fields]), json!([30.0, ["easy", 4, 0.5, true]]));
    assert!((bob["goals"][0]["doubt"].as_f64().unwrap() - 0.5).abs() < 1e-9);
    let feedback = |name: &str| lab.read(&format!("run/feedback/{name}.txt"));
    assert_has(&feedback("leeann"), "late, which costs 10% of the 30 that it earned");
    assert_has(
        &feedback("roybob"),
        "Score 75% against easy: 10 of 20\n    Not met: it scored 50% in 4",
    );
    assert_has(&feedback("tancy"), "Mark: 0 of 30");

    let changed = lab.read("t.toml").replace("score = 0.5", "score = 0.6");
    lab.write("t.toml", changed);
    assert_has(&lab.run("grade run").exits(0).stderr, "now has other terms of marking");
    assert_eq!(lab.run(&format!("{COMMAND} --json")).exits(0).json()["played"], 0);
    assert_eq!(each(&lab.marks(), "mark"), json!([27.0, 10.0, 0.0]));
    assert_has(&lab.read("run/run.json"), "\"format\": 1");
}

#[test]
fn a_staff_engines_faults_earn_nothing_unless_the_instructor_says_so() {
    let lab = Lab::new();
    lab.hand_in("ann", &["turn2:say={\"type\":\"resign\",\"id\":$id}", "turn2:mute"]);
    // It passes its trial, whose seed is 0, and crashes at once in the games with an odd seed.
    let tables = staff("turn1%2=1:exit=3") + &goal(0.1, 10);
    lab.class("games = 20", &tables, "");
    let graded = lab.run("grade run --json").exits(0);
    let goal = &graded.json()["marks"][0]["goals"][0];
    let faults = goal["staff_faults"].as_u64().unwrap();
    assert!(
        (2..19).contains(&faults) && goal["games"] == 20 - faults && goal["score"] == 0.0,
        "{goal}"
    );
    assert_has(&graded.stderr, "which the marks leave out");
    assert_has(&lab.read("run/feedback/ann.txt"), "forfeited are left out");
    lab.class("games = 20\ncount_staff_faults = true", &tables, "");
    assert_eq!(each(&lab.marks(), "mark"), json!([10.0]));
}

#[test]
fn confidence_stops_at_the_same_games_on_any_jobs_and_shards_and_after_a_stop() {
    let lab = Lab::new();
    lab.hand_in("first", &[]);
    lab.hand_in("half", &RESIGNS_AS_X);
    lab.hand_in("quits", &RESIGNS);
    let tables = engine("easy", RANDOM) + "staff = true\n" + &goal(0.5, 10);
    let play = |flags| lab.class("games = 60\nconfidence = 0.95", &tables, flags);
    let (alone, marks) = (lasting(play("--jobs 1")), lab.marks()["marks"].clone());
    assert_eq!(marks[2]["goals"][0]["games"], 20);
    assert_eq!(alone["games"], lab.records().len());
    assert_has(&lab.read("run/run.json"), "\"format\": 2");
    lab.run("verify run").exits(0);

    let journal = lab.read("run/games.jsonl");
    lab.write("run/games.jsonl", journal.split_inclusive('\n').step_by(3).collect::<String>());
    assert_eq!(lab.marks()["complete"], false);
    assert_eq!(lasting(play("--jobs 3")), alone);
    std::fs::remove_dir_all(lab.path("run")).unwrap();
    ["--prepare", "--shard 2/2", "--shard 1/2"].into_iter().for_each(|flags| drop(play(flags)));
    assert_eq!(lab.marks()["marks"], marks);
    assert_eq!(play("")["played"], 0);
}

#[test]
fn the_command_that_settles_plays_only_the_doubtful_and_is_remembered() {
    let lab = Lab::of_three();
    let tables = staff("") + &goal(0.4, 10);
    lab.class("games = 6", &tables, "");
    let command = lab.marks()["command"].as_str().unwrap().to_owned();
    assert_has(
        &lab.run("grade run").exits(0).stdout,
        "roybob: 50% in 6 games against easy, for 40%",
    );
    lab.run(&command[command.find("tournament ").unwrap()..]).exits(0);
    let marks = lab.marks();
    let games = |at: usize| marks["marks"][at]["goals"][0]["games"].as_u64().unwrap();
    assert!(games(0) == 6 && (8..400).contains(&games(1)) && marks["command"].is_null(), "{marks}");
    assert_eq!(lab.class("games = 6", &tables, "")["played"], 0);
    assert_eq!(lab.marks(), marks);
    assert_eq!(lab.class("games = 6", &tables, "--settle 0")["games"], 12);
}

#[test]
fn overrides_need_a_reason_and_somebody_to_be_for_and_reach_the_gradebook() {
    let lab = Lab::of_three();
    lab.write("gradebook.csv", GRADEBOOK);
    lab.class("late_penalty = 0.5\nroster = 'gradebook.csv'", &(staff("") + &goal(0.9, 30)), "");
    assert_eq!(lab.marks()["without_work"], json!([{"name": "Ito, Di", "id": "14", "why": null}]));
    let fill = "grade run --fill gradebook.csv --column bot --to upload.csv";
    assert_has(&lab.run(fill).exits(0).stdout, "left as they were:\n  Ito, Di (14)");
    let cells = || -> Vec<String> {
        lab.read("upload.csv").lines().map(|line| line.rsplit(',').next().unwrap().into()).collect()
    };
    assert_eq!(cells()[2..], ["15", "0", "0", ""]);

    let overrides = "Name;ID;Mark;Late;Reason\nAnn Lee;;;no;had an extension\n;013;7,5;;a typo\n\
                     Di Ito;;30;;shown in person\n";
    lab.write("run/overrides.csv", overrides);
    lab.run(fill).exits(0);
    assert_eq!(cells()[2..], ["30", "0", "7.5", "30"]);
    assert_has(
        &lab.read("run/feedback/tancy.txt"),
        "The staff set the mark, in place of 0: a typo",
    );
    assert_has(&lab.run("export run --to run/overrides.csv").exits(2).stderr, "file of overrides");

    lab.write("run/overrides.csv", "name,mark,late,reason\nleeann,125,no,x");
    let warnings = lab.run("grade run").exits(0).stderr;
    assert_has(&warnings, "gives leeann a mark of 125, out of 30");
    assert_has(&warnings, "late_penalty costs nobody anything");
    std::fs::rename(lab.path("run/overrides.csv"), lab.path("overrides.csv")).unwrap();
    assert_has(&lab.run("grade run").exits(0).stderr, "overrides.csv is not read");

    for (rows, cause) in [
        ("name,mark\nroybob,3", "line 2: give a reason"),
        ("name,mark,reason\nroybb,3,x", "The nearest is roybob"),
        ("name,id,mark,reason\nroybob,11,3,x", "is that of leeann"),
        ("name,mark,reason\nroybob,3,x\nBob Roy,4,y", "line 3: an earlier line"),
        ("name,id,mark,reason\nZed,11,3,x", "is that of leeann"),
        ("name,mark,reason\nroybob,-3,x", "from 0 up"),
        ("name,grade,reason\nroybob,3,x", "The headings are"),
    ] {
        lab.write("run/overrides.csv", rows);
        assert_has(&lab.run("grade run").exits(2).stderr, cause);
    }
}

/// Every later version must give a stored run the same marks.
#[test]
fn a_stored_class_keeps_its_marks_and_its_file_still_plays() {
    let (lab, stored) = (Lab::new(), repository("tests/fixtures/graded"));
    for name in ["run.json", "games.jsonl", "overrides.csv", "class.toml", "roster.csv"] {
        lab.write(&format!("run/{name}"), std::fs::read(stored.join(name)).unwrap());
    }
    let summary = |mark: &Value| json!([mark["id"], mark["mark"], mark["goals"][0]["games"]]);
    let marks = || items(&lab.marks()["marks"]).iter().map(summary).collect::<Value>();
    assert_eq!(marks(), json!([["3", 2.5, 0], ["2", 6.54, 26], ["1", 5.0, 20]]));
    lab.run("verify run").exits(0);
    lab.run("tournament run/class.toml --out again").exits(0);
}

#[test]
fn a_roster_gives_ids_to_work_that_came_without() {
    let lab = Lab::new();
    ["ann_lee", "stranger"].iter().for_each(|name| lab.hand_in(name, &[]));
    lab.write("roster.csv", GRADEBOOK);
    lab.class("roster = 'roster.csv'", &(staff("") + &goal(0.5, 30)), "");
    let marks = lab.marks();
    assert_eq!(each(&marks, "id"), json!(["11", null]));
    assert_eq!(marks["not_on_roster"], json!([{"name": "stranger", "id": null, "why": null}]));
}

#[test]
fn no_mark_is_written_while_it_could_be_a_namesakes_or_has_games_to_play() {
    let lab = Lab::new();
    ["ann_lee", "bob_roy"].iter().for_each(|name| lab.hand_in(name, &[]));
    lab.write("roster.csv", GRADEBOOK.replace("Tan, Cy", "Lee, Ann"));
    lab.write("section.csv", GRADEBOOK);
    lab.class("games = 4\nroster = 'roster.csv'", &(staff("") + &goal(0.5, 30)), "");
    let fill = || {
        let command = "grade run --json --fill section.csv --column bot --to upload.csv";
        column(items(&lab.run(command).exits(0).json()["filled"]["not_written"]), "why")
    };
    assert_has(&fill().to_string(), r#"["no id tells it from a namesake"#);
    assert_has(&lab.read("upload.csv"), "11,A,\n\"Roy, Bob\",12,A,30\n");
    let journal = lab.read("run/games.jsonl");
    let lost = journal.split_inclusive('\n').rfind(|line| line.contains("bob_roy")).unwrap();
    lab.write("run/games.jsonl", journal.replace(lost, ""));
    assert_eq!(fill()[1], "it has games still to play");
}

#[test]
fn a_namesake_with_no_work_has_an_override_and_feedback_of_their_own() {
    let lab = Lab::of_three();
    lab.write("roster.csv", GRADEBOOK.replace("\"Ito, Di\"", "leeann"));
    let play = || lab.class("roster = 'roster.csv'", &(staff("") + &goal(0.9, 30)), "");
    play();
    lab.write("run/overrides.csv", "name,mark,reason\nleeann,3,x");
    assert_has(&lab.run("grade run").exits(2).stderr, "leeann (11) or leeann (14)");
    assert_has(&lab.run(COMMAND).exits(0).stderr, "the feedback has no marks");
    lab.write("run/overrides.csv", "id,late,reason\n14,no,has an extension");
    assert_eq!(each(&lab.marks(), "id"), json!(["11", "12", "13"]));
    lab.write("run/overrides.csv", "id,mark,reason\n14,3,was ill");
    assert_eq!(each(&lab.marks(), "mark"), json!([30.0, 3.0, 0.0, 0.0]));
    assert_has(&lab.read("run/feedback/leeann.txt"), "Mark: 30 of 30");
    assert_has(&lab.read("run/feedback/leeann 14.txt"), "was ill");
}

#[test]
fn terms_that_cannot_be_marked_by_are_refused_at_their_line() {
    let lab = Lab::of_three();
    let good = goal(0.5, 10);
    for (keys, goals, words) in [
        ("", goal(60.0, 10), "as in 0.6 for 60%, not 60\n  The line is: score"),
        ("", good.replace("easy", "esay"), "the staff are: easy"),
        ("", good.replace("0.5", "'50%'"), "a number without quotes"),
        ("", good.replace("points", "point"), "The nearest is points"),
        ("", good.clone() + "partial_from = 0.5", "up to the goal's own"),
        ("confidance = 0.9", good.clone(), "The nearest is confidence"),
        ("confidence = 99", good.clone(), "such as 0.99"),
        ("confidence = 0.9", good.clone(), "needs format = \"gauntlet\""),
        ("confidence = 0.9", String::new(), "add a [[goal]]"),
        ("late_penalty = 20", good.clone(), "0.2 for 20%"),
        ("best_of = 3", good.clone(), "best_of stops too soon"),
        ("on_fault = 'eject'", good.clone(), "use \"disqualify\""),
        ("roster = 'none.csv'", good.clone(), "cannot read"),
    ] {
        lab.write("t.toml", file(&format!("{HANDINS}\n{keys}"), &(staff("") + &goals)));
        let refusal = lab.run(COMMAND).exits(2).stderr;
        assert_has(&refusal, words);
        assert_has(&refusal, "t.toml, line ");
    }
    lab.class("", &staff(""), "");
    assert_has(&lab.run("grade run").exits(2).stderr, "[[goal]]");
}
