//! How each game looks in a terminal, and pictures that come from elsewhere.

use bot_arbiter_games::Picture;
use serde_json::json;

use crate::positions::{Board, after, load, start};

#[track_caller]
fn assert_looks(position: Board, expected: &str) {
    let drawn = format!("\n{}", position.picture().unwrap());
    assert!(drawn == expected, "{drawn}");
}

#[test]
fn hex_leans_right_and_shows_whose_edges_are_whose() {
    assert_looks(
        after(start("hex", json!({"size": 5})), "a1 c3 e5"),
        "
             a b c d e
          +----(x)----+
       5 / . . . . x / 5
      4 / . . . . . / 4
(o)  3 / . . o . . / 3  (o)
    2 / . . . . . / 2
   1 / x . . . . / 1
    +----(x)----+
     a b c d e

x joins bottom to top, o joins left to right",
    );
}

#[test]
fn chat_noir_has_offset_rows_and_two_missing_corners() {
    let board = ["-..#.", ".....", ".#...", ".....", "-...."];
    let state = json!({"to_move": "keeper", "cat": "c3", "board": board});
    assert_looks(
        load("chat-noir", json!({}), state).unwrap(),
        "
   a b c d e
1    . . # .   1
2   . . . . .  2
3  . # C . .   3
4   . . . . .  4
5    . . . .   5
   a b c d e

C is the cat, # is blocked; even rows sit right of their letters",
    );
}

#[test]
fn santorini_shows_heights_and_workers() {
    let moves = "a1 c3 e1 e5 c3-c2-d2 e1-d1-d2 c2-c3-d2 d1-e1-d2 a1-b1-a1 e5-e4-e5 b1-a1-b1";
    assert_looks(
        after(start("santorini", json!({"rules": "published"})), moves),
        "
    a   b   c   d   e
  +--------------------+
1 | 1F  1   0   0   0S | 1
2 | 0   0   0   4^  0  | 2
3 | 0   0   0F  0   0  | 3
4 | 0   0   0   0   0S | 4
5 | 0   0   0   0   1  | 5
  +--------------------+
    a   b   c   d   e

Numbers are levels; F is first's worker, S is second's, ^ a dome",
    );
}

#[test]
fn chess_is_seen_from_whites_side() {
    assert_looks(
        after(start("chess", json!({})), "e2e4"),
        "
    a b c d e f g h
  +-----------------+
8 | r n b q k b n r | 8
7 | p p p p p p p p | 7
6 | . . . . . . . . | 6
5 | . . . . . . . . | 5
4 | . . . . P . . . | 4
3 | . . . . . . . . | 3
2 | P P P P . P P P | 2
1 | R N B Q K B N R | 1
  +-----------------+
    a b c d e f g h

White's pieces are in capitals",
    );
}

#[test]
fn a_picture_is_plain_data() {
    let picture = after(start("chess", json!({})), "").picture().unwrap();
    let piece = json!({"kind": "rook", "seat": 0, "symbol": "R"});
    let corner = json!({"name": "a1", "column": 0, "row": 7, "shaded": true, "piece": piece});
    assert_eq!(json!(picture)["cells"][0], corner);
    assert_eq!(serde_json::from_value::<Picture>(json!(picture)).unwrap(), picture);
}

#[test]
fn a_picture_from_elsewhere_draws_as_inert_text() {
    let draw = |value| serde_json::from_value::<Picture>(value).unwrap().to_string();
    assert_eq!(draw(json!({"shape": "square", "cells": []})), "");
    let cell =
        json!({"name": "", "column": 255, "row": 255, "piece": {"kind": "", "symbol": "\u{1b}"}});
    let label = json!({"text": "far", "side": "left", "at": 0});
    let picture = json!({"shape": "square", "cells": [cell], "labels": [label], "legend": "a\rb"});
    assert_eq!(draw(picture), "+---+\n| ? |\n+---+\n\na?b");
}

#[test]
fn texts_wide_symbols_and_trays_are_drawn_in_line() {
    let piece = |symbol| serde_json::json!({"kind": "stone", "symbol": symbol});
    let picture: bot_arbiter_games::Picture = serde_json::from_value(serde_json::json!({
        "cells": [
            {"name": "a", "column": 0, "row": 0, "text": 12},
            {"name": "b", "column": 2, "row": 0, "piece": piece("●")},
            {"name": "c", "column": 0, "row": 1, "piece": piece("🐈\u{fe0f}")},
            {"name": "d", "column": 2, "row": 1, "text": "\u{202e}"},
        ],
        "trays": [{"label": "Hand", "items": [{"text": "K♠"}, {}]}],
    }))
    .unwrap();
    let lines = ["+--------+", "| 12  ●  |", "| 🐈  ?  |", "+--------+", "", "Hand: [K♠] [#]"];
    assert_eq!(picture.to_string(), lines.join("\n"));
}
