"""Alpha-beta with a transposition table: what one visit proved, the next need not search."""

import operator
from array import array
from bisect import bisect_left
from collections.abc import Callable
from math import inf, isclose
from typing import Any, TypeAlias

from ttt_teach.errors import InputError, brief
from ttt_teach.games.protocol import MAX, Game, State, Value
from ttt_teach.games.wrappers import Wrapper, drops_moves, unwrapped
from ttt_teach.notation import number
from ttt_teach.search.alphabeta import AlphaBeta, window_bound
from ttt_teach.trace import sentences
from ttt_teach.trace.recording import SearchSetup, count_between
from ttt_teach.trace.replay import Bound, Step, Visit
from ttt_teach.trace.trace import Trace

Entry: TypeAlias = tuple[Value, Value]  # The least and the most that a position is worth.
_NOTHING_KNOWN: Entry = (-inf, inf)


class _Table:
    def __init__(self, setup: SearchSetup, prune_on_tie: bool, fail_hard: bool) -> None:
        self._recording = setup.recording
        self._edge_is_bound, self._fail_hard = prune_on_tie or fail_hard, fail_hard
        self.entries: dict[State, Entry] = {}
        self.hits: list[Entry] = []  # What each hit found, in the order of `hit_rows`.
        self.bound_rows = array("I")  # The hits that found only bounds.

    def look_up(self, key: State) -> Entry:
        return self.entries.get(key, _NOTHING_KNOWN)

    def hit(self, low: Value, high: Value, window: tuple[Value, Value]) -> Value:
        """Notes that an entry settles the current node, and gives the end of it that does."""
        row = len(self._recording.values)
        self._recording.hit_rows.append(row)
        self.hits.append((low, high))
        if low != high:
            self.bound_rows.append(row)
        value = high if high <= window[0] else low
        return self._recording.clamp(value, *window) if self._fail_hard else value

    def store(self, key: State, value: Value, window: tuple[Value, Value]) -> Value:
        low, high = self.look_up(key)
        bound = window_bound(value, *window, self._edge_is_bound)
        if bound in (Bound.EXACT, Bound.AT_LEAST):
            low = max(low, value)
        if bound in (Bound.EXACT, Bound.AT_MOST):
            high = min(high, value)
        self.entries[key] = low, high
        return value


def run_with_table(
    setup: SearchSetup, prune_on_tie: bool, fail_hard: bool, *, symmetry: bool
) -> Trace:
    # Under a depth limit a state includes the plies left, so estimates of two depths never mix.
    game, start = setup.as_searched()
    key_of = _symmetric_key(setup) if symmetry else lambda state: state
    if symmetry and setup.depth is not None:
        game = _SymmetricScores(game, key_of)
    table = _Table(setup, prune_on_tie, fail_hard)
    skip, clamp = setup.recording.skip, setup.recording.clamp
    closed = operator.ge if prune_on_tie else operator.gt

    @setup.recording.visits_with_window
    def search(state: State, alpha: Value, beta: Value) -> Value:
        if game.is_terminal(state):
            return game.utility(state)
        key, window = key_of(state), (alpha, beta)
        low, high = table.look_up(key)
        outside = closed(low, beta) or closed(alpha, high)
        if low == high or outside:
            return table.hit(low, high, window)
        is_max = game.to_move(state) == MAX
        best = -inf if is_max else inf
        moves = iter(game.actions(state))
        for move in moves:
            child = game.result(state, move)
            value = search(child, alpha, beta)
            if is_max:
                best = max(best, value)
                alpha = max(alpha, best)
            else:
                best = min(best, value)
                beta = min(beta, best)
            if closed(alpha, beta):
                skip(moves)
                break
        if fail_hard:
            best = clamp(best, *window)
        # Outside the window, best is kept as a bound.
        return table.store(key, best, window)

    search(start, -inf, inf)
    table.entries.clear()  # The trace needs only the hits.
    return Trace(setup, AlphaBetaWithTable(search, prune_on_tie, fail_hard, table, symmetry))


