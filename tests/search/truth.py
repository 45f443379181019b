"""Holds a trace against true values, and against what the running function really held."""

import random
import sys
from fractions import Fraction
from functools import cache
from math import inf

from ttt_teach.games.tree import Node, Tree
from ttt_teach.notation import number
from ttt_teach.trace.replay import Bound

ENDS = (inf, -inf)


def solver(game):
    """The true value of a state, with so many plies left."""

    @cache
    def value(state, plies=inf):
        if game.is_terminal(state):
            return game.utility(state)
        if plies == 0:
            return game.evaluate(state)
        values = [value(game.result(state, move), plies - 1) for move in game.actions(state)]
        if game.to_move(state) == "chance":
            return sum(p * v for p, v in zip(game.probabilities(state), values, strict=True) if p)
        return max(values) if game.to_move(state) == "max" else min(values)

    return value


def random_tree(seed, players=("max", "min"), scores=range(-3, 4)):
    """Ragged, with ties, an estimate at each inner node, and any player at any node."""
    dice = random.Random(seed)

    def grow(depth):
        if depth == 0 or (depth < 3 and dice.random() < 0.2):
            return Node(value=dice.choice(scores))
        children = tuple(grow(depth - 1) for _ in range(dice.randint(1, 3)))
        player, chances = dice.choice(players), None
        if player == "chance":
            weights = [dice.randint(0, 3) for _ in children]
            weights[dice.randrange(len(weights))] += 1
            chances = tuple(Fraction(weight, sum(weights)) for weight in weights)
        return Node(children, dice.choice(scores), player, probabilities=chances)

    return Tree.from_node(grow(4))


class Web:
    """A seeded game where many paths, of different lengths, meet in one position."""

    initial = 0

    def __init__(self, seed, size=14):
        dice = random.Random(seed)
        self.scores = [dice.choice([*range(-2, 3), *range(-2, 3), *ENDS]) for _ in range(size + 4)]
        self.players = [dice.choice(["max", "min"]) for _ in range(size)]
        self.steps = [dice.sample(range(1, 5), dice.randint(1, 3)) for _ in range(size)]

    def to_move(self, state):
        return self.players[state]  # Fails at a finished game, which no search may ask about.

    def actions(self, state):
        return self.steps[state]

    def result(self, state, action):
        return state + action

    def is_terminal(self, state):
        return state >= len(self.steps)

    def utility(self, state):
        return self.scores[state]

    evaluate = utility


def check_values(trace, game):
    """The answer, the best move, and what every label claims."""
    true, limit = solver(game), inf if trace.setup.depth is None else trace.setup.depth
    root = trace.root
    assert trace.value == true(root.state, limit)
    assert root.bound is Bound.EXACT
    if not root.is_leaf and root.player != "chance":
        worth = [true(game.result(root.state, move), limit - 1) for move in root.actions]
        assert trace.best_move == root.actions[worth.index(trace.value)]
    for visit in root.walk():
        value = true(visit.state, limit - visit.depth)
        assert holds(visit.bound, visit.value, value), (visit.state, visit.label, value)
        for answered in range(len(visit.child_rows) + 1):
            if label := trace.replay.so_far(visit, answered):
                best = visit.progress[answered].best
                bound = Bound.AT_LEAST if label[0] == "≥" else Bound.AT_MOST
                assert label[1:] == number(best)
                assert holds(bound, best, value)


def holds(bound, claimed, true):
    return {
        Bound.EXACT: true == claimed,
        Bound.AT_MOST: true <= claimed,
        Bound.AT_LEAST: true >= claimed,
        Bound.UNKNOWN: True,
    }[bound]


def watched(search, *arguments, **options):
    """The trace, and for each call in order of return: its locals at both ends, and lines run."""
    calls = []

    def on_call(frame, event, _):
        if frame.f_code.co_name != "search":
            return None
        entry, lines = dict(frame.f_locals), []

        def on_line(frame, event, _):
            lines.append(frame.f_lineno - frame.f_code.co_firstlineno - 1)  # Less the decorator.
            if event == "return":
                calls.append((entry, dict(frame.f_locals), lines))
            return on_line

        return on_line

    before = sys.gettrace()
    sys.settrace(on_call)
    try:
        return search(*arguments, **options), calls
    finally:
        sys.settrace(before)


def check_steps(trace, calls):
    """Every step has a sentence, and shows a line that ran and the variables that were held."""
    assert len(calls) == trace.nodes
    for step in trace:
        visit, line = step.visit, trace.replay.line(step)
        entry, final, lines = calls[visit.row]
        sign = entry.get("side", 1)
        assert step.text.endswith(".")
        assert not step.text[0].islower()
        assert not any(word in step.text for word in ("None", "nan", "inf", "Fraction"))
        if step.kind == "enter":
            assert line == 0
        elif step.kind in ("leaf", "return"):
            assert line == lines[-1]
        else:
            assert line in lines
            assert ("skip(" in trace.replay.source[line]) == (step.kind == "cutoff")
        if "alpha" in entry:
            assert sorted([sign * entry["alpha"], sign * entry["beta"]]) == list(visit.window)
        if step.kind == "return" and not getattr(trace.replay, "fail_hard", False):
            if "floor" in final:
                assert trace.replay.span(visit, step.answered) == (final["floor"], final["ceiling"])
            else:
                assert sign * final.get("best", final.get("total")) == step.progress.best
    last = trace[-1]
    assert (last.nodes, last.leaves, last.cutoffs) == (trace.nodes, trace.leaves, trace.cutoffs)


def texts(trace):
    return [step.text for step in trace]
