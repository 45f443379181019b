"""One check: it finds the form of a learner's code, runs it on many cases, and reports."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from math import inf
from types import ModuleType, SimpleNamespace

from ttt_teach.checker import cases, mistakes, wording
from ttt_teach.checker.cases import BoardCase, Case, TreeCase
from ttt_teach.checker.cs50 import Cs50Form, broken_rule, is_cs50
from ttt_teach.checker.diagnosis import Evidence
from ttt_teach.checker.forms import Form, GameForm, TreeForm
from ttt_teach.checker.guard import Stop, Stopwatch, Stuck, sheltered, supervised
from ttt_teach.checker.mistakes import Diagnosis
from ttt_teach.checker.pruning import Pruning, Sight, missed_cutoff
from ttt_teach.checker.replay import learner_trace, reference_trace
from ttt_teach.checker.report import Report
from ttt_teach.checker.run import AnswerConvention, Run
from ttt_teach.checker.signature import ACCEPTED_FORMS, Signature, UnknownForm, search_in
from ttt_teach.errors import InputError, brief, flag, one_of
from ttt_teach.search.conventions import Conventions

TASKS = ("minimax", "alphabeta")
SECONDS = 4.0
_EARLY_MOVES = 60_000  # For all early boards together: alpha-beta reaches the empty one.
_FAILURES_KEPT = 20
_SHRINK_SECONDS = 1.0


def check(
    function_or_module: object, task: str | None = None, prune_on_tie: bool | None = None
) -> Report:
    """Check a search that you wrote: a function, or a module that holds one.

    `task="alphabeta"` also requires pruning, and `prune_on_tie` a rule for α = β.
    """
    task = None if task is None else one_of("task", task, TASKS)
    prune_on_tie = None if prune_on_tie is None else flag("prune_on_tie", prune_on_tie)
    try:
        form = _form(function_or_module, task)
    except UnknownForm as doubt:
        return Report(mistake="other", message=f"{doubt}\n{ACCEPTED_FORMS}")
    with sheltered(), form.installed():
        return Examination(form, task == "alphabeta", prune_on_tie).report()


def _form(thing: object, task: str | None) -> Form:
    if isinstance(thing, ModuleType | SimpleNamespace):
        members = vars(thing)
        if is_cs50(members.get("minimax"), members):
            return Cs50Form(members["minimax"], members)
        thing = search_in(members, task)
    if not callable(thing) or isinstance(thing, type):
        raise InputError(
            f"check needs a function or a module, not {brief(thing)}. "
            "Pass the function itself, without calling it: check(minimax)."
        )
    if is_cs50(thing, members := getattr(inspect.unwrap(thing), "__globals__", {})):
        return Cs50Form(thing, members)
    signature = Signature(thing)
    return GameForm(signature) if "game" in signature.roles else TreeForm(signature)


class Examination:
    """Runs the cases, then judges the answers, and then the pruning."""

    convention: AnswerConvention
    pruning: Pruning

    def __init__(self, form: Form, must_prune: bool, prune_on_tie: bool | None) -> None:
        self.form, self.must_prune, self.prune_on_tie = form, must_prune, prune_on_tie
        self.runs: list[Run] = []
        self.swept_failures: list[Run] = []
        self.watch = Stopwatch()
        self.ran_out_of_time = False

    def report(self) -> Report:
        try:
            report = supervised(self._main_cases)
            if report.passed and isinstance(self.form, Cs50Form):
                with suppress(Stuck):  # From an early board, a correct search can take that long.
                    return supervised(partial(self._early_boards, self.form)) or report
            return report
        except Stuck as stuck:
            return self._unfinished(stuck)

    def _main_cases(self) -> Report:
        form = self.form
        if isinstance(form, Cs50Form) and (broken := broken_rule(form)):
            return broken
        self.watch = Stopwatch()
        form.calibrate()
        first, *others = form.suite()
        example = form.run(first, detailed=True)  # Before any cache can know it.
        self.runs = [example]
        for case in self._in_time(others):
            self.runs.append(form.run(case))
            if isinstance(self.runs[-1].error, RecursionError):  # Each of those is slow.
                break
        self.convention = AnswerConvention.fitting(self.runs, by_sign=form.by_sign)
        self.pruning = Pruning(self.runs, sees_rereads=form.sees_rereads, by_sign=form.by_sign)
        if isinstance(form, Cs50Form):
            self._sweep(form, cases.open_boards(1, 2, 3, 4, 5))
        return self._wrong_answer() or self._wrong_pruning() or self._passed(example)

    def _in_time(self, waiting: Sequence[Case]) -> Iterator[Case]:
        for case in waiting:
            if self.watch.seconds > SECONDS:
                self.ran_out_of_time = True
                return
            yield case

    def _sweep(self, form: Cs50Form, boards: Sequence[BoardCase]) -> None:
        """Runs many boards unwatched, and keeps the first failures."""
        for case in self._in_time(boards):
            form.is_watching = False
            run = form.run(case)
            form.is_watching = True
            if isinstance(run.error, Stop) or form.moves_left < 0:
                return
            if self.convention.flaw(run):
                form.moves_left = inf
                again = form.run(case)
                self.swept_failures.append(again if self.convention.flaw(again) else run)
                if len(self.swept_failures) == _FAILURES_KEPT or case.height > 5 or run.error:
                    return

    def _early_boards(self, form: Cs50Form) -> Report | None:
        form.moves_left = _EARLY_MOVES
        self._sweep(form, cases.early_boards())
        form.moves_left = inf
        return self._wrong_answer()

    def _wrong_answer(self) -> Report | None:
        flaw = self.convention.flaw
        failures = [*filter(flaw, self.runs), *self.swept_failures]
        if not failures:
            return None
        failures.sort(key=lambda run: (not run.changed_to, run.case.size))
        first = failures[0]
        kind = flaw(first), type(first.error)
        worst = self._smallest(first, lambda run: (flaw(run), type(run.error)) == kind)
        evidence = Evidence(self.form, self.convention, self.pruning, self.runs, failures, worst)
        return self._failed(evidence.diagnosis(), worst)

    def _wrong_pruning(self) -> Report | None:
        pruning = self.pruning
        if pruning.sight is Sight.NONE:
            return None
        surplus = list(filter(None, map(pruning.surplus, self.runs)))
        if self.must_prune and surplus:
            return self._failed_by(missed_cutoff(surplus, pruning), pruning.surplus)
        # Code that misses other cutoffs also misses some at ties, whatever its rule.
        reads_on_ties = pruning.reads_on_ties and not (surplus and pruning.cuts_on_ties)
        cuts = pruning.cuts
        if self.prune_on_tie and pruning.skips and reads_on_ties:
            return self._failed_by(mistakes.MUST_CUT_TIES, lambda run: cuts(run).read_on_tie)
        if self.prune_on_tie is False and pruning.cuts_on_ties:
            return self._failed_by(mistakes.MUST_READ_TIES, lambda run: cuts(run).cut_on_tie)
        return None

    def _failed_by(self, diagnosis: Diagnosis, shows: Callable[[Run], object]) -> Report:
        first = min(filter(shows, self.runs), key=lambda run: run.case.size)
        return self._failed(diagnosis, self._smallest(first, shows))

    def _failed(self, diagnosis: Diagnosis, run: Run) -> Report:
        prunes = self.must_prune or (self.pruning.skips and run.error is None)
        reference = reference_trace(run, self._conventions(prunes=prunes))
        answer = wording.expected_and_got(self.form, self.convention, run)
        return wording.failure(
            diagnosis,
            run.case,
            answer,
            wording.first_difference(run, reference),
            trace=learner_trace(run, self.convention),
            reference=reference,
        )

    def _smallest(self, run: Run, fails: Callable[[Run], object]) -> Run:
        """The simplest failing run to be reached from `run`, in detail if it can be repeated."""
        form, watch = self.form, Stopwatch()
        while isinstance(tree := run.case, TreeCase):
            simpler = cases.simpler(tree, either_root=form.either_root)
            tried = (form.run(case) for case in simpler if watch.seconds < _SHRINK_SECONDS)
            if smaller := next(filter(fails, tried), None):
                run = smaller
                continue
            if not form.by_sign and fails(tidier := form.run(cases.renumbered(tree))):
                run = tidier
            break
        # Shuffled moves may not fail every time, and a cache hides the search from a second look.
        for _ in range(8):
            if watch.seconds >= 2 * _SHRINK_SECONDS:
                break
            again = form.run(run.case, detailed=True)
            if fails(again) and (again.root.first_read or not run.root.first_read):
                return again
        return run

    def _conventions(self, *, prunes: bool) -> Conventions:
        """The correct search to show has the tie rule that was asked for, or else the learner's."""
        pruning, on_tie = self.pruning, self.prune_on_tie
        if on_tie is None:
            on_tie = pruning.cuts_on_ties or not (pruning.skips and pruning.reads_on_ties)
        return Conventions("alphabeta" if prunes else "minimax", on_tie)

    def _passed(self, example: Run) -> Report:
        pruning = self.pruning
        if pruning.sight is Sight.NONE:
            seen = ""
        elif not pruning.skips:
            seen = " It does not prune."
        else:
            seen = {
                (True, False): " It prunes when α ≥ β, ties included.",
                (False, True): " It prunes only when α > β, and searches on at a tie.",
                (True, True): " It prunes at some ties (α = β) and not at others.",
                (False, False): " It prunes, but its rule for ties could not be seen.",
            }[pruning.cuts_on_ties, pruning.reads_on_ties]
        return Report(
            mistake=None,
            message=f"{self.form.name} gave a right answer on every case tried.{seen}",
            advice="\n".join(self._advice()),
            case=example.case.shown,
            trace=learner_trace(example, self.convention),
            reference=reference_trace(example, self._conventions(prunes=pruning.skips)),
        )

    def _advice(self) -> Iterator[str]:
        form, pruning = self.form, self.pruning
        if self.ran_out_of_time:
            yield f"It is slow: after {SECONDS:g} seconds the other cases were left out."
        if self.must_prune or self.prune_on_tie is not None:
            if pruning.sight is Sight.NONE:
                yield "Its move order could not be observed, so its pruning was not checked."
            elif pruning.sight is Sight.INNER:
                yield (
                    "It looks at leaves before it searches them, which hides part of its move "
                    "order, so its pruning was checked only in part."
                )
            elif not pruning.skips:
                yield "It does not prune, so the tie rule does not apply."
        is_seen_to_prune = pruning.skips and pruning.sight is not Sight.NONE
        if is_seen_to_prune and any(map(pruning.surplus, self.runs)):
            yield "It misses some cutoffs. The task alphabeta requires them, and shows where."
        if form.by_sign and isinstance(form, GameForm):
            yield "It scores wins in its own way, so it was checked on wins, draws and losses."
        if self.convention.for_mover:
            yield "Its values are from the side to move, as in negamax, not always from MAX's."
        if form.reordered_input:
            yield "It reorders the lists that it is given. A copy would leave them as they were."
        if remark := wording.slow_ending(form, self.runs):
            yield remark

    def _unfinished(self, stuck: Stuck) -> Report:
        case = self.form.latest or self.form.suite()[0]
        where = f"It was stopped at {stuck.line}" if stuck.line else ""
        search = Conventions("alphabeta" if self.must_prune else "minimax").search
        reference = search(case.shown, depth=case.limit) if case.height < 7 else None
        return wording.failure(mistakes.ENDLESS_LOOP, case, where, reference=reference)
