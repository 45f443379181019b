"""Finds the learner's lines, to show them. Nothing is ever diagnosed from their text."""

import inspect
import linecache
import sysconfig
import textwrap
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import CodeType, FrameType
from typing import NamedTuple

from ttt_teach.notation import shortened

_NOT_THEIRS = (
    str(Path(__file__).parents[2] / "_")[:-1],
    sysconfig.get_path("stdlib"),
    sysconfig.get_path("purelib"),
    "<frozen",
)


class Place(NamedTuple):
    code: CodeType
    line: int

    def __str__(self) -> str:
        text = shortened(linecache.getline(self.code.co_filename, self.line), 100)
        return f"line {self.line}, in {self.code.co_name}" + (f": {text}" if text else "")


def is_learners(code: CodeType) -> bool:
    return not code.co_filename.startswith(_NOT_THEIRS)


def learner_place(frame: FrameType | None) -> Place | None:
    """The innermost line of the learner's that is running."""
    while frame and not is_learners(frame.f_code):
        frame = frame.f_back
    return Place(frame.f_code, frame.f_lineno or frame.f_code.co_firstlineno) if frame else None


def error_place(error: BaseException) -> Place | None:
    places = [Place(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    theirs = [place for place in places if is_learners(place.code)]
    if isinstance(error, RecursionError) and theirs:  # The call that repeats, not the last straw.
        return max(theirs[-20:], key=theirs[-20:].count)
    return theirs[-1] if theirs else None


def error_text(error: BaseException) -> str:
    """`ZeroDivisionError: division by zero`, on one line."""
    try:
        detail = shortened(str(error), 200)
    except Exception:
        detail = ""
    return type(error).__name__ + (f": {detail}" if detail else "")


class Listing:
    """The source of several functions as one list of lines."""

    def __init__(self, codes: Iterable[CodeType]) -> None:
        self.lines: list[str] = []
        self._indices: dict[tuple[str, int], int] = {}
        for code in sorted(set(codes), key=lambda code: (code.co_filename, code.co_firstlineno)):
            if (code.co_filename, code.co_firstlineno) not in self._indices:  # Else it is nested.
                self._add(code)

    def _add(self, code: CodeType) -> None:
        try:
            lines, first = inspect.getsourcelines(code)
        except (OSError, TypeError, SyntaxError):
            return
        if self.lines:
            self.lines.append("")
        for number, line in enumerate(textwrap.dedent("".join(lines)).splitlines(), first):
            self._indices[code.co_filename, number] = len(self.lines)
            self.lines.append(line)

    def index(self, place: Place | None) -> int:
        return self._indices.get((place.code.co_filename, place.line), 0) if place else 0
