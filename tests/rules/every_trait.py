"""A game of three moves a seat, with whichever traits are named as arguments.

Only x may know `secret`, which shows in its moves, in the picture and in every refusal. Each move
adds a number from its seed to `rolls`. Whatever else is named is a mistake to make.
"""

import json
import sys

WORDS = sys.argv[1:]
TRAITS = [word for word in WORDS if word in ("chance", "hidden", "simultaneous", "unlisted")]
SEATS = ["x", "o"]


def legal(state, seat):
    return [f"say-{state['secret']}", "pass"] if seat == "x" else ["guess", "pass"]


def picture(name):
    return {"shape": "square", "cells": [{"name": name, "column": 0, "row": 0}]}


def position(state):
    made = len(state["moves"])
    reply = {"type": "position", "state": state, "picture": picture(state["secret"])}
    reply["scores"] = {"x": made, "o": made / 4}
    if "hidden" in TRAITS:
        own = state if "whole-views" in WORDS else {"made": made, "rolls": state["rolls"]}
        reply["views"] = {"x": state} if "no-view" in WORDS else {"x": state, "o": own}
        reply["pictures"] = {"x": picture(state["secret"]), "o": picture("blank")}
        if "seen" in WORDS and made:
            reply["seen"] = {"x": state["moves"][-1], "o": "something"}
    if made >= 6:
        return {**reply, "winner": "x", "reason": "done"}
    if "simultaneous" in TRAITS:
        return {**reply, "to_move": SEATS, "legal": {seat: legal(state, seat) for seat in SEATS}}
    return {**reply, "to_move": SEATS[made % 2], "legal": legal(state, SEATS[made % 2])}


def answer(request):
    if request["type"] == "describe":
        seats = [*SEATS, "z"] if "three-seats" in WORDS else SEATS
        traits = [*TRAITS, "dice"] if "odd-trait" in WORDS else TRAITS
        return {"type": "game", "name": "every-trait", "seats": seats, "traits": traits}
    if "state" not in request:
        state = {"secret": f"s{request['seed'] % 99991}", "moves": [], "rolls": []}
        return position({**state, "seed": request["seed"]} if "keeps-seed" in WORDS else state)
    state = request["state"]
    if request["type"] == "start":
        return position({**state, "moves": state["moves"][:]})
    moves = request.get("moves") or {state["to_move"]: request["move"]}
    for seat, move in moves.items():
        if move not in legal(state, seat) and not ("unlisted" in TRAITS and move[:4] == "say "):
            return {"type": "refused", "text": f"the secret is {state['secret']}"}
        state["moves"].append(move)
    if "chance" in TRAITS or "uses-seed" in WORDS:
        state["rolls"].append(request.get("seed", 0) % 99991)
    return position(state)


for line in sys.stdin:
    print(json.dumps(answer(json.loads(line))), flush=True)
