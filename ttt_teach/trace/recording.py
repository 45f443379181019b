"""What a search leaves behind: a row for each node, in the order that nodes finish.

A row holds only the value returned. The shape of the tree is kept for inner nodes alone, and
states, moves and windows are replayed on demand. That keeps a node to about 13 bytes.
"""

from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, NoReturn, TypeAlias

from ttt_teach.errors import InputError, flag, whole_number
from ttt_teach.games.checked import as_game, start_state, without_chance
from ttt_teach.games.protocol import MAX, MAX_DEPTH, Action, Game, State, Value
from ttt_teach.games.snapshot import snapshot
from ttt_teach.games.wrappers import DepthLimited, RightToLeft

MAX_NODES = 2_000_000

PlainSearch: TypeAlias = Callable[[State], Value]
WindowSearch: TypeAlias = Callable[[State, Value, Value], Value]


class SearchTooLarge(InputError):
    """A search stopped at its node or depth limit."""


class _Watched:
    """Holds a game's methods themselves, so that watching adds no step to calling them."""

    def __init__(self, game: Game) -> None:
        self.is_terminal, self.utility = game.is_terminal, game.utility
        self.to_move, self.result = game.to_move, game.result
        self.actions: Callable[[State], Iterator[Action]]


class Recording:
    def __init__(self, max_nodes: int) -> None:
        self.max_nodes = max_nodes
        self.values: list[Value] = []
        self.inner_rows = array("I")
        self.first_rows = array("I")  # Where each inner node's subtree begins.
        self.cut_rows = array("I")  # Nodes that skipped a child.
        self.clamped_rows = array("I")  # Nodes whose value fail-hard changed.
        self.hit_rows = array("I")  # Nodes that a transposition table answered.
        self._untried: list[Iterator[Any]] = []  # The moves left at each node on the path.
        self._watch_clamps: Callable[[State, int, Value], None] | None = None

    def watching(self, game: Game, *, for_clamps: bool = False) -> Any:
        """`game` for a search that prunes. The moves that a node leaves untried are its cutoff."""
        actions, note = game.actions, self._untried.append

        def watched_actions(state: State) -> Iterator[Action]:
            note(moves := iter(actions(state)))
            return moves

        def watch_clamps(state: State, first: int, value: Value) -> None:
            best = max if game.to_move(state) == MAX else min
            row = len(self.values)
            if value != best(self.values[child] for child in self._rows_between(first, row)):
                self.clamped_rows.append(row)

        self._watch_clamps = watch_clamps if for_clamps else None
        watched = _Watched(game)
        watched.actions = watched_actions
        return watched

    # These two decorators differ only in their arguments: *args would cost a third of the speed.
    def visits(self, search: PlainSearch) -> PlainSearch:
        """Decorates a recursive `search(state)` so that every call is recorded."""
        values, inner_rows, first_rows = self.values, self.inner_rows, self.first_rows
        limit, depth = self.max_nodes, 0

        def visit(state: State) -> Value:
            nonlocal depth
            first = len(values)
            if first + depth >= limit or depth > MAX_DEPTH:
                self._stop(depth)
            depth += 1
            value = search(state)
            depth -= 1
            if (row := len(values)) > first:
                inner_rows.append(row)
                first_rows.append(first)
            values.append(value)
            return value

        visit.__wrapped__ = search  # type: ignore[attr-defined]
        return visit

    def visits_with_window(self, search: WindowSearch) -> WindowSearch:
        """The same for `search(state, alpha, beta)`, of a game that is being watched."""
        values, inner_rows, first_rows = self.values, self.inner_rows, self.first_rows
        cut_rows, untried, watch_clamps = self.cut_rows, self._untried, self._watch_clamps
        limit, depth = self.max_nodes, 0

        def visit(state: State, alpha: Value, beta: Value) -> Value:
            nonlocal depth
            first = len(values)
            if first + depth >= limit or depth > MAX_DEPTH:
                self._stop(depth)
            depth += 1
            value = search(state, alpha, beta)
            depth -= 1
            if (row := len(values)) > first:
                inner_rows.append(row)
                first_rows.append(first)
                for _ in untried.pop():
                    cut_rows.append(row)
                    break
                if watch_clamps:
                    watch_clamps(state, first, value)
            values.append(value)
            return value

        visit.__wrapped__ = search  # type: ignore[attr-defined]
        return visit

    def visits_by_side(self, search: Callable[..., Value]) -> Callable[..., Value]:
        """The same for `search(state, side, ...)`, whose value times `side` is MAX's."""
        values, depth = self.values, 0

        def visit(state: State, side: int, *window: Value) -> Value:
            nonlocal depth
            first = len(values)
            if first + depth >= self.max_nodes or depth > MAX_DEPTH:
                self._stop(depth)
            depth += 1
            value = search(state, side, *window)
            depth -= 1
            if len(values) > first:
                self.inner_rows.append(len(values))
                self.first_rows.append(first)
                if list(islice(self._untried.pop(), 1)):
                    self.cut_rows.append(len(self.values))
            values.append(side * value)
            return value

        visit.__wrapped__ = search  # type: ignore[attr-defined]
        return visit

    def _stop(self, depth: int) -> NoReturn:
        if depth > MAX_DEPTH:
            raise SearchTooLarge(
                f"The search went more than {MAX_DEPTH} moves deep. Check that the game ends "
                "(is_terminal), or limit the search with depth=."
            )
        raise SearchTooLarge(too_many_nodes(self.max_nodes))

    def first_row(self, row: int) -> int:
        """Where the subtree of `row` begins. It ends at `row` itself."""
        place = bisect_left(self.inner_rows, row)
        is_inner = place < len(self.inner_rows) and self.inner_rows[place] == row
        return self.first_rows[place] if is_inner else row

    def child_rows(self, row: int) -> list[int]:
        return self._rows_between(self.first_row(row), row)

    def _rows_between(self, first: int, row: int) -> list[int]:
        rows, child = [], row - 1
        while child >= first:
            rows.append(child)
            child = self.first_row(child) - 1
        return rows[::-1]

    def leaves_before(self, row: int) -> int:
        return row - bisect_left(self.inner_rows, row) - bisect_left(self.hit_rows, row)

    def cutoffs_before(self, row: int) -> int:
        return bisect_left(self.cut_rows, row)

    def steps_before(self, row: int) -> int:
        """Steps spent on earlier rows: two a leaf, three an inner node, and one a cutoff."""
        return 2 * row + bisect_left(self.inner_rows, row) + bisect_left(self.cut_rows, row)


