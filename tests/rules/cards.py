"""Each seat plays its two secret cards onto the table. The picture has one of everything."""

from __future__ import annotations

import json
import sys
from typing import Any

SEATS = ["north", "south"]
HANDS = {"north": ["K♥", "2♠"], "south": ["9♣", "<b>"]}
RULES = "Play a card.\n\n<i>Or say something.</i>"


def picture(state: dict[str, Any], shown: list[str]) -> dict[str, Any]:
    def card(seat: str, text: str) -> dict[str, str]:
        return {"kind": "card", "name": text, "text": text} if seat in shown else {"kind": "card"}

    trays: list[dict[str, Any]] = [
        {"label": seat, "seat": index, "items": [card(seat, text) for text in state[seat]]}
        for index, seat in enumerate(SEATS)
    ]
    trays.append({"label": "Bank", "items": [{"kind": "die", "text": 5}, {"text": "gold"}]})
    piece = {"kind": "disc", "seat": 0, "symbol": "●"}
    cells = [
        {"name": "count", "column": 0, "row": 0, "text": state["made"]},
        {"name": "disc", "column": 2, "row": 0, "piece": piece, "text": "12"},
    ]
    return {"cells": cells, "trays": trays}


def answer(request: dict[str, Any]) -> dict[str, Any]:
    if request["type"] == "describe":
        traits = ["hidden", "unlisted"]
        return {"type": "game", "name": "cards", "seats": SEATS, "traits": traits, "rules": RULES}
    state = request.get("state", {**HANDS, "made": 0})
    if request["type"] == "apply":
        hand = state[state["to_move"]]
        if request["move"] in hand:
            hand.remove(request["move"])
        elif not request["move"].startswith("say "):
            return {"type": "refused", "text": "that is no card of yours"}
        state["made"] += 1
    reply = {
        "type": "position",
        "state": state,
        "views": {seat: {"hand": state[seat]} for seat in SEATS},
        "picture": picture(state, SEATS),
        "pictures": {seat: picture(state, [seat]) for seat in SEATS},
        "scores": {seat: 2 - len(state[seat]) for seat in SEATS},
    }
    if state["made"] == 3:
        return {**reply, "winner": "north", "reason": "done"}
    mover = SEATS[state["made"] % 2]
    return {**reply, "to_move": mover, "legal": state[mover]}


for line in sys.stdin:
    print(json.dumps(answer(json.loads(line))), flush=True)
