"""One node of a recorded search, rebuilt from its row and its parent."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ttt_teach.games.chance import probabilities_of
from ttt_teach.games.checked import own_rules
from ttt_teach.games.protocol import CHANCE, MAX, Action, Player, State, Value
from ttt_teach.games.wrappers import drops_moves
from ttt_teach.notation import number
from ttt_teach.search.recording import count_between

if TYPE_CHECKING:
    from ttt_teach.search.method import Method
    from ttt_teach.search.problem import Problem


class Bound(Enum):
    """What a returned number says about a node's true value."""

    EXACT = "{}"
    AT_MOST = "≤{}"
    AT_LEAST = "≥{}"
    # Fail-hard with α = β returns that number whatever lies below.
    UNKNOWN = "({})"
    UNSEEN = "?"  # A learner's code gave no number, and read too little to suggest one.

    def label(self, value: Value) -> str:
        return self.value.format(number(value))


class Progress(NamedTuple):
    """A node's variables after some of its children have answered."""

    best: Value  # At a chance node, the weighted sum so far.
    best_rank: int | None  # The first child that gave `best`.
    alpha: Value
    beta: Value


class Visit:
    """Children are numbered by `rank`: their place in search order, from 0."""

    def __init__(
        self, problem: Problem, method: Method, parent: Visit | None = None, rank: int = 0
    ) -> None:
        self.problem, self.method, self.parent, self.rank = problem, method, parent, rank
        self.game, self.recording = problem.game, problem.recording
        self.row: int = parent.child_rows[rank] if parent else len(self.recording.values) - 1
        self.depth: int = parent.depth + 1 if parent else 0
        self.action: Action = parent.actions[rank] if parent else None
        self.state: State = self.game.result(parent.state, self.action) if parent else problem.state
        self.first_row = self.recording.first_row(self.row)
        self._latest_child: Visit | None = None

    def child(self, rank: int) -> Visit:
        # One child is kept: neighbouring steps share their path, and memory stays flat.
        child = self._latest_child
        if child is None or child.rank != rank:
            child = self._latest_child = Visit(self.problem, self.method, self, rank)
        return child

    @property
    def children(self) -> list[Visit]:
        """The children that were entered."""
        return [self.child(rank) for rank in range(len(self.child_rows))]

    def walk(self) -> Iterator[Visit]:
        """This subtree's visits, in the order that they finish."""
        for rank in range(len(self.child_rows)):
            yield from self.child(rank).walk()
        yield self

    def leaf_states(self) -> Iterator[State]:
        """Where this subtree's search stopped, in order. Far quicker than a Visit for each."""
        if self.is_leaf:
            yield self.state
        for rank, row in enumerate(self.child_rows):
            before = self.child_rows[rank - 1] if rank else self.first_row - 1
            if row == before + 1:
                yield self.game.result(self.state, self.actions[rank])
            else:
                yield from self.child(rank).leaf_states()

    @property
    def path(self) -> list[Visit]:
        """The visits from the root down to this one."""
        visits = [self]
        while parent := visits[-1].parent:
            visits.append(parent)
        return visits[::-1]

    @cached_property
    def child_rows(self) -> list[int]:
        return self.recording.child_rows(self.row)

    @cached_property
    def actions(self) -> Sequence[Action]:
        """Every move in search order, skipped ones last."""
        return () if self.is_leaf else self.method.actions(self)

    @cached_property
    def probabilities(self) -> Sequence[Fraction]:
        """At a chance node, one for each of `actions`. Otherwise empty."""
        is_chance = not self.is_leaf and self.player == CHANCE
        return probabilities_of(self.game, self.state) if is_chance else ()

    @property
    def skipped(self) -> Sequence[Action]:
        return self.actions[len(self.child_rows) :]

    @property
    def dropped(self) -> int:
        """How many legal moves a beam left out of `actions`."""
        if self.is_leaf or not drops_moves(self.game):
            return 0
        return len(own_rules(self.game).actions(self.state)) - len(self.actions)

    @property
    def is_leaf(self) -> bool:
        return self.first_row == self.row

    @property
    def is_table_hit(self) -> bool:
        """Whether a transposition table, not the end of the game, made this a leaf."""
        return count_between(self.recording.hit_rows, self.row, self.row) > 0

    @property
    def is_estimate(self) -> bool:
        """Whether the depth limit, not the end of the game, made this a leaf."""
        return self.depth == self.problem.depth and not self.game.is_terminal(self.state)

    @cached_property
    def player(self) -> Player:
        return self.game.to_move(self.state)

    @property
    def value(self) -> Value:
        """What the node returned, from MAX's side. `bound` says what that means."""
        return self.recording.values[self.row]

    @cached_property
    def bound(self) -> Bound:
        return self.method.bound(self)

    @property
    def label(self) -> str:
        return self.bound.label(self.value)

    @property
    def nodes(self) -> int:
        return self.row - self.first_row + 1

    @property
    def cutoffs(self) -> int:
        return count_between(self.recording.cut_rows, self.first_row, self.row)

    @cached_property
    def window(self) -> tuple[Value, Value]:
        """α and β on entry."""
        if not self.parent:
            return self.method.root_window
        if "window" not in vars(self.parent):
            # From the top down: asking upwards would pass Python's recursion limit in a deep tree.
            for ancestor in self.parent.path:
                _ = ancestor.window
        return self.method.window(self)

    @cached_property
    def progress(self) -> list[Progress]:
        """The variables on entry, then after each child."""
        return self.method.progress(self)

    @property
    def best_child(self) -> Visit | None:
        """The first child to give the best value."""
        rank = None if self.is_leaf or self.player == CHANCE else self.progress[-1].best_rank
        return None if rank is None else self.child(rank)

    @property
    def cut_by(self) -> Visit | None:
        """The ancestor that set the bound which this node's value ran into, if one did."""
        side = 1 if self.player == MAX else 0
        for visit in reversed(self.path):
            if visit.parent and visit.window[side] != visit.parent.window[side]:
                return visit.parent
        return None

    @cached_property
    def first_step(self) -> int:
        # Each ancestor has spent one step, on its own entry.
        return self.recording.steps_before(self.first_row) + self.depth

    @cached_property
    def last_step(self) -> int:
        """The step at which it returns. Its parent takes the value in the next."""
        return self.recording.steps_before(self.row + 1) + self.depth - 2
