"""Tests of `openspiel:NAME`, judged by OpenSpiel itself. It shares no code with the adapter.

Usage: oracle.py ARBITER [GAME...]. With games, only those are played and nothing else is tested.
"""

import importlib
import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Dict, Iterator, List, Tuple

Json = Dict[str, Any]

pyspiel: Any = importlib.import_module("pyspiel")
ARBITER = os.path.abspath(sys.argv[1])
DOCS = Path(__file__).resolve().parents[2] / "docs/openspiel.md"
SEATS = ["player0", "player1"]
RANDOMS = "builtin:random builtin:random"
# It plays at random, or forfeits if it has an argument. If $GUESSES is set, it asks about each.
BOT = """
import json, os, random, sys
def send(**message):
    print(json.dumps(message), flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        random.seed(message["seed"])
        send(type="ready")
    elif message["type"] == "turn":
        for guess in json.loads(os.environ.get("GUESSES", "[]")):
            send(type="ask", id=message["id"], state=guess)
            print(input(), file=sys.stderr)
        move = "no-move" if sys.argv[1:] else random.choice(message["legal"])
        send(type="move", id=message["id"], move=move)
"""


def arbiter(arguments: str, exits: int = 0, **variables: str) -> str:
    """Run the command, and return its stdout, or with an error its stderr too."""
    words, environment = [ARBITER, *shlex.split(arguments)], {**os.environ, **variables}
    done = subprocess.run(words, capture_output=True, text=True, env=environment)
    assert done.returncode == exits, f"{arguments}:\n{done.stdout[-1500:]}{done.stderr[-1500:]}"
    return done.stdout + done.stderr if exits else done.stdout


def match(arguments: str, out: str, **variables: str) -> List[Json]:
    """Play a match, and return its records."""
    arbiter(f"match {arguments} --seed 1 --move-time 60s --startup 60s --out {out}", 0, **variables)
    return json_lines(Path(out, "games.jsonl"))


def json_lines(path: Path) -> List[Json]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def replayed(record: Json, name: str) -> Iterator[Tuple[int, Any]]:
    """Yield OpenSpiel's state at each decision and at the end, with the number of moves so far.

    The players' actions are found from the names in `moves`. Only chance's come from the history.
    """
    last = record["frames"][-1]["state"]
    history = [int(word) for word in last["history"].split()]
    if "rng_seed" in last:
        name += f"(rng_seed={last['rng_seed']})"
    state, ply = pyspiel.load_game(name).new_initial_state(), 0
    while True:
        while state.is_chance_node():
            state.apply_action_with_legality_check(history[len(state.history())])
        yield ply, state
        if ply == len(record["moves"]):
            assert state.history() == history
            return
        at_once, actions = state.is_simultaneous_node(), []
        for player in (0, 1) if at_once else (state.current_player(),):
            legal = state.legal_actions(player)
            names = {action: state.action_to_string(player, action) for action in legal}
            names = {action: re.sub(r"\s+", "_", text.strip()) for action, text in names.items()}
            move = record["moves"][ply] if legal else None
            [action] = [a for a in legal if move in (names[a], f"{names[a]}#{a}")] if legal else [0]
            actions.append(action)
            ply += bool(legal)
        if at_once:
            state.apply_actions(actions)
        else:
            state.apply_action(actions[0])


def check_returns(record: Json, name: str) -> None:
    """The record must end as OpenSpiel's replay of it does."""
    *_, (_, state) = replayed(record, name)
    assert record["faults"] == [] and state.is_terminal(), record["reason"]
    returns = state.returns()
    assert [record["scores"][seat] for seat in SEATS] == returns
    best = [seat for seat, value in zip(SEATS, returns) if value == max(returns)]
    assert record["winner"] == (best[0] if len(best) == 1 else None)


def check_secrecy(record: Json, name: str, heard: List[Json], player: int) -> None:
    """All that a seat `heard` of the game must be OpenSpiel's own account of what it knows."""
    known = {}
    for ply, state in replayed(record, name):
        kind, view = state.get_game().get_type(), {}
        if kind.provides_observation_string:
            view["observation"] = state.observation_string(player).splitlines()
        if kind.provides_information_state_string:
            view["information_state"] = state.information_state_string(player)
        acts = state.is_simultaneous_node() or state.current_player() == player
        known[ply] = {**view, "legal_actions": state.legal_actions(player) if acts else []}
    played: List[str] = []
    for message in heard:
        played += message.get("played", [])
        view = {k: v for k, v in message["state"].items() if k not in ("to_move", "game")}
        assert view == known[len(played)], f"{view} after {len(played)} moves"
        assert "seed" not in message["state"]["game"]
    own_turns = sum(message["type"] == "turn" for message in heard)
    assert sum(move != "?" for move in played) == own_turns


