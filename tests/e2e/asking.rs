//! An engine's questions about the rules: their answers, their cost, and their abuse.

use serde_json::{Value, json};

use crate::harness::{Lab, assert_has, column, items, lacks_sandbox, puppet, repository};

fn ask(fields: &str) -> String {
    format!(r#"turn1:say={{"type":"ask","id":$id{fields}}}"#)
}

/// The answers that a puppet gets to the questions in these `steps`, as the first to move in `game`.
fn answers(lab: &Lab, game: &str, steps: &[String], flags: &str) -> (Vec<Value>, String) {
    let steps: Vec<&str> = steps.iter().map(String::as_str).collect();
    let _ = std::fs::remove_dir_all(lab.path("run"));
    let output = lab
        .try_match(&format!("{game} {} ./puppet --games 1 --keep-logs {flags}", puppet(&steps)))
        .exits(0);
    assert_eq!(lab.records()[0]["faults"], json!([]));
    let first =
        lab.records()[0]["engines"].as_object().unwrap().values().next().unwrap()["logs"].clone();
    (lab.heard(&format!("run/{}.input.jsonl", first.as_str().unwrap()), "answer"), output.stderr)
}

#[test]
fn the_protocols_example_is_what_the_arbiter_answers_in_the_sandbox_too() {
    let page = std::fs::read_to_string(repository("protocol.md")).unwrap();
    let of_type = |kind: &str| -> Vec<String> {
        let lines = page.lines().filter(|line| line.starts_with(&format!(r#"{{"type":"{kind}""#)));
        lines.map(str::to_owned).collect()
    };
    let steps: Vec<String> =
        of_type("ask").iter().map(|line| format!("turn2:say={line}")).collect();
    let expected: Vec<Value> = of_type("answer").iter().map(|line| line.parse().unwrap()).collect();
    assert_eq!(expected.len(), 3);
    for flags in [""].into_iter().chain((!lacks_sandbox()).then_some("--sandbox")) {
        assert_eq!(answers(&Lab::new(), "hex --set size=2", &steps, flags).0, expected);
    }
}

#[test]
fn repetitions_and_the_move_limit_count_and_the_game_is_unchanged() {
    let lab = Lab::new();
    let there_and_back = r#""g1f3","g8f6","f3g1","f6g8""#;
    let steps = [
        ask(&format!(r#","moves":[{there_and_back}]"#)),
        ask(&format!(r#","moves":[{there_and_back},{there_and_back}],"children":true"#)),
        ask(&format!(r#","moves":[{there_and_back},"e2e4","e7e5","d2d4","d7d5","c2c4"]"#)),
        ask(&format!(r#","moves":[{there_and_back},{there_and_back},"e2e4"]"#)),
        ask(r#","children":true,"omit":["state","legal"]"#),
    ];
    let (heard, _) = answers(&lab, "chess", &steps, "--move-limit 9");
    assert_eq!(column(&heard[..3], "reason"), json!([null, "repetition", "move_limit"]));
    assert_eq!((&heard[1]["children"], heard[1].get("winner")), (&json!([]), Some(&json!(null))));
    assert_has(heard[3]["refused"].as_str().unwrap(), "move 9 (e2e4) is illegal: the game is over");
    assert_eq!(items(&heard[4]["children"]).len(), 20);
    assert_eq!(heard[4]["children"][0].as_object().unwrap().len(), 2);
    let record = lab.records().remove(0);
    assert_eq!(record["engines"]["white"]["questions"], 5);
    answers(&lab, "chess", &[], "--move-limit 9");
    assert_eq!(lab.records()[0]["moves"], record["moves"]);
}

#[test]
fn a_long_line_is_answered_the_same_whatever_was_asked_before() {
    let cells: Vec<String> =
        (1..=10).flat_map(|y| ('a'..='j').map(move |x| format!("{x}{y}"))).collect();
    let after = |moves: &[String]| ask(&format!(r#","moves":{}"#, json!(moves)));
    let mut other = cells[..80].to_vec();
    other.swap(70, 71);
    let lines = [&cells[..90], &cells[..100], &other, &cells[..66], &cells[..3], &cells[..90]];
    let (lab, game) = (Lab::new(), "hex --set size=13");
    let (together, _) = answers(&lab, game, &lines.map(after), "--move-limit 120");
    for (line, answer) in lines.into_iter().zip(&together) {
        assert_eq!(items(&answer["legal"]).len(), 169 - line.len());
        assert_eq!(answers(&lab, game, &[after(line)], "--move-limit 120").0[0], *answer);
    }
}

#[test]
fn a_bad_question_is_refused_and_warned_of_once_and_is_no_fault() {
    let many = format!(r#","moves":{}"#, json!(vec![""; 10_001]));
    let steps = [
        r#"start:say={"type":"ask","id":0}"#.into(),
        r#"turn1:say={"type":"ask"}"#.into(),
        r#"turn1:say={"type":"ask","id":77}"#.into(),
        ask(r#","moves":"a1""#),
        ask(r#","moves":[[0,0]]"#),
        ask(&many),
        ask(r#","children":1"#),
        ask(r#","move":"a1""#),
        "turn1:reply".into(),
        ask(""),
    ];
    let (heard, stderr) = answers(&Lab::new(), "hex --set size=3", &steps, "");
    let whys = [
        "during your turn",
        "\"id\"",
        "is 77",
        "\"moves\"",
        "\"moves\"",
        "10,000",
        "true or false",
        "left out",
        "turn's is 2",
    ];
    assert_eq!(heard.len(), whys.len());
    heard
        .iter()
        .zip(whys)
        .for_each(|(answer, why)| assert_has(answer["refused"].as_str().unwrap(), why));
    assert_eq!(stderr.matches("was refused").count(), 1, "{stderr}");
}

#[test]
fn asking_can_be_withheld_alone_or_with_the_legal_moves() {
    for (flags, may_ask, has_legal) in
        [("", true, true), ("--withhold ask", false, true), ("--withhold legal", false, false)]
    {
        let lab = Lab::new();
        let resign = r#"turn1:say={"type":"resign","id":$id}"#;
        let steps = ["line:record=heard".into(), ask(""), resign.into(), "turn1:mute".into()];
        let (heard, _) = answers(&lab, "hex --set size=3", &steps, flags);
        assert_eq!(lab.heard("heard", "start")[0].get("ask"), may_ask.then_some(&json!(true)));
        assert_eq!(lab.heard("heard", "turn")[0].get("legal").is_some(), has_legal);
        assert_eq!(heard[0].get("legal").is_some(), may_ask);
        assert_eq!(
            heard[0]["refused"].as_str().is_some_and(|why| why.contains("withheld")),
            !may_ask
        );
    }
}

#[test]
fn an_engine_that_floods_questions_and_reads_nothing_loses_on_time_with_its_evidence_kept() {
    for fields in [r#","children":true"#, r#","moves":["zz"]"#] {
        let lab = Lab::new();
        let flood = puppet(&["turn1:log=last words", "turn1:times=1000000000", &ask(fields)]);
        lab.play(&format!("hex {flood} ./puppet --games 1 --move-time 3s"));
        let record = &lab.records()[0];
        assert_eq!((&record["reason"], &record["winner"]), (&json!("timeout"), &json!("o")));
        assert_eq!(record["faults"][0]["stderr"], "last words");
        assert_eq!(lab.read("run/void.jsonl"), "");
        let logs = record["engines"]["x"]["logs"].as_str().unwrap();
        let transcript = lab.read(&format!("run/{logs}.transcript"));
        assert_has(&transcript, "questions]");
        assert!(
            transcript.len() < 20_000
                && lab.read(&format!("run/{logs}.input.jsonl")).len() < 2 << 20
        );
        let advice = record["faults"][0]["advice"].to_string();
        assert!(
            advice.contains("without reading the answers") || advice.contains("still searching"),
            "{advice}"
        );
    }
}

#[test]
fn a_question_with_no_newline_is_told_so() {
    let lab = Lab::new();
    let engine = puppet(&[r#"turn1:out={"type":"ask","id":$id}"#, "turn1:mute"]);
    lab.play(&format!("hex {engine} ./puppet --games 1 --set size=3 --a move_time=1s"));
    assert_has(&lab.records()[0]["faults"][0]["advice"].to_string(), "no newline");
}

#[test]
fn a_move_counts_though_answers_are_still_unread() {
    let steps = ["turn1:times=3".into(), ask(r#","children":true"#)];
    // Each answer is more than a pipe holds.
    let (heard, _) = answers(&Lab::new(), "hex", &steps, "--move-limit 4");
    assert!(heard.len() == 3 && heard[2].to_string().len() > 1 << 16);
}

#[test]
fn a_fault_names_a_refusal_just_before_it_and_a_replay_and_a_check_answer_too() {
    let lab = Lab::new();
    let engine = puppet(&[&ask(r#","moves":["z9"]"#), "turn1:mute", "answer:exit=1"]);
    let output = lab.play(&format!("hex {engine} ./puppet --games 1 --set size=3"));
    assert_has(&(output.stdout + &output.stderr), "Its last question was refused: move 1 (z9)");
    let replayed = lab.run(&format!("replay run --game 1 {engine}")).exits(0);
    assert_has(&(replayed.stdout + &replayed.stderr), r#""type":"answer""#);
    let checked =
        lab.run(&format!("check hex --set size=3 {} --move-time 30s", puppet(&[&ask("")])));
    assert_has(&checked.stdout, "1 question");
}

/// A game of counting to 3, in which thinking about the move `b` runs `deed`.
fn counting(deed: &str) -> Lab {
    let lab = Lab::new();
    lab.write("rules.py", format!(r#"import json, sys, time
for line in sys.stdin:
    request = json.loads(line)
    count = request.get("state", {{"count": -1}})["count"] + 1
    if request.get("move") == "b":
        assert request["picture"] is False
        {deed}
    reply = dict(to_move="xo"[count % 2], legal=["a", "b"]) if count < 3 else dict(reason="three")
    reply = dict(reply, type="position", state=dict(count=count))
    print(json.dumps(dict(type="game", name="count", seats=["x", "o"]) if request["type"] == "describe" else reply), flush=True)
"#));
    lab
}

#[test]
#[ignore = "needs python3"]
fn a_rules_program_answers_and_its_failure_only_refuses_the_question() {
    let steps = [ask(r#","moves":["b","a"],"children":true"#), ask(r#","moves":["a"]"#)];
    let (heard, _) = answers(&counting("pass"), "rules.py", &steps, "");
    assert_eq!(column(items(&heard[0]["children"]), "reason"), json!(["three", "three"]));
    let lab = counting("1 / 0");
    let (heard, stderr) = answers(&lab, "rules.py", &steps, "");
    assert_eq!(heard[0]["refused"], "the rules program failed on move 1 (b)");
    assert_eq!(heard[1]["state"]["count"], 1);
    assert_has(&stderr, "ZeroDivisionError");
    assert_eq!(lab.read("run/void.jsonl"), "");
}

#[test]
#[ignore = "needs python3"]
fn slow_answers_are_on_the_askers_clock_and_hold_up_no_deadline() {
    let engine = puppet(&[
        &ask(r#","moves":["b"]"#),
        "turn1:mute",
        r#"answer:say={"type":"move","id":$id,"move":"a"}"#,
    ]);
    let lab = counting("while time.process_time() < 0.6: pass");
    lab.try_match(&format!("rules.py {engine} ./puppet --games 1")).exits(0);
    assert!(lab.records()[0]["times_us"][0].as_u64().unwrap() > 300_000);
    for deed in ["time.sleep(100)", "while True: pass"] {
        let lab = counting(deed);
        lab.try_match(&format!("rules.py {engine} ./puppet --games 1 --a move_time=100ms"))
            .exits(0);
        let fault = &lab.records()[0]["faults"][0];
        assert_eq!(
            (&fault["reason"], lab.read("run/void.jsonl")),
            (&json!("timeout"), String::new())
        );
        // The rules program's own limit is 10 s.
        assert!(fault["wall_us"].as_u64().unwrap() < 9_000_000, "{fault}");
    }
}
