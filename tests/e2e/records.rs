//! Stored runs: `verify` on sound and altered ones, and `replay`.

use serde_json::{Value, json};

use crate::harness::{Lab, assert_has, column, json_lines, puppet, repository};

/// A lab whose `run` is the stored run of format 1. Every later version must still read it, so
/// it is never regenerated. Game 1 ends in an illegal third move; game 2 is played out.
fn format_1() -> Lab {
    let lab = Lab::new();
    for name in ["run.json", "games.jsonl"] {
        let stored = repository("tests/fixtures/format-1").join(name);
        lab.write(&format!("run/{name}"), std::fs::read(stored).unwrap());
    }
    lab
}

/// The stored run, with the value at `pointer` in game `number` replaced.
fn altered(number: usize, pointer: &str, value: Value) -> Lab {
    let lab = format_1();
    let mut records = lab.records();
    *records[number - 1].pointer_mut(pointer).unwrap() = value;
    lab.write("run/games.jsonl", records.iter().map(|r| format!("{r}\n")).collect::<String>());
    lab
}

#[test]
fn a_stored_run_of_format_1_verifies() {
    let stored = repository("tests/fixtures/format-1");
    let lab = Lab::new();
    let output = lab.start(lab.command("verify").arg(stored)).finish().exits(0);
    assert_has(&output.stdout, "Verified 2 games");
}

