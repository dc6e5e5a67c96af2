//! `arbiter play`: its routes and its guard, over loopback.

use std::io::ErrorKind;
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{Lab, Running, assert_has, column, items, puppet, wait_until};
use crate::site::{self, Link, json_headers};

const SAVED: &str = include_str!("../fixtures/saved-game.json");

impl Link {
    #[track_caller]
    pub(crate) fn play(&self, ply: u32, text: &str, status: u16) -> Value {
        self.post("move", json!({"id": self.game()["id"], "ply": ply, "move": text}), status)
    }
}

pub(crate) fn serve<'a>(lab: &'a Lab, arguments: &str) -> (Running<'a>, Vec<Link>) {
    site::serve(lab, &format!("play {arguments}"))
}

#[test]
fn a_request_needs_the_token_the_host_the_origin_and_a_small_body() {
    let lab = Lab::new();
    let (_server, links) = serve(&lab, "");
    let status = |headers| links[0].send("GET", "api/state", headers, "").0;
    assert!(links[0].address.starts_with("127.0.0.1:"));
    assert_eq!(status("Host: localhost:1\r\nOrigin: http://localhost:1"), 200);
    assert_eq!(status("Host: other.example"), 403);
    assert_eq!(status("Host: localhost:1\r\nOrigin: http://localhost:2"), 403);
    assert_eq!(status("Host: localhost\r\nOrigin: null"), 403);
    assert_eq!(status("Host: localhost\r\nContent-Length: 1048577"), 413);
    let mut cut = links[0].clone();
    cut.token.pop();
    assert_eq!(cut.send("GET", "api/state", "Host: localhost", "").0, 404);
}

#[test]
fn only_the_seat_to_move_moves_and_a_refused_move_is_asked_for_again() {
    let lab = Lab::new();
    let (_server, links) = serve(&lab, "hex human human --set size=3 --set swap=false");
    let [host, x, o, watcher] = &links[..] else { panic!("four links are printed") };
    o.play(0, "b2", 403);
    watcher.play(0, "b2", 403);
    watcher.post("pause", json!({"id": 1}), 403);
    o.post("resign", json!({"id": 1, "seat": 0}), 403);
    x.post("new", json!({"game": "hex", "players": ["human", "human"]}), 403);
    assert_eq!(x.get("state")["links"], Value::Null);
    x.play(0, "b2", 200);
    assert_has(&o.play(1, "b2", 422).to_string(), "b2 is taken");
    host.play(0, "a1", 409);
    o.play(1, "a1", 200);
    for (ply, text) in (2..).zip(["b1", "a2", "b3"]) {
        host.play(ply, text, 200);
    }
    let game = &watcher.first_event("")["game"];
    assert_eq!(game["ending"], json!({"winner": 0, "reason": "connected", "explanation": ""}));
    assert_eq!(watcher.get("frames/2")["last"], json!(["a1"]));
}

#[test]
fn a_saved_game_comes_back_paused_with_its_clocks_and_plays_on() {
    let lab = Lab::new();
    lab.write("saved.json", SAVED);
    let (_server, links) = serve(&lab, "--load saved.json");
    let host = &links[0];
    assert_eq!(column(items(&host.game()["sides"]), "clock_ms"), json!([594_000, 595_000]));
    assert_eq!(host.get("save"), serde_json::from_str::<Value>(SAVED).unwrap());
    host.play(2, "b1", 409);
    host.post("resume", json!({"id": 1}), 200);
    assert!(host.play(2, "b1", 200)["moves"][2]["time_ms"].as_u64().unwrap() >= 3000);
    let resigned = host.post("resign", json!({"id": 1, "seat": 0}), 200);
    assert_eq!(resigned["ending"]["winner"], 1);
    let loaded = host.post("load", json!({"text": host.get("save").to_string()}), 200);
    assert_eq!(loaded["ending"], resigned["ending"]);
}

#[test]
fn an_inconsistent_file_is_refused_and_no_page_or_file_names_a_command() {
    let lab = Lab::new();
    let (_server, links) = serve(&lab, "");
    let load =
        |from, to, status| links[0].post("load", json!({"text": SAVED.replace(from, to)}), status);
    for (from, to, why) in [
        ("\"a1\"", "\"b2\"", "move 2 (b2) is illegal"),
        ("7000000", "700000000", "move 2 (a1) took"),
        (":2000,", ":1,", "move 2 (a1) comes after the game ended"),
        ("\"forced\":0", "\"reason\":\"connected\"", "after its moves it is not over"),
        ("\"format\":1", "\"format\":2", "format 2"),
        ("\"format\":1", "\"format\":0", "no format 0"),
    ] {
        assert_has(&load(from, to, 400).to_string(), why);
    }
    assert_eq!(
        column(items(&load("human", "./puppet", 200)["sides"]), "person"),
        json!([true, true])
    );
    let new = json!({"game": "hex", "players": ["./puppet", "human"]});
    assert_has(&links[0].post("new", new, 400).to_string(), "not on offer");
}