def _symmetric_key(setup: SearchSetup) -> Callable[[State], State]:
    canonical: Callable[[State], State] | None = getattr(setup.game, "canonical", None)
    if canonical is None:
        raise InputError(
            "symmetry=True needs the game's canonical(state), which gives one state for all of "
            f"its symmetric twins. {type(unwrapped(setup.game)).__name__} has none."
        )
    if drops_moves(setup.game):
        raise InputError(
            "symmetry=True cannot be used with a beam, which may keep different moves in two "
            "symmetric positions. Use table=True alone."
        )
    if setup.depth is None:
        return canonical
    return lambda state: (canonical(state[0]), state[1])


class _SymmetricScores(Wrapper):
    """Around a depth-limited game. Refuses an evaluation that is caught telling twins apart."""

    def __init__(self, game: Game, key_of: Callable[[State], State]) -> None:
        super().__init__(game)
        self._key_of = key_of
        self._scores: dict[State, Value] = {}

    def utility(self, state: State) -> Value:
        score = self.game.utility(state)
        earlier = self._scores.setdefault(self._key_of(state), score)
        if not isclose(score, earlier, abs_tol=1e-12):  # Sums may be rounded in another order.
            raise InputError(
                f"symmetry=True needs equal scores for symmetric positions, but {brief(state[0])} "
                f"gets {number(score)} and its twin {number(earlier)}. Use table=True alone."
            )
        return score


class AlphaBetaWithTable(AlphaBeta):
    def __init__(
        self,
        search: Callable[..., Any],
        prune_on_tie: bool,
        fail_hard: bool,
        table: _Table,
        symmetry: bool,
    ) -> None:
        super().__init__(search, prune_on_tie, fail_hard)
        self._table, self.symmetry = table, symmetry
        self.conventions = (*self.conventions, "table with symmetry" if symmetry else "table")

    def entry(self, hit: Visit) -> Entry:
        """What the table held when `hit` asked."""
        return self._table.hits[bisect_left(hit.recording.hit_rows, hit.row)]

    def bound(self, visit: Visit) -> Bound:
        if visit.is_table_hit:
            low, high = self.entry(visit)
            if low == high == visit.value:
                return Bound.EXACT
            return Bound.AT_LEAST if visit.value <= low else Bound.AT_MOST
        if count_between(self._table.bound_rows, visit.first_row, visit.row):
            return self._by_window(visit)
        return super().bound(visit)

    def _line_start(self, step: Step) -> str:
        if step.visit.is_table_hit:
            return "return table.hit"
        if step.kind == "return":
            return "return table.store"
        start = super()._line_start(step)
        return f"best = {step.visit.player}(" if start in ("if value", "best = value") else start

    def sentence(self, step: Step) -> str:
        visit = step.visit
        if visit.is_table_hit:
            return self._hit(visit)
        text = super().sentence(step)
        if step.kind != "return" or not visit.parent:
            return text
        kept = self._by_window(visit)
        if kept is Bound.UNKNOWN:
            return f"{text} The table learns nothing."
        if kept is not visit.bound:
            worth = sentences.worth(visit.value, kept)
            return f"{text} The table goes by the window, and learns only that it is {worth}."
        return f"{text} The table keeps it {'as exact' if kept is Bound.EXACT else 'as a bound'}."

    def _hit(self, visit: Visit) -> str:
        (low, high), (alpha, beta) = self.entry(visit), visit.window
        if low == high:
            found, known = low, f"exactly {number(low)}"
        elif high <= alpha:
            found, known = high, f"at most {number(high)}, no more than α = {number(alpha)}"
        else:
            found, known = low, f"at least {number(low)}, no less than β = {number(beta)}"
        twin = ", or a symmetric one," if self.symmetry else ""
        clamped = "" if found == visit.value else f" Clamped, it returns {number(visit.value)}."
        return (
            f"{sentences.arrival(visit)}. Table hit: this position{twin} was searched before and "
            f"is worth {known}, so it is not searched again.{clamped}"
        )
