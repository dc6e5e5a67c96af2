//! The puppet as a rules program: `puppet nim [FLAW]`.
//!
//! Left and right take one to three stones from a heap, and whoever takes the last one wins. The
//! move `take2` may be spelt `2`.
//!
//! | Flaw | What it does |
//! |---|---|
//! | `crash`, `hang`, `refuse` | That, when it is given a move with under three stones left |
//! | `stillborn`, `no-start` | Crashes when it is asked to describe itself, or to start |
//! | `choke` | Crashes on text that is no move |
//! | `restless` | Lists a move when the game is over |
//! | `unseeded` | Starts differently each time |
//! | `endless` | Never takes a stone |
//! | `plain` | Has no picture |
//! | `secret` | Has no picture, throws a die with each move, and shows it only to the next to move |
//! | `name=TEXT`, `reason=TEXT` | Calls the game, or its end, that |
//! | `moves=A/B/C` | Calls the three moves that |

use std::io::{self, BufRead, Write};
use std::{process, thread};

use serde_json::{Value, json};

use crate::LIFETIME;

const SEATS: [&str; 2] = ["left", "right"];

pub(crate) fn serve(flaw: &str) -> io::Result<()> {
    for (count, line) in io::stdin().lock().lines().enumerate() {
        let request: Value = serde_json::from_str(&line?)?;
        let reply = match (request["type"].as_str().unwrap_or_default(), flaw) {
            ("describe", "stillborn") | ("start", "no-start") => crash(),
            ("describe", _) => {
                let name = flaw.strip_prefix("name=").unwrap_or("nim");
                let mut game =
                    json!({"type": "game", "name": name, "seats": SEATS, "options": {"heap": 7}});
                if flaw == "secret" {
                    game["traits"] = json!(["chance", "hidden"]);
                }
                game
            }
            ("start", _) => start(&request, flaw, count),
            _ => apply(&request, flaw),
        };
        io::stdout().write_all(format!("{reply}\n").as_bytes())?;
    }
    Ok(())
}

fn crash() -> ! {
    eprintln!("the heap fell over");
    process::exit(3)
}

fn refused(text: &str) -> Value {
    json!({"type": "refused", "text": text})
}

fn start(request: &Value, flaw: &str, count: usize) -> Value {
    let Some(size @ 1..=20) = request["options"]["heap"].as_u64() else {
        return refused("a heap has 1 to 20 stones");
    };
    let state = &request["state"];
    let heap = state["heap"].as_u64().unwrap_or(size);
    let mut reply = position(request, flaw, heap, state["turn"].as_u64().unwrap_or(0));
    if flaw == "unseeded" {
        reply["state"]["luck"] = count.into();
    }
    reply
}

fn apply(request: &Value, flaw: &str) -> Value {
    let [heap, turn] = ["heap", "turn"].map(|key| request["state"][key].as_u64().unwrap());
    let text = request["move"].as_str().unwrap();
    let stones = (1..=3).find(|&stones| name(flaw, stones) == text).or(text.parse().ok());
    match (stones, flaw) {
        (_, "crash") if heap < 3 => crash(),
        (_, "hang") if heap < 3 => {
            thread::sleep(LIFETIME);
            crash()
        }
        (_, "refuse") if heap < 3 => refused("not today"),
        (None, "choke") => crash(),
        (Some(stones), _) if (1..=heap.min(3)).contains(&stones) => {
            let left = if flaw == "endless" { heap } else { heap - stones };
            let mut reply = position(request, flaw, left, 1 - turn);
            reply["move"] = name(flaw, stones).into();
            reply
        }
        _ => refused("take one to three of the stones"),
    }
}

fn name(flaw: &str, stones: u64) -> &str {
    let names = flaw.strip_prefix("moves=").unwrap_or("take1/take2/take3");
    names.split('/').nth(stones as usize - 1).unwrap()
}

fn position(request: &Value, flaw: &str, heap: u64, turn: u64) -> Value {
    let most = if flaw == "restless" { heap.clamp(1, 3) } else { heap.min(3) };
    let legal: Value = (1..=most).map(|stones| name(flaw, stones)).collect();
    let mut reply =
        json!({"type": "position", "state": {"heap": heap, "turn": turn}, "legal": legal});
    if heap == 0 {
        reply["winner"] = SEATS[1 - turn as usize].into();
        reply["reason"] = flaw.strip_prefix("reason=").unwrap_or("last_stone").into();
    } else {
        reply["to_move"] = SEATS[turn as usize].into();
    }
    if flaw == "secret" {
        let thrown =
            request["seed"].as_u64().filter(|_| request["type"] == "apply").map(|it| it % 6);
        reply["state"]["die"] = json!(thrown.or(request["state"]["die"].as_u64()));
        let [own, other] = [turn, 1 - turn].map(|seat| SEATS[seat as usize]);
        reply["views"] = json!({own: reply["state"], other: {"heap": heap, "turn": turn}});
    } else if flaw != "plain" && flaw != "endless" {
        let cell = |at: u64| {
            let piece = (at < heap).then(|| json!({"kind": "stone", "symbol": "@"}));
            json!({"name": format!("s{at}"), "column": 2 * at, "row": 0, "piece": piece})
        };
        let cells: Value = (0..request["options"]["heap"].as_u64().unwrap()).map(cell).collect();
        reply["picture"] = json!({"shape": "square", "cells": cells});
    }
    reply
}
