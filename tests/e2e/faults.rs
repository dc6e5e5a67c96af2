//! Faults: each kind of misbehaviour gets the right reason, and the next game is unaffected.

use serde_json::{Value, json};

use crate::harness::{IS_PORTABLE, Lab, assert_has, column, puppet, wait_until};

/// The time limit of a test that waits for a timeout. The game after it must also keep to it.
const HURRIED: &str = "--a move_time=800ms";

/// The fault of a puppet that misbehaves as x, in game 1, and must play game 2 without one.
#[track_caller]
fn forfeit(steps: &[&str], flags: &str, reason: &str) -> Value {
    let lab = Lab::new();
    let output = lab.duel(steps, &format!("--jobs 1 --reuse {flags}"));
    let records = lab.records();
    assert_eq!(column(&records, "reason"), json!([reason, "connected"]), "{}", output.stdout);
    assert_eq!(records[0]["points"], json!({"x": 0, "o": 1}));
    assert_eq!(records[1]["faults"], json!([]));
    assert_has(&output.stdout, &format!("--game {} --seat x", records[0]["id"].as_str().unwrap()));
    let fault = records[0]["faults"][0].clone();
    assert_eq!((&fault["seat"], &fault["reason"]), (&json!("x"), &json!(reason)));
    fault
}

/// What was said on stderr about a puppet that must finish both games.
#[track_caller]
fn harmless(steps: &[&str]) -> String {
    let lab = Lab::new();
    let output = lab.duel(steps, "");
    assert_eq!(column(&lab.records(), "reason"), json!(["connected", "connected"]));
    output.stderr
}

#[test]
fn an_engine_that_hangs_loses_on_time() {
    assert_eq!(forfeit(&["turn2@x:hang"], HURRIED, "timeout")["ply"], 2);
}

#[test]
fn an_engine_that_spins_is_told_that_it_was_computing() {
    let fault = forfeit(&["turn@x:spin"], HURRIED, "timeout");
    assert_has(&fault["advice"].to_string(), "still computing");
}

