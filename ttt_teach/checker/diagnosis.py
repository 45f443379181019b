"""Names the mistake behind wrong answers, from behaviour alone."""

import re
from collections.abc import Callable, Sequence

from ttt_teach.checker import hints, suites
from ttt_teach.checker.calls import value_in
from ttt_teach.checker.case import TreeCase
from ttt_teach.checker.faults import matching_fault
from ttt_teach.checker.forms import Form, FunctionForm, TreeForm
from ttt_teach.checker.log import Spot
from ttt_teach.checker.pruning import Pruning
from ttt_teach.checker.report import Diagnosis
from ttt_teach.checker.run import Run, Standard
from ttt_teach.errors import brief

# Python's words for using one kind of object as another.
_NUMBER_AS_LIST = re.compile(r"^'int' object is not (iter|subscript|revers)able|'int' has no len")
_PAIR_OR_MOVE_AS_NUMBER = re.compile(
    r"(supported|operand).*'(tuple|Move)'|cannot unpack non-iterable (int|float|NoneType)"
)
_NUMBER_AS_PAIR = re.compile(r"^'(int|float)' object is not subscriptable")


class Evidence:
    """A function's usual runs, every failure found, and the smallest failure in detail."""

    def __init__(
        self,
        form: Form,
        standard: Standard,
        pruning: Pruning,
        runs: Sequence[Run],
        failures: Sequence[Run],
        worst: Run,
    ) -> None:
        self.form, self.standard, self.pruning = form, standard, pruning
        self.runs, self.failures, self.worst = runs, failures, worst
        self.flaw = standard.flaw(worst)
        self.spots = [spot for spot in worst.log.root.walk() if spot.first_read]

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
        return next(filter(None, (test() for test in tests)), hints.OTHER)

    def _plain_to_see(self) -> Diagnosis | None:
        run = self.worst
        if isinstance(run.error, RecursionError):
            return hints.ENDLESS_RECURSION
        if isinstance(run.error, NotImplementedError) or self._does_nothing():
            return hints.STUB
        if run.log.stale_move:
            return hints.STALE_MOVE
        return hints.CHANGED_INPUT if run.changed_to else None

    def _does_nothing(self) -> bool:
        answers = {brief(run.returned) for run in self.runs}
        return len(answers) == 1 and not any(
            run.error or run.log.root.first_read for run in self.runs
        )

    def _depth(self) -> Diagnosis | None:
        form = self.form
        if not isinstance(form, FunctionForm) or not form.has_limit:
            return None
        for slip in (1, -1):
            retried = [
                form.run_to_depth(run.case, (run.case.limit or run.case.height) + slip)
                for run in self.failures[:: 1 + len(self.failures) // 30]
            ]
            if not any(map(Standard.fitting(retried, by_sign=form.by_sign).flaw, retried)):
                return hints.WRONG_DEPTH
        return hints.WRONG_DEPTH if all(run.case.limit for run in self.failures) else None

    def _exception(self) -> Diagnosis | None:
        if self.worst.error is None:
            return None
        text = str(self.worst.error) if isinstance(self.worst.error, TypeError) else ""
        on_lists = isinstance(self.form, TreeForm)
        gave_none = any(spot.returned and spot.returned[0] is None for spot in self.spots)
        if zero := self._zero():
            return zero
        if on_lists and _NUMBER_AS_LIST.search(text):
            children = [child for spot in self.spots for child in spot.children.values()]
            at_leaf = any(
                child.is_leaf and child.called and not child.returned for child in children
            )
            return hints.MISSED_END if at_leaf or "subscript" not in text else hints.MIXED_UP
        if _PAIR_OR_MOVE_AS_NUMBER.search(text) or ("'NoneType'" in text and gave_none):
            return self._missed_end() or hints.MIXED_UP
        if _NUMBER_AS_PAIR.search(text) and any(spot.returned for spot in self.spots):
            return hints.MIXED_UP
        no_moves = isinstance(self.worst.error, ValueError | IndexError)
        return (self._missed_end() if no_moves else None) or hints.CRASH

    def _known_fault(self) -> Diagnosis | None:
        answered = [run for run in self.runs if run.error is None]
        if not any(any(run.shape) for run in answered):
            return None
        # A faulty search that tried only one move could pass for almost any of them.
        if all(len(spot.read_children) < 2 for run in answered for spot in run.log.root.walk()):
            return hints.FIRST_CHILD if self.pruning.is_watched and not self._has_window() else None
        failures = [run for run in self.failures if run.error is None]
        fault = matching_fault(answered, failures, self.standard)
        # Fail-hard makes every worse move tie with the best, so `>=` also ends on the last.
        return hints.BOUND_AT_ROOT if fault is hints.LAST_CHILD and self._chose_a_tie() else fault

    def _chose_a_tie(self) -> bool | None:
        """Whether its wrong move came back with the same number as a best one. None if unseen."""
        run = self.worst
        children = run.log.root.read_children
        seen = {child.action: value_in(child.returned[0]) for child in children if child.returned}
        if self.flaw != "move" or run.move is None or seen.get(run.move) is None:
            return None
        return self.pruning.skips and seen[run.move] in map(seen.get, run.case.best_moves)

    def _last_move(self) -> Diagnosis | None:
        lasts = ((run.move, run.log.root.read_children[-1:]) for run in self.failures)
        always = all(last and last[0].action == move for move, last in lasts)
        return hints.LAST_CHILD if always and self._chose_a_tie() is False else None

    def _memory(self) -> Diagnosis | None:
        first = self.runs[0]
        second, third = (self.form.run(first.case).value for _ in range(2))
        return hints.REMEMBERS if first.value != second == third else None

    def _has_window(self) -> bool:
        return isinstance(self.form, FunctionForm) and "alpha" in self.form.signature.roles

    def _zero(self) -> Diagnosis | None:
        cases = [run.case for run in self.failures]
        if self.form.by_sign or not all(0 in c.leaves for c in cases if isinstance(c, TreeCase)):
            return None
        return hints.ZERO_LEAF if self._cured_by(lambda leaf: leaf + (leaf >= 0)) else None

    def _shifted(self) -> Diagnosis | None:
        if self.form.by_sign or not isinstance(self.worst.case, TreeCase):
            return None
        cured = self._cured_by(lambda leaf: leaf + 60) or self._cured_by(lambda leaf: leaf - 60)
        if not cured and all(max(map(abs, case.leaves)) > 60 for case in self._failed_trees()):
            return hints.SHIFTED_SCORES._replace(summary="It is wrong only when scores are large.")
        return hints.SHIFTED_SCORES if cured else None

    def _failed_trees(self) -> list[TreeCase]:
        return [run.case for run in self.failures if isinstance(run.case, TreeCase)]

    def _cured_by(self, change: Callable[[int], int]) -> bool:
        cases = [c for c in self._failed_trees() if not c.limit and max(map(abs, c.leaves)) < 60]
        # Each is tried several times, or code that picks at random could seem cured by luck.
        tries = (cases * 20)[:40]
        changed = (TreeCase(suites.mapped(case.nested, change), case.root) for case in tries)
        return len(cases) > 1 and not any(self.standard.flaw(self.form.run(c)) for c in changed)

    def _missed_end(self) -> Diagnosis | None:
        missed = (spot.is_leaf and spot.opened and not spot.scored for spot in self.spots)
        return hints.MISSED_END if any(missed) else None

    def _ending(self) -> Diagnosis | None:
        early = {
            spot.ply
            for run in self.failures
            for spot in run.log.root.walk()
            if spot.scored and not spot.opened and not spot.is_leaf and not self.pruning.skips
        } or {s.ply for s in self.spots if s.scored and not s.opened and not s.is_leaf}
        if early:
            return hints.OWN_LIMIT if len(early) == 1 and 0 not in early else hints.EARLY_END
        return self._missed_end()

    def _shape(self) -> Diagnosis | None:
        trees = [run for run in self.runs if isinstance(run.case, TreeCase)]
        if trees and all(run.value in run.case.best_moves for run in trees):
            return hints.INDEX_AS_ANSWER
        return hints.wrong_shape(self.form.expects) if self.flaw == "shape" else None

    def _pruning(self) -> Diagnosis | None:
        pruning = self.pruning
        if not pruning.skips:
            return None
        # A wrong number from a cache also causes wrong cutoffs, but only where it is used.
        if all(map(pruning.cached, self.failures)) and not any(
            pruning.cuts(run).too_early for run in self.runs if not pruning.cached(run)
        ):
            return hints.CACHED_BOUND
        if any(pruning.cuts(run).too_early for run in (self.worst, self.failures[0])):
            return hints.TOO_MUCH
        if all(self.standard.flaw(run) == "move" and _chose_late(run) for run in self.failures):
            return self._last_move() or hints.BOUND_AT_ROOT
        return None


def _chose_late(run: Run) -> bool:
    """Whether it had already searched a best move when it came to the one it chose."""
    tried = [child.action for child in run.log.root.read_children]
    before = tried[: tried.index(run.move)] if run.move in tried else []
    return any(move in run.case.best_moves for move in before)


def missed_cutoff(surplus: Sequence[Spot], pruning: Pruning) -> Diagnosis:
    """The kind of cutoff that a right search misses, given the first miss of each run."""
    if not pruning.skips:
        return hints.NO_PRUNING
    gaps = [(spot.ply - 1, _bound_owner(spot)) for spot in surplus]
    if all(ply - owner > 1 for ply, owner in gaps):
        return hints.DEEP_BOUND
    return hints.ROOT_BOUND if all(owner == 0 for _, owner in gaps) else hints.TOO_LITTLE


def _bound_owner(surplus: Spot) -> int:
    """The ply of the nearest ancestor whose earlier moves make `surplus` needless."""
    node = surplus.parent
    assert node

    def earlier(spot: Spot) -> list[float]:
        siblings = spot.parent.read_children if spot.parent else []
        values = (s.case.value(s.state, s.ply) for s in siblings[: siblings.index(spot)])
        return [value if node.maximising else -value for value in values]

    best, below = max(earlier(surplus), default=0), node
    while above := below.parent:
        if above.maximising != node.maximising and any(value < best for value in earlier(below)):
            return above.ply
        below = above
    return 0
