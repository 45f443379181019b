"""Expectiminimax: minimax in which a chance node is worth the average of its outcomes."""

from collections.abc import Sequence
from math import inf

from ttt_teach.errors import InputError, flag
from ttt_teach.games.protocol import CHANCE, MAX, State, Value
from ttt_teach.games.values import NO_AVERAGE, share
from ttt_teach.notation import counted, number
from ttt_teach.search.averaging import ZERO, Averaging, ExactGame, at_chance
from ttt_teach.search.star1 import run_star1
from ttt_teach.trace import sentences
from ttt_teach.trace.recording import MAX_NODES, SearchSetup
from ttt_teach.trace.replay import Step, Visit
from ttt_teach.trace.trace import Trace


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
    backwards = flag("right_to_left", right_to_left)
    setup = SearchSetup(game, state, depth, max_nodes, right_to_left=backwards)
    return _run(setup) if bounds is None else run_star1(setup, bounds)


def _run(setup: SearchSetup) -> Trace:
    game = ExactGame(setup)

    def defined(total: Value, state: State) -> Value:
        if total != total:
            raise InputError(f"The chance node at {game.place(state)} {NO_AVERAGE}")
        return total

    @setup.recording.visits
    def search(state: State) -> Value:
        if game.is_terminal(state):
            return game.utility(state)
        if game.to_move(state) == CHANCE:
            total = ZERO
            for move, p in game.outcomes(state):
                child = game.result(state, move)
                value = search(child)
                total += share(p, value)  # p × value
            return defined(total, state)
        if game.to_move(state) == MAX:
            best = -inf
            for move in game.actions(state):
                value = search(game.result(state, move))
                if value > best:
                    best = value
        else:
            best = inf
            for move in game.actions(state):
                value = search(game.result(state, move))
                if value < best:
                    best = value
        return best

    search(game.start)
    game.restore_floats()
    return Trace(setup, Expectiminimax(search))


class Expectiminimax(Averaging):
    name = "Expectiminimax"

    def _line_start(self, step: Step) -> str:
        if at_chance(step) and step.kind != "enter":
            return "total +=" if step.kind == "update" else "return defined"
        return super()._line_start(step)

    def sentence(self, step: Step) -> str:
        visit = step.visit
        if not at_chance(step):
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
