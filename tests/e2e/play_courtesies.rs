//! What `arbiter play` does for people: explaining, waiting, taking back, agreeing and loading.

use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{Lab, assert_has, column, items, puppet, wait_until};
use crate::play::serve;
use crate::site::{Link, json_headers};

impl Link {
    fn play_all(&self, moves: &str) {
        for text in moves.split_whitespace() {
            self.play(items(&self.game()["moves"]).len() as u32, text, 200);
        }
    }

    /// Posts to a route that answers with something other than a snapshot.
    fn ask(&self, route: &str, body: &Value) -> Value {
        let body = body.to_string();
        self.send("POST", &format!("api/{route}"), &json_headers(&body), &body).1
    }

    fn why(&self, cells: &str) -> String {
        let (game, cells) = (self.game(), Vec::from_iter(cells.split(' ')));
        let ply = items(&game["moves"]).len();
        let picks = json!({"id": game["id"], "seat": game["to_move"], "ply": ply, "cells": cells});
        self.ask("explain", &picks).to_string()
    }
}

#[test]
fn a_pick_that_begins_no_move_is_explained() {
    let lab = Lab::new();
    let (_server, links) = serve(&lab, "");
    for (game, moves, cells, why) in [
        ("antichess", "e2e4 d7d5", "g1", "The knight on g1 cannot move. You must capture."),
        ("antichess", "e2e4 d7d5", "e4 g1", "The knight on g1 cannot move"),
        ("antichess", "e2e4 d7d5", "e4 e5", "a capture is compulsory"),
        ("chess", "", "e2 e5", "the pawn on e2 cannot move to e5"),
        ("chess", "", "e7", "The pawn on e7 is not yours."),
        ("chess", "e2e4 d7d5 f1b5", "h7", "You must get out of check"),
        ("chess", "", "z9", "No legal move goes there"),
        ("hex", "b2", "b2", "b2 is taken"),
        ("santorini", "a1 e5 a5 e1", "a1 a3", "a3 is not next to a1"),
        ("santorini", "a1 e5 a5 e1", "a1 a2 c4", "c4 is not next to a2"),
    ] {
        links[0].post("new", json!({"game": game, "players": ["human", "human"]}), 200);
        links[0].play_all(moves);
        assert_has(&links[0].why(cells), why);
    }
}

#[test]
fn a_persons_time_runs_only_once_their_link_has_been_opened() {
    let lab = Lab::new();
    let (_server, links) = serve(&lab, "chess human human --clock 200ms");
    let [_, white, black, watcher] = &links[..] else { panic!("four links are printed") };
    black.game();
    std::thread::sleep(Duration::from_millis(600));
    let side = &watcher.game()["sides"][0];
    assert_eq!((&side["clock_ms"], &side["absent"]), (&json!(200), &json!(true)));
    white.game();
    wait_until("the flag falls", || watcher.game()["ending"]["reason"] == "timeout");

    let loaded = links[0].post("load", json!({"text": white.get("save").to_string()}), 200);
    assert_eq!(column(items(&loaded["sides"]), "clock_ms"), json!([0, 200]));
    assert_eq!(loaded["sides"][0]["clock"], "0.2s");
}

#[test]
fn an_engine_is_shown_to_be_starting_until_it_is_ready() {
    let lab = Lab::new();
    let (_server, links) =
        serve(&lab, &format!("hex human {} --startup none", puppet(&["start:hang"])));
    assert_eq!(column(items(&links[0].game()["sides"]), "starting"), json!([false, true]));
    links[0].post("new", json!({"game": "hex", "players": ["human", "random"]}), 200);
    wait_until("it is ready", || links[0].game()["sides"][1]["starting"] == false);
}

#[test]
fn against_an_engine_a_move_is_taken_back_at_once_and_no_draw_is_offered() {
    let lab = Lab::new();
    let (_server, links) = serve(&lab, "chess human easy");
    let (host, offer) = (&links[0], |kind| json!({"id": 1, "seat": 0, "kind": kind}));
    assert_has(&host.post("offer", offer("takeback"), 409).to_string(), "no move to take back");
    host.play(0, "g1f3", 200);
    wait_until("it replies", || host.game()["to_move"] == 0);
    assert_eq!(host.game()["moves"][0]["notation"], "Nf3");
    host.post("offer", offer("draw"), 409);
    assert_eq!(host.post("offer", offer("takeback"), 200)["moves"], json!([]));
    host.play(0, "e2e4", 200);
    wait_until("it replies again", || items(&host.game()["moves"]).len() == 2);
}

#[test]
fn between_people_an_offer_needs_the_others_word_and_lapses_with_a_move() {
    let lab = Lab::new();
    let (_server, links) = serve(&lab, "hex human human --clock 5m");
    let [host, x, o, watcher] = &links[..] else { panic!("four links are printed") };
    let offer = |seat, kind| json!({"id": 1, "seat": seat, "kind": kind});
    let answer = |kind, accept| json!({"id": 1, "kind": kind, "accept": accept});
    host.play_all("a1 b1 c1");
    x.post("offer", offer(1, "takeback"), 403);
    assert_eq!(
        o.post("offer", offer(1, "takeback"), 200)["offer"],
        json!({"seat": 1, "kind": "takeback"})
    );
    o.post("answer", answer("takeback", true), 403);
    watcher.post("answer", answer("takeback", false), 403);
    x.post("answer", answer("draw", true), 409);
    let back = x.post("answer", answer("takeback", true), 200);
    assert_eq!(
        (column(items(&back["moves"]), "move"), &back["paused"]),
        (json!(["a1"]), &json!(false))
    );

    o.post("offer", offer(1, "draw"), 200);
    assert_eq!(o.play(1, "b2", 200)["offer"]["kind"], "draw");
    assert_eq!(x.play(2, "c3", 200)["offer"], Value::Null);
    x.post("offer", offer(0, "draw"), 200);
    let ending = o.post("answer", answer("draw", true), 200)["ending"].take();
    assert_eq!(ending, json!({"winner": null, "reason": "agreement", "explanation": ""}));
    assert_eq!(
        host.post("load", json!({"text": host.get("save").to_string()}), 200)["ending"],
        ending
    );
}