#[test]
fn endless_chatter_earns_no_time() {
    let steps = ["turn@x:times=100000000000", r#"turn@x:say={"type":"info","depth":1}"#];
    forfeit(&steps, HURRIED, "timeout");
}

#[test]
fn an_engine_that_stops_reading_loses_on_time() {
    let fault = forfeit(&["start@x:reply", "start@x:hang"], HURRIED, "timeout");
    let advice = if IS_PORTABLE { "not computing" } else { "not reading stdin" };
    assert_has(&fault["advice"].to_string(), advice);
}

#[test]
fn an_engine_that_replies_but_never_reads_cannot_block_the_arbiter() {
    // It has answered every turn in advance, and the requests are far more than a pipe holds.
    let lab = Lab::new();
    let cells = (1..=26).flat_map(|row| ('a'..='z').map(move |file| format!("{file}{row}")));
    let replies = (1..).zip(cells.step_by(2).take(100));
    let replies = replies.map(|(id, cell)| json!({"type": "move", "id": id, "move": cell}));
    let mut steps = vec!["start:reply".to_owned()];
    steps.extend(replies.map(|reply| format!("start:say={reply}")));
    steps.push("start:hang".into());
    let deaf = puppet(&steps.iter().map(String::as_str).collect::<Vec<_>>());
    lab.play(&format!("hex {deaf} ./puppet --set size=26 --games 1 {HURRIED}"));
    let record = &lab.records()[0];
    assert_eq!((&record["reason"], &record["winner"]), (&json!("timeout"), &json!("o")));
}

#[test]
fn an_exit_is_a_crash_with_its_code_and_stderr() {
    let fault = forfeit(&["turn2@x:log=index out of range", "turn2@x:exit=3"], "", "crash");
    assert_eq!(fault["exit_code"], 3);
    assert_has(fault["stderr"].as_str().unwrap(), "index out of range");
}

#[test]
fn an_exit_before_ready_is_a_crash_at_no_move() {
    assert_eq!(forfeit(&["start@x:exit=0"], "", "crash")["ply"], Value::Null);
}

#[test]
#[cfg(unix)]
fn a_death_by_signal_names_the_signal() {
    assert_eq!(forfeit(&["turn@x:signal=15"], "", "crash")["signal"], "SIGTERM");
}

#[test]
fn closing_stdout_is_a_crash() {
    let fault = forfeit(&["turn@x:close=1", "turn@x:hang"], "", "crash");
    assert_eq!(fault["detail"], "it closed its output");
}

#[test]
fn an_exit_is_noticed_while_a_grandchild_holds_the_pipe() {
    assert_eq!(forfeit(&["turn@x:spawn=pids", "turn@x:exit=7"], "", "crash")["exit_code"], 7);
}

#[test]
fn an_error_in_place_of_a_move_is_a_crash_with_its_explanation() {
    let steps = [r#"turn@x:say={"type":"error","text":"no book"}"#, "turn@x:mute"];
    assert_has(forfeit(&steps, "", "crash")["detail"].as_str().unwrap(), "no book");
}

#[test]
fn an_illegal_move_is_kept_with_the_legal_ones() {
    let steps = [r#"turn2@x:say={"type":"move","id":$id,"move":"a1"}"#, "turn2@x:mute"];
    let fault = forfeit(&steps, "", "illegal_move");
    assert_eq!(fault["line"], r#"{"type":"move","id":2,"move":"a1"}"#);
    assert_has(&fault["advice"].to_string(), "The legal moves were");
}

#[test]
fn a_reply_that_is_flawed_or_out_of_place_is_a_bad_message() {
    for reply in [
        r#"{"type":"move","id":99,"move":"a1"}"#,
        r#"{"type":"move","move":"a1"}"#,
        r#"{"type":"move","id":1}"#,
        r#"{"type":"move","id":1,"move":[0,0]}"#,
        r#"{"type":"ready"}"#,
    ] {
        let fault = forfeit(&[&format!("turn@x:say={reply}"), "turn@x:mute"], "", "bad_message");
        assert_eq!(fault["line"], reply);
    }
}

#[test]
fn a_second_reply_is_a_bad_message() {
    let fault = forfeit(&["turn1@x:reply", "turn1@x:reply"], "", "bad_message");
    assert_has(&fault["advice"].to_string(), "exactly once");
}

#[test]
fn a_line_without_end_passes_the_output_limit() {
    let fault = forfeit(&["turn@x:times=100000000000", "turn@x:out=flood"], "", "output_limit");
    assert!(fault.to_string().len() < 10_000);
}

#[test]
fn a_reply_that_is_not_utf8_is_quoted_in_the_timeout() {
    let steps = [r#"turn@x:say={"type":"move","id":$id,"move":"\xe91"}"#, "turn@x:mute"];
    assert_has(&forfeit(&steps, HURRIED, "timeout")["advice"].to_string(), "not valid UTF-8");
}

#[test]
fn a_python_dict_is_quoted_in_the_timeout_with_its_fix() {
    let steps = ["turn@x:say={'type': 'move', 'id': 1, 'move': 'a1'}", "turn@x:mute"];
    let fault = forfeit(&steps, HURRIED, "timeout");
    assert_eq!(fault["line"], "{'type': 'move', 'id': 1, 'move': 'a1'}");
    assert_has(&fault["advice"].to_string(), "json.dumps");
}

#[test]
fn a_move_nested_half_a_million_deep_is_a_bad_message() {
    let open = [r#"turn@x:out={"type":"move","id":1,"move":"#, "turn@x:times=500000"];
    let close = ["turn@x:out=[", "turn@x:times=500000", "turn@x:out=]", "turn@x:say=}"];
    forfeit(&[&open[..], &close, &["turn@x:mute"]].concat(), "", "bad_message");
}

#[test]
fn json_nested_a_million_deep_is_only_a_stray_line() {
    harmless(&[r#"turn1:out={"a":"#, "turn1:times=1000000", "turn1:out=[", "turn1:say="]);
}

#[test]
fn debug_prints_and_raw_bytes_get_one_warning() {
    let stderr = harmless(&["turn:say=thinking", r"turn:say=\xff\xfe\x00", r"turn:log=\xff"]);
    assert_eq!(stderr.matches("warning:").count(), 1, "{stderr}");
    assert_has(&stderr, "thinking");
}

#[test]
fn a_reply_may_have_a_bom_crlf_and_unknown_fields_and_come_in_pieces() {
    let stderr = harmless(&[
        r#"turn:say={"type":"from_the_future"}"#,
        r#"turn:out=\xef\xbb\xbf{"type":"mo"#,
        "turn:sleep=10",
        r#"turn:say=ve","id":$id,"move":"$move","mood":[1]}\x0d"#,
        "turn:mute",
    ]);
    assert_eq!(stderr, "");
}

#[test]
fn nothing_after_the_result_changes_it() {
    harmless(&[r#"end:say={"type":"resign","id":1}"#, "end:exit=9"]);
}

#[test]
#[cfg(target_os = "linux")]
fn floods_of_both_streams_bloat_neither_the_arbiter_nor_the_folder() {
    let lab = Lab::new();
    let kilobyte = "x".repeat(1023);
    let (out, err) = (format!("turn1:say={kilobyte}"), format!("turn1:log={kilobyte}"));
    let steps = ["turn1:log=first words", "turn1:times=131072", &out, "turn1:times=131072", &err];
    let last = ["turn2:log=last words", "turn2:pid=flooded", "turn2:sleep=1000", "turn2:exit=1"];
    let flooder = puppet(&[&steps[..], &last].concat());
    let running = lab.start(&mut lab.match_command(&format!("hex {flooder} ./puppet --games 1")));
    let mut peak_kb = 0;
    wait_until("the flood is over", || {
        let over = lab.path("flooded").exists();
        let status = std::fs::read_to_string(format!("/proc/{}/status", running.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak_kb =
            peak.and_then(|p| p.trim_end_matches("kB").trim().parse().ok()).unwrap_or(peak_kb);
        over
    });
    running.finish().exits(0);
    assert!((1..64 << 10).contains(&peak_kb), "{peak_kb} kB");

    let record = &lab.records()[0];
    assert_eq!(record["faults"][0]["exit_code"], 1);
    let logs = format!("run/{}", record["engines"]["x"]["logs"].as_str().unwrap());
    let stderr = lab.read(&format!("{logs}.stderr"));
    assert!(stderr.starts_with("first words") && stderr.ends_with("last words\n"));
    assert!(stderr.len() + lab.read(&format!("{logs}.transcript")).len() < 8 << 20);
}

#[test]
fn a_resignation_loses_without_a_fault() {
    let lab = Lab::new();
    lab.duel(&[r#"turn:say={"type":"resign","id":$id}"#, "turn:mute"], "");
    let records = lab.records();
    assert_eq!(column(&records, "reason"), json!(["resign", "resign"]));
    assert_eq!(column(&records, "winner"), json!(["o", "x"]));
    assert_eq!(column(&records, "faults"), json!([[], []]));
}

#[test]
fn two_engines_that_never_get_ready_both_forfeit() {
    let lab = Lab::new();
    lab.play("hex './puppet start:exit=1' './puppet start:exit=2' --games 1");
    let record = &lab.records()[0];
    assert_eq!(record["reason"], "double_forfeit");
    assert_eq!(record["points"], json!({"x": 0, "o": 0}));
}

#[test]
fn an_engine_that_oversleeps_is_not_told_to_flush() {
    let fault = forfeit(&["turn@x:sleep=900"], HURRIED, "timeout");
    assert!(!fault["advice"].to_string().contains("flush"), "{fault}");
}

#[test]
fn an_engine_that_has_been_ready_cannot_call_off_the_match() {
    let lab = Lab::new();
    let steps = [r#"start@o:say={"type":"error","text":"not as o"}"#, "start@o:mute"];
    lab.duel(&steps, "--jobs 1 --games 3");
    assert_eq!(column(&lab.records(), "reason"), json!(["connected", "crash", "connected"]));
}
