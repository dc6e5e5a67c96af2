#!/usr/bin/env python3
"""The rules of Tron, for Arbiter. Edit all that is above `answer` to make your own game.

A state is {"board": [ROW, ...], "crashed": [SEAT, ...]}, top row first. On the board a capital is a
rider, and a small letter its trail. A move is up, down, left or right, and both seats move at once.
stdout is for the protocol, so debug with print(..., file=sys.stderr).
"""

import json
import sys
from typing import Any, Dict, List, Optional, Tuple

Json = Dict[str, Any]

NAME = "tron"
SEATS = ["red", "blue"]
TRAITS = ["simultaneous"]
OPTIONS = {"columns": 11, "rows": 11}  # The defaults.
RULES = (
    "The aim is to keep riding for longer than your opponent. "
    "Both riders move at once, one cell up, down, left or right, and leave a trail for good. A "
    "rider crashes by leaving the board, or by entering a trail or the cell that the other enters. "
    "If one crashes, the other wins. If both crash at once, it is a draw."
)
RIDERS = {"red": "R", "blue": "B"}
STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


class Refusal(Exception):
    """Says why an option, a state or a move is not allowed."""


def check_options(options: Json) -> None:
    """Refuse options that make no game."""
    for name, value in options.items():
        if type(value) is not int or not 4 <= value <= 40:
            raise Refusal(f"{name} must be a whole number from 4 to 40")


def first_state(options: Json, seed: int) -> Json:
    """Return the usual start. Anything random in it must come from random.Random(seed)."""
    grid = [["."] * options["columns"] for _ in range(options["rows"])]
    x, y = options["columns"] // 4, options["rows"] // 2
    grid[y][x], grid[-1 - y][-1 - x] = RIDERS.values()
    return {"board": ["".join(row) for row in grid], "crashed": []}


def checked_state(options: Json, state: Json) -> Json:
    """Return a state that a user gave, or refuse it."""
    board, crashed = state.get("board"), state.get("crashed", [])
    rows, columns, riders = options["rows"], options["columns"], "".join(RIDERS.values())
    marks = "." + riders + riders.lower()
    if not isinstance(board, list) or len(board) != rows:
        raise Refusal(f"board must be a list of {rows} rows, the top one first")
    if any(not isinstance(r, str) or len(r) != columns or r.strip(marks) for r in board):
        raise Refusal(f"each row must be {columns} characters, all from {marks}")
    if any("".join(board).count(rider) != 1 for rider in riders):
        raise Refusal(f"the board must have one {' and one '.join(riders)}")
    if not isinstance(crashed, list) or any(seat not in SEATS for seat in crashed):
        raise Refusal("crashed must be a list of seats")
    return {"board": board, "crashed": crashed}


def result(state: Json) -> Optional[Tuple[Optional[str], str]]:
    """Return the winner (None in a draw) and the reason, or None if the game goes on."""
    if not state["crashed"]:
        return None
    riding = [seat for seat in SEATS if seat not in state["crashed"]]
    return (riding[0], "last_riding") if riding else (None, "both_crashed")


def legal_moves(state: Json, seat: str) -> List[str]:
    """Return a seat's moves in a game that goes on, always in the same order. Crashing is legal."""
    return list(STEPS)


def play(state: Json, moves: Dict[str, str]) -> Json:
    """Return the state after both seats' moves. The arbiter has checked that they are listed."""
    grid = [list(row) for row in state["board"]]
    cells = [(x, y, mark) for y, row in enumerate(grid) for x, mark in enumerate(row)]
    free = {(x, y) for x, y, mark in cells if mark == "."}
    was = {seat: (x, y) for x, y, mark in cells for seat in SEATS if mark == RIDERS[seat]}
    goes = {s: (x + STEPS[moves[s]][0], y + STEPS[moves[s]][1]) for s, (x, y) in was.items()}
    head_on = goes[SEATS[0]] == goes[SEATS[1]]
    crashed = [seat for seat in SEATS if head_on or goes[seat] not in free]
    for seat in SEATS:
        if seat not in crashed:
            (x, y), (to_x, to_y) = was[seat], goes[seat]
            grid[y][x], grid[to_y][to_x] = RIDERS[seat].lower(), RIDERS[seat]
    return {"board": ["".join(row) for row in grid], "crashed": crashed}


def picture(state: Json) -> Optional[Json]:
    """Return how the state looks, or None to show it as text. A cell is two columns wide."""
    pieces = {}
    for number, rider in enumerate(RIDERS.values()):
        pieces[rider] = {"kind": "rider", "seat": number, "symbol": rider}
        pieces[rider.lower()] = {"kind": "stone", "seat": number, "symbol": rider.lower()}
    cells = []
    for y, row in enumerate(state["board"]):
        for x, mark in enumerate(row):
            cell = {"name": f"{x},{y}", "column": 2 * x, "row": y}
            cells.append({**cell, "piece": pieces[mark]} if mark in pieces else cell)
    legend = ", ".join(f"{rider} {seat}" for seat, rider in RIDERS.items())
    return {"shape": "square", "cells": cells, "legend": legend + "; small letters are trails"}


# The protocol. Nothing below depends on the game.


def answer(request: Json) -> Json:
    """Return the reply to one request."""
    if request["type"] == "describe":
        game = {"name": NAME, "seats": SEATS, "options": OPTIONS, "rules": RULES}
        return {"type": "game", **game, "traits": TRAITS}
    options = request["options"]
    check_options(options)
    if request["type"] == "apply":
        state = play(request["state"], request["moves"])
    elif "state" in request:
        state = checked_state(options, request["state"])
    else:
        state = first_state(options, request["seed"])
    ending = result(state)
    position: Json = {"type": "position", "state": state}
    # An engine that searches asks about many positions that nobody will look at.
    if request.get("picture", True):
        position["picture"] = picture(state)
    if ending:
        return {**position, "winner": ending[0], "reason": ending[1]}
    legal = {seat: legal_moves(state, seat) for seat in SEATS}
    return {**position, "to_move": SEATS, "legal": legal}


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
