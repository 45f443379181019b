"""Alpha-beta: minimax that skips whatever cannot change the decision."""

import operator
from collections.abc import Callable
from math import inf
from typing import Any

from ttt_teach.errors import flag
from ttt_teach.games.protocol import MAX, State, Value
from ttt_teach.trace.recording import MAX_NODES, SearchSetup, count_between
from ttt_teach.trace.replay import Bound, Replay, Step, Visit
from ttt_teach.trace.trace import Trace


def alphabeta(
    game: object,
    *,
    state: State = None,
    prune_on_tie: bool = True,
    fail_hard: bool = False,
    right_to_left: bool = False,
    table: bool = False,
    symmetry: bool = False,
    depth: int | None = None,
    max_nodes: int = MAX_NODES,
) -> Trace:
    """Search like `minimax`, with pruning.

    `prune_on_tie=False` cuts only when α > β. `fail_hard=True` clamps what an inner node returns
    into the window that it was called with. `right_to_left=True` tries the last move first.
    `table=True` remembers positions. `symmetry=True` does too, and lets symmetric ones share.
    """
    backwards = flag("right_to_left", right_to_left)
    setup = SearchSetup(game, state, depth, max_nodes, right_to_left=backwards)
    rules = flag("prune_on_tie", prune_on_tie), flag("fail_hard", fail_hard)
    if flag("table", table) | flag("symmetry", symmetry):
        from ttt_teach.search.table import run_with_table  # It builds on this module.

        return run_with_table(setup, *rules, symmetry=bool(symmetry))
    return _run(setup, *rules)


def _run(setup: SearchSetup, prune_on_tie: bool, fail_hard: bool) -> Trace:
    game, start = setup.as_searched()
    skip, clamp = setup.recording.skip, setup.recording.clamp
    closed = operator.ge if prune_on_tie else operator.gt

    @setup.recording.visits_with_window
    def search(state: State, alpha: Value, beta: Value) -> Value:
        if game.is_terminal(state):
            return game.utility(state)
        window = alpha, beta
        moves = iter(game.actions(state))
        if game.to_move(state) == MAX:
            best = -inf
            for move in moves:
                child = game.result(state, move)
                value = search(child, alpha, beta)
                if value > best:
                    best = value
                if best > alpha:
                    alpha = best
                if closed(alpha, beta):
                    skip(moves)
                    break
        else:
            best = inf
            for move in moves:
                child = game.result(state, move)
                value = search(child, alpha, beta)
                if value < best:
                    best = value
                if best < beta:
                    beta = best
                if closed(alpha, beta):
                    skip(moves)
                    break
        if fail_hard:
            return clamp(best, *window)
        return best

    search(start, -inf, inf)
    return Trace(setup, AlphaBeta(search, prune_on_tie, fail_hard))


class AlphaBeta(Replay):
    name = "Alpha-beta"
    has_window = True

    def __init__(self, search: Callable[..., Any], prune_on_tie: bool, fail_hard: bool) -> None:
        super().__init__(search)
        self.prune_on_tie, self.fail_hard = prune_on_tie, fail_hard
        self.conventions = (
            f"prunes when α {'≥' if prune_on_tie else '>'} β",
            "fail-hard" if fail_hard else "fail-soft",
        )

    def _line_start(self, step: Step) -> str:
        clamps = self.fail_hard and step.kind == "return"
        return "return clamp" if clamps else super()._line_start(step)

    def bound(self, visit: Visit) -> Bound:
        clamps = count_between(visit.recording.clamped_rows, visit.first_row, visit.row)
        return self._by_window(visit) if visit.cutoffs or clamps else Bound.EXACT

    def _by_window(self, visit: Visit) -> Bound:
        return window_bound(visit.value, *visit.window, self.prune_on_tie or self.fail_hard)


def window_bound(value: Value, alpha: Value, beta: Value, edge_is_bound: bool) -> Bound:
    """What a returned value means, going by its window alone."""
    if edge_is_bound:
        low, high = value <= alpha, value >= beta
    else:  # Ties are searched through, so a value on the window's edge is exact.
        low, high = value < alpha, value > beta
    if low and high:
        return Bound.UNKNOWN
    if low and value != -inf:
        return Bound.AT_MOST
    return Bound.AT_LEAST if high and value != inf else Bound.EXACT