def check_game(name: str) -> None:
    """The game must pass check-game, and play a game that OpenSpiel agrees with."""
    arbiter(f"check-game openspiel:{name} --games 1")
    is_hidden = pyspiel.load_game(name).get_type().information.name == "IMPERFECT_INFORMATION"
    engines = "bot.py bot.py --keep-logs" if is_hidden else RANDOMS
    [record] = match(f"openspiel:{name} {engines} --games 1", name)
    check_returns(record, name)
    arbiter(f"verify {name} --rules openspiel:{name}")
    for player in (0, 1) if is_hidden else ():
        [log] = Path(name).glob(f"logs/*/seat{player + 1}.input.jsonl")
        check_secrecy(record, name, json_lines(log), player)


def failures(names: List[str]) -> List[str]:
    """Check each game, and return those that fail."""
    failed = []
    for name in names:
        began, verdict = time.monotonic(), "ok"
        try:
            check_game(name)
        except AssertionError as error:
            failed.append(name)
            verdict = f"FAILED {error!r:.2000}"
        print(f"{name}: {verdict} ({time.monotonic() - began:.0f} s)", flush=True)
    return failed


def test_parameters_reach_the_game_and_those_that_follow_them_do() -> None:
    [record] = match(f"openspiel:hex {RANDOMS} --games 1 --set board_size=3", "small")
    check_returns(record, "hex(board_size=3)")
    assert "must be a whole number" in arbiter("perft openspiel:hex 1 --set board_size=x", 2)
    assert "Did you mean kuhn_poker" in arbiter("games openspiel:kuhn-poker", 2)


def test_a_parameter_cannot_add_a_player_or_uncover_a_secret() -> None:
    assert "this is for 3" in arbiter("perft openspiel:kuhn_poker 1 --set players=3", 2)
    assert "this is for 4" in arbiter("games openspiel:bridge", 2)
    [record] = match(f"openspiel:crazy_eights {RANDOMS} --games 1", "eights")
    check_returns(record, "crazy_eights(players=2)")
    name = "goofspiel(imp_info=True)"
    assert name in arbiter(f"match openspiel:goofspiel {RANDOMS} --set imp_info=true", 2)
    [record] = match(f"'openspiel:{name}' {RANDOMS} --games 1", "secret")
    assert "hidden" in record["traits"]
    check_returns(record, name)


def test_a_guessed_state_is_played_only_if_it_is_legal() -> None:
    bad = [None, [0, 1], "0", "0 0", "0 1 7", "0 1 0 0 0", "-1 0", "9" * 30, "0 1 x"]
    guesses = json.dumps([{"history": history} for history in ["2 0 1", *bad]])
    match("openspiel:kuhn_poker bot.py bot.py --games 1 --keep-logs", "ask", GUESSES=guesses)
    [log] = Path("ask").glob("logs/*/seat2.stderr")
    good, *refused = json_lines(log)
    assert good["legal"] == ["Pass", "Bet"] and len(refused) == len(bad)
    assert all("history" in answer["refused"] for answer in refused), refused


def test_a_run_continues_only_under_the_same_openspiel() -> None:
    Path("event.toml").write_text(
        'game = "openspiel:nim"\n' + '[[engine]]\nrun = "builtin:random"\n' * 2
    )
    arbiter("tournament event.toml --out event")
    arbiter("tournament event.toml --out event")
    Path("newer").mkdir()
    Path("newer/sitecustomize.py").write_text("import pyspiel; pyspiel.__version__ = '9'")
    assert "OpenSpiel's version" in arbiter(
        "tournament event.toml --out event", 2, PYTHONPATH="newer"
    )
    assert "--rules openspiel:nim" in arbiter("verify event", 2)


def test_the_printed_command_reproduces_a_fault() -> None:
    text = arbiter("match openspiel:pig 'python3 bot.py bad' builtin:random --games 1 --out bad")
    for printed in (text, arbiter("replay bad --game 1 --rules openspiel:pig")):
        [command, *_] = re.findall(r"\S*arbiter (replay .*)", printed)
        assert "--rules openspiel:pig" in command
        assert "played an illegal move" in arbiter(command)


def test_random_play_at_kuhn_poker_gives_the_first_seat_an_eighth() -> None:
    records = match(f"openspiel:kuhn_poker {RANDOMS} --games 6000", "mean")
    scores = [record["scores"]["player0"] for record in records]
    mean, error = statistics.mean(scores), statistics.stdev(scores) / len(scores) ** 0.5
    print(f"the mean is {mean:.3f}, with a standard error of {error:.3f}")
    assert abs(mean - 1 / 8) < 4 * error < 1 / 8


def test_every_game_passes_but_those_that_the_manual_lists() -> None:
    names = [kind.short_name for kind in pyspiel.registered_games() if kind.default_loadable]
    names = [name for name in names if pyspiel.load_game(name).num_players() == 2]
    exceptions = DOCS.read_text().partition("## What does not play")[2]
    promised = [name for name in names if f"| `{name}`" not in exceptions]
    assert len(names) == 86 and len(promised) >= 80
    assert failures(promised) == []


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("bot.py").write_text(BOT)
        if sys.argv[2:]:
            sys.exit(bool(failures(sys.argv[2:])))
        for name, test in list(globals().items()):
            if name.startswith("test_"):
                print(name, flush=True)
                test()


if __name__ == "__main__":
    main()
