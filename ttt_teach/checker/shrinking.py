"""Makes a failing case as small as it can be while it still fails in the same way."""

from collections.abc import Callable

from ttt_teach.checker import suites
from ttt_teach.checker.case import TreeCase
from ttt_teach.checker.forms import Form
from ttt_teach.checker.guard import Stopwatch
from ttt_teach.checker.run import Run

_SECONDS = 1.0


def smallest(form: Form, run: Run, fails: Callable[[Run], object]) -> Run:
    """The simplest failing run to be reached from `run`, in detail if it can be repeated."""
    watch = Stopwatch()
    while isinstance(tree := run.case, TreeCase):
        simpler = suites.simpler(tree, either_root=form.either_root)
        tried = (form.run(case) for case in simpler if watch.seconds < _SECONDS)
        if smaller := next(filter(fails, tried), None):
            run = smaller
            continue
        if not form.by_sign and fails(tidier := form.run(suites.renumbered(tree))):
            run = tidier
        break
    # Shuffled moves may not fail every time, and a cache hides the search from a second look.
    again = (form.run(run.case, detailed=True) for _ in range(8) if watch.seconds < 2 * _SECONDS)
    return next((each for each in again if fails(each) and _as_full(each, run)), run)


def _as_full(repeat: Run, first: Run) -> bool:
    return bool(repeat.log.root.first_read) >= bool(first.log.root.first_read)
