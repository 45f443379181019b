"""What a check found."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from ttt_teach.games.tictactoe import TicTacToe
from ttt_teach.games.tree import Tree
from ttt_teach.trace.trace import Trace

Mistake: TypeAlias = Literal[
    "wrong-player",
    "wrong-viewpoint",
    "terminal-test",
    "bad-initial-value",
    "mutates-state",
    "prunes-too-much",
    "prunes-too-little",
    "tie-rule",
    "bound-as-exact",
    "wrong-depth",
    "wrong-return",
    "no-answer",
    "crash",
    "other",
]


class Diagnosis(NamedTuple):
    mistake: Mistake
    summary: str
    hint: str


class Finding(NamedTuple):
    """The parts of a failure's message, for a view that draws the case."""

    diagnosis: Diagnosis
    case_name: str
    details: tuple[str, ...]


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Report:
    """The result of `check`.

    `case` is the smallest failing case, or a small example if the code passed. `trace` is the
    learner's search of it, and `reference` a correct one in the same move order. Each is None
    where there is nothing to show.
    """

    mistake: Mistake | None
    message: str
    advice: str = ""  # One remark a line. Advice never fails a check.
    case: Tree | TicTacToe | None = None
    trace: Trace | None = None
    reference: Trace | None = None
    _finding: Finding | None = None

    @property
    def passed(self) -> bool:
        return self.mistake is None

    def __repr__(self) -> str:
        verdict = "Passed" if self.passed else f"Failed ({self.mistake})"
        remarks = [f"Advice: {remark}" for remark in self.advice.splitlines()]
        return "\n".join([f"{verdict}. {self.message}", *remarks])
