"""Handed in inside a folder, with an engine.toml that the harness replaces."""

from typing import List


def choose_move(board: List[str], legal: List[str]) -> str:
    middle = len(board) // 2

    def distance(cell: str) -> int:
        return abs(ord(cell[0]) - ord("a") - middle) + abs(int(cell[1:]) - 1 - middle)

    return min((move for move in legal if move != "swap"), key=distance)
