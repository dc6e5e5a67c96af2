//! Games with dice, secrets, simultaneous moves, unlisted moves and scores.

use std::collections::HashSet;
use std::fs;

use serde_json::{Value, json};

use crate::harness::{Lab, assert_has, column, items, puppet, repository};

/// A lab whose folder `game` is `tests/rules/every_trait.py`, with these `words` as its arguments.
pub(crate) fn lab_with(words: &str) -> Lab {
    let lab = Lab::new();
    lab.write("game/rules.py", fs::read(repository("tests/rules/every_trait.py")).unwrap());
    lab.write("game/engine.toml", format!("run = 'python3 rules.py {words}'"));
    lab
}

/// Plays and verifies a match between puppets with these steps, which record what they hear.
fn play(lab: &Lab, x: &[&str], o: &[&str], flags: &str) -> Vec<Value> {
    let _ = (
        fs::remove_dir_all(lab.path("run")),
        ["x", "o"].map(|name| fs::remove_file(lab.path(name))),
    );
    let [x, o] = [(x, "line:record=x"), (o, "line:record=o")]
        .map(|(steps, first)| puppet(&[&[first], steps].concat()));
    let games = if flags.contains("--games") { "" } else { "--games 1" };
    lab.try_match(&format!("game {x} {o} --a name=a --b name=b --seed 5 {games} {flags}")).exits(0);
    lab.run("verify run --rules game").exits(0);
    lab.run("replay run --game 1").exits(0);
    lab.records()
}

