"""The tree that Monte Carlo search grows, and that tree at each of its steps, in words too."""

from __future__ import annotations

import inspect
from array import array
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Context
from functools import cached_property, lru_cache, wraps
from itertools import accumulate
from math import inf, sqrt
from typing import Any, Literal, NamedTuple, TypeAlias

from ttt_teach.games.naming import move_name, side_name, verdict
from ttt_teach.games.protocol import CHANCE, MAX, MIN, Action, Game, Player, State, Value
from ttt_teach.games.values import exact
from ttt_teach.notation import counted, number
from ttt_teach.trace.listing import shown_source
from ttt_teach.trace.trace import Steps

_DIGITS = Context(prec=20)
Phase: TypeAlias = Literal["select", "expand", "simulate", "back up"]
PHASES: tuple[Phase, ...] = ("select", "expand", "simulate", "back up")
_MOVES_NAMED = 3


@dataclass(eq=False, repr=False, slots=True)
class GrownNode:
    """`visits` and `total` are those of the whole search. A step gives them as they stood then."""

    game: Game
    state: State
    parent: GrownNode | None = None
    rank: int = 0  # Its move's place in the parent's `actions`.
    born: int = -1  # The simulation that added it, from 0.
    visits: int = 0
    total: Value = 0  # From MAX's side, and exact.
    children: dict[int, GrownNode] = field(default_factory=dict)  # By rank.
    player: Player | None = field(init=False)
    actions: Sequence[Action] = field(init=False)

    def __post_init__(self) -> None:
        self.player = None if self.game.is_terminal(self.state) else self.game.to_move(self.state)
        self.actions = self.game.actions(self.state) if self.player else ()

    @property
    def action(self) -> Action:
        return self.parent.actions[self.rank] if self.parent else None

    def add(self, rank: int) -> GrownNode:
        """Grows the child for that move."""
        state = self.game.result(self.state, self.actions[rank])
        self.children[rank] = GrownNode(self.game, state, self, rank, born=self.path[0].visits)
        return self.children[rank]

    def is_expanded(self) -> bool:
        return len(self.children) == len(self.actions)

    def untried(self) -> list[int]:
        """The ranks of the moves that are not in the tree."""
        return [rank for rank in range(len(self.actions)) if rank not in self.children]

    @property
    def path(self) -> list[GrownNode]:
        """The nodes from the root down to this one."""
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]


class Ucb(NamedTuple):
    """The two parts of a move's score. Selection takes the highest sum."""

    reward: float  # The mean for the chooser: 0 is the worst score yet seen, 1 the best.
    bonus: float  # For having been tried little.

    @property
    def score(self) -> float:
        return self.reward + self.bonus


@lru_cache(maxsize=16_384)
def ln(count: int) -> float:
    # math.log may differ in its last bit between machines, which could change a choice.
    return float(_DIGITS.ln(count))


def _reward(chooser: Player | None, total: Value, visits: int, span: tuple[Value, Value]) -> float:
    low, high = span
    gain = total - visits * low if chooser == MAX else visits * high - total
    return float(gain / (visits * (high - low))) if high > low else 0.5


BackUp: TypeAlias = Callable[[GrownNode, Value], None]


class Simulations:
    """A row a simulation: where it left the tree, its random moves, and its score."""

    def __init__(self) -> None:
        self.ends: list[GrownNode] = []
        self.scores: list[Value] = []
        self.moves: list[Action] = []  # Every playout's, end to end.
        self.starts = array("Q", [0])
        self._span: tuple[Value, Value] = inf, -inf  # The lowest and highest scores so far.

    def record(self, back_up: BackUp) -> BackUp:
        """Decorates `back_up`, which gets each score as one that neither rounds nor overflows."""

        @wraps(back_up)
        def recorded(end: GrownNode, score: Value) -> None:
            self.ends.append(end)
            self.scores.append(score)
            self.starts.append(len(self.moves))
            score = exact(score)
            self._span = min(self._span[0], score), max(self._span[1], score)
            back_up(end, score)

        return recorded

    def reward(self, node: GrownNode) -> float:
        assert node.parent
        return _reward(node.parent.player, node.total, node.visits, self._span)

    def playout(self, simulation: int) -> list[Action]:
        return self.moves[self.starts[simulation] : self.starts[simulation + 1]]


class MoveStatistics(NamedTuple):
    action: Action
    visits: int
    mean: float | None  # From MAX's side. None for a move never tried.


