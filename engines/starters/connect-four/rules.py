#!/usr/bin/env python3
"""The rules of Connect Four, for Arbiter. Edit all that is above `answer` to make your own game.

A state is {"board": [ROW, ...], "to_move": SEAT}, top row first. A move is a column's letter.
stdout is for the protocol, so debug with print(..., file=sys.stderr).
"""

import json
import sys
from typing import Any, Dict, List, Optional, Tuple

Json = Dict[str, Any]

NAME = "connect-four"
SEATS = ["red", "blue"]
OPTIONS = {"columns": 7, "rows": 6}  # The defaults.
RULES = (
    "The aim is four of your stones in a line: across, upwards or diagonally. Take turns to drop "
    "a stone into a column, where it falls as far as it can. A full board is a draw."
)
STONES = "XO"  # By seat.
LETTERS = "abcdefghijklmnopqrstuvwxyz"


class Refusal(Exception):
    """Says why an option, a state or a move is not allowed."""


def check_options(options: Json) -> None:
    """Refuse options that make no game."""
    for name, value in options.items():
        if not isinstance(value, int) or not 4 <= value <= len(LETTERS):
            raise Refusal(f"{name} must be a whole number from 4 to {len(LETTERS)}")


def first_state(options: Json, seed: int) -> Json:
    """Return the usual start. Anything random in it must come from random.Random(seed)."""
    return {"board": ["." * options["columns"]] * options["rows"], "to_move": SEATS[0]}


def checked_state(options: Json, state: Json) -> Json:
    """Return a state that a user gave, or refuse it."""
    board, rows, columns = state.get("board"), options["rows"], options["columns"]
    if not isinstance(board, list) or len(board) != rows:
        raise Refusal(f"board must be a list of {rows} rows, the top one first")
    if any(not isinstance(r, str) or len(r) != columns or r.strip("." + STONES) for r in board):
        raise Refusal(f"each row must be {columns} characters, all from .{STONES}")
    for letter, column in zip(LETTERS, zip(*board)):
        if "." in "".join(column).lstrip("."):
            raise Refusal(f"a stone in column {letter} has nothing under it")
    if all(find_four(board, stone) for stone in STONES):
        raise Refusal("both seats have four in a row")
    if state.get("to_move") not in SEATS and not result(state):
        raise Refusal(f"to_move must be {' or '.join(SEATS)}")
    return {"board": board, "to_move": state.get("to_move")}


def find_four(board: List[str], stone: str) -> List[Tuple[int, int]]:
    """Return the row and column of four of `stone` that stand in a line, if any do."""
    cells = " ".join(board)  # The space keeps a line from running round the edge.
    down = len(board[0]) + 1
    for step in [1, down, down - 1, down + 1]:  # Along a row, a column and each diagonal.
        for first in range(step):
            at = cells[first::step].find(stone * 4)
            if at >= 0:
                return [divmod(first + (at + n) * step, down) for n in range(4)]
    return []


def result(state: Json) -> Optional[Tuple[Optional[str], str]]:
    """Return the winner (None in a draw) and the reason, or None if the game goes on."""
    for seat, stone in zip(SEATS, STONES):
        if find_four(state["board"], stone):
            return seat, "four_in_a_row"
    return None if "." in state["board"][0] else (None, "board_full")


def legal_moves(state: Json) -> List[str]:
    """Return the moves in a game that goes on, always in the same order."""
    return [letter for letter, mark in zip(LETTERS, state["board"][0]) if mark == "."]


def play(state: Json, move: str) -> Json:
    """Return the state after `move`, which may be any text that an engine sent, or refuse it."""
    board = list(state["board"])
    letters = list(LETTERS[: len(board[0])])
    if move not in letters:
        raise Refusal(f"a move is the letter of a column, from a to {letters[-1]}")
    x, seat = letters.index(move), SEATS.index(state["to_move"])
    y = [row[x] for row in board].count(".") - 1
    if y < 0:
        raise Refusal(f"column {move} is full")
    board[y] = board[y][:x] + STONES[seat] + board[y][x + 1 :]
    return {"board": board, "to_move": SEATS[1 - seat]}


def picture(state: Json) -> Optional[Json]:
    """Return how the state looks, or None to show it as text. A cell is two columns wide."""
    board, cells = state["board"], []
    line = [place for stone in STONES for place in find_four(board, stone)]
    for y, row in enumerate(board):
        for x, mark in enumerate(row):
            cell: Json = {"name": f"{LETTERS[x]}{len(board) - y}", "column": 2 * x, "row": y}
            if mark in STONES:
                cell["piece"] = {"kind": "stone", "seat": STONES.index(mark), "symbol": mark}
            cells.append({**cell, "mark": "win"} if (y, x) in line else cell)
    labels = [{"text": LETTERS[x], "side": "bottom", "at": 2 * x} for x in range(len(board[0]))]
    legend = ", ".join(f"{stone} {seat}" for stone, seat in zip(STONES, SEATS))
    return {"shape": "square", "cells": cells, "labels": labels, "legend": legend}


def touches(state: Json, move: str) -> List[str]:
    """Return the cells that a person clicks to make a legal move: where the stone lands."""
    height = sum(row[LETTERS.index(move)] != "." for row in state["board"])
    return [f"{move}{height + 1}"]


# The protocol. Nothing below depends on the game.


def answer(request: Json) -> Json:
    """Return the reply to one request."""
    if request["type"] == "describe":
        return {"type": "game", "name": NAME, "seats": SEATS, "options": OPTIONS, "rules": RULES}
    options, reply = request["options"], {"type": "position"}
    check_options(options)
    if request["type"] == "apply":
        reply["move"] = request["move"].lower()
        state = play(request["state"], reply["move"])
    elif "state" in request:
        state = checked_state(options, request["state"])
    else:
        state = first_state(options, request["seed"])
    ending = result(state)
    legal = [] if ending else legal_moves(state)
    position: Json = {**reply, "state": state}
    # An engine that searches asks about many positions that nobody will look at.
    if request.get("picture", True):
        position["picture"] = picture(state)
        position["touches"] = {move: touches(state, move) for move in legal}
    if ending:
        return {**position, "winner": ending[0], "reason": ending[1]}
    return {**position, "to_move": state["to_move"], "legal": legal}


def main() -> None:
    """Answer each request with one line, until the input ends."""
    for line in sys.stdin:
        try:
            reply = answer(json.loads(line))
        except Refusal as refusal:
            reply = {"type": "refused", "text": str(refusal)}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
