"""A rules program that plays the OpenSpiel game named by its argument.

A state is the history of OpenSpiel's actions, those of chance included. It may be an engine's
guess, so it is only ever replayed, with each action checked, and never deserialised.
"""

import difflib
import functools
import importlib
import json
import os
import random
import re
import sys
from collections import Counter, OrderedDict
from typing import Any, Dict, Iterator, List, Optional, Tuple

Json = Dict[str, Any]

SEATS = ["player0", "player1"]
MAX_MOVE_BYTES = 200
CACHED_POSITIONS = 512
# The parameter of a game that draws its own luck, in place of having chance nodes.
SEED = "rng_seed"
# Parameters whose defaults follow board_size, in a game that has one.
FOLLOW_BOARD_SIZE = {"num_rows", "num_cols", "max_game_length", "wall_count"}
KINDS = {bool: "true or false", int: "a whole number of 32 bits", float: "a number", str: "text"}


class Refusal(Exception):
    """Says why a game, an option, a state or a move is not allowed."""


@functools.lru_cache(maxsize=None)
def pyspiel() -> Any:
    """Return OpenSpiel's module."""
    try:
        return importlib.import_module("pyspiel")
    except ImportError as error:
        raise Refusal(
            f"it needs OpenSpiel, which {sys.executable} cannot import ({error}). "
            "Install it: python3 -m pip install open-spiel"
        ) from error


def load(parameters: Json) -> Any:
    """Return the game for two that has `parameters`, its name among them."""
    others = {key: value for key, value in parameters.items() if key != "name"}
    try:
        game = pyspiel().load_game(parameters["name"], others)
    except (RuntimeError, ValueError, IndexError) as error:
        raise Refusal(f"OpenSpiel cannot load it: {error}") from error
    if game.num_players() != 2:
        raise Refusal(f"the arbiter plays games for 2, and this is for {game.num_players()}")
    return game


def traits_of(game: Any) -> List[str]:
    """Return the arbiter's traits for a game."""
    kind = game.get_type()
    has = {
        "chance": kind.chance_mode.name != "DETERMINISTIC",
        "hidden": kind.information.name == "IMPERFECT_INFORMATION",
        "simultaneous": kind.dynamics.name == "SIMULTANEOUS",
    }
    return [trait for trait in has if has[trait]]


def lines(text: str) -> List[str]:
    """Return OpenSpiel's drawing of something as lines, without its colours."""
    return re.sub(r"\x1b\[[0-9;]*m", "", text).splitlines()


class Position:
    """An OpenSpiel state that is not a chance node, with the names of its moves."""

    def __init__(self, state: Any, history: str) -> None:
        self.state, self.history = state, history
        # For each seat that is to move, its actions by name.
        self.moves: Dict[str, Dict[str, int]] = {}
        for player, actions in choices(state):
            if actions:
                names = [move_name(state, player, action) for action in actions]
                uses = Counter(names)
                self.moves[SEATS[player]] = {
                    name if name and uses[name] == 1 else f"{name}#{action}": action
                    for name, action in zip(names, actions)
                }

    def view(self, player: int) -> Json:
        """Return what OpenSpiel says that a player knows."""
        kind = self.state.get_game().get_type()
        view: Json = {"legal_actions": list(self.moves.get(SEATS[player], {}).values())}
        if kind.provides_observation_string:
            view["observation"] = lines(self.state.observation_string(player))
        if kind.provides_information_state_string:
            view["information_state"] = self.state.information_state_string(player)
        return view


def choices(state: Any) -> List[Tuple[int, List[int]]]:
    """Return each player that acts next, with its legal actions."""
    if state.is_terminal():
        return []
    players = [0, 1] if state.is_simultaneous_node() else [state.current_player()]
    return [(player, state.legal_actions(player)) for player in players]


def move_name(state: Any, player: int, action: int) -> str:
    """Return OpenSpiel's name for an action as one word, or nothing if it cannot be one."""
    name = "_".join(state.action_to_string(player, action).split())
    return name if name.isprintable() and len(name.encode()) < MAX_MOVE_BYTES - 20 else ""


def advance(state: Any, actions: List[int]) -> None:
    """Apply one action, or at a simultaneous node both players'."""
    if state.is_simultaneous_node():
        state.apply_actions(actions)
    else:
        state.apply_action(actions[0])


def draw_chance(state: Any, seed: Optional[int]) -> Iterator[int]:
    """Play chance's actions until a player must act, and yield each."""
    rng = random.Random(seed) if state.is_chance_node() else None
    while rng and state.is_chance_node():
        if seed is None:
            raise RuntimeError("OpenSpiel calls this game deterministic, yet chance is to move")
        outcomes, weights = zip(*state.chance_outcomes())
        action = rng.choices(outcomes, weights)[0]
        state.apply_action(action)
        yield action


