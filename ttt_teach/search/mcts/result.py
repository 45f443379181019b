"""A finished Monte Carlo search, and the tree as it stood at any of its steps."""

from __future__ import annotations

import operator
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple, TypeAlias, overload

from ttt_teach.games.chance import exact
from ttt_teach.games.protocol import CHANCE, MAX, MIN, Action, Game, State, Value
from ttt_teach.notation import counted
from ttt_teach.search.mcts.sentences import rounded, sentence
from ttt_teach.search.mcts.tree import Log, Node, Ucb

Phase: TypeAlias = Literal["select", "expand", "simulate", "back up"]
PHASES: tuple[Phase, ...] = ("select", "expand", "simulate", "back up")


class MoveStatistics(NamedTuple):
    action: Action
    visits: int
    mean: float | None  # From MAX's side. None for a move never tried.


class MonteCarlo(Sequence["MonteCarloStep"]):
    """The answer, and four steps for each simulation, rebuilt on demand."""

    def __init__(self, game: Game, root: Node, log: Log, seed: int, exploration: float) -> None:
        self.game, self.root, self.log = game, root, log
        self.seed, self.exploration, self.simulations = seed, exploration, root.visits
        last = self[-1]
        self.moves, self.best_move = last.moves, last.best_move
        self.mean = float(root.total / root.visits)

    def figures(self, node: Node, finished: int) -> tuple[int, Value]:
        """A node's visits and total once so many simulations had finished."""
        if finished == self.simulations:
            return node.visits, node.total
        simulations, totals = self._history[node]
        visits = bisect_left(simulations, finished)
        return visits, totals[visits]

    @cached_property
    def _history(self) -> dict[Node, tuple[list[int], list[Value]]]:
        history: dict[Node, tuple[list[int], list[Value]]] = {}
        for simulation, end in enumerate(self.log.ends):
            for node in end.path:
                simulations, totals = history.setdefault(node, ([], [0]))
                simulations.append(simulation)
                totals.append(totals[-1] + exact(self.log.scores[simulation]))
        return history

    @cached_property
    def spans(self) -> list[tuple[Value, Value]]:
        """The lowest and highest score seen, after each simulation."""
        scores = [exact(score) for score in self.log.scores]
        return list(zip(accumulate(scores, min), accumulate(scores, max), strict=True))

    def __len__(self) -> int:
        return len(PHASES) * self.simulations

    @overload
    def __getitem__(self, index: int) -> MonteCarloStep: ...
    @overload
    def __getitem__(self, index: slice) -> list[MonteCarloStep]: ...
    def __getitem__(self, index: int | slice) -> MonteCarloStep | list[MonteCarloStep]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"There is no step {index}: they run from 0 to {len(self) - 1:,}.")
        simulation, phase = divmod(index % len(self), len(PHASES))
        return MonteCarloStep(self, simulation, PHASES[phase])

    def __repr__(self) -> str:
        return (
            f"<MCTS: best move {self.best_move!r}, mean score {rounded(self.mean)}, "
            f"{counted(self.simulations, 'simulation')}, seed {self.seed}>"
        )


@dataclass(frozen=True, repr=False)
class MonteCarloStep:
    """Everything here is as it stands once the phase is done."""

    search: MonteCarlo
    simulation: int  # From 0.
    phase: Phase

    @property
    def text(self) -> str:
        """What happens, in a sentence or two."""
        return sentence(self)

    @property
    def added(self) -> Node | None:
        """The node that this simulation has added to the tree, if it has."""
        end = self.search.log.ends[self.simulation]
        return end if end.born == self.simulation and self.phase != "select" else None

    @cached_property
    def path(self) -> list[Node]:
        """The nodes that this simulation has walked through, from the root."""
        return [node for node in self.search.log.ends[self.simulation].path if self._has(node)]

    @cached_property
    def playout(self) -> list[tuple[Action, State]]:
        """The random moves below `path`, each with the state that it led to."""
        if self.score is None:
            return []
        game, state, moves = self.search.game, self.path[-1].state, []
        for action in self.search.log.playout(self.simulation):
            state = game.result(state, action)
            moves.append((action, state))
        return moves

    @property
    def score(self) -> Value | None:
        """How this simulation's game ended, from MAX's side. None until it has been played."""
        played = self.phase in ("simulate", "back up")
        return self.search.log.scores[self.simulation] if played else None

    def children(self, node: Node) -> list[Node]:
        """Those in the tree by now, in the order of the game's moves."""
        return [child for _, child in sorted(node.children.items()) if self._has(child)]

    def is_expanded(self, node: Node) -> bool:
        """Whether every move at `node` has had a visit, so that UCB chooses among them."""
        return node.is_expanded() and all(c.born < self._finished for c in node.children.values())

    def visits(self, node: Node) -> int:
        return self.search.figures(node, self._finished)[0]

    def mean(self, node: Node) -> float | None:
        visits, total = self.search.figures(node, self._finished)
        return float(total / visits) if visits else None

    def ucb(self, node: Node) -> Ucb | None:
        """What `node` offers its parent. None at the root, below chance, and before any visit."""
        visits, total = self.search.figures(node, self._finished)
        if not visits or not node.parent or node.parent.player == CHANCE:
            return None
        span, weight = self.search.spans[self._finished - 1], self.search.exploration
        return Ucb.of(node.parent.player, total, visits, self.visits(node.parent), span, weight)

    @property
    def moves(self) -> list[MoveStatistics]:
        """Every legal move at the root, in the game's order."""
        moves = [MoveStatistics(action, 0, None) for action in self.search.root.actions]
        for child in self.children(self.search.root):
            moves[child.rank] = MoveStatistics(child.action, self.visits(child), self.mean(child))
        return moves

    @property
    def best_move(self) -> Action:
        """The most visited; among those, the best mean. None if nobody chooses at the root."""
        player = self.search.root.player
        tried = [move for move in self.moves if move.visits]
        if player not in (MAX, MIN) or not tried:
            return None
        sign = 1 if player == MAX else -1
        return max(tried, key=lambda move: (move.visits, sign * (move.mean or 0))).action

    @property
    def _finished(self) -> int:
        return self.simulation + (self.phase == "back up")

    def _has(self, node: Node) -> bool:
        return node.born < self.simulation + (self.phase != "select")

    def __repr__(self) -> str:
        return f"<Simulation {self.simulation + 1:,}. {self.text}>"
