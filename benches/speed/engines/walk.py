"""Visits each position within four plies, by asking and then with python-chess, and logs the times.

Both walks get the legal moves of every position. The one that asks gets its state too.
"""

import importlib
import json
import sys
import time
from typing import Any, Callable, List

DEPTH = 4


def by_asking(turn: int, moves: List[str], depth: int) -> int:
    """Return the number of positions below the one after `moves`."""
    print(json.dumps({"type": "ask", "id": turn, "moves": moves, "children": True}), flush=True)
    children = json.loads(sys.stdin.readline())["children"]
    deeper = [child["move"] for child in children if depth > 1 and child["legal"]]
    return len(children) + sum(by_asking(turn, [*moves, move], depth - 1) for move in deeper)


def in_process(board: Any, legal: List[Any], depth: int) -> int:
    """Return the number of positions below that of `board`."""
    count = len(legal)
    for move in legal:
        board.push(move)
        replies = list(board.legal_moves)
        count += in_process(board, replies, depth - 1) if depth > 1 else 0
        board.pop()
    return count


def timed(walk: Callable[[], int]) -> int:
    """Log the microseconds a position of `walk`, and return its count."""
    began = time.perf_counter()
    count = walk()
    print((time.perf_counter() - began) * 1e6 / count, file=sys.stderr, flush=True)
    return count


def walk_both_ways(turn: int) -> None:
    """Log the time of each walk, and require that they visit as many positions."""
    board = importlib.import_module("chess").Board()
    asked = timed(lambda: by_asking(turn, [], DEPTH))
    assert asked == timed(lambda: in_process(board, list(board.legal_moves), DEPTH))


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print(json.dumps({"type": "ready"}), flush=True)
    elif message["type"] == "turn":
        walk_both_ways(message["id"])
        print(json.dumps({"type": "resign", "id": message["id"]}), flush=True)
