#!/usr/bin/env python3
"""The rules of Liar's dice, for Arbiter. Edit all that is above `answer` to make your own game.

A state is {"dice": {SEAT: [FACE, ...]}, "calls": [MOVE, ...], "to_move": SEAT}. An engine gets only
its view, where the opponent's dice are null. A move is a bid, such as 3x5 for three fives, or liar.
stdout is for the protocol, so debug with print(..., file=sys.stderr).
"""

import json
import random
import sys
from typing import Any, Dict, List, Optional, Tuple

Json = Dict[str, Any]

NAME = "liars-dice"
SEATS = ["red", "blue"]
TRAITS = ["hidden"]  # To roll again after the start, add "chance".
OPTIONS = {"dice": 5}  # The defaults.
RULES = (
    "The aim is to catch your opponent in a false bid, or to be doubted on a true one. "
    "Each seat rolls its dice in secret. Take turns to bid on all the dice together: 3x5 claims "
    "that at least three show a five. A bid must name more dice than the last, or as many of a "
    "higher face. No face is wild. Instead of bidding you may call liar, and the dice are shown: "
    "you win if the last bid was false, and lose if it was true."
)
FACES = range(1, 7)


class Refusal(Exception):
    """Says why an option, a state or a move is not allowed."""


def check_options(options: Json) -> None:
    """Refuse options that make no game."""
    if type(options["dice"]) is not int or not 1 <= options["dice"] <= 10:
        raise Refusal("dice must be a whole number from 1 to 10")


def first_state(options: Json, seed: int) -> Json:
    """Return the usual start. Anything random in it must come from random.Random(seed)."""
    rng = random.Random(seed)
    dice = {seat: sorted(rng.choices(FACES, k=options["dice"])) for seat in SEATS}
    return {"dice": dice, "calls": [], "to_move": SEATS[0]}


def checked_state(options: Json, state: Json) -> Json:
    """Return a state that a user gave or an engine guessed, or refuse it. Trust no part of it."""
    dice, calls = state.get("dice"), state.get("calls")
    if not isinstance(dice, dict) or set(dice) != set(SEATS):
        raise Refusal(f"dice must have a list for {' and for '.join(SEATS)}")
    for seat, hand in dice.items():
        if not isinstance(hand, list) or len(hand) != options["dice"]:
            raise Refusal(f"{seat} must have a list of {options['dice']} dice")
        if any(type(face) is not int or face not in FACES for face in hand):
            raise Refusal("a die shows a whole number from 1 to 6")
    if not isinstance(calls, list):
        raise Refusal("calls must be a list of the moves so far")
    checked = {"dice": dice, "calls": [], "to_move": SEATS[0]}
    for call in calls:
        if result(checked):
            raise Refusal("no call can follow liar")
        checked = play(checked, call)
    if state.get("to_move") not in (None, checked["to_move"]):
        raise Refusal(f"after those calls, to_move must be {checked['to_move']}")
    return checked


def result(state: Json) -> Optional[Tuple[Optional[str], str]]:
    """Return the winner (None in a draw) and the reason, or None if the game goes on."""
    calls = state["calls"]
    if "liar" not in calls:
        return None
    count, face = map(int, calls[-2].split("x"))
    bidder = len(calls) % 2
    if sum(hand.count(face) for hand in state["dice"].values()) >= count:
        return SEATS[bidder], "true_bid"
    return SEATS[1 - bidder], "false_bid"


def legal_moves(state: Json) -> List[str]:
    """Return the moves in a game that goes on. The mover sees them, so no secret may shape them."""
    total = sum(len(hand) for hand in state["dice"].values())
    bids = [f"{count}x{face}" for count in range(1, total + 1) for face in FACES]
    if not state["calls"]:
        return bids
    return [*bids[bids.index(state["calls"][-1]) + 1 :], "liar"]


def play(state: Json, move: str) -> Json:
    """Return the state after `move`, which may be any text that an engine sent, or refuse it."""
    if move not in legal_moves(state):
        raise Refusal("a move is a bid above the last, such as 3x5, or after any bid, liar")
    calls = [*state["calls"], move]
    return {**state, "calls": calls, "to_move": SEATS[len(calls) % 2]}


def view(state: Json, seat: str) -> Json:
    """Return all that `seat` may know. Name each field, so that a new secret stays out of it."""
    dice = {
        owner: hand if owner == seat or result(state) else [None] * len(hand)
        for owner, hand in state["dice"].items()
    }
    return {"dice": dice, "calls": state["calls"]}


def seen(move: str, seat: str) -> str:
    """Return how the move that was just made appears to `seat`. Here every move is public."""
    return move


def picture(shown: Json) -> Optional[Json]:
    """Return how a state or a view looks. An item with no text is face down."""
    trays: List[Json] = []
    for number, seat in enumerate(SEATS):
        hand = shown["dice"][seat]
        dice = [{"kind": "die", "text": str(face)} if face else {"kind": "die"} for face in hand]
        trays.append({"label": f"{seat}'s dice", "seat": number, "items": dice})
    if shown["calls"]:
        trays.append({"label": "Last calls", "items": [{"text": c} for c in shown["calls"][-4:]]})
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
        state = play(request["state"], request["move"])
    elif "state" in request:
        state = checked_state(options, request["state"])
    else:
        state = first_state(options, request["seed"])
    ending = result(state)
    views = {seat: view(state, seat) for seat in SEATS}
    position: Json = {"type": "position", "state": state, "views": views}
    if request["type"] == "apply":
        position["seen"] = {seat: seen(request["move"], seat) for seat in SEATS}
    # An engine that searches asks about many positions that nobody will look at.
    if request.get("picture", True):
        position["picture"] = picture(state)
        # A seat's picture is drawn from its view, so it cannot show more.
        position["pictures"] = {seat: picture(views[seat]) for seat in SEATS}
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
