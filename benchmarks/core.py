"""The empty tic-tac-toe board: our searches, which record everything, against peers that do not.

Also a recording's memory, and the time to rebuild a step. Exits with 1 if a target is missed.
Usage: uv run --group benchmark python -m benchmarks.core
"""

import random
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from statistics import median

import pyspiel
from aima3 import games as aima
from easyAI import AI_Player, Negamax
from easyAI.games import TicTacToe as EasyTicTacToe
from open_spiel.python.algorithms import minimax as spiel

from ttt_teach import TicTacToe, Trace, alphabeta, minimax
from ttt_teach.games.tictactoe import rule_tables

Run = Callable[[], object]


def _easyai() -> object:
    return Negamax(9)(EasyTicTacToe([AI_Player(None), AI_Player(None)]))


def _aima(search: Callable[..., object]) -> Run:
    return lambda: search(aima.TicTacToe().initial, aima.TicTacToe())


_SPIEL = pyspiel.load_game("tic_tac_toe")
# For each search: rounds, ours, then each peer with how many times as fast we must be.
RACES: dict[str, tuple[int, Run, dict[str, tuple[Run, float]]]] = {
    "alpha-beta": (
        21,
        lambda: alphabeta(TicTacToe()),
        {
            "OpenSpiel": (lambda: spiel.alpha_beta_search(_SPIEL), 1.5),
            "aima3": (_aima(aima.alphabeta_search), 3),
            "easyAI": (_easyai, 6),
        },
    ),
    "minimax": (
        5,
        lambda: minimax(TicTacToe()),
        {
            "OpenSpiel": (
                lambda: spiel.expectiminimax(_SPIEL.new_initial_state(), 9, None, 0),
                1.5,
            ),
            "aima3": (_aima(aima.minimax_decision), 3),
        },
    ),
}


def report(what: str, figure: str, target: str, is_met: bool) -> bool:
    print(f"{what:44}{figure:>28}   target {target}{'' if is_met else '   MISSED'}")
    return is_met


def _seconds(run: Run) -> float:
    began = time.process_time()
    run()
    return time.process_time() - began


def _cold(run: Run) -> None:
    rule_tables.cache_clear()
    run()


def speed() -> list[bool]:
    met = []
    for search, (rounds, ours, peers) in RACES.items():
        runs = {"cold": partial(_cold, ours), "ours": ours} | {
            name: run for name, (run, _) in peers.items()
        }
        timings = [{name: _seconds(run) for name, run in runs.items()} for _ in range(rounds)]
        ms = {name: 1000 * median(timing[name] for timing in timings) for name in runs}
        for name, (_, target) in peers.items():
            ratio = median(timing[name] / timing["ours"] for timing in timings)
            figure = f"{ms[name]:.0f} / {ms['ours']:.0f} ms = {ratio:.1f}x"
            met.append(report(f"{search}: {name} / ours", figure, f"{target}x", ratio >= target))
        print(f"{search}: ours, with its table of legal moves still empty: {ms['cold']:.0f} ms")
    return met


def memory() -> list[bool]:
    met = []
    for board in "XO.. .... ...X", "X... .... ...O":
        game = TicTacToe(board, rows=3, columns=4, k=4)
        tracemalloc.start()
        nodes = minimax(game, max_nodes=20_000_000).nodes
        each = tracemalloc.get_traced_memory()[1] / nodes
        tracemalloc.stop()
        met.append(report(f"peak bytes a node, {nodes:,} nodes", f"{each:.1f}", "16", each <= 16))
    return met


def _sentence(trace: Trace, step: int) -> str:
    return trace[step].text


def rebuilding() -> list[bool]:
    met, dice = [], random.Random(0)
    for trace in minimax(TicTacToe()), alphabeta(TicTacToe()):
        steps = [dice.randrange(len(trace)) for _ in range(5000)]
        # The best of three passes, so that a pause of the machine is not blamed on a step.
        passes = [[_seconds(partial(_sentence, trace, step)) for step in steps] for _ in range(3)]
        ms = [1000 * min(times) for times in zip(*passes, strict=True)]
        figure = f"median {median(ms):.2f}, worst {max(ms):.2f} ms"
        what = f"a random step's sentence, {trace.nodes:,} nodes"
        met.append(report(what, figure, "1 ms", max(ms) < 1))
    return met


if __name__ == "__main__":
    sys.exit(not all(speed() + rebuilding() + memory()))