def replay(state: Any, history: List[int]) -> None:
    """Apply `history` to a new state, and refuse it at the first action that is not legal."""
    done = 0
    while done < len(history):
        if state.is_chance_node():
            allowed = [[outcome for outcome, _ in state.chance_outcomes()]]
        else:
            allowed = [actions or [0] for _, actions in choices(state)]
        step = history[done : done + len(allowed)]
        if not step or len(step) < len(allowed) or any(a not in b for a, b in zip(step, allowed)):
            raise Refusal(f"history is not legal from its action number {done + 1}")
        advance(state, step)
        done += len(step)
    if state.is_chance_node():
        raise Refusal("history ends where chance is to move. Add its action")


class Variant:
    """A game with all its parameters chosen, and its recent positions."""

    def __init__(self, parameters: Json, is_hidden: bool) -> None:
        self.parameters, self.is_hidden = parameters, is_hidden
        self.game = load(parameters)
        self.is_seeded = self.game.get_type().chance_mode.name == "SAMPLED_STOCHASTIC"
        if self.is_seeded and SEED not in self.game.get_parameters():
            raise Refusal("it draws its own luck and takes no seed, so no game could be replayed")
        self.name = pyspiel().game_parameters_to_string(parameters)
        self.recent: OrderedDict[Tuple[int, str], Position] = OrderedDict()

    def new_state(self, seed: int) -> Any:
        """Return the state before any action, even chance's."""
        game = load({**self.parameters, SEED: seed}) if self.is_seeded else self.game
        return game.new_initial_state()

    def remember(self, seed: int, position: Position) -> Position:
        """Keep `position`, so that the next move need not replay the game."""
        self.recent[seed, position.history] = position
        self.recent.move_to_end((seed, position.history))
        if len(self.recent) > CACHED_POSITIONS:
            self.recent.popitem(last=False)
        return position

    def find(self, state: Json) -> Tuple[int, Position]:
        """Return the game's own seed and the position in a state that anyone may have written."""
        history, seed = state.get("history"), state.get(SEED) if self.is_seeded else 0
        if type(seed) is not int or not 0 <= seed < 2**30:
            raise Refusal(f"{SEED} must be a whole number below 2^30")
        position = self.recent.get((seed, history)) if isinstance(history, str) else None
        if position is None:
            if not isinstance(history, str) or not re.fullmatch(r"([0-9]{1,18}( |\Z))*", history):
                raise Refusal('history must be the actions so far as one string, such as "4 0 8"')
            actions, replayed = [int(word) for word in history.split()], self.new_state(seed)
            replay(replayed, actions)
            position = Position(replayed, " ".join(map(str, actions)))
        return seed, self.remember(seed, position)

    def answer(self, request: Json) -> Json:
        """Return the position that `start` or `apply` asks for."""
        actions: List[int] = []
        if "state" not in request:
            seed = random.Random(request["seed"]).getrandbits(30) if self.is_seeded else 0
            state, history = self.new_state(seed), ""
        else:
            seed, position = self.find(request["state"])
            if request["type"] == "start":
                return self.told(seed, position)
            actions = chosen(position, request)
            state, history = position.state.clone(), position.history
            advance(state, actions)
        actions += draw_chance(state, request.get("seed"))
        history = " ".join([history, *map(str, actions)]).strip()
        return self.told(seed, self.remember(seed, Position(state, history)))

    def told(self, seed: int, position: Position) -> Json:
        """Return a position as the arbiter wants it."""
        state, legal = position.state, {seat: list(own) for seat, own in position.moves.items()}
        whole: Json = {"game": self.name, "history": position.history, "board": lines(str(state))}
        reply: Json = {
            "type": "position",
            "state": {**whole, SEED: seed} if self.is_seeded else whole,
        }
        if self.is_hidden:
            views = [{"game": self.name, **position.view(player)} for player in (0, 1)]
            reply["views"] = dict(zip(SEATS, views))
        # Returns so far could tell a secret to a seat that resigns to see them.
        has_rewards = self.game.get_type().reward_model.name == "REWARDS" and not self.is_hidden
        if state.is_terminal() or has_rewards:
            reply["scores"] = dict(zip(SEATS, state.returns()))
        if state.is_terminal():
            first, second = state.returns()
            if first == second:
                return {**reply, "reason": "equal_returns"}
            return {**reply, "reason": "higher_return", "winner": SEATS[second > first]}
        if len(legal) == 1:
            [(seat, moves)] = legal.items()
            return {**reply, "to_move": seat, "legal": moves}
        return {**reply, "to_move": SEATS, "legal": legal}


