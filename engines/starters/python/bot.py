#!/usr/bin/env python3
"""An engine for Arbiter that plays every game. Write yours in `choose_move`.

stdout is for the protocol, so debug with print(..., file=sys.stderr).
"""

import json
import random
import sys
from typing import Any, Dict

Message = Dict[str, Any]


def choose_move(start: Message, turn: Message) -> str:
    """Return the move to play.

    start["you"]           your seat; start["game"] and start["options"] say what is played
    turn["state"]          the position; `arbiter games GAME` explains it
    turn["legal"]          the legal moves, as strings
    turn.get("budget_ms")  the time that is safe to spend, or None if there is no limit

    To look ahead, add `from position import Position`, and begin at Position.of(start, turn).
    """
    move: str = random.choice(turn["legal"])
    return move


def set_up(start: Message) -> None:
    """Prepare for a game, off the clock. One process may play many: reset your state here."""
    random.seed(start["seed"])


def send(reply: Message) -> None:
    """Write one line to the arbiter, at once."""
    print(json.dumps(reply), flush=True)


def main() -> None:
    """Answer `start` and `turn` until the input ends, and ignore every other message."""
    start: Message = {}
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            start = message
            # Delete this check once you generate moves from the state yourself.
            if "legal" in start.get("withheld", []):
                send({"type": "error", "text": "I need the legal moves, and they are withheld"})
                continue
            set_up(start)
            send({"type": "ready", "name": "python-starter"})
        elif message["type"] == "turn":
            send({"type": "move", "id": message["id"], "move": choose_move(start, message)})


if __name__ == "__main__":
    main()