class MonteCarlo(Steps["MonteCarloStep"]):
    """The answer, and four steps for each simulation, rebuilt on demand."""

    def __init__(
        self,
        game: Game,
        root: GrownNode,
        log: Simulations,
        seed: int,
        exploration: float,
        functions: Sequence[Callable[..., Any]],
    ) -> None:
        self.game, self.root, self.log = game, root, log
        self.seed, self.exploration, self.simulations = seed, exploration, root.visits
        self._functions = functions
        last = self[-1]
        self.moves, self.best_move = last.moves, last.best_move
        self.mean = float(root.total / root.visits)

    @cached_property
    def source(self) -> list[str]:
        """The functions that ran, with a blank line between them."""
        sources = (shown_source(inspect.unwrap(each).__code__) for each in self._functions)
        return "\n\n".join(map("\n".join, sources)).splitlines()

    def figures(self, node: GrownNode, finished: int) -> tuple[int, Value]:
        """A node's visits and total once so many simulations had finished."""
        if finished == self.simulations:
            return node.visits, node.total
        simulations, totals = self._history[node]
        visits = bisect_left(simulations, finished)
        return visits, totals[visits]

    @cached_property
    def _history(self) -> dict[GrownNode, tuple[list[int], list[Value]]]:
        history: dict[GrownNode, tuple[list[int], list[Value]]] = {}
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

    def _step(self, index: int) -> MonteCarloStep:
        simulation, phase = divmod(index, len(PHASES))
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
        word = {"select": _select, "expand": _expand, "simulate": _simulate, "back up": _back_up}
        return f"{self.phase.capitalize()}: {word[self.phase](self)}"

    @property
    def line(self) -> int:
        """The index in the search's source of the line that this phase ends on."""
        source = [*self.search.source, ""]
        definition = f"def {self.phase.replace(' ', '_')}("
        start = next(i for i, line in enumerate(source) if line.startswith(definition))
        lines = range(start, source.index("", start))
        exits = [i for i in lines if source[i].lstrip().startswith("return")] or lines
        if self.phase == "select":
            return exits[{CHANCE: 0, None: -1}.get(self.path[-1].player, 1)]
        return exits[0 if self.phase == "expand" and not self.added else -1]

    @property
    def added(self) -> GrownNode | None:
        """The node that this simulation has added to the tree, if it has."""
        end = self.search.log.ends[self.simulation]
        return end if end.born == self.simulation and self.phase != "select" else None

    @cached_property
    def path(self) -> list[GrownNode]:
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

    def children(self, node: GrownNode) -> list[GrownNode]:
        """Those in the tree by now, in the order of the game's moves."""
        return [child for _, child in sorted(node.children.items()) if self._has(child)]

    def is_expanded(self, node: GrownNode) -> bool:
        """Whether every move at `node` has had a visit, so that UCB chooses among them."""
        return node.is_expanded() and all(c.born < self._finished for c in node.children.values())

    def visits(self, node: GrownNode) -> int:
        return self.search.figures(node, self._finished)[0]

    def mean(self, node: GrownNode) -> float | None:
        visits, total = self.search.figures(node, self._finished)
        return float(total / visits) if visits else None

    def ucb(self, node: GrownNode) -> Ucb | None:
        """What `node` offers its parent. None at the root, below chance, and before any visit."""
        visits, total = self.search.figures(node, self._finished)
        if not visits or not node.parent or node.parent.player == CHANCE:
            return None
        reward = _reward(node.parent.player, total, visits, self.search.spans[self._finished - 1])
        return Ucb(reward, self.search.exploration * sqrt(ln(self.visits(node.parent)) / visits))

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

    def _has(self, node: GrownNode) -> bool:
        return node.born < self.simulation + (self.phase != "select")

    def __repr__(self) -> str:
        return f"<Simulation {self.simulation + 1:,}. {self.text}>"


def rounded(value: float) -> str:
    """Three decimals, or three digits of a number too small for that."""
    return number(round(value, 3) if abs(value) >= 0.1 else float(f"{value:.3g}"))


def _move(game: Game, node: GrownNode) -> str:
    assert node.parent
    return move_name(game, node.parent.state, node.action)


def _select(step: MonteCarloStep) -> str:
    game, path = step.search.game, step.path
    end = path[-1]
    if not end.player:
        reason = "the game is over"
    elif end.player == CHANCE:
        reason = "chance draws an outcome that is not in the tree yet"
    else:
        untried = counted(len(end.actions) - len(step.children(end)), "move")
        reason = f"{side_name(game, end.player)} has {untried} not tried yet"
    if len(path) == 1:
        return f"stay at the root, where {reason}."
    first, name = path[1], _move(game, path[1])
    if (ucb := step.ucb(first)) and path[0].player:
        text = (
            f"{side_name(game, path[0].player)} takes {name}, as no move has a higher UCB score "
            f"(reward {ucb.reward:.3f}, plus {ucb.bonus:.3f} for exploring)"
        )
    else:
        text = f"chance draws {name}"
    if rest := [_move(game, node) for node in path[2:]]:
        route = " → ".join(rest) if len(rest) <= _MOVES_NAMED else f"{len(rest):,} more moves"
        text += f"; the walk goes on through {route}"
    return f"{text}. There {reason}."


def _expand(step: MonteCarloStep) -> str:
    game, node = step.search.game, step.added
    if not node:
        return "the game is over here, so there is nothing to add."
    assert node.parent and node.parent.player
    if node.parent.player == CHANCE:
        return f"add the outcome that was drawn, {_move(game, node)}, to the tree."
    side, move = side_name(game, node.parent.player), _move(game, node)
    if len(step.children(node.parent)) == len(node.parent.actions):
        return f"add {side}'s one untried move, {move}, to the tree."
    return f"pick one of {side}'s untried moves at random, {move}, and add it to the tree."


def _simulate(step: MonteCarloStep) -> str:
    assert step.score is not None
    playout, score = step.playout, number(step.score)
    text = "the game is already over"
    if playout:
        text = f"play at random until the game ends, which takes {counted(len(playout), 'move')}"
    end = playout[-1][1] if playout else step.path[-1].state
    if not (ending := verdict(step.search.game, end)):
        return f"{text}. It scores {score}."
    return f"{text}. {ending}, which scores {score}."


def _back_up(step: MonteCarloStep) -> str:
    assert step.score is not None
    path = step.path
    node, mean = path[:2][-1], step.mean(path[:2][-1])
    assert mean is not None
    where = f"each of the {len(path):,} nodes on the path" if node.parent else "the root"
    kind = "outcome" if path[0].player == CHANCE else "move"
    name = f"The first {kind}, {_move(step.search.game, node)}," if node.parent else "It"
    about = "" if number(mean) == rounded(mean) else "about "
    return (
        f"add a visit and the score {number(step.score)} to {where}. {name} now has "
        f"{counted(step.visits(node), 'visit')} and a mean of {about}{rounded(mean)}."
    )