def too_many_nodes(max_nodes: int) -> str:
    return (
        f"The search passed max_nodes={max_nodes:,}. Start from a later position, "
        "limit it with depth=, or raise max_nodes=."
    )


def count_between(rows: Sequence[int], first: int, last: int) -> int:
    """How many of the sorted `rows` lie from `first` to `last`, both included."""
    return bisect_left(rows, last + 1) - bisect_left(rows, first)


class SearchSetup:
    """A position to search, within limits, and the recording that the search fills."""

    def __init__(
        self,
        game: object,
        state: State,
        depth: int | None,
        max_nodes: int,
        *,
        right_to_left: bool = False,
    ) -> None:
        right_to_left = flag("right_to_left", right_to_left)
        rules = snapshot(as_game(game))
        self.game: Game = RightToLeft(rules) if right_to_left else rules
        self.state = start_state(self.game, state)
        self.depth = None if depth is None else whole_number("depth", depth, 0, MAX_DEPTH)
        self.right_to_left = right_to_left
        self.recording = Recording(whole_number("max_nodes", max_nodes, 1))

    def as_searched(self, *, chance: bool = False) -> tuple[Game, State]:
        """The game and the state to hand to a search, which may or may not know `chance`."""
        game = self.game if chance else without_chance(self.game)
        if self.depth is None:
            return game, self.state
        limited = DepthLimited(game, self.state, self.depth)
        return limited, limited.initial