def chosen(position: Position, request: Json) -> List[int]:
    """Return the actions that an `apply` names."""
    names: Json = request.get("moves") or dict.fromkeys(position.moves, request["move"])
    if not names or any(names[seat] not in own for seat, own in position.moves.items()):
        raise Refusal("it is not one of the legal moves")
    actions = {seat: own[names[seat]] for seat, own in position.moves.items()}
    if position.state.is_simultaneous_node():
        # OpenSpiel wants 0 from a player who has nothing to choose.
        return [actions.get(seat, 0) for seat in SEATS]
    return list(actions.values())


class Adapter:
    """The game that the user named, which may have parameters in brackets."""

    def __init__(self, text: str) -> None:
        name = text.partition("(")[0]
        if "python_" in text and pyspiel():
            importlib.import_module("open_spiel.python.games")
        if name not in pyspiel().registered_names():
            close = difflib.get_close_matches(name.lower(), pyspiel().registered_names())
            advice = f"Did you mean {' or '.join(close)}?" if close else "See docs/openspiel.md."
            raise Refusal(f"OpenSpiel has no such game. {advice}")
        try:
            self.given: Json = pyspiel().game_parameters_from_string(text)
        except (RuntimeError, ValueError) as error:
            raise Refusal(f"write its parameters as {name}(KEY=VALUE,KEY=VALUE)") from error
        kind = next(kind for kind in pyspiel().registered_games() if kind.short_name == name)
        can_be_two = kind.min_num_players <= 2 <= kind.max_num_players
        if can_be_two and kind.parameter_specification.get("players", 0) not in (0, 2):
            self.given.setdefault("players", 2)
        self.game = load(self.given)
        self.traits = traits_of(self.game)
        self.specification: Json = self.game.get_type().parameter_specification
        self.variants: Dict[str, Variant] = {}
        in_force = self.game.get_parameters()
        derived = FOLLOW_BOARD_SIZE if "board_size" in self.specification else set()
        # None leaves a parameter to OpenSpiel.
        self.defaults = {
            key: self.given.get(key, None if key in derived else in_force.get(key))
            for key, example in self.specification.items()
            if type(example) in KINDS and (key != SEED or "chance" not in self.traits)
        }

    def describe(self) -> Json:
        """Return the `game` reply."""
        kind = self.game.get_type()
        has_views = kind.provides_observation_string or kind.provides_information_state_string
        if "hidden" in self.traits and not has_views:
            raise Refusal("it has secrets, and OpenSpiel has no text for what each player sees")
        return {
            "type": "game",
            "name": f"openspiel-{self.given['name']}"[:40],
            "seats": SEATS,
            "options": self.defaults,
            "traits": self.traits,
            "rules": f"{kind.long_name}, as OpenSpiel plays it: its list of games has the rules. "
            "A seat's score is its return, and the higher wins.",
            "open_spiel": pyspiel().__version__,
        }

    def parameter(self, key: str, value: Any) -> Any:
        """Return an option's value as the type that OpenSpiel wants, or refuse it."""
        kind = type(self.specification[key])
        if kind in (float, str) and type(value) in (int, float):
            return kind(value)
        if type(value) is not kind or kind is int and abs(value) >= 2**31:
            raise Refusal(f"{key} must be {KINDS[kind]}")
        return value

    def variant(self, options: Json) -> Variant:
        """Return the game with `options`, or refuse them."""
        key = json.dumps(options)
        if key not in self.variants:
            typed = {k: self.parameter(k, v) for k, v in options.items() if v is not None}
            parameters = {**self.given, **{k: v for k, v in typed.items() if v != self.defaults[k]}}
            variant = Variant(parameters, "hidden" in self.traits)
            # The traits were declared before any option was known.
            gained = [trait for trait in traits_of(variant.game) if trait not in self.traits]
            if gained:
                raise Refusal(
                    f"those options give the game the trait {' and '.join(gained)}, "
                    f"so they must be part of its name: "
                    f'"openspiel:{variant.name}"'
                )
            self.variants[key] = variant
        return self.variants[key]


def main() -> None:
    """Answer each request with one line, until the input ends."""
    # Whatever OpenSpiel prints goes to stderr.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    adapter = None
    for line in sys.stdin:
        request = json.loads(line)
        try:
            adapter = adapter or Adapter(sys.argv[1])
            if request["type"] == "describe":
                reply = adapter.describe()
            else:
                reply = adapter.variant(request["options"]).answer(request)
        except Refusal as refusal:
            reply = {"type": "refused", "text": str(refusal)}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
