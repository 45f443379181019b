"""The tree that Monte Carlo search grows, and the formula that steers it."""

from __future__ import annotations

from array import array
from decimal import Context
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

from ttt_teach.games.protocol import MAX, Action, Game, Player, State, Value

_DIGITS = Context(prec=20)


class Node:
    """`visits` and `total` are those of the whole search. A step gives them as they stood then."""

    __slots__ = (
        "actions",
        "born",
        "children",
        "parent",
        "player",
        "rank",
        "state",
        "total",
        "visits",
    )

    def __init__(
        self, game: Game, state: State, parent: Node | None = None, rank: int = 0, born: int = -1
    ) -> None:
        self.state, self.parent = state, parent
        self.rank = rank  # Its move's place in the parent's `actions`.
        self.born = born  # The simulation that added it, from 0.
        self.player: Player | None = None if game.is_terminal(state) else game.to_move(state)
        self.actions = game.actions(state) if self.player else ()
        self.children: dict[int, Node] = {}  # By rank.
        self.visits = 0
        self.total: Value = 0  # From MAX's side, and exact.

    @property
    def action(self) -> Action:
        return self.parent.actions[self.rank] if self.parent else None

    def is_expanded(self) -> bool:
        return len(self.children) == len(self.actions)

    def untried(self) -> list[int]:
        """The ranks of the moves that are not in the tree."""
        return [rank for rank in range(len(self.actions)) if rank not in self.children]

    @property
    def path(self) -> list[Node]:
        """The nodes from the root down to this one."""
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]


class Ucb(NamedTuple):
    """The two parts of a move's score. Selection takes the highest sum."""

    reward: float  # The mean for the chooser: 0 is the worst score yet seen, 1 the best.
    bonus: float  # For having been tried little.

    @classmethod
    def of(
        cls,
        player: Player | None,
        total: Value,
        visits: int,
        parent_visits: int,
        span: tuple[Value, Value],
        exploration: float,
    ) -> Ucb:
        low, high = span
        gain = total - visits * low if player == MAX else visits * high - total
        reward = float(gain / (visits * (high - low))) if high > low else 0.5
        return cls(reward, exploration * sqrt(_ln(parent_visits) / visits))

    @property
    def score(self) -> float:
        return self.reward + self.bonus


@lru_cache(maxsize=16_384)
def _ln(count: int) -> float:
    # math.log may differ in its last bit between machines, which could change a choice.
    return float(_DIGITS.ln(count))


class Log:
    """A row a simulation: where it left the tree, its random moves, and its score."""

    def __init__(self) -> None:
        self.ends: list[Node] = []
        self.scores: list[Value] = []
        self.moves: list[Action] = []  # Every playout's, end to end.
        self.starts = array("Q", [0])

    def close(self, end: Node, score: Value) -> None:
        self.ends.append(end)
        self.scores.append(score)
        self.starts.append(len(self.moves))

    def playout(self, simulation: int) -> list[Action]:
        return self.moves[self.starts[simulation] : self.starts[simulation + 1]]