#[test]
fn unknown_fields_are_ignored() {
    let lab = format_1();
    for name in ["run/run.json", "run/games.jsonl"] {
        lab.write(name, lab.read(name).replace(r#""format""#, r#""later":[1],"format""#));
    }
    lab.run("verify run").exits(0);
}

#[test]
fn the_order_of_a_records_keys_changes_no_result() {
    let readings = |lab: &Lab| {
        ["standings run --json", "replay run --game 1", "export run --format sgf --to -"]
            .map(|command| lab.run(command).exits(0).stdout)
    };
    let lab = format_1();
    let (expected, mut records) = (readings(&lab), lab.records());
    records.iter_mut().for_each(Value::sort_all_objects);
    lab.write("run/games.jsonl", records.iter().map(|r| format!("{r}\n")).collect::<String>());
    assert_has(&lab.read("run/games.jsonl"), r#""players":{"o":"random","x":"alice"}"#);
    assert_eq!(readings(&lab), expected);
}

#[test]
fn a_newer_format_is_refused_by_name() {
    assert_has(&altered(2, "/format", json!(2)).run("verify run").exits(1).stdout, "format 2");
    let lab = format_1();
    lab.write("run/run.json", r#"{"format":3,"all":"different"}"#);
    for command in ["verify run", "replay run --game 1", "match hex ./puppet ./puppet --out run"] {
        assert_has(&lab.run(command).exits(2).stderr, "format 3");
    }
}

#[test]
fn verify_names_the_line_and_what_was_altered() {
    for (number, pointer, value, complaint) in [
        (2, "/moves/1", json!("z9"), "move 2 (z9) is illegal"),
        (2, "/moves", json!([]), "0 moves"),
        (2, "/winner", json!(null), "the winner is recorded as nobody"),
        (2, "/reason", json!("timeout"), "should be"),
        (2, "/points/x", json!(0.5), "its points should be"),
        (2, "/times_us/0", json!(99_000_000), "should have lost on time"),
        (2, "/players/x", json!("mallory"), "not mallory"),
        (2, "/id", json!("0000000000000000"), "its id should be"),
        (2, "/engines/x/seed", json!(1), "the seed of"),
        (2, "/engines/x/limits/move_us", json!(null), "the limits of"),
        (2, "/game", json!("chess"), "its game is chess"),
        (2, "/forced", json!(u64::MAX), "forced"),
        (1, "/faults", json!([]), "it is not over"),
        (1, "/faults/0/seat", json!("o"), "its fault is not that of x"),
    ] {
        let stdout = altered(number, pointer, value).run("verify run").exits(1).stdout;
        assert_has(&stdout, &format!("games.jsonl, line {number}"));
        assert_has(&stdout, complaint);
    }
}

#[test]
fn a_line_cut_short_fails_to_verify_and_its_game_is_played_again() {
    let lab = Lab::new();
    lab.duel(&[], "");
    let journal = lab.read("run/games.jsonl");
    lab.write("run/games.jsonl", &journal[..journal.len() - 20]);
    assert_has(&lab.run("verify run").exits(1).stdout, "line 2: it was cut short");
    assert_eq!(lab.duel(&[], "--json").json()["played"], 1);
}

#[test]
fn the_printed_replay_command_sends_the_same_requests_and_meets_the_same_fault() {
    let lab = Lab::new();
    // On Windows the command is quoted for PowerShell, which writes an apostrophe in its own way.
    let last_words = if cfg!(windows) { "overheated" } else { "it's broken" };
    let steps = ["line:record=heard", &format!("turn2:log={last_words}"), "turn2:exit=3"];
    let stdout = lab.duel(&steps, "--games 1 --clock 60s+1s").stdout;
    let sent = lab.read("heard");
    let input = lab.records()[0]["faults"][0]["input"].as_str().unwrap().to_owned();
    assert_eq!(lab.read(&format!("run/{input}")), sent);

    let command = stdout.lines().find_map(|line| line.split_once(" replay ")).unwrap().1;
    let replayed = lab.run(&format!("replay {command}")).exits(0).stdout;
    assert_eq!(lab.read("heard"), sent.repeat(2));
    assert_has(&replayed, "crashed at move 3");
    assert_has(&replayed, last_words);
}

#[test]
fn replay_shows_that_a_mended_engine_makes_no_fault() {
    let lab = format_1();
    let output = lab.run("replay run --game 1 './puppet line:record=heard'").exits(0);
    assert_has(&output.stdout, "made no fault. Turns answered: 2.");
    assert_eq!(json_lines(&lab.read("heard"))[0]["you"], "x");
}

#[test]
fn replay_without_an_engine_shows_the_game_and_runs_nothing() {
    let lab = Lab::new();
    lab.duel(&["line:record=heard", "turn2:exit=3"], "--games 1 --opening-moves 1");
    let heard = lab.read("heard");
    let stdout = lab.run("replay run --game 1").exits(0).stdout;
    assert_eq!(lab.read("heard"), heard);

    let moves = &lab.records()[0]["moves"];
    let [first, second] = [0, 1].map(|ply| moves[ply].as_str().unwrap());
    assert_has(&stdout, &format!("   1  x  {first}    forced\n   2  o  {second}  "));
    assert_has(&stdout, "(x)--+");
    assert_has(&stdout, "alice crashed at move 5");
    assert_has(&stdout, &format!("--game {} --seat x", lab.records()[0]["id"].as_str().unwrap()));
    let stopped = lab.run("replay run --game 1 --stop 2").exits(0).stdout;
    assert!(!stopped.contains("   2  o"), "{stopped}");
    assert_has(&stopped, &format!("o to move\nThe recorded move is {second}"));
}

#[test]
fn replay_stops_at_the_request_for_a_move_and_shows_that_position() {
    let lab = format_1();
    let stdout =
        lab.run("replay run --game 2 --stop 4 './puppet line:record=heard'").exits(0).stdout;
    let heard = json_lines(&lab.read("heard"));
    assert_eq!(column(&heard, "type"), json!(["start", "turn", "turn"]));
    assert_eq!(heard[2]["ply"], 3);
    assert_has(&stdout, &format!("\n{}\no to move", heard[2]["state"]));
}

#[test]
fn replay_refuses_to_stop_at_a_request_that_was_never_sent() {
    let lab = Lab::new();
    lab.duel(&["turn2:exit=3"], "--games 1 --opening-moves 1");
    for (flags, complaint) in [
        ("--stop 6", "moves 1 to 5"),
        ("--stop 1", "forced"),
        ("--stop 2 --seat x", "move 2 is o's"),
    ] {
        let output = lab.run(&format!("replay run --game 1 ./puppet {flags}")).exits(2);
        assert_has(&output.stderr, complaint);
    }
}

#[test]
fn an_untimed_replay_waits_for_the_engine_and_sends_the_same_requests() {
    let lab = format_1();
    let mut record = lab.records().remove(0);
    for limit in ["move_us", "clock_us", "startup_us"] {
        record["engines"]["x"]["limits"][limit] = json!(10_000);
    }
    record["times_us"] = json!([0, 0]);
    lab.write("run/games.jsonl", format!("{record}\n"));
    let slow = puppet(&["line:record=heard", "start:sleep=400", "turn:sleep=400"]);
    let untimed = lab.run(&format!("replay run --game 1 {slow} --untimed")).exits(0);
    assert_has(&untimed.stdout, "made no fault. Turns answered: 2.");
    assert_eq!(column(&lab.heard("heard", "turn"), "limit_ms"), json!([10, 10]));
    assert_has(&lab.run(&format!("replay run --game 1 {slow}")).exits(0).stdout, "limit 10 ms");
}

#[test]
fn replay_of_an_unknown_game_or_seat_gives_the_choices() {
    let lab = format_1();
    assert_has(&lab.run("replay run --game 3").exits(2).stderr, "games 1 to 2");
    assert_has(&lab.run("replay run --game 1 --seat y").exits(2).stderr, "x, o");
}

#[test]
fn a_game_that_stands_twice_is_counted_once() {
    let lab = format_1();
    lab.write("run/games.jsonl", lab.read("run/games.jsonl").repeat(2));
    assert_has(&lab.run("verify run").exits(0).stdout, "Verified 2 games");
}

#[test]
fn a_run_continues_however_its_paths_and_defaults_are_spelt() {
    let lab = Lab::new();
    lab.play("hex ./puppet builtin:random");
    let again = lab.play("hex puppet builtin:random --set size=11 --games 3 --json");
    assert_eq!(again.json()["played"], 1);
    let refused = lab.try_match("hex puppet builtin:random --games 3 --move-time 2s").exits(2);
    assert_has(&refused.stderr, "move_time was 30 s, and would be 2 s");
}

#[test]
fn a_double_forfeit_needs_a_fault_at_start_up_in_each_real_seat() {
    let lab = Lab::new();
    let quitter = puppet(&["start:exit=1"]);
    lab.play(&format!("hex {quitter} {quitter} --games 1"));
    let record = lab.records().remove(0);
    assert_eq!(record["reason"], "double_forfeit");
    for (seats, ply) in [(["y", "z"], None), (["x", "x"], None), (["x", "o"], Some(0))] {
        let mut record = record.clone();
        (record["faults"][0]["seat"], record["faults"][1]["seat"]) = seats.map(Value::from).into();
        record["faults"][0]["ply"] = json!(ply);
        lab.write("run/games.jsonl", format!("{record}\n"));
        assert_has(&lab.run("verify run").exits(1).stdout, "cannot all have happened");
        lab.run("play --load run/games.jsonl --no-open").exits(2);
    }
}
