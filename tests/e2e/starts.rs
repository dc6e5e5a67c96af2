//! Where games begin: `--start` and `--openings`, in each of their forms.

use serde_json::{Value, json};

use crate::harness::{Lab, assert_has, column, items, quote};

const ENDGAME: &str = "4k3/8/8/8/8/8/4P3/4K3 b - - 0 1";

fn forced(record: &Value) -> &[Value] {
    &items(&record["moves"])[..record["forced"].as_u64().unwrap() as usize]
}

#[test]
fn a_start_is_json_a_fen_or_a_file_of_either() {
    let state = json!({"fen": ENDGAME}).to_string();
    for start in [ENDGAME, &state, "start.fen", "start.json"] {
        let lab = Lab::new();
        lab.write("start.fen", format!("{ENDGAME}\r\n"));
        lab.write("start.json", &state);
        lab.play(&format!("chess ./puppet builtin:random --move-limit 2 --start {}", quote(start)));
        assert_eq!(column(&lab.records(), "start")[1]["fen"], ENDGAME, "{start}");
    }
}

#[test]
fn each_pair_takes_the_next_opening_whatever_its_form() {
    let lab = Lab::new();
    let lines = [
        "# A comment, then a blank line\n",
        "e2e4 e7e5",
        r#"["d2d4"]"#,
        ENDGAME,
        r#"4k3/8/8/8/8/8/4P3/4K3 b - - bm Ke7; id "EPD";"#,
        &json!({"fen": ENDGAME}).to_string(),
        &json!({"start": {"fen": ENDGAME}, "moves": ["e8e7"]}).to_string(),
    ];
    lab.write("book", lines.join("\n"));
    lab.play("chess ./puppet builtin:random --openings book --games 14 --move-limit 4 --reuse");
    let records = lab.records();
    let openings = |first: usize| -> Value {
        let opening = |record: &Value| json!([record["start"]["fen"] == ENDGAME, forced(record)]);
        records[first..].iter().step_by(2).map(opening).collect()
    };
    let expected = json!([
        [false, ["e2e4", "e7e5"]],
        [false, ["d2d4"]],
        [true, []],
        [true, []],
        [true, []],
        [true, ["e8e7"]],
        [false, ["e2e4", "e7e5"]],
    ]);
    assert_eq!([openings(0), openings(1)], [expected.clone(), expected]);
}

#[test]
fn random_opening_moves_are_shared_by_a_pair() {
    let lab = Lab::new();
    lab.play("hex ./puppet builtin:random --opening-moves 3 --games 3 --move-limit 5 --seed 1");
    let records = lab.records();
    assert_eq!(forced(&records[0]).len(), 3);
    assert_eq!(forced(&records[0]), forced(&records[1]));
    assert_ne!(forced(&records[0]), forced(&records[2]));
}

#[test]
fn a_bad_file_of_openings_is_refused_before_any_game() {
    let lab = Lab::new();
    let arguments = "hex ./puppet ./puppet --openings book";
    lab.refuses(arguments, &["book"]);
    lab.write("book", "# nothing\n");
    lab.refuses(arguments, &["book has no openings"]);
    lab.write("book", "a1\nb2\nc3 c3\n");
    lab.refuses(arguments, &["book, line 3", "move 2 (c3) is illegal"]);
}

#[test]
fn verify_checks_each_start_against_the_runs_copy_of_its_openings() {
    let lab = Lab::new();
    lab.write("book", "# Two openings\na1 b2\n\nc3\n");
    let arguments = "hex ./puppet ./puppet --openings book --games 4 --move-limit 5";
    lab.play(arguments);
    let run: Value = serde_json::from_str(&lab.read("run/run.json")).unwrap();
    let copy = format!("openings-{}.txt", run["settings"]["openings"].as_str().unwrap());
    lab.write("book", "d4\n");
    assert_has(&lab.try_match(arguments).exits(2).stderr, &format!("are those in {copy}"));
    assert_has(&lab.run("verify run").exits(0).stdout, "Verified 4 games");

    let games = lab.read("run/games.jsonl");
    lab.write("run/games.jsonl", games.replace(r#"["c3","#, r#"["k11","#));
    assert_has(&lab.run("verify run").exits(1).stdout, "the run's openings give pair 2");
    lab.write(&format!("run/{copy}"), "a1 b2\nk11\n");
    assert_has(&lab.run("verify run").exits(1).stdout, "does not hold the openings");
    std::fs::remove_file(lab.path("run").join(copy)).unwrap();
    lab.run("verify run").exits(0);
}
