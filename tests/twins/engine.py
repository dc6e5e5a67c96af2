"""A made-up student's engine for Hex, which is as its AUTHOR's habits make it.

The tests put a line in front of this file that sets KIND, AUTHOR and RETUNED.
"""
# ruff: noqa: F821

import heapq
import json
import random
import sys

habits = random.Random(AUTHOR)
SIDES = [(-1, 0), (1, 0), (0, -1), (0, 1), (1, -1), (-1, 1)]
BRIDGES = [(1, 1), (-1, -1), (2, -1), (-2, 1), (1, -2), (-1, 2)]
# Everybody heard the same lecture, so the weights have one sign and are within a factor of a few.
WEIGHTS = [usual * habits.lognormvariate(0, 0.7) for usual in (1.0, 0.6, 0.8, 1.2, 0.5, 0.3)]
# Some did not think of a feature at all.
WEIGHTS = [weight * (habits.random() > 0.2) for weight in WEIGHTS]
TIES = habits.choice(["first", "last", "seed"])
PLAYOUTS = habits.randrange(3, 12)
if RETUNED:
    WEIGHTS[WEIGHTS.index(max(WEIGHTS))] *= 1.2
    PLAYOUTS += 1


def around(board, x, y, steps):
    size = len(board)
    return [(x + a, y + b) for a, b in steps if 0 <= x + a < size and 0 <= y + b < size]


def distance(board, seat):
    """The empty cells that `seat` still needs."""
    size, cost = len(board), {seat: 0, ".": 1}
    edge = [(i, 0) if seat == "x" else (0, i) for i in range(size)]
    queue = [(cost[board[y][x]], x, y) for x, y in edge if board[y][x] in cost]
    heapq.heapify(queue)
    seen = set()
    while queue:
        far, x, y = heapq.heappop(queue)
        if (y if seat == "x" else x) == size - 1:
            return far
        for a, b in around(board, x, y, SIDES):
            if (a, b) not in seen and board[b][a] in cost:
                seen.add((a, b))
                heapq.heappush(queue, (far + cost[board[b][a]], a, b))
    return size * size


def features(board, x, y, me, other):
    def count(steps, seat):
        return sum(board[b][a] == seat for a, b in around(board, x, y, steps))

    middle = (len(board) - 1) / 2
    across = abs((x if me == "x" else y) - middle)
    centre = abs(x - middle) + abs(y - middle)
    found = [count(SIDES, me), count(SIDES, other), count(BRIDGES, me), count(BRIDGES, other)]
    return sum(w * f for w, f in zip(WEIGHTS, [-centre / 2, *found, -across]))


def paths(board, x, y, me, other):
    board[y][x] = me
    value = (1 + WEIGHTS[1]) * distance(board, other) - (1 + WEIGHTS[2]) * distance(board, me)
    board[y][x] = "."
    return 10 * value + features(board, x, y, me, other)


def playouts(board, x, y, me, other):
    wins = 0
    for _ in range(PLAYOUTS):
        full = [[random.choice("xo") if c == "." else c for c in row] for row in board]
        full[y][x] = me
        wins += distance(full, me) == 0
    return wins + features(board, x, y, me, other) / 10


def choose(turn):
    board, me = [list(row) for row in turn["state"]["board"]], turn["state"]["to_move"]
    judge, other = globals()[KIND], "o" if me == "x" else "x"
    values = [judge(board, ord(m[0]) - 97, int(m[1:]) - 1, me, other) for m in turn["legal"]]
    best = [move for move, value in zip(turn["legal"], values) if value == max(values)]
    return {"first": best[0], "last": best[-1], "seed": random.choice(best)}[TIES]


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        random.seed(message["seed"])
        print(json.dumps({"type": "ready"}), flush=True)
    elif message["type"] == "turn":
        print(json.dumps({"type": "move", "id": message["id"], "move": choose(message)}), flush=True)