#[test]
#[ignore = "needs python3"]
fn a_bundled_engine_that_cannot_play_a_game_is_neither_offered_nor_seated() {
    let lab = Lab::new();
    lab.run("new-game pig --like pig").exits(0);
    assert_has(&lab.run("play pig human easy --no-open").exits(2).stderr, "greedy");
    let (_server, links) = serve(&lab, &format!("pig human human --engine {}", puppet(&[])));
    assert_eq!(links[0].get("players/pig"), json!(["human", "puppet", "random", "mcts"]));
    assert_eq!(links[3].try_get("players/pig").0, 403);
    links[0].post("new", json!({"game": "pig", "players": ["strong", "human"]}), 400);
    assert_eq!(links[0].game()["id"], 1);
}

#[test]
fn a_bundled_engine_that_the_command_line_names_has_its_move_time() {
    let lab = Lab::new();
    let (_server, links) = serve(&lab, "hex human strong --move-time 90s");
    assert_eq!(links[0].get("save")["engines"]["o"]["limits"]["move_us"], 90_000_000);
}

#[test]
fn a_finished_game_of_engines_is_only_watched() {
    let lab = Lab::new();
    lab.run(&format!("match hex {} builtin:random --set size=3 --games 1 --out run", puppet(&[])))
        .exits(0);
    let game = serve(&lab, "--load run/games.jsonl").1[0].game();
    assert_eq!((&game["yours"], &game["sides"][0]["name"]), (&json!([]), &json!("puppet")));
}

#[test]
fn a_saved_games_seats_go_to_those_who_had_them_or_to_whoever_is_named() {
    let lab = Lab::new();
    let players = json!({"x": "greedy", "o": "alice"});
    let start = json!({"board": ["...", "...", "..."]});
    let saved =
        json!({"format": 1, "game": "hex", "start": start, "moves": ["b2"], "players": players});
    lab.write("saved.json", saved.to_string());
    let seated = |arguments: &str| {
        let (_server, links) = serve(&lab, &format!("{arguments} --load saved.json"));
        let preview = links[0].ask("preview", &json!({"text": saved.to_string()}));
        assert_eq!(column(items(&preview["sides"]), "player"), json!(["easy", null]));
        (column(items(&links[0].game()["sides"]), "player"), lab.read(".stderr").contains("alice"))
    };
    assert_eq!(seated(""), (json!(["easy", "human"]), true));
    assert_eq!(seated("hex human strong"), (json!(["human", "strong"]), false));
    assert_has(&lab.run("play chess --load saved.json").exits(2).stderr, "of hex, not of chess");
}

#[test]
fn a_game_of_ones_own_loads_once_its_rules_are_named() {
    let lab = Lab::new();
    lab.write("nim/engine.toml", "run = '../puppet nim'");
    let saved =
        json!({"format": 1, "game": "nim", "start": {"heap": 5, "turn": 0}, "moves": ["take1"]});
    lab.write("saved.json", saved.to_string());
    assert_has(&lab.run("play --load saved.json").exits(2).stderr, "name its rules program");
    assert_eq!(serve(&lab, "nim --load saved.json").1[0].game()["frame"]["state"]["heap"], 4);
}

#[test]
fn a_new_game_takes_an_engine_as_its_files_now_are() {
    let lab = Lab::new();
    let opens_at = |cell: &str| {
        let reply = format!(r#"turn:say={{"type":"move","id":$id,"move":"{cell}"}}"#);
        lab.write("bot/engine.toml", format!("run = {}", json!(["../puppet", reply, "turn:mute"])));
    };
    opens_at("a1");
    let (_server, links) = serve(&lab, "hex bot human --move-time 30s");
    wait_until("it moves", || links[0].game()["moves"][0]["move"] == "a1");
    opens_at("b2");
    links[0].post("new", json!({"game": "hex", "players": ["bot", "human"]}), 200);
    wait_until("it moves anew", || links[0].game()["moves"][0]["move"] == "b2");
}

#[test]
#[ignore = "needs python3"]
fn a_game_keeps_the_rules_that_it_began_with_and_the_next_takes_the_new() {
    let lab = Lab::new();
    lab.run("new-game four").exits(0);
    let (_server, links) = serve(&lab, "four human human");
    let host = &links[0];
    host.play_all("a a a a a a");
    assert_has(&host.why("a3"), "column a is full");
    assert_eq!(items(&host.game()["legal"][0]["lane"]).len(), 6);

    lab.write(
        "four/rules.py",
        lab.read("four/rules.py").replace("\"columns\": 7", "\"columns\": 5"),
    );
    assert_eq!(items(&host.play(6, "g", 200)["legal"]).len(), 6);
    let takeback = json!({"id": 1, "seat": 0, "kind": "takeback"});
    assert_has(&host.post("offer", takeback, 400).to_string(), "has been edited");
    assert_eq!(host.game()["chosen_options"], json!({}));
    let new = host.post("new", json!({"game": "connect-four", "players": ["human", "human"]}), 200);
    assert_eq!(items(&new["legal"]).len(), 5);
    assert_eq!(host.get("setup")["games"][0]["options"][0]["default"], "5");
}
