"""One check, from the first call of the learner's code to the report."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial

from ttt_teach.checker import hints, suites, wording
from ttt_teach.checker.advice import remarks
from ttt_teach.checker.case import BoardCase, Case
from ttt_teach.checker.cs50 import Cs50Form
from ttt_teach.checker.cs50_rules import broken_rule
from ttt_teach.checker.diagnosis import Evidence, missed_cutoff
from ttt_teach.checker.forms import Form
from ttt_teach.checker.guard import Stop, Stopwatch, Stuck, supervised
from ttt_teach.checker.pruning import Pruning, Sight
from ttt_teach.checker.replay import learner_trace, reference_trace
from ttt_teach.checker.report import Diagnosis, Report
from ttt_teach.checker.run import Run, Standard
from ttt_teach.checker.shrinking import smallest
from ttt_teach.search.alphabeta import alphabeta
from ttt_teach.search.minimax import minimax

SECONDS = 4.0
_EARLY_MOVES = 60_000  # For all early boards together: alpha-beta reaches the empty one.
_FAILURES_KEPT = 20


class Examination:
    standard: Standard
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
            got = wording.raised(broken.error) if broken.error else broken.got
            detail = f"Expected: {broken.expected}\nGot: {got}"
            return wording.failure(broken.diagnosis, broken.case, detail)
        self.watch = Stopwatch()
        form.calibrate()
        example = form.run(form.example(), detailed=True)  # Before any cache can know it.
        self.runs = [example]
        for case in self._in_time(form.cases()):
            self.runs.append(form.run(case))
            if isinstance(self.runs[-1].error, RecursionError):  # Each of those is slow.
                break
        self.standard = Standard.fitting(self.runs, by_sign=form.by_sign)
        self.pruning = Pruning(self.runs, sees_rereads=form.sees_rereads, by_sign=form.by_sign)
        if isinstance(form, Cs50Form):
            self._sweep(form, suites.open_boards(1, 2, 3, 4, 5))
        return self._wrong_answer() or self._wrong_pruning() or self._passed(example)

    def _in_time(self, cases: Sequence[Case]) -> Iterable[Case]:
        for case in cases:
            if self.watch.seconds > SECONDS:
                self.ran_out_of_time = True
                return
            yield case

    def _sweep(self, form: Cs50Form, cases: Sequence[BoardCase]) -> None:
        """Runs many boards unwatched, and keeps the first failures."""
        for case in self._in_time(cases):
            run = form.run(case, watched=False)
            if isinstance(run.error, Stop) or form.moves_left < 0:
                return
            if self.standard.flaw(run):
                form.moves_left = float("inf")
                again = form.run(case)
                self.swept_failures.append(again if self.standard.flaw(again) else run)
                if len(self.swept_failures) == _FAILURES_KEPT or case.height > 5 or run.error:
                    return

    def _early_boards(self, form: Cs50Form) -> Report | None:
        form.moves_left = _EARLY_MOVES
        self._sweep(form, suites.early_boards())
        form.moves_left = float("inf")
        return self._wrong_answer()

    def _wrong_answer(self) -> Report | None:
        flaw = self.standard.flaw
        failures = [*filter(flaw, self.runs), *self.swept_failures]
        if not failures:
            return None
        failures.sort(key=lambda run: (not run.changed_to, run.case.size))
        first = failures[0]
        kind = flaw(first), type(first.error)
        worst = smallest(self.form, first, lambda run: (flaw(run), type(run.error)) == kind)
        evidence = Evidence(self.form, self.standard, self.pruning, self.runs, failures, worst)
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
        if self.prune_on_tie and pruning.skips and reads_on_ties:
            return self._failed_by(hints.MUST_CUT_TIES, lambda run: pruning.cuts(run).read_on_tie)
        if self.prune_on_tie is False and pruning.cuts_on_ties:
            return self._failed_by(hints.MUST_READ_TIES, lambda run: pruning.cuts(run).cut_on_tie)
        return None

    def _failed_by(self, diagnosis: Diagnosis, shows: Callable[[Run], object]) -> Report:
        first = min(filter(shows, self.runs), key=lambda run: run.case.size)
        return self._failed(diagnosis, smallest(self.form, first, shows))

    def _failed(self, diagnosis: Diagnosis, run: Run) -> Report:
        prunes = self.must_prune or (self.pruning.skips and run.error is None)
        reference = reference_trace(run, self._tie_rule() if prunes else None)
        answer = wording.expected_and_got(self.form, self.standard, run)
        return wording.failure(
            diagnosis,
            run.case,
            answer,
            wording.first_difference(run, reference),
            trace=learner_trace(run, self.standard),
            reference=reference,
        )

    def _tie_rule(self) -> bool:
        if self.prune_on_tie is not None:
            return self.prune_on_tie
        pruning = self.pruning
        return pruning.cuts_on_ties or not (pruning.skips and pruning.reads_on_ties)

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
        advice = remarks(
            self.form, self.standard, self.runs, pruning, self.must_prune, self.prune_on_tie
        )
        if self.ran_out_of_time:
            advice.insert(
                0, f"It is slow: after {SECONDS:g} seconds the other cases were left out."
            )
        return Report(
            mistake=None,
            message=f"{self.form.name} gave a right answer on every case tried.{seen}",
            advice="\n".join(advice),
            case=example.case.shown,
            trace=learner_trace(example, self.standard),
            reference=reference_trace(example, self._tie_rule() if pruning.skips else None),
        )

    def _unfinished(self, stuck: Stuck) -> Report:
        case = self.form.latest or self.form.example()
        where = f"It was stopped at {stuck.place}" if stuck.place else ""
        search = alphabeta if self.must_prune else minimax
        reference = search(case.shown, depth=case.limit) if case.height < 7 else None
        return wording.failure(hints.ENDLESS_LOOP, case, where, reference=reference)
