"""The course's main program. It speaks the protocol, and asks the student's player.py for moves."""

import json
import random
import sys
from typing import Any, Dict

# The protocol keeps the real stdout, so that a student's print() only goes to their log.
PROTOCOL, sys.stdout = sys.stdout, sys.stderr


def send(reply: Dict[str, Any]) -> None:
    print(json.dumps(reply), file=PROTOCOL, flush=True)


def main() -> None:
    from player import choose_move

    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            random.seed(message["seed"])
            send({"type": "ready"})
        elif message["type"] == "turn":
            move = choose_move(message["state"]["board"], message["legal"])
            send({"type": "move", "id": message["id"], "move": move})


if __name__ == "__main__":
    main()
