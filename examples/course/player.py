"""Your Hex player. Try it with: arbiter check class.toml player.py"""

import random
from typing import List


def choose_move(board: List[str], legal: List[str]) -> str:
    """Return one of the `legal` moves, such as "c3". A row of `board` has x, o and dots."""
    return random.choice(legal)
