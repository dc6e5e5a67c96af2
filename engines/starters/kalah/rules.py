#!/usr/bin/env python3
"""The rules of Kalah, for Arbiter. Edit all that is above `answer` to make your own game.

A state is {"pits": {SEAT: [SEEDS, ...]}, "stores": {SEAT: SEEDS}, "to_move": SEAT}. Each seat's
pits are in the order of sowing, towards its store. A move is a pit's number, from 1.
stdout is for the protocol, so debug with print(..., file=sys.stderr).
"""

import json
import sys
from typing import Any, Dict, List, Optional, Tuple

Json = Dict[str, Any]

NAME = "kalah"
SEATS = ["south", "north"]
OPTIONS = {"pits": 6, "seeds": 4}  # The defaults.
RULES = (
    "The aim is to end with more seeds in your store than your opponent has. "
    "Each seat has a row of pits, and a store on its right. Take all the seeds from one of your "
    "pits, and sow them anticlockwise, one in each pit and in your own store. If the last lands "
    "in your store, move again. If it lands in an empty pit of yours, and the pit opposite has "
    "seeds, both pits go to your store. When either row is empty, each seat stores what is left "
    "in its own row, and the fuller store wins."
)


class Refusal(Exception):
    """Says why an option, a state or a move is not allowed."""


def check_options(options: Json) -> None:
    """Refuse options that make no game."""
    for name, value in options.items():
        if type(value) is not int or not 1 <= value <= 12:
            raise Refusal(f"{name} must be a whole number from 1 to 12")


def first_state(options: Json, seed: int) -> Json:
    """Return the usual start. Anything random in it must come from random.Random(seed)."""
    pits = {seat: [options["seeds"]] * options["pits"] for seat in SEATS}
    return {"pits": pits, "stores": dict.fromkeys(SEATS, 0), "to_move": SEATS[0]}


def checked_state(options: Json, state: Json) -> Json:
    """Return a state that a user gave, or refuse it."""
    pits, stores = state.get("pits"), state.get("stores")
    if not isinstance(pits, dict) or not isinstance(stores, dict):
        raise Refusal("pits and stores must be objects, with the seats' names as keys")
    if not set(pits) == set(stores) == set(SEATS):
        raise Refusal(f"pits and stores must each have just {' and '.join(SEATS)}")
    for seat, row in pits.items():
        if not isinstance(row, list) or len(row) != options["pits"]:
            raise Refusal(f"{seat} must have a list of {options['pits']} pits")
        if any(type(seeds) is not int or not 0 <= seeds <= 999 for seeds in [*row, stores[seat]]):
            raise Refusal("a pit or a store holds a whole number of seeds, from 0 to 999")
    if sum(stores.values()) + sum(map(sum, pits.values())) > 999:
        raise Refusal("a game has at most 999 seeds")
    state = swept({"pits": pits, "stores": stores, "to_move": state.get("to_move")})
    if state["to_move"] not in SEATS and not result(state):
        raise Refusal(f"to_move must be {' or '.join(SEATS)}")
    return state


def swept(state: Json) -> Json:
    """If either row is empty, move each seat's remaining seeds to its store."""
    pits, stores = state["pits"], state["stores"]
    if all(any(row) for row in pits.values()):
        return state
    stores = {seat: stores[seat] + sum(pits[seat]) for seat in SEATS}
    return {**state, "pits": {seat: [0] * len(pits[seat]) for seat in SEATS}, "stores": stores}


def scores(state: Json) -> Json:
    """Return each seat's points. They are shown and recorded, but `result` decides the game."""
    return dict(state["stores"])


def result(state: Json) -> Optional[Tuple[Optional[str], str]]:
    """Return the winner (None in a draw) and the reason, or None if the game goes on."""
    if any(state["pits"][SEATS[0]]):
        return None
    first, second = (state["stores"][seat] for seat in SEATS)
    if first == second:
        return None, "equal_seeds"
    return SEATS[0] if first > second else SEATS[1], "more_seeds"


def legal_moves(state: Json) -> List[str]:
    """Return the moves in a game that goes on, always in the same order."""
    return [str(n) for n, seeds in enumerate(state["pits"][state["to_move"]], 1) if seeds]


def play(state: Json, move: str) -> Json:
    """Return the state after `move`, which may be any text that an engine sent, or refuse it."""
    if move not in legal_moves(state):
        raise Refusal(f"a move is a pit of yours that has seeds: {', '.join(legal_moves(state))}")
    own = state["to_move"]
    other = SEATS[1 - SEATS.index(own)]
    # The ring that the mover sows: its pits, its store, and the opponent's pits.
    ring = [*state["pits"][own], state["stores"][own], *state["pits"][other]]
    store, at = len(ring) // 2, int(move) - 1
    seeds, ring[at] = ring[at], 0
    for _ in range(seeds):
        at = (at + 1) % len(ring)
        ring[at] += 1
    opposite = 2 * store - at
    if at < store and ring[at] == 1 and ring[opposite]:
        ring[store] += ring[at] + ring[opposite]
        ring[at] = ring[opposite] = 0
    pits = {own: ring[:store], other: ring[store + 1 :]}
    stores = {**state["stores"], own: ring[store]}
    return swept({"pits": pits, "stores": stores, "to_move": own if at == store else other})


def picture(state: Json) -> Optional[Json]:
    """Return how the state looks, or None to show it as text. A cell is two columns wide."""
    cells, labels = [], []
    for seat, row, side in zip(SEATS, (1, 0), ("bottom", "top")):
        pits = state["pits"][seat]
        columns = list(range(0, 2 * len(pits) + 3, 2))[:: 1 if side == "bottom" else -1]
        for n, seeds in enumerate(pits, 1):
            cell = {"name": f"{seat}{n}", "column": columns[n], "row": row}
            cells.append({**cell, "text": str(seeds)})
            labels.append({"text": str(n), "side": side, "at": columns[n]})
        store = {"name": f"{seat}-store", "column": columns[-1], "row": row, "shaded": True}
        cells.append({**store, "text": str(state["stores"][seat])})
    legend = f"{SEATS[0]} has the lower row and the right store"
    return {"shape": "square", "cells": cells, "labels": labels, "legend": legend}


def touches(state: Json, move: str) -> List[str]:
    """Return the cells that a person clicks to make a legal move: the pit that it empties."""
    return [state["to_move"] + move]


# The protocol. Nothing below depends on the game.


def answer(request: Json) -> Json:
    """Return the reply to one request."""
    if request["type"] == "describe":
        game = {"name": NAME, "seats": SEATS, "options": OPTIONS, "rules": RULES}
        return {"type": "game", **game}
    options = request["options"]
    check_options(options)
    if request["type"] == "apply":
        state = play(request["state"], request["move"])
    elif "state" in request:
        state = checked_state(options, request["state"])
    else:
        state = first_state(options, request["seed"])
    ending = result(state)
    legal = [] if ending else legal_moves(state)
    position: Json = {"type": "position", "state": state, "scores": scores(state)}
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
