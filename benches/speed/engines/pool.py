"""Computes for 80% of each limit on a pool of four threads, then plays the first legal move."""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor

THREADS = 4


def compute(until: float) -> None:
    while time.process_time() < until:
        sum(range(300))


for line in sys.stdin:
    began, request = time.process_time(), json.loads(line)
    if request["type"] == "start":
        print(json.dumps({"type": "ready"}), flush=True)
    elif request["type"] == "turn":
        with ThreadPoolExecutor(THREADS) as pool:
            list(pool.map(compute, [began + 0.8 * request["limit_ms"] / 1000] * THREADS))
        reply = {"type": "move", "id": request["id"], "move": request["legal"][0]}
        print(json.dumps(reply), flush=True)
