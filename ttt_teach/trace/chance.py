"""The steps of the searches that average over chance: expectiminimax and Star1."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, cast

from ttt_teach.games.protocol import CHANCE, MAX, Value
from ttt_teach.games.values import share
from ttt_teach.notation import counted, number
from ttt_teach.trace import sentences
from ttt_teach.trace.replay import Bound, Step, Variables, Visit


class _Averaging(sentences.MinimaxReplay):
    """Reads chance nodes. A subclass gives their sentences."""

    def progress(self, visit: Visit) -> list[Variables]:
        if not visit.probabilities:
            return super().progress(visit)
        history = [Variables(cast(Value, Fraction()), None, *visit.window)]
        for probability, row in zip(visit.probabilities, visit.child_rows, strict=False):
            total = history[-1].best + share(probability, visit.recording.values[row])
            history.append(Variables(total, None, *visit.window))
        return history


def _at_chance(step: Step) -> bool:
    return step.kind != "leaf" and step.visit.player == CHANCE


class ExpectiminimaxReplay(_Averaging):
    name = "Expectiminimax"

    def sentence(self, step: Step) -> str:
        visit = step.visit
        if not _at_chance(step):
            return super().sentence(step)
        if step.kind == "enter":
            among = counted(len(visit.actions), "outcome")
            return f"{sentences.entrance(visit)} among {among}, so the value is a weighted average."
        if step.kind == "update":
            return _update(visit, step.answered)
        if visit.parent:
            return f"{sentences.subject(visit)} returns {number(visit.value)}, its exact average."
        return super().sentence(step)


def _update(visit: Visit, answered: int) -> str:
    child, probability = visit.child(answered - 1), visit.probabilities[answered - 1]
    text = f"{sentences.answer(child)} with probability {number(probability)}, so "
    before, after = visit.progress[answered - 1].best, visit.progress[answered].best
    if not probability:
        return f"{text}it adds nothing, and the sum stays {number(after)}."
    what = "the average" if answered == len(visit.actions) else "the sum so far"
    factor = f"({number(child.value)})" if child.value < 0 else number(child.value)
    return f"{text}{what} is {number(before)} + {number(probability)} × {factor} = {number(after)}."


class Star1Replay(_Averaging):
    name = "Expectiminimax with Star1 pruning"
    has_window = True

    def __init__(self, search: Callable[..., Any], low: Value, high: Value) -> None:
        super().__init__(search)
        self.low, self.high = self.root_window = low, high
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
        low, high = self.root_window
        if not (p := visit.parent.probabilities[visit.rank]):
            return low, high
        return max(low, high - (ceiling - alpha) / p), min(high, low + (beta - floor) / p)

    def bound(self, visit: Visit) -> Bound:
        if not visit.cutoffs:
            return Bound.EXACT
        value, (alpha, beta) = visit.value, visit.window
        if self.low < value <= alpha:
            return Bound.AT_MOST
        return Bound.AT_LEAST if beta <= value < self.high else Bound.EXACT

    def sentence(self, step: Step) -> str:
        visit = step.visit
        if not _at_chance(step):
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
