"""Positions to search, in any game: the arbiter works out each move. You need not change this.

position = Position.of(start, turn)
for child in position.children():
    print(child.move, child.winner, len(child.legal), file=sys.stderr)
"""

import json
import sys
from typing import Any, Dict, List, Optional

Message = Dict[str, Any]


class Refused(Exception):
    """The arbiter gives no answer: a move is illegal, say, or asking is withheld."""


class Position:
    """The position of this turn, or one that could follow it. It is good for this turn only."""

    def __init__(self, question: Optional[Message], moves: List[str], fields: Message) -> None:
        self._question = question  # what every question begins with; None if asking is withheld
        self.moves = moves  # those that lead here from the turn's position
        self.to_move: Optional[str] = fields["to_move"]  # a seat; None if the game is over
        self.legal: List[str] = fields["legal"]
        self.state: Message = fields["state"]
        self.winner: Optional[str] = fields.get("winner")  # None in a draw, or until the end

    @staticmethod
    def of(start: Message, turn: Message, **guess: Any) -> "Position":
        """The position in which you are to move.

        With dice, add seed=NUMBER to choose the luck. With secrets, add state=YOUR_GUESS.
        """
        question = {"type": "ask", "id": turn["id"], **guess} if start.get("ask") else None
        return Position(question, [], {**turn, "to_move": start["you"]})

    @property
    def move(self) -> str:
        """The last of the moves that lead here. The turn's own position has none, and gives ""."""
        return self.moves[-1] if self.moves else ""

    def __repr__(self) -> str:
        return f"Position(moves={self.moves}, state={self.state})"

    @property
    def is_over(self) -> bool:
        """Whether the game has ended here."""
        return self.to_move is None

    def after(self, move: str) -> "Position":
        """The position after one move."""
        moves = [*self.moves, move]
        return Position(self._question, moves, self._ask(moves, children=False))

    def children(self) -> List["Position"]:
        """The position after each legal move. It is one question, so far quicker than `after`."""
        children = self._ask(self.moves, children=True)["children"]
        return [Position(self._question, [*self.moves, it["move"]], it) for it in children]

    def _ask(self, moves: List[str], children: bool) -> Message:
        if self._question is None:
            raise Refused("asking is withheld in this game, so work out the moves yourself")
        print(json.dumps({**self._question, "moves": moves, "children": children}), flush=True)
        for line in sys.stdin:
            answer: Message = json.loads(line)
            if answer["type"] == "answer":
                if "refused" in answer:
                    raise Refused(f"the question was refused: {answer['refused']}")
                return answer
        raise EOFError("the input ended before the answer")