fn say(event: &str, fields: &str) -> [String; 2] {
    [format!(r#"{event}:say={{"id":$id,{fields}}}"#), format!("{event}:mute")]
}

fn steps(steps: &[String]) -> Vec<&str> {
    steps.iter().map(String::as_str).collect()
}

fn ask(fields: &str) -> String {
    format!(r#"turn1:say={{"type":"ask","id":$id,{fields}}}"#)
}

fn rolls(record: &Value) -> Value {
    items(&record["frames"]).last().unwrap()["state"]["rolls"].clone()
}

#[test]
#[ignore = "needs python3"]
fn a_pair_shares_its_luck_and_no_process_plays_both_and_no_engine_is_told_it() {
    let lab = lab_with("chance");
    let records = play(&lab, &["launch:pid=pids"], &[], "--games 4 --reuse --jobs 1");
    assert_eq!(
        (rolls(&records[0]), &records[0]["start"]),
        (rolls(&records[1]), &records[1]["start"])
    );
    assert_ne!(rolls(&records[0]), rolls(&records[2]));
    assert_eq!(items(&rolls(&records[0])).iter().collect::<HashSet<_>>().len(), 6);
    assert_eq!(lab.read("pids").lines().collect::<HashSet<_>>().len(), 4);
    assert_eq!(lab.heard("x", "start")[0]["traits"], json!(["chance"]));
    assert!(
        items(&records[0]["seeds"]).iter().all(|seed| !lab.read("x").contains(&seed.to_string()))
    );
    assert_eq!(lab.heard("x", "end")[0]["scores"], json!({"x": 6, "o": 1.5}));
    assert_eq!(records[0]["scores"], json!({"x": 6, "o": 1.5}));

    for (field, false_value, problem) in [
        ("seeds", records[2]["seeds"].clone(), "positions"),
        ("scores", json!({"x": 7, "o": 1.5}), "scores"),
    ] {
        let mut forged = records[0].clone();
        forged[field] = false_value;
        lab.write("run/games.jsonl", format!("{forged}\n"));
        assert_has(&lab.run("verify run --rules game").exits(1).stdout, problem);
    }
}

#[test]
#[ignore = "needs python3"]
fn a_gauntlet_gives_everybody_the_same_luck_and_a_round_robin_does_not() {
    for (format, kinds) in [("gauntlet", 1), ("round-robin", 3)] {
        let lab = lab_with("chance");
        let engine = |name| {
            format!(
                "[[engine]]\nname = '{name}'\nrun = './puppet'\nstaff = {}\n",
                name == "a" && kinds == 1
            )
        };
        lab.write(
            "t.toml",
            format!(
                "game = 'game'\nformat = '{format}'\nsandbox = false\nmove_time = '30s'\n{}",
                ["a", "b", "c"].map(engine).concat()
            ),
        );
        lab.run("tournament t.toml --out run").exits(0);
        lab.run("verify run --rules game").exits(0);
        assert_eq!(lab.records().iter().map(rolls).collect::<HashSet<_>>().len(), kinds);
    }
}

#[test]
#[ignore = "needs python3"]
fn a_question_under_chance_uses_the_engines_seed_and_never_the_games() {
    let lab = lab_with("chance");
    let asks = [1, 2, 1].map(|seed| ask(&format!(r#""moves":["pass"],"seed":{seed}"#)));
    let record = play(&lab, &[&steps(&asks)[..], &[&ask(r#""moves":["pass"]"#)]].concat(), &[], "")
        .remove(0);
    let seen: Vec<Value> =
        lab.heard("x", "answer").iter().map(|it| it["state"]["rolls"][0].clone()).collect();
    assert!(seen[0] == seen[2] && seen[0] != seen[1] && seen.len() == 4);
    assert!(!seen.contains(&rolls(&record)[0]));
}

/// All that o is sent or handed in a game whose secret is `secret`.
fn all_that_o_learns(words: &str, secret: &str, o: &[&str]) -> String {
    let lab = lab_with(words);
    lab.write("start.json", json!({"secret": secret, "moves": [], "rolls": []}).to_string());
    let record = play(&lab, &[], o, "--start start.json --keep-logs").remove(0);
    assert!(lab.read("x").contains(secret) && record.to_string().contains(secret));
    lab.run("export run --game 1 --for b --to game.html").exits(0);
    let handed =
        lab.read("game.html") + &lab.run("replay run --game 1 --as o --stop 2").exits(0).stdout;
    assert!(handed.contains("every-trait") && !handed.contains(secret), "{handed}");
    assert!(
        items(record.get("seeds").unwrap_or(&json!([])))
            .iter()
            .all(|seed| !handed.contains(&seed.to_string()))
    );
    lab.read("o") + &record["faults"][0]["detail"].to_string()
}

#[test]
#[ignore = "needs python3"]
fn a_seat_is_sent_the_same_bytes_whatever_the_secret() {
    let guess = r#""state":{"secret":"mine","moves":["pass"],"rolls":[]},"children":true"#;
    let mut nosy =
        vec![ask(r#""children":true"#), ask(guess), ask(&format!(r#"{guess},"moves":["no"]"#))];
    let honest = nosy.clone();
    nosy.extend(say("turn3", r#""type":"move","move":"wrong""#));
    for words in ["hidden", "hidden seen chance", "hidden simultaneous unlisted"] {
        for o in [&honest, &nosy] {
            let [one, other] =
                ["rosebud", "swordfish"].map(|secret| all_that_o_learns(words, secret, &steps(o)));
            assert_eq!(one, other, "{words}");
            ["of your own guessing", r#""secret":"mine""#, r#""type":"end""#]
                .iter()
                .for_each(|it| assert_has(&one, it));
            assert_has(
                &one,
                if words.contains("seen") { r#"["something"]"# } else { r#"["?""# }
                    .trim_start_matches('[')
                    .trim_end_matches(']'),
            );
        }
    }
}

#[test]
#[ignore = "needs python3"]
fn the_second_of_two_simultaneous_movers_learns_nothing_of_the_first() {
    let lab = lab_with("simultaneous");
    let o = [ask(r#""children":true"#), ask(r#""moves":["guess","pass"]"#)];
    let slow_pass =
        [&["turn1:sleep=50".into()][..], &say("turn1", r#""type":"move","move":"pass""#)].concat();
    let heard = [&[][..], &slow_pass].map(|x| {
        let record = play(&lab, &steps(x), &steps(&o), "--clock 100s").remove(0);
        assert_eq!(items(&record["moves"]).len(), 6);
        assert_eq!(lab.heard("o", "turn")[1]["played"], json!(items(&record["moves"])[..2]));
        (lab.heard("o", "turn").remove(0), lab.heard("o", "answer"))
    });
    assert_eq!(heard[0], heard[1]);
    let (turn, answers) = &heard[0];
    assert_eq!(
        (&turn["ply"], &turn["legal"], &turn["state"]["to_move"]),
        (&json!(0), &json!(["guess", "pass"]), &json!(["x", "o"]))
    );
    assert_eq!((&answers[0]["to_move"], &answers[0]["simultaneous"]), (&json!("o"), &json!(true)));
    assert_eq!(answers[1]["state"]["moves"], json!(["pass", "guess"]));
}

#[test]
#[ignore = "needs python3"]
fn two_faults_at_once_are_a_double_forfeit_and_one_is_a_loss() {
    let lab = lab_with("simultaneous");
    let (crash, wrong) =
        (["turn2:exit=1".to_owned()], say("turn2", r#""type":"move","move":"no""#));
    for (x, o, winner, faults) in [
        (&crash[..], &wrong[..], json!(null), json!(["x", "o"])),
        (&wrong, &crash, json!(null), json!(["x", "o"])),
        (&wrong, &[], json!("o"), json!(["x"])),
        (&[], &crash, json!("x"), json!(["o"])),
    ] {
        let record = play(&lab, &steps(x), &steps(o), "").remove(0);
        assert_eq!(
            (&record["winner"], column(items(&record["faults"]), "seat")),
            (&winner, faults)
        );
        assert_eq!(record["reason"] == "double_forfeit", winner.is_null());
    }
    let record = play(&lab, &[], &[], "--move-limit 3").remove(0);
    assert_eq!((&record["reason"], items(&record["moves"]).len()), (&json!("move_limit"), 4));
}

#[test]
#[ignore = "needs python3"]
fn an_unlisted_move_may_be_long_and_have_spaces() {
    for words in ["unlisted", "unlisted simultaneous"] {
        let lab = lab_with(words);
        for (length, reason) in [(60_000, "done"), (70_000, "illegal_move")] {
            let text = format!("say {} now", "a".repeat(length));
            let x = say("turn1", &format!(r#""type":"move","move":"{text}""#));
            let record = play(&lab, &steps(&x), &[], "").remove(0);
            assert_eq!(
                (&record["reason"], record["moves"][0] == text),
                (&json!(reason), reason == "done")
            );
        }
        let refused = say("turn1", r#""type":"move","move":"shout""#);
        let record = play(&lab, &steps(&refused), &[], "").remove(0);
        assert_has(record["faults"][0]["detail"].as_str().unwrap(), "the secret is");
        assert_eq!(record["winner"], "o");
    }
}

#[test]
#[ignore = "needs python3"]
fn every_mix_of_traits_passes_both_checks_and_plays_from_random_openings() {
    for words in
        ["", "chance", "hidden seen", "simultaneous", "chance hidden simultaneous unlisted"]
    {
        let lab = lab_with(words);
        lab.run("check-game game --games 3").exits(0);
        play(&lab, &[], &[], "--games 2 --opening-moves 3");
        lab.run("replay run --game 1 --rules game ./puppet").exits(0);
    }
    let checked = lab_with("chance hidden simultaneous")
        .run("check game ./puppet --move-time 30s --json")
        .json();
    assert_eq!(column(&items(&checked["checks"])[..7], "status"), json!(vec!["passed"; 7]));
}

#[test]
#[ignore = "needs python3"]
fn check_game_names_each_new_mistake() {
    for (words, cause) in [
        ("uses-seed", "Add the trait \"chance\""),
        ("keeps-seed", "engines are shown the seed"),
        ("hidden no-view", "views has nothing for o"),
        ("hidden whole-views", "hold the whole state"),
        ("three-seats", "3 seats"),
        ("odd-trait", "no trait \"dice\""),
    ] {
        assert_has(&lab_with(words).run("check-game game --games 3").exits(1).stdout, cause);
    }
}

#[test]
#[ignore = "needs python3"]
fn feedback_on_a_fault_has_no_secret() {
    let lab = lab_with("hidden chance");
    lab.write("start.json", json!({"secret": "rosebud", "moves": [], "rolls": []}).to_string());
    lab.install(lab.path("puppet"), "handins/ann/puppet");
    lab.write(
        "handins/ann/engine.toml",
        r#"run = ['./puppet', 'turn2@o:say={"type":"move","id":$id,"move":"no"}']"#,
    );
    let staff = "[[engine]]\nrun = './puppet'\nstaff = true";
    lab.write("t.toml", format!("game = 'game'\nformat = 'gauntlet'\nstart = 'start.json'\nsubmissions = 'handins'\nsandbox = false\nmove_time = '30s'\n{staff}"));
    lab.run("tournament t.toml --out run").exits(0);
    let feedback = lab.read("run/feedback/ann.txt");
    assert_has(&feedback, "Both sides' moves: ? guess ?");
    assert_has(&feedback, "won, 6 to 1.5");
    assert_has(&feedback, "Its mean score");
    assert!(!feedback.contains("rosebud"), "{feedback}");
}

#[test]
#[ignore = "needs python3"]
fn ranking_by_score_goes_by_the_mean_and_nobody_gains_or_loses_by_a_resignation() {
    let lab = lab_with("");
    let resign = r#"turn3:say={"type":"resign","id":$id}"#;
    let engines = format!(
        "[[engine]]\nname = 'quits'\nrun = ['./puppet', '{resign}']\n[[engine]]\nname = 'a'\nrun = './puppet'\n[[engine]]\nname = 'b'\nrun = './puppet'\n"
    );
    let standings = |rank_by| {
        lab.write("t.toml", format!("game = 'game'\ngames = 1\nseed = 1\nrank_by = '{rank_by}'\nsandbox = false\nmove_time = '30s'\n{engines}"));
        lab.run("tournament t.toml --out run --json").exits(0).json()["standings"].clone()
    };
    let by_score = standings("score");
    let scores = lab
        .records()
        .into_iter()
        .flat_map(|record| ["x", "o"].map(|seat| record["scores"][seat].as_f64().unwrap()));
    assert_eq!(column(items(&by_score), "mean_score"), json!([6.0, 1.5, scores.reduce(f64::min)]));
    assert_eq!(by_score[2]["name"], "quits");
    assert_has(&lab.run("standings run").exits(0).stdout, "Mean score");
    assert_eq!(column(items(&standings("points")), "points"), json!([2, 1, 0]));
    lab.write("t.toml", format!("game = 'hex'\nrank_by = 'score'\n{engines}"));
    assert_has(&lab.run("tournament t.toml --out other").exits(2).stderr, "no scores");
}

#[test]
#[ignore = "needs python3"]
fn the_bundled_searches_say_which_traits_they_decline() {
    for (words, engine, why) in
        [("hidden", "mcts", "has secrets"), ("chance", "greedy", "Use builtin:mcts")]
    {
        lab_with(words).refuses(&format!("game builtin:{engine} builtin:random"), &[why]);
    }
}

#[test]
#[ignore = "needs python3"]
fn mcts_beats_random_with_scores_with_dice_and_with_simultaneous_moves() {
    for (game, options) in [
        ("kalah", "--set pits=3"),
        ("pig", "--set target=15"),
        ("tron", "--set columns=5 --set rows=5"),
    ] {
        let lab = Lab::new();
        lab.run(&format!("new-game game --like {game}")).exits(0);
        let flags = format!("{options} --games 10 --seed 1 --json");
        let standings = lab
            .try_match(&format!("game 'builtin:mcts --nodes 30' builtin:random {flags}"))
            .exits(0)
            .json();
        let best = &standings["standings"][0];
        assert!(
            best["name"].as_str().unwrap().contains("mcts") && best["points"].as_f64() >= Some(7.0),
            "{game}: {best}"
        );
        assert_eq!(column(items(&standings["standings"]), "faults"), json!([0, 0]));
    }
}

#[test]
#[ignore = "needs python3"]
fn a_person_is_not_dealt_the_same_hand_twice() {
    let refused = lab_with("hidden").run("match game human builtin:random --games 2").exits(2);
    assert_has(&refused.stderr, "one game at a time");
}

#[test]
#[ignore = "needs python3"]
fn an_engine_that_could_keep_the_luck_and_a_seat_that_sees_all_are_pointed_out() {
    let lab = lab_with("hidden");
    let warns = |engine| {
        lab.run(&format!("match game {engine} builtin:random --move-time 30s"))
            .exits(0)
            .stderr
            .contains("in a file")
    };
    assert!(warns("./puppet") && !warns("builtin:random"));
    assert_has(
        &lab.run("check-game game --games 1").exits(0).stdout,
        "the view of x holds the whole state",
    );
}

#[test]
#[ignore = "needs python3"]
fn a_person_is_shown_both_of_two_moves_that_were_made_at_once() {
    let lab = lab_with("simultaneous");
    lab.write("typed", "guess\n".repeat(3));
    let mut command = lab.command("match game ./puppet human --move-time 30s");
    command.stdin(fs::File::open(lab.path("typed")).unwrap());
    let stderr = lab.start(&mut command).finish().exits(0).stderr;
    assert_eq!(stderr.matches("and o played guess.").count(), 2, "{stderr}");
}
