//! Testing an engine: limits on its search, its options, the sequential test, and adjudication.

use serde_json::{Value, json};

use crate::harness::{Lab, assert_has, column, items, puppet};
use crate::tournaments::{COMMAND, rows};

const STRONG: &str = "hex builtin:greedy builtin:random --set size=4 --seed 1 --reuse";

/// A puppet that reports this score for every move.
fn scoring(score: i32) -> String {
    puppet(&[&format!(r#"turn:say={{"type":"info","score":{score},"depth":3,"nodes":70}}"#)])
}

#[test]
fn an_engine_is_told_its_search_limits_its_options_and_its_moves_to_go() {
    let lab = Lab::new();
    let flags = "--clock 2/1m --nodes 500 --each depth=4 --a depth=6 --each option.hash=8 --a option.Hash=16 \
                 --a 'option.Book File=007' --b option.Hash=1 --games 1 --move-limit 6";
    lab.play(&format!("hex {} ./puppet {flags}", puppet(&["line:record=told"])));
    let start = &lab.heard("told", "start")[0];
    assert_eq!(start["parameters"], json!({"Book File": "007", "Hash": 16}));
    let limits = ["nodes", "depth", "clock_moves", "move_ms"].map(|key| &start["limits"][key]);
    assert_eq!(json!(limits), json!([500, 6, 2, null]));
    let turns = lab.heard("told", "turn");
    assert_eq!(column(&turns, "moves_to_go"), json!([2, 1, 2]));
    assert!(turns[2]["clock_ms"]["x"].as_u64() > Some(60_000));
}

#[test]
fn bundled_engines_keep_to_nodes_and_depth_and_refuse_an_option_that_they_lack() {
    let most = |engine: &str, flags: &str, key: &str| {
        let lab = Lab::new();
        lab.play(&format!("chess {engine} {engine} --games 1 --move-limit 4 {flags}"));
        items(&lab.records()[0]["info"]).iter().map(|it| it[key].as_u64().unwrap()).max().unwrap()
    };
    assert_eq!(most("builtin:alphabeta", "--nodes 300", "nodes"), 300);
    assert_eq!(most("'builtin:alphabeta --depth 3'", "--depth 2 --each option.Hash=1", "depth"), 2);
    assert_eq!(most("builtin:mcts", "--nodes 30", "nodes"), 30);
    let engines = "antichess builtin:alphabeta builtin:mcts";
    Lab::new().refuses(&format!("{engines} --a option.pwan=1"), &["no option pwan", "pawn"]);
    Lab::new().refuses(&format!("{engines} --a option.pawn=0.5"), &["a whole number"]);
    Lab::new().refuses(&format!("{engines} --b option.nodes=5"), &["mcts", "no option nodes"]);
    Lab::new().refuses(&format!("{engines} --depth 1 --move-time none"), &["has no depth"]);
}

#[test]
fn alphabeta_has_a_new_version_only_in_the_game_whose_play_has_changed() {
    let version = |game: &str| {
        let lab = Lab::new();
        lab.play(&format!("{game} 'builtin:alphabeta --depth 1' builtin:random --move-limit 2"));
        serde_json::from_str::<Value>(&lab.read("run/run.json")).unwrap()["entrants"][0]["version"]
            .take()
    };
    assert_eq!(version("chess"), "1 --depth 1");
    assert_eq!(version("antichess"), "1 --depth 1 (antichess 2)");
}

#[test]
fn a_test_says_its_model_shows_its_progress_and_may_be_continued_on_other_terms() {
    let lab = Lab::new();
    let first = lab.play(&format!("{STRONG} --sprt 0,100")).stdout;
    assert_has(&first, "between 0 and 100 in logistic Elo. For the bounds of fastchess");
    let terms = "--sprt 0,20 --sprt-model normalized --alpha 0.05 --beta 0.1";
    let second = lab.play(&format!("{STRONG} {terms}")).stdout;
    for words in ["already played", "After ", "nElo +", "pairs [", "bounds -2.25 and 2.89"] {
        assert_has(&second, words);
    }
    assert_has(&second, "leads by 20 normalized Elo or more");
    let stored = lab.run("standings run --json").exits(0).json();
    assert_eq!(
        json!([stored["sprt"]["model"], stored["sprt"]["verdict"]]),
        json!(["normalized", "h1"])
    );
    assert!(stored["lead"]["normalized_elo_low"].as_f64() > Some(0.0));
    assert_eq!(stored["lead"]["pairs"], stored["sprt"]["pairs"]);
    assert_has(&lab.play(&format!("{STRONG} {terms} --a name=new")).stderr, "begins again");
}

#[test]
fn terms_that_make_no_sense_are_refused() {
    for (flags, words) in [
        ("--alpha 0.1", "give sprt too"),
        ("--sprt 0,5 --beta 0.5", "below 0.5"),
        ("--sprt 0,5 --alpha nan", "below 0.5"),
        ("--sprt 0,5 --sprt-model bayesian", "logistic or normalized"),
        ("--sprt 0,500 --sprt-model normalized", "within 200"),
        ("--adjudicate-win 600", "as in 600,3"),
        ("--adjudicate-draw 10,0,40", "as in 10,8,40"),
        ("--nodes 0", "--nodes"),
        ("--each option.=1", "--each option"),
    ] {
        Lab::new().refuses(&format!("{STRONG} {flags}"), &[words]);
    }
}

#[test]
fn a_game_is_adjudicated_only_when_both_agree_and_verify_checks_that() {
    let play = |[a, b]: [i32; 2], flags: &str| {
        let lab = Lab::new();
        lab.play(&format!("chess {} {} --games 1 --move-limit 10 {flags}", scoring(a), scoring(b)));
        let record = &lab.records()[0];
        (json!([record["reason"], record["winner"], items(&record["moves"]).len()]), lab)
    };
    let terms = "--adjudicate-win 500,2 --adjudicate-draw 10,1,3";
    assert_eq!(play([-600, 600], "").0, json!(["move_limit", null, 10]));
    assert_eq!(play([600, 600], terms).0, json!(["move_limit", null, 10]));
    assert_eq!(play([0, 10], terms).0, json!(["adjudication", null, 6]));
    let (ending, lab) = play([-600, 600], terms);
    assert_eq!(ending, json!(["adjudication", "black", 4]));
    lab.run("export run --to a.pgn").exits(0);
    for words in ["{[%eval -6.00,3]", "[%nodes 70]", "[Termination \"adjudication\"]", "[Date \"20"]
    {
        assert_has(&lab.read("a.pgn"), words);
    }
    let journal = lab.read("run/games.jsonl");
    for (old, new, words) in [
        (r#""score":-600"#, r#""score":-499"#, "it is not over"),
        (r#""moves":2"#, r#""moves":1"#, "after the game ended by adjudication"),
        (r#""score":500.0"#, r#""score":400.0"#, "its adjudication is not the run's"),
    ] {
        lab.write("run/games.jsonl", journal.replacen(old, new, 1));
        let output = lab.run("verify run").exits(1);
        assert_has(&(output.stdout + &output.stderr), words);
    }
}

#[test]
fn a_file_has_the_same_keys_and_an_anchor() {
    let lab = Lab::new();
    let file = |keys: &str| {
        let engine = |name| format!("[[engine]]\nname = '{name}'\nrun = 'builtin:random'\n");
        let terms =
            "game = 'hex'\noptions.size = 3\nsandbox = false\nreuse = true\nseed = 1\ngames = 40";
        lab.write("t.toml", format!("{terms}\n{keys}\n{}{}option.x = 2", engine("a"), engine("b")));
    };
    let keys = "nodes = 9\noption.x = 1\nopenings = 'book'\nshuffle = true\nsprt = [0, 1]\nalpha = 0.01\n\
                sprt_model = 'normalized'\nadjudicate_win = [600, 3]\nanchor = 'b'\nanchor_elo = 1500";
    lab.write("book", "a1\nb1\nc1");
    file(keys);
    let result = lab.run(&format!("{COMMAND} --json")).exits(0).json();
    let ratings = rows(&result, ["name", "elo"]);
    let rating =
        |name| items(&ratings).iter().find(|row| row[0] == name).unwrap()[1].as_f64().unwrap();
    assert_eq!(json!([rating("b"), result["sprt"]["alpha"]]), json!([1500.0, 0.01]));
    assert!((rating("a") - 1500.0 - result["lead"]["elo"].as_f64().unwrap()).abs() < 0.1);
    let given =
        ["x", "o"].map(|seat| lab.records()[0]["engines"][seat]["limits"]["parameters"].clone());
    assert_eq!(json!(given), json!([{"x": 1}, {"x": 2}]));
    for (keys, words) in [
        ("anchor = 'c'", "the entrants are: a, b"),
        ("option.size = 5", "write options.size"),
        ("shuffle = true", "give openings too"),
        ("alpha = 0.1", "line 7"),
        ("depth = 4\nsubmissions = 'book'", "give a move_time too"),
    ] {
        file(keys);
        assert_has(&lab.run(COMMAND).exits(2).stderr, words);
    }
}
