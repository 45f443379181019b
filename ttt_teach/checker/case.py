"""One position to search, and its true answers."""

from abc import ABC, abstractmethod
from functools import cache, cached_property
from typing import Any
from zlib import crc32

from ttt_teach.games.protocol import MAX, Player, Value
from ttt_teach.games.tictactoe import TicTacToe
from ttt_teach.games.tree import Node, Tree

RULES = TicTacToe()


class Case(ABC):
    """States and actions are those of `game`. `ply` counts moves from `start`."""

    game: Tree | TicTacToe
    start: int
    height: int  # Plies to the deepest end of the game.
    limit: int | None = None  # A depth limit below `height`.
    size: tuple[int, ...]  # Orders cases from the simplest.
    _values: dict[int, Value]

    @property
    def maximising(self) -> bool:
        return self.game.to_move(self.start) == MAX

    @property
    def shown(self) -> Tree | TicTacToe:
        """A game that starts at this case."""
        return self.game

    @abstractmethod
    def position(self, state: int, ply: int) -> str:
        """The same text for the same position, by whatever route."""

    def is_leaf(self, state: int, ply: int) -> bool:
        return ply == self.limit or self.game.is_terminal(state)

    def score(self, state: int) -> Value:
        """The utility, or an unfinished position's estimate."""
        return self.game.utility(state)

    def value(self, state: int, ply: int = 0) -> Value:
        if state not in self._values:
            if self.is_leaf(state, ply):
                return self.score(state)
            children = (self.game.result(state, action) for action in self.game.actions(state))
            best = max if self.game.to_move(state) == MAX else min
            self._values[state] = best(self.value(child, ply + 1) for child in children)
        return self._values[state]

    def value_after(self, action: int) -> Value:
        return self.value(self.game.result(self.start, action), 1)

    @property
    def best_moves(self) -> list[int]:
        best = self.value(self.start)
        return [move for move in self.game.actions(self.start) if self.value_after(move) == best]


class TreeCase(Case):
    game: Tree

    def __init__(self, nested: list[Any], root: Player = MAX, limit: int | None = None) -> None:
        self.nested, self.root, self.start, self._values = nested, root, 0, {}
        self.game = Tree(nested, root)
        self.height = self.game.depth
        if limit is not None and limit < self.height:
            self.limit = limit
            self.game = Tree.from_node(self._with_estimates(nested), root)
        self.leaves = [self.game.utility(state) for state in self.game.leaf_numbers]
        self.size = (self.limit is not None, len(self.game), root != MAX)

    @cached_property
    def subtrees(self) -> list[Any]:
        """By state."""
        found = [self.nested]
        for subtree in found:
            found += subtree if isinstance(subtree, list) else []
        return found

    def score(self, state: int) -> Value:
        return self._score(self.subtrees[state])

    def position(self, state: int, ply: int) -> str:
        return f"{self.game.to_move(state).upper()} at ply {ply}: {self.subtrees[state]}"

    def estimate(self, nested: list[Any]) -> int:
        # Arbitrary, but the same for equal subtrees, so that a learner's cache stays right.
        return crc32(repr(nested).encode()) % 19 - 9

    def _score(self, nested: Any) -> int:
        return self.estimate(nested) if isinstance(nested, list) else int(nested)

    def _with_estimates(self, nested: Any) -> Node:
        children = tuple(map(self._with_estimates, nested)) if isinstance(nested, list) else ()
        return Node(children, self._score(nested))


class EvenTreeCase(TreeCase):
    """For code that asks for no estimate, and calls an unfinished game even."""

    def estimate(self, nested: list[Any]) -> int:
        return 0


class BoardCase(Case):
    game: TicTacToe
    _values = {}  # noqa: RUF012  (Every board shares one solution.)

    def __init__(self, state: int) -> None:
        self.game, self.start = RULES, state
        self.cells = cells(state)
        self.height = self.cells.count(".")
        self.size = (2, self.height, not self.maximising)

    @property
    def shown(self) -> TicTacToe:
        return TicTacToe(self.cells)

    def position(self, state: int, ply: int) -> str:
        return cells(state)


@cache
def cells(state: int) -> str:
    return RULES.board(state).cells


@cache
def all_boards() -> list[BoardCase]:
    """The 5,478 positions of tic-tac-toe, fullest first."""
    states: list[int] = []
    level = {RULES.initial}
    while level:
        states += sorted(level)
        level = {RULES.result(state, cell) for state in level for cell in RULES.actions(state)}
    return sorted(map(BoardCase, states), key=lambda case: case.size)
