"""Names the mistake behind wrong answers, from behaviour alone.

A fault is a small search with one known mistake. One that answers alike names the learner's.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import TypeAlias

from ttt_teach.checker import cases, mistakes
from ttt_teach.checker.cases import TreeCase
from ttt_teach.checker.forms import Form, TreeForm
from ttt_teach.checker.mistakes import Diagnosis
from ttt_teach.checker.pruning import Pruning
from ttt_teach.checker.run import AnswerConvention, Run, WatchedNode
from ttt_teach.checker.spies import value_in
from ttt_teach.errors import brief
from ttt_teach.games.protocol import Value

Rule: TypeAlias = Callable[[WatchedNode], bool]

# Python's words for using one kind of object as another.
_NUMBER_AS_LIST = re.compile(r"^'int' object is not (iter|subscript|revers)able|'int' has no len")
_PAIR_OR_MOVE_AS_NUMBER = re.compile(
    r"(supported|operand).*'(tuple|Move)'|cannot unpack non-iterable (int|float|NoneType)"
)
_NUMBER_AS_PAIR = re.compile(r"^'(int|float)' object is not subscriptable")


@dataclass(frozen=True)
class Fault:
    """Minimax, with one part replaced. Sound pruning would not change its answers."""

    diagnosis: Diagnosis
    maximises: Rule = lambda node: node.maximising
    score: Callable[[WatchedNode, Value], Value] = lambda node, score: score
    start: Callable[[WatchedNode], Value | None] = lambda node: None  # None is ∓∞.
    keeps: Callable[[WatchedNode], slice] = lambda node: slice(None)  # Which children count.
    needs_value: bool = False  # From moves alone, it could not be told from another fault.

    def value(self, node: WatchedNode) -> Value:
        if node.is_leaf:
            return self.score(node, node.score)
        return self.choice(node)[0]

    def choice(self, node: WatchedNode) -> tuple[Value, list[int]]:
        """The value, and the moves that give it."""
        values = {move: self.value(node.child(move)) for move in node.move_order[self.keeps(node)]}
        start = self.start(node)
        best = (max if self.maximises(node) else min)(
            [*values.values(), *([] if start is None else [start])]
        )
        return best, [move for move in values if values[move] == best]

    def explains(self, run: Run, convention: AnswerConvention) -> bool:
        root = run.root
        value, moves = self.choice(root)
        if convention.gives_value and not convention.matches(run, value):
            return False
        if not convention.gives_move or run.move in moves:
            return True
        # When no move beats the start, what is left is None or a default.
        defaults = (None, *root.moves_read[:1], run.case.game.actions(root.state)[0])
        return (value == self.start(root) or abs(value) == inf) and run.move in defaults

    def wrong_moves(self, runs: Sequence[Run]) -> float:
        """How many of its moves would be wrong, if it chose at random among equals."""
        choices = ((self.choice(run.root)[1], run.case.best_moves) for run in runs)
        return sum(len({*moves} - {*best}) / len(moves) for moves, best in choices if moves)


def _wrong_players() -> Iterator[Fault]:
    yield Fault(mistakes.always("highest"), lambda node: True)
    yield Fault(mistakes.always("lowest"), lambda node: False)
    yield Fault(mistakes.SIDES_SWAPPED, lambda node: not node.maximising)
    yield Fault(mistakes.root_always("MAX"), lambda node: node.ply % 2 == 0)
    yield Fault(mistakes.root_always("MIN"), lambda node: node.ply % 2 == 1)
    yield Fault(mistakes.root_always("MAX"), lambda node: node.maximising if node.ply else True)
    yield Fault(mistakes.root_always("MIN"), lambda node: node.maximising if node.ply else False)
    yield Fault(
        mistakes.SIDES_SWAPPED, lambda node: node.maximising if node.ply else not node.maximising
    )
    below_the_root: list[Rule] = [
        lambda node: node.case.maximising,
        lambda node: not node.case.maximising,
        lambda node: not node.maximising,
        lambda node: node.ply % 2 == 0,
        lambda node: node.ply % 2 == 1,
        lambda node: True,
        lambda node: False,
        _flipped_in_the_loop,
    ]
    for rule in below_the_root:
        yield Fault(mistakes.TURN_NOT_PASSED, _below_the_root(rule))


def _flipped_in_the_loop(node: WatchedNode) -> bool:
    """The turn changes before every move that is tried, so every second child gets it wrong."""
    if not node.parent:
        return node.maximising
    rank = node.case.game.actions(node.parent.state).index(node.action)
    above = _flipped_in_the_loop(node.parent)
    return above if rank % 2 else not above


def _below_the_root(rule: Rule) -> Rule:
    return lambda node: rule(node) if node.ply else node.maximising


def _wrong_viewpoints() -> Iterator[Fault]:
    yield Fault(mistakes.CHANGING_SIDE, score=lambda node, s: s if node.maximising else -s)
    yield Fault(mistakes.CHANGING_SIDE, score=lambda node, s: -s if node.maximising else s)
    yield Fault(mistakes.CHANGING_SIDE, score=lambda node, s: -s if node.ply % 2 else s)
    yield Fault(mistakes.CHANGING_SIDE, score=lambda node, s: s if node.ply % 2 else -s)
    yield Fault(mistakes.OTHER_SIDE, score=lambda node, s: -s)
    yield Fault(mistakes.OTHER_SIDE, score=lambda node, s: s if node.case.maximising else -s)
    yield Fault(mistakes.OTHER_SIDE, score=lambda node, s: -s if node.case.maximising else s)
    # Negamax without its minus sign: scores for the side to move, and everyone maximises.
    yield Fault(mistakes.CHANGING_SIDE, lambda node: True, lambda s, v: v if s.maximising else -v)


def _bad_start(size: Value, where: Rule) -> Fault:
    def start(node: WatchedNode) -> Value | None:
        return (-size if node.maximising else size) if where(node) else None

    return Fault(mistakes.bad_start(size), start=start, needs_value=size == -inf)


def _bad_starts() -> Iterator[Fault]:
    places: list[Rule] = [
        lambda node: True,
        lambda node: node.maximising,
        lambda node: not node.maximising,
        lambda node: not node.ply,
        lambda node: bool(node.ply),
    ]
    for size in (100, 99, 10, 2, 1, 0, -1, -inf):
        yield from (_bad_start(size, where) for where in places)


def _draw_as(score: Value, *, for_mover: bool) -> Fault:
    def rescored(node: WatchedNode, usual: Value) -> Value:
        return usual or (-score if for_mover and not node.maximising else score)

    return Fault(mistakes.ZERO_LEAF, score=rescored)


_FAULTS = [
    *_wrong_players(),
    *_wrong_viewpoints(),
    *_bad_starts(),
    *(_draw_as(score, for_mover=mover) for score in (-inf, inf, -1, 1) for mover in (True, False)),
    Fault(mistakes.LAST_CHILD, keeps=lambda node: slice(-1, None)),
    Fault(mistakes.LAST_CHILD, keeps=lambda node: slice(-1 if node.ply else 0, None)),
    Fault(mistakes.LAST_CHILD, keeps=lambda node: slice(0 if node.ply else -1, None)),
]


def _matching_fault(
    sample: Sequence[Run], failures: Sequence[Run], convention: AnswerConvention
) -> Diagnosis | None:
    """The first fault that gives the same answers. `sample` was not picked for failing."""
    runs, wrong = [*failures, *sample], len(list(filter(convention.flaw, sample)))
    views = [convention._replace(for_mover=for_mover) for for_mover in (False, True)]
    for view in views:
        for fault in _FAULTS:
            usable = convention.gives_value or not fault.needs_value
            if not usable or not all(fault.explains(run, view) for run in runs):
                continue
            # A fault that makes many moves tie explains any move, but would also fail often.
            if convention.gives_value or fault.wrong_moves(sample) <= 4 * wrong + 1:
                return fault.diagnosis
    return None


@dataclass
class Evidence:
    """A function's usual runs, every failure found, and the smallest failure in detail."""

    form: Form
    convention: AnswerConvention
    pruning: Pruning
    runs: Sequence[Run]
    failures: Sequence[Run]
    worst: Run

    def __post_init__(self) -> None:
        self.flaw = self.convention.flaw(self.worst)
        self.nodes = [node for node in self.worst.root.walk() if node.first_read]

    def diagnosis(self) -> Diagnosis:
        tests = (
            self._plain_to_see,
            self._depth,
            self._exception,
            self._known_fault,
            self._zero,
            self._ending,
            self._shifted,
            self._shape,
            self._pruning,
            self._last_move,
            self._memory,
        )
        return next(filter(None, (test() for test in tests)), mistakes.OTHER)

    def _plain_to_see(self) -> Diagnosis | None:
        run = self.worst
        if isinstance(run.error, RecursionError):
            return mistakes.ENDLESS_RECURSION
        if isinstance(run.error, NotImplementedError) or self._does_nothing():
            return mistakes.STUB
        if run.stale_move:
            return mistakes.STALE_MOVE
        return mistakes.CHANGED_INPUT if run.changed_to else None

    def _does_nothing(self) -> bool:
        answers = {brief(run.returned) for run in self.runs}
        return len(answers) == 1 and not any(run.error or run.root.first_read for run in self.runs)

    def _depth(self) -> Diagnosis | None:
        form = self.form
        if not form.has_limit:
            return None
        for slip in (1, -1):
            retried = [
                form.run(run.case, depth=(run.case.limit or run.case.height) + slip)
                for run in self.failures[:: 1 + len(self.failures) // 30]
            ]
            if not any(map(AnswerConvention.fitting(retried, by_sign=form.by_sign).flaw, retried)):
                return mistakes.WRONG_DEPTH
        return mistakes.WRONG_DEPTH if all(run.case.limit for run in self.failures) else None

    def _exception(self) -> Diagnosis | None:
        if self.worst.error is None:
            return None
        text = str(self.worst.error) if isinstance(self.worst.error, TypeError) else ""
        on_lists = isinstance(self.form, TreeForm)
        gave_none = any(node.returned and node.returned[0] is None for node in self.nodes)
        if zero := self._zero():
            return zero
        if on_lists and _NUMBER_AS_LIST.search(text):
            children = [child for node in self.nodes for child in node.children.values()]
            at_leaf = any(
                child.is_leaf and child.called and not child.returned for child in children
            )
            return mistakes.MISSED_END if at_leaf or "subscript" not in text else mistakes.MIXED_UP
        if _PAIR_OR_MOVE_AS_NUMBER.search(text) or ("'NoneType'" in text and gave_none):
            return self._missed_end() or mistakes.MIXED_UP
        if _NUMBER_AS_PAIR.search(text) and any(node.returned for node in self.nodes):
            return mistakes.MIXED_UP
        no_moves = isinstance(self.worst.error, ValueError | IndexError)
        return (self._missed_end() if no_moves else None) or mistakes.CRASH

    def _known_fault(self) -> Diagnosis | None:
        answered = [run for run in self.runs if run.error is None]
        if not any(any(run.shape) for run in answered):
            return None
        # A faulty search that tried only one move could pass for almost any of them.
        if all(len(node.read_children) < 2 for run in answered for node in run.root.walk()):
            cannot_prune = self.pruning.is_watched and not self.form.has_window
            return mistakes.FIRST_CHILD if cannot_prune else None
        failures = [run for run in self.failures if run.error is None]
        fault = _matching_fault(answered, failures, self.convention)
        # Fail-hard makes every worse move tie with the best, so `>=` also ends on the last.
        return (
            mistakes.BOUND_AT_ROOT
            if fault is mistakes.LAST_CHILD and self._chose_a_tie()
            else fault
        )

    def _chose_a_tie(self) -> bool | None:
        """Whether its wrong move came back with the same number as a best one. None if unseen."""
        run = self.worst
        children = run.root.read_children
        seen = {child.action: value_in(child.returned[0]) for child in children if child.returned}
        if self.flaw != "move" or run.move is None or seen.get(run.move) is None:
            return None
        return self.pruning.skips and seen[run.move] in map(seen.get, run.case.best_moves)

    def _last_move(self) -> Diagnosis | None:
        always = all(run.root.moves_read[-1:] == [run.move] for run in self.failures)
        return mistakes.LAST_CHILD if always and self._chose_a_tie() is False else None

    def _memory(self) -> Diagnosis | None:
        first = self.runs[0]
        second, third = (self.form.run(first.case).value for _ in range(2))
        return mistakes.REMEMBERS if first.value != second == third else None

    def _zero(self) -> Diagnosis | None:
        if self.form.by_sign or not all(0 in case.leaves for case in self._failed_trees()):
            return None
        is_cured = self._cured_by(lambda leaf: leaf + 1 if leaf >= 0 else leaf)
        return mistakes.ZERO_LEAF if is_cured else None

    def _shifted(self) -> Diagnosis | None:
        if self.form.by_sign or not isinstance(self.worst.case, TreeCase):
            return None
        cured = self._cured_by(lambda leaf: leaf + 60) or self._cured_by(lambda leaf: leaf - 60)
        if not cured and all(max(map(abs, case.leaves)) > 60 for case in self._failed_trees()):
            return mistakes.SHIFTED_SCORES._replace(
                summary="It is wrong only when scores are large."
            )
        return mistakes.SHIFTED_SCORES if cured else None

    def _failed_trees(self) -> list[TreeCase]:
        return [run.case for run in self.failures if isinstance(run.case, TreeCase)]

    def _cured_by(self, change: Callable[[int], int]) -> bool:
        trees = [c for c in self._failed_trees() if not c.limit and max(map(abs, c.leaves)) < 60]
        # Each is tried several times, or code that picks at random could seem cured by luck.
        tries = (trees * 20)[:40]
        changed = (TreeCase(cases.mapped(case.nested, change), case.root) for case in tries)
        return len(trees) > 1 and not any(self.convention.flaw(self.form.run(c)) for c in changed)

    def _missed_end(self) -> Diagnosis | None:
        missed = (node.is_leaf and node.opened and not node.scored for node in self.nodes)
        return mistakes.MISSED_END if any(missed) else None

    def _ending(self) -> Diagnosis | None:
        early = {
            node.ply
            for run in self.failures
            for node in run.root.walk()
            if node.scored and not node.opened and not node.is_leaf and not self.pruning.skips
        } or {s.ply for s in self.nodes if s.scored and not s.opened and not s.is_leaf}
        if early:
            return mistakes.OWN_LIMIT if len(early) == 1 and 0 not in early else mistakes.EARLY_END
        return self._missed_end()

    def _shape(self) -> Diagnosis | None:
        trees = [run for run in self.runs if isinstance(run.case, TreeCase)]
        if trees and all(run.value in run.case.best_moves for run in trees):
            return mistakes.INDEX_AS_ANSWER
        return mistakes.wrong_shape(self.form.expects) if self.flaw == "shape" else None

    def _pruning(self) -> Diagnosis | None:
        pruning = self.pruning
        if not pruning.skips:
            return None
        # A wrong number from a cache also causes wrong cutoffs, but only where it is used.
        if all(map(pruning.cached, self.failures)) and not any(
            pruning.cuts(run).too_early for run in self.runs if not pruning.cached(run)
        ):
            return mistakes.CACHED_BOUND
        if any(pruning.cuts(run).too_early for run in (self.worst, self.failures[0])):
            return mistakes.TOO_MUCH
        if all(self.convention.flaw(run) == "move" and _chose_late(run) for run in self.failures):
            return self._last_move() or mistakes.BOUND_AT_ROOT
        return None


def _chose_late(run: Run) -> bool:
    """Whether it had already searched a best move when it came to the one it chose."""
    tried = run.root.moves_read
    before = tried[: tried.index(run.move)] if run.move in tried else []
    return any(move in run.case.best_moves for move in before)
