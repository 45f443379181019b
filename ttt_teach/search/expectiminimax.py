"""Expectiminimax: minimax in which a chance node is worth the average of its outcomes.

Star1 is its alpha-beta, which is possible once every score has known bounds.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import inf, isfinite
from typing import Any, Protocol

from ttt_teach.errors import InputError, brief
from ttt_teach.games.kinds import tree_of
from ttt_teach.games.protocol import CHANCE, MAX, Action, Game, State, Value
from ttt_teach.games.quoting import no_average, place_of
from ttt_teach.games.values import as_score, exact, probabilities_of
from ttt_teach.games.wrappers import Wrapper
from ttt_teach.notation import number
from ttt_teach.trace.chance import ExpectiminimaxReplay, Star1Replay
from ttt_teach.trace.recording import MAX_NODES, PlainSearch, Recording, SearchSetup, WindowSearch
from ttt_teach.trace.trace import Trace


class _GameOfChance(Game, Protocol):
    def outcomes(self, state: State) -> Iterator[tuple[Action, Any]]: ...


def _expectiminimax(game: _GameOfChance, recording: Recording) -> PlainSearch:
    @recording.visits
    def expectiminimax(state: State) -> Value:
        if game.is_terminal(state):
            return game.utility(state)
        if game.to_move(state) == CHANCE:
            total = 0
            for move, p in game.outcomes(state):
                child = game.result(state, move)
                value = expectiminimax(child)
                total += p * value
            return total
        if game.to_move(state) == MAX:
            best = -inf
            for move in game.actions(state):
                child = game.result(state, move)
                value = expectiminimax(child)
                best = max(best, value)
        else:
            best = inf
            for move in game.actions(state):
                child = game.result(state, move)
                value = expectiminimax(child)
                best = min(best, value)
        return best

    return expectiminimax


def _star1(game: _GameOfChance, recording: Recording, low: Value, high: Value) -> WindowSearch:
    @recording.visits_with_window
    def star1(state: State, alpha: Value, beta: Value) -> Value:
        # Every score is from low to high.
        if game.is_terminal(state):
            return game.utility(state)
        if game.to_move(state) == CHANCE:
            floor, ceiling = low, high
            for move, p in game.outcomes(state):
                child = game.result(state, move)
                a = max(low, high - (ceiling - alpha) / p)
                b = min(high, low + (beta - floor) / p)
                value = star1(child, a, b)
                floor += p * (value - low)
                ceiling -= p * (high - value)
                if ceiling <= alpha or floor >= beta:
                    break
            return ceiling if ceiling <= alpha else floor
        if game.to_move(state) == MAX:
            best = -inf
            for move in game.actions(state):
                child = game.result(state, move)
                value = star1(child, alpha, beta)
                best = max(best, value)
                alpha = max(alpha, best)
                if alpha >= beta:
                    break
        else:
            best = inf
            for move in game.actions(state):
                child = game.result(state, move)
                value = star1(child, alpha, beta)
                best = min(best, value)
                beta = min(beta, best)
                if alpha >= beta:
                    break
        return best

    return star1


def expectiminimax(
    game: object,
    *,
    state: State = None,
    bounds: Sequence[Value] | None = None,
    right_to_left: bool = False,
    depth: int | None = None,
    max_nodes: int = MAX_NODES,
) -> Trace:
    """Search like `minimax`, through chance nodes too. Averages are exact Fractions.

    `bounds=(low, high)` promises that every score lies in that range, which allows pruning (Star1).
    """
    setup = SearchSetup(game, state, depth, max_nodes, right_to_left=right_to_left)
    rules = _ExactGame(setup, (-inf, inf) if bounds is None else _checked(bounds))
    if bounds is None:
        search = _expectiminimax(rules, setup.recording)
        search(rules.start)
        rules.restore_floats()
        return _with_every_average_defined(Trace(setup, ExpectiminimaxReplay(search)))
    if tree_of(setup.game):
        rules.check_every_leaf()
    pruning = _star1(rules, setup.recording, *rules.bounds)
    pruning(rules.start, *rules.bounds)
    rules.restore_floats()
    return Trace(setup, Star1Replay(pruning, *rules.bounds))


def _checked(bounds: object) -> tuple[Value, Value]:
    given = [as_score(end) for end in bounds] if isinstance(bounds, list | tuple) else []
    ends = [exact(end) for end in given if end is not None and isfinite(end)]
    if len(given) != 2 or len(ends) != 2 or ends[0] >= ends[1]:
        raise InputError(
            "bounds must be two finite scores, the lower first, such as (-1, 1), "
            f"not {brief(bounds)}."
        )
    return ends[0], ends[1]


def _with_every_average_defined(trace: Trace) -> Trace:
    """∞ + −∞ is not a number, and `max` would pass over it in silence."""
    for row, value in enumerate(trace.setup.recording.values):
        if isinstance(value, float) and value != value:
            raise no_average(trace.setup.game, trace.visit_of(row, trace.root).state)
    return trace


class _Never:
    """A probability of 0. What never happens adds nothing, even if infinite, and limits nothing."""

    def __mul__(self, value: Value) -> Fraction:
        return Fraction()

    def __rtruediv__(self, slack: Value) -> Value:
        return inf


class _ExactGame(Wrapper):
    """The game with fractions for floats, so that a leaf can tie with an average."""

    def __init__(self, setup: SearchSetup, bounds: tuple[Value, Value]) -> None:
        game, self.start = setup.as_searched(chance=True)
        super().__init__(game)
        self.actions = setup.recording.watching(game).actions
        self._setup, self.bounds = setup, bounds
        self._floats: dict[Value, Value] = {}
        self._met_chance = False

    def utility(self, state: State) -> Value:
        given, (low, high) = self.game.utility(state), self.bounds
        score = exact(given)
        if isinstance(given, float):
            self._floats[score] = given
        if not low <= score <= high:
            position = state if self._setup.depth is None else state[0]
            place, caption = place_of(self._setup.game, position)
            advice = "Widen them" if isfinite(score) else "No bounds can hold it: leave them out"
            raise InputError(
                f"The score {number(score)} at {place} is outside bounds="
                f"({number(low)}, {number(high)}). {advice}.{caption}"
            )
        return score

    def outcomes(self, state: State) -> Iterator[tuple[Action, Any]]:
        """Each move of a chance node, with its probability."""
        self._met_chance = True
        chances = [p or _Never() for p in probabilities_of(self.game, state)]
        return zip(self.actions(state), chances, strict=True)

    def check_every_leaf(self) -> None:
        """A leaf out of bounds spoils the answer even if it is skipped."""
        stack = [self.start]
        while stack:
            state = stack.pop()
            if self.is_terminal(state):
                self.utility(state)
            else:
                stack += [self.result(state, move) for move in reversed(self.game.actions(state))]

    def restore_floats(self) -> None:
        """If nothing was averaged, the recording gets the game's own numbers, as in minimax."""
        values = self._setup.recording.values
        if self._floats and not self._met_chance:
            values[:] = [self._floats.get(v, v) if isinstance(v, Fraction) else v for v in values]
