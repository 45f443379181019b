"""One call of a learner's function, and whether its answer is right."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import isclose
from typing import Any, Literal, NamedTuple, TypeAlias

from ttt_teach.checker.case import Case
from ttt_teach.checker.log import Log
from ttt_teach.games.protocol import Value

Flaw: TypeAlias = Literal["changed", "error", "shape", "value", "move"]
LARGEST_SCORE = 999


@dataclass
class Run:
    case: Case
    log: Log
    returned: Any = None
    error: BaseException | None = None
    value: Value | None = None  # The parts of `returned` that could be understood.
    move: int | None = None
    is_pair: bool = False
    changed_to: str = ""  # What the argument had become, if the call changed it.

    @property
    def shape(self) -> tuple[bool, bool]:
        return self.value is not None, self.move is not None or self.is_pair


class Standard(NamedTuple):
    """How a function's answers are read. It may choose, but must keep to its choice."""

    gives_value: bool
    gives_move: bool
    for_mover: bool = False  # Values are from the side to move, as in negamax.
    by_sign: bool = False  # It scores wins on a scale of its own.

    @classmethod
    def fitting(cls, runs: Sequence[Run], *, by_sign: bool) -> "Standard":
        shapes = Counter(run.shape for run in runs if any(run.shape))
        shape = shapes.most_common(1)[0][0] if shapes else (False, False)
        views = [cls(*shape, for_mover, by_sign) for for_mover in (False, True)]
        return min(views, key=lambda view: sum(view.flaw(run) is not None for run in runs))

    def flaw(self, run: Run) -> Flaw | None:
        if run.changed_to:
            return "changed"
        if run.error is not None:
            return "error"
        given = run.value is not None, run.move is not None
        if not any(given) or given != (self.gives_value, self.gives_move):
            return "shape"
        if self.gives_value and not self.matches(run, run.case.value(run.case.start)):
            return "value"
        return "move" if self.gives_move and run.move not in run.case.best_moves else None

    def as_given(self, case: Case, value: Value) -> Value:
        """Turns a value between MAX's side and the function's."""
        return -value if self.for_mover and not case.maximising else value

    def matches(self, run: Run, value: Value) -> bool:
        """Whether the run gave `value`, which is from MAX's side."""
        if run.value is None:
            return False
        given = self.as_given(run.case, run.value)
        if abs(value) >= LARGEST_SCORE or abs(given) >= LARGEST_SCORE * 1000**self.by_sign:
            return min(abs(value), abs(given)) >= LARGEST_SCORE and sign(given) == sign(value)
        return sign(given) == sign(value) if self.by_sign else isclose(given, value, abs_tol=1e-9)


def sign(value: Value) -> int:
    return (value > 0) - (value < 0)
