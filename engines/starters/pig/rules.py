#!/usr/bin/env python3
"""The rules of Pig, for Arbiter. Edit all that is above `answer` to make your own game.

A state is {"banked": {SEAT: POINTS}, "at_stake": POINTS, "die": LAST_ROLL, "to_move": SEAT}.
A move is roll or hold. No seed is kept in the state, where engines would see it.
stdout is for the protocol, so debug with print(..., file=sys.stderr).
"""

import json
import random
import sys
from typing import Any, Dict, List, Optional, Tuple

Json = Dict[str, Any]

NAME = "pig"
SEATS = ["red", "blue"]
TRAITS = ["chance"]
OPTIONS = {"target": 100}  # The defaults.
RULES = (
    "The aim is to be the first to bank the target number of points. "
    "On your turn, roll a die as often as you dare. Each roll adds to the points at stake, but a "
    "1 loses them and ends your turn. After any other roll you may hold, which banks them and "
    "ends your turn."
)


class Refusal(Exception):
    """Says why an option, a state or a move is not allowed."""


def is_between(value: Any, least: int, most: int) -> bool:
    """Say whether `value` is a whole number in that range."""
    return type(value) is int and least <= value <= most


def check_options(options: Json) -> None:
    """Refuse options that make no game."""
    if not is_between(options["target"], 1, 1000):
        raise Refusal("target must be a whole number from 1 to 1000")


def first_state(options: Json, seed: int) -> Json:
    """Return the usual start. Anything random in it must come from random.Random(seed)."""
    return {"banked": dict.fromkeys(SEATS, 0), "at_stake": 0, "die": None, "to_move": SEATS[0]}


def checked_state(options: Json, state: Json) -> Json:
    """Return a state that a user gave, or refuse it."""
    state = {key: state.get(key) for key in ("banked", "at_stake", "die", "to_move")}
    banked = state["banked"]
    if not isinstance(banked, dict) or set(banked) != set(SEATS):
        raise Refusal(f"banked must have the points of {' and '.join(SEATS)}")
    if not all(is_between(points, 0, 10**6) for points in [*banked.values(), state["at_stake"]]):
        raise Refusal("points, banked or at_stake, are a whole number from 0 to a million")
    if state["die"] is not None and not is_between(state["die"], 1, 6):
        raise Refusal("die must be from 1 to 6, or null")
    if min(banked.values()) >= options["target"]:
        raise Refusal("both seats have reached the target")
    if state["to_move"] not in SEATS and not result(options, state):
        raise Refusal(f"to_move must be {' or '.join(SEATS)}")
    return state


def scores(state: Json) -> Json:
    """Return each seat's points. They are shown and recorded, but `result` decides the game."""
    return dict(state["banked"])


def result(options: Json, state: Json) -> Optional[Tuple[Optional[str], str]]:
    """Return the winner (None in a draw) and the reason, or None if the game goes on."""
    for seat in SEATS:
        if state["banked"][seat] >= options["target"]:
            return seat, "reached_target"
    return None


def legal_moves(state: Json) -> List[str]:
    """Return the moves in a game that goes on, always in the same order."""
    return ["roll", "hold"] if state["at_stake"] else ["roll"]


def play(state: Json, move: str, rng: random.Random) -> Json:
    """Return the state after `move`, which may be any text, or refuse it. All luck is `rng`'s."""
    if move not in legal_moves(state):
        raise Refusal("a move is roll or, with points at stake, hold")
    seat = state["to_move"]
    next_turn = {**state, "at_stake": 0, "to_move": SEATS[1 - SEATS.index(seat)]}
    if move == "hold":
        banked = {**state["banked"], seat: state["banked"][seat] + state["at_stake"]}
        return {**next_turn, "banked": banked, "die": None}
    die = rng.randint(1, 6)
    if die == 1:
        return {**next_turn, "die": die}
    return {**state, "at_stake": state["at_stake"] + die, "die": die}


def picture(state: Json) -> Optional[Json]:
    """Return how the state looks, or None to show it as text. An item with no text is face down."""
    die = {"kind": "die", "text": str(state["die"])} if state["die"] else {"kind": "die"}
    trays = [
        {"label": "Last roll", "items": [die]},
        {"label": "At stake", "items": [{"text": str(state["at_stake"])}]},
    ]
    return {"shape": "square", "cells": [], "trays": trays}


# The protocol. Nothing below depends on the game.


def answer(request: Json) -> Json:
    """Return the reply to one request."""
    if request["type"] == "describe":
        game = {"name": NAME, "seats": SEATS, "options": OPTIONS, "rules": RULES}
        return {"type": "game", **game, "traits": TRAITS}
    options = request["options"]
    check_options(options)
    if request["type"] == "apply":
        state = play(request["state"], request["move"], random.Random(request["seed"]))
    elif "state" in request:
        state = checked_state(options, request["state"])
    else:
        state = first_state(options, request["seed"])
    ending = result(options, state)
    position: Json = {"type": "position", "state": state, "scores": scores(state)}
    # An engine that searches asks about many positions that nobody will look at.
    if request.get("picture", True):
        position["picture"] = picture(state)
    if ending:
        return {**position, "winner": ending[0], "reason": ending[1]}
    return {**position, "to_move": state["to_move"], "legal": legal_moves(state)}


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
