"""Iterative deepening against OpenSpiel's alpha-beta and easyAI's negamax with its table.

    python benchmarks/deep_search.py [--quick]

All deepen one ply at a time, score alike and take turns in one process. Times are CPU time, cut
off by a timer that needs Linux or macOS. Exits with 1 when a target is missed or an answer is
wrong. The midgame positions are read from the folder that the tests use (TTT_TEACH_CASES).
"""

import argparse
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import median
from time import process_time

import deep_search_peers as peers

from ttt_teach.games.connect_four import ConnectFour
from ttt_teach.games.rabbit import RabbitAndWolves
from ttt_teach.search.deepening import iterative_deepening

CASES = Path(os.environ.get("TTT_TEACH_CASES") or Path(__file__).parents[2] / "shared" / "cases")
OURS, OURS_EVALUATING = "ttt-teach", "ttt-teach, own evaluation"
ENTRANTS = {
    OURS: peers.ours,
    "OpenSpiel": peers.open_spiel,
    "easyAI": peers.easy_ai,
    OURS_EVALUATING: partial(peers.ours, blind=False),
}
PLIES_AHEAD = {"OpenSpiel": 4, "easyAI": 6}
FOUR_BY_FOUR_SPEEDUP = 5
SECONDS = 2.0

Position = tuple[str, int]  # The columns played, and the true value for the first player.


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)


def values_in(seconds: float, entrant: Callable[..., None], moves: str) -> dict[int, float]:
    """The value at each depth that `entrant` finishes."""
    values: dict[int, float] = {}
    with cpu_limit(seconds):
        entrant(moves, values.__setitem__)
    return values


def timed(job: Callable[[], float]) -> tuple[float, float]:
    began = process_time()
    return job(), process_time() - began


def verdict(met: bool, claim: str) -> bool:
    print(f"  {'met' if met else 'MISSED'}: {claim}")
    return met


def empty_board(rounds: int) -> bool:
    print(f"Connect Four, empty board: plies finished in {SECONDS:g} s, median of {rounds}")
    runs = [
        {name: len(values_in(SECONDS, entrant, "")) for name, entrant in ENTRANTS.items()}
        for _ in range(rounds)
    ]
    depths = {name: median(run[name] for run in runs) for name in ENTRANTS}
    for name, depth in depths.items():
        print(f"  {name:26} {depth:g}")
    verdicts = []
    for peer, target in PLIES_AHEAD.items():
        lead = depths[OURS] - depths[peer]
        verdicts.append(verdict(lead >= target, f"{lead:g} deeper than {peer} (target {target})"))
        print(f"  with the evaluation that users get: {depths[OURS_EVALUATING] - depths[peer]:g}")
    return all(verdicts)


def four_by_four(rounds: int) -> bool:
    print(f"Four in a row on 4x4: seconds to solve, median of {rounds}")
    jobs = {
        OURS: peers.our_four_by_four,
        "easyAI": peers.easy_ai_four_by_four,
        OURS_EVALUATING: partial(peers.our_four_by_four, blind=False),
    }
    runs = [{name: timed(job) for name, job in jobs.items()} for _ in range(rounds)]
    seconds = {name: median(run[name][1] for run in runs) for name in jobs}
    for name, taken in seconds.items():
        print(f"  {name:26} {taken:.2f}")
    drawn = verdict(all(value == 0 for run in runs for value, _ in run.values()), "all find a draw")
    ratio = seconds["easyAI"] / seconds[OURS]
    claim = f"{ratio:.1f} times as fast as easyAI (target {FOUR_BY_FOUR_SPEEDUP})"
    return verdict(ratio >= FOUR_BY_FOUR_SPEEDUP, claim) and drawn


def midgame_positions() -> list[Position]:
    lines = (CASES / "connect_four_midgame.txt").read_text().splitlines()
    return [
        (moves, ((int(score) > 0) - (int(score) < 0)) * (-1) ** len(moves))
        for moves, score in map(str.split, lines)
    ]


def midgame_race(positions: list[Position]) -> bool:
    """Solved positions say nothing of depth, so depths come from the same games after 8 moves."""
    print(f"Connect Four, {len(positions)} midgame positions, {SECONDS:g} s each")
    solved = dict.fromkeys(ENTRANTS, 0)
    depths: dict[str, list[int]] = {name: [] for name in ENTRANTS}
    agree = True
    for moves, truth in positions:
        for name, entrant in ENTRANTS.items():
            values = values_in(SECONDS, entrant, moves)
            value = values[len(values)]
            if abs(value) == 1 or len(moves) + len(values) == 42:
                solved[name] += 1
                agree &= value == truth
        early = {name: values_in(SECONDS, entrant, moves[:8]) for name, entrant in ENTRANTS.items()}
        for depth in range(1, min(map(len, early.values())) + 1):
            agree &= len({early[name][depth] for name in (OURS, *PLIES_AHEAD)}) == 1
        if all(abs(values[len(values)]) < 1 for values in early.values()):
            for name, values in early.items():
                depths[name].append(len(values))
    for name, reached in depths.items():
        plies = f"{median(reached):g} plies, median of {len(reached)}" if reached else "all decided"
        print(f"  {name:26} solved {solved[name]:3}; after 8 moves: {plies}")
    return verdict(agree, "values agree with the published ones, and with each other at each depth")


def midgame_solved(positions: list[Position]) -> bool:
    print(f"Connect Four, all {len(positions)} midgame positions, {SECONDS:g} s each")
    solved, right, slowest = 0, True, 0.0
    for moves, truth in positions:
        began = process_time()
        with cpu_limit(SECONDS):
            found = iterative_deepening(ConnectFour(moves))
            solved += found.exact
            right &= not found.exact or found.value == truth
        slowest = max(slowest, process_time() - began)
    print(f"  solved {solved}; the slowest took {slowest:.2f} s")
    return verdict(right, "every solved value is the published one")


def wolves_win(starts: list[str]) -> bool:
    print("Rabbit and Wolves, solved from the start")
    verdicts = []
    for start in starts:
        began = process_time()
        found = iterative_deepening(RabbitAndWolves(start))
        cost = f"{found.depth} plies, {found.nodes:,} nodes, {process_time() - began:.1f} s"
        won = found.exact and found.value == -1
        verdicts.append(verdict(won, f"the wolves win against a rabbit on {start} ({cost})"))
    return all(verdicts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="one round, and fewer positions")
    quick = parser.parse_args().quick
    verdicts = [empty_board(1 if quick else 5), four_by_four(1 if quick else 3)]
    try:
        positions = midgame_positions()
    except FileNotFoundError:
        print("Midgame positions skipped: set TTT_TEACH_CASES to their folder.")
    else:
        verdicts += [midgame_race(positions[: 2 if quick else 20]), midgame_solved(positions)]
    if not quick:
        verdicts.append(wolves_win(["a1", "c1", "e1", "g1"]))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
