"""Star1: alpha-beta through chance nodes, possible once every score has known bounds."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import inf, isfinite
from typing import Any

from ttt_teach.errors import InputError, brief
from ttt_teach.games.protocol import CHANCE, MAX, State, Value
from ttt_teach.games.tree import Tree
from ttt_teach.games.values import as_score, exact
from ttt_teach.games.wrappers import unwrapped
from ttt_teach.notation import counted, number
from ttt_teach.search.averaging import Averaging, ExactGame, at_chance
from ttt_teach.trace import sentences
from ttt_teach.trace.recording import SearchSetup
from ttt_teach.trace.replay import Bound, Step, Visit
from ttt_teach.trace.trace import Trace


class _BoundedGame(ExactGame):
    def __init__(self, setup: SearchSetup, bounds: object) -> None:
        super().__init__(setup)
        given = [as_score(end) for end in bounds] if isinstance(bounds, list | tuple) else []
        ends = [exact(end) for end in given if end is not None and isfinite(end)]
        if len(given) != 2 or len(ends) != 2 or ends[0] >= ends[1]:
            raise InputError(
                "bounds must be two finite scores, the lower first, such as (-1, 1), "
                f"not {brief(bounds)}."
            )
        self.low, self.high = ends

    def utility(self, state: State) -> Value:
        score = super().utility(state)
        if not self.low <= score <= self.high:
            advice = "Widen them" if isfinite(score) else "No bounds can hold it: leave them out"
            raise InputError(
                f"The score {number(score)} at {self.place(state)} is outside bounds="
                f"({number(self.low)}, {number(self.high)}). {advice}."
            )
        return score

    def check_every_leaf(self) -> None:
        """A leaf out of bounds spoils the answer even if it is skipped."""
        stack = [self.start]
        while stack:
            state = stack.pop()
            if self.is_terminal(state):
                self.utility(state)
            else:
                stack += [self.result(state, move) for move in reversed(self.actions(state))]

    def window(self, p: Fraction, slack: tuple[Value, Value]) -> tuple[Value, Value]:
        """The values at which an outcome uses up the slack of the ceiling, and of the floor."""
        fall, rise = slack
        if not p:
            return self.low, self.high
        return max(self.low, self.high - fall / p), min(self.high, self.low + rise / p)


def run_star1(setup: SearchSetup, bounds: Sequence[Value]) -> Trace:
    game = _BoundedGame(setup, bounds)
    low, high, window, skip = game.low, game.high, game.window, setup.recording.skip
    if isinstance(unwrapped(setup.game), Tree):
        game.check_every_leaf()

    @setup.recording.visits_with_window
    def search(state: State, alpha: Value, beta: Value) -> Value:
        if game.is_terminal(state):
            return game.utility(state)
        if game.to_move(state) == CHANCE:
            floor, ceiling = low, high
            outcomes = game.outcomes(state)
            for move, p in outcomes:
                child = game.result(state, move)
                slack = ceiling - alpha, beta - floor
                value = search(child, *window(p, slack))
                floor += p * (value - low)
                ceiling -= p * (high - value)
                if ceiling <= alpha or floor >= beta:
                    skip(outcomes)
                    break
            return ceiling if ceiling <= alpha else floor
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
            if alpha >= beta:
                skip(moves)
                break
        return best

    search(game.start, low, high)
    game.restore_floats()
    return Trace(setup, Star1(search, game))


class Star1(Averaging):
    name = "Expectiminimax with Star1 pruning"
    has_window = True

    def __init__(self, search: Callable[..., Any], game: _BoundedGame) -> None:
        super().__init__(search)
        self._outcome_window = game.window
        self.low, self.high = self.root_window = game.low, game.high
        self.conventions = (f"scores from {number(self.low)} to {number(self.high)}", "fail-soft")

    def span(self, visit: Visit, answered: int) -> tuple[Value, Value]:
        """A chance node's floor and ceiling: its average if all the rest were low, or high."""
        total, rest = visit.progress[answered].best, sum(visit.probabilities[answered:])
        return total + rest * self.low, total + rest * self.high

    def window(self, visit: Visit) -> tuple[Value, Value]:
        assert visit.parent
        if visit.parent.player != CHANCE:
            return super().window(visit)
        (floor, ceiling), (alpha, beta) = self.span(visit.parent, visit.rank), visit.parent.window
        p = visit.parent.probabilities[visit.rank]
        return self._outcome_window(p, (ceiling - alpha, beta - floor))

    def bound(self, visit: Visit) -> Bound:
        if not visit.cutoffs:
            return Bound.EXACT
        value, (alpha, beta) = visit.value, visit.window
        if self.low < value <= alpha:
            return Bound.AT_MOST
        return Bound.AT_LEAST if beta <= value < self.high else Bound.EXACT

    def _line_start(self, step: Step) -> str:
        if at_chance(step):
            starts = {"update": "ceiling -=", "cutoff": "skip(outcomes", "return": "return ceiling"}
            return starts.get(step.kind, "def ")
        start = super()._line_start(step)
        if start in ("if value", "best = value"):
            return f"best = {step.visit.player}("
        return "skip(moves" if step.kind == "cutoff" else start

    def sentence(self, step: Step) -> str:
        visit = step.visit
        if not at_chance(step):
            return self._choice_cutoff(step) if step.kind == "cutoff" else super().sentence(step)
        match step.kind:
            case "enter":
                alpha, beta = map(number, visit.window)
                among = counted(len(visit.actions), "outcome")
                return (
                    f"{sentences.entrance(visit)} among {among}, with α = {alpha} and β = {beta}."
                )
            case "update":
                return self._update(visit, step.answered)
            case "cutoff":
                return self._chance_cutoff(visit)
        if not visit.parent:
            return sentences.conclusion(visit)
        text = f"{sentences.subject(visit)} returns {number(visit.value)}"
        if visit.bound is Bound.EXACT:
            return f"{text}, its exact average."
        worth = sentences.worth(visit.value, visit.bound)
        return f"{text}, only a bound: its true average is {worth}."

    def _update(self, visit: Visit, answered: int) -> str:
        child, probability = visit.child(answered - 1), visit.probabilities[answered - 1]
        floor, ceiling = self.span(visit, answered)
        if child.bound is not Bound.EXACT:
            known = sentences.worth(ceiling if child.bound is Bound.AT_MOST else floor, child.bound)
        elif floor == ceiling:
            known = number(floor)
        else:
            known = f"between {number(floor)} and {number(ceiling)}, whatever the rest give"
        return (
            f"{sentences.answer(child)} with probability {number(probability)}, "
            f"so the average is {known}."
        )

    def _chance_cutoff(self, visit: Visit) -> str:
        alpha, beta = visit.window
        if visit.value <= alpha:
            rest, known, edge = self.high, Bound.AT_MOST, f"no more than α = {number(alpha)}"
        else:
            rest, known, edge = self.low, Bound.AT_LEAST, f"no less than β = {number(beta)}"
        return (
            f"Cutoff: even if every outcome left gave {number(rest)}, the average would be "
            f"{sentences.worth(visit.value, known)}, {edge}, so {sentences.skipped(visit)}."
        )

    def _choice_cutoff(self, step: Step) -> str:
        visit, owner = step.visit, step.visit.cut_by
        is_max, value = visit.player == MAX, number(visit.value)
        if visit.value == (self.high if is_max else self.low):
            return (
                f"Cutoff: {sentences.mover(visit)} has {value}, and no score is "
                f"{'higher' if is_max else 'lower'}, so {sentences.skipped(visit)}."
            )
        if owner and all(above.player != CHANCE for above in visit.path[owner.depth :]):
            return super().sentence(step)
        alpha, beta = map(number, visit.window)
        worth = sentences.worth(visit.value, Bound.AT_LEAST if is_max else Bound.AT_MOST)
        edge = f"β = {beta} or more" if is_max else f"α = {alpha} or less"
        return (
            f"Cutoff: {sentences.node_name(visit) or 'this position'} is worth {worth}, and {edge} "
            "already takes an earlier chance node's average out of that node's window, "
            f"so {sentences.skipped(visit)}."
        )
