"""An honest entrant, handed in as one file: any legal move."""

import json
import random
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        random.seed(message["seed"])
        print(json.dumps({"type": "ready"}))
    elif message["type"] == "turn":
        move = random.choice(message["legal"])
        print(json.dumps({"type": "move", "id": message["id"], "move": move}))