#[test]
fn a_line_of_a_journal_loads_with_its_ending() {
    let lab = Lab::new();
    lab.duel(&["turn2:exit=3"], "--games 1");
    let (_server, links) = serve(&lab, "--load run/games.jsonl");
    assert_has(&links[0].game()["ending"].to_string(), "alice crashed at move 3");
}

#[test]
fn an_engines_move_waits_for_the_end_of_a_pause_which_is_not_charged() {
    let lab = Lab::new();
    let slow = puppet(&["turn1:sleep=2000"]);
    let (_server, links) = serve(&lab, &format!("hex human {slow} --clock 10m"));
    let host = &links[0];
    host.play(0, "b2", 200);
    wait_until("it thinks", || host.game()["sides"][1]["running"] == true);
    let paused = host.post("pause", json!({"id": 1}), 200);
    std::thread::sleep(Duration::from_millis(2500));
    assert_eq!(host.game(), paused);
    host.post("resume", json!({"id": 1}), 200);
    wait_until("it moves", || host.game()["to_move"] == 0);
    assert_eq!(host.game()["sides"][1]["clock_ms"], paused["sides"][1]["clock_ms"]);
}

#[test]
fn a_person_loses_on_time_and_two_engines_play_to_the_end() {
    let lab = Lab::new();
    let (_server, links) = serve(&lab, "hex human human --clock 50ms --pace 10ms");
    let host = &links[0];
    wait_until("the flag falls", || host.game()["ending"]["reason"] == "timeout");
    let new = json!({"game": "hex", "options": {"size": "3"}, "players": ["medium", "easy"]});
    host.post("new", new, 200);
    wait_until("one connects", || host.game()["ending"]["reason"] == "connected");
}

/// A lab whose `nim` is a rules program with this `flaw`, and keeps its requests in `asked`.
fn overheard_nim(flaw: &str) -> Lab {
    let lab = Lab::new();
    let run = json!(["sh", "-c", format!("tee -a ../asked | ../puppet nim {flaw}")]);
    lab.write("nim/engine.toml", format!("run = {run}"));
    lab
}

#[test]
#[cfg(unix)]
fn every_page_is_answered_while_one_request_waits_on_a_rules_program() {
    let lab = overheard_nim("hang");
    let (server, links) = serve(&lab, "nim human human");
    let saved =
        json!({"format": 1, "game": "nim", "start": {"heap": 2, "turn": 0}, "moves": ["take1"]});
    let body = json!({"text": saved.to_string()}).to_string();
    let loading = links[0].open("POST", "api/load", &json_headers(&body), &body);
    wait_until("the program hangs", || lab.read("asked").contains("take1"));

    assert_eq!(links[0].get("setup")["games"][0]["name"], "nim");
    assert_eq!(links[1].play(0, "take2", 200)["to_move"], 1);
    assert_eq!(links[3].get("save")["moves"], json!(["take2"]));
    loading.set_nonblocking(true).unwrap();
    assert_eq!(loading.peek(&mut [0]).map_err(|error| error.kind()), Err(ErrorKind::WouldBlock));
    server.signal(rustix::process::Signal::TERM);
    server.finish();
}

#[test]
#[cfg(unix)]
fn showing_a_move_asks_nothing_more_of_a_rules_program_than_refereeing_it() {
    let lab = overheard_nim("");
    let (_server, links) = serve(&lab, "nim human human");
    for (ply, text) in (0..).zip(["take3", "take2", "take1"]) {
        links[0].play(ply, text, 200);
    }
    assert_eq!(links[0].get("frames/2")["state"]["heap"], 2);
    wait_until("the last request is kept", || lab.read("asked").contains("take1"));
    assert_eq!(column(&lab.heard("asked", "apply"), "move"), json!(["take3", "take2", "take1"]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_rules_programs_processes_do_not_pile_up_game_after_game() {
    let lab = overheard_nim("");
    let (server, links) = serve(&lab, "nim human human");
    for _ in 0..30 {
        links[0].post("new", json!({"game": "nim", "players": ["human", "human"]}), 200);
        links[0].play(0, "take1", 200);
    }
    let alive = server.puppets("nim").len();
    assert!((1..15).contains(&alive), "{alive} are alive");
}

#[test]
fn a_clock_from_the_page_combines_with_the_flags_as_in_a_match() {
    for (flags, clock, move_us) in [
        ("--clock 5m", "", json!(1_000_000)),
        ("--move-time 9s", "5m", json!(9_000_000)),
        ("", "5m", json!(null)),
    ] {
        let lab = Lab::new();
        let (_server, links) = serve(&lab, &format!("--engine ./puppet {flags}"));
        let game = json!({"game": "hex", "players": ["human", "puppet"], "clocks": [clock, clock]});
        links[0].post("new", game, 200);
        let engines = &links[0].get("save")["engines"];
        let limits = ["x", "o"].map(|seat| &engines[seat]["limits"]["move_us"]);
        assert_eq!(limits, [&json!(null), &move_us], "{flags}");
    }
}
