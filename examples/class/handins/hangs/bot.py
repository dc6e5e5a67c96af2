"""An entrant that starts well, and never answers a turn."""

import json
import sys
import threading

for line in sys.stdin:
    if json.loads(line)["type"] == "start":
        print(json.dumps({"type": "ready"}))
    else:
        threading.Event().wait()
