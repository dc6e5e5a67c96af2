"""A lone file under its author's name, which prints as it plays."""

from typing import List


def choose_move(board: List[str], legal: List[str]) -> str:
    print("choosing among", len(legal))
    return legal[0]
