"""The source of a search as a learner sees it, and the part that each of its lines plays.

Lines are found by their place in the code, never by the names that they use.
"""

import ast
import inspect
import linecache
import re
import textwrap
from collections.abc import Callable
from functools import cache
from types import CodeType
from typing import Any, NamedTuple, TypeVar, cast

from ttt_teach.games.protocol import CHANCE, MIN, Player

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def edited(function: Function, *edits: tuple[str, str]) -> Function:
    """`function` with each old text replaced by a new one, compiled from that source.

    A convention changes a line or two of a search. The stepper then shows those very lines, where
    a flag or a helper would hide the convention.
    """
    if not edits:
        return function
    source = inspect.getsource(function)
    for old, new in edits:
        if old not in source:
            raise ValueError(f"{function.__name__} no longer has the text {old!r} to edit.")
        source = source.replace(old, new)
    name = f"<{function.__name__} {hash(edits):x}>"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    made: dict[str, Any] = {}
    exec(compile(source, name, "exec"), function.__globals__, made)
    return cast(Function, made[function.__name__])


@cache
def shown_source(code: CodeType) -> tuple[str, ...]:
    """A function without its decorator and its annotations. Every line keeps its place."""
    lines = textwrap.dedent("".join(inspect.getsourcelines(code)[0])).splitlines()
    arguments = ", ".join(code.co_varnames[: code.co_argcount])
    _, *body = (line for line in lines if not line.startswith("@"))
    return f"def {code.co_name}({arguments}):", *(re.sub(r"  # type:.*", "", b) for b in body)


class Loop(NamedTuple):
    """The lines of one side's loop over its moves, by their index in the source."""

    calls: list[int]  # The recursive ones.
    updates: list[int]  # What takes in a child's value.
    cutoff: list[int]  # The test, then the line that leaves the loop. Empty without pruning.
    leaves_by_return: bool
    return_after: int


class Listing:
    """A recursive search: its early returns, then a loop for chance, MAX and MIN, or for all."""

    def __init__(self, search: Callable[..., Any]) -> None:
        code = inspect.unwrap(search).__code__
        self.lines = list(shown_source(code))
        nodes = list(ast.walk(ast.parse("\n".join(self.lines))))
        returns = sorted(node.lineno - 1 for node in nodes if isinstance(node, ast.Return))
        loops = sorted((n for n in nodes if isinstance(n, ast.For)), key=lambda loop: loop.lineno)
        self.early_returns = [line for line in returns if line < loops[0].lineno]
        self._loops = [self._read(loop, code.co_name, returns) for loop in loops]

    def loop(self, player: Player) -> Loop:
        if player == CHANCE or len(self._loops) == 1:
            return self._loops[0]
        return self._loops[-1 if player == MIN else -2]

    def _read(self, loop: ast.For, name: str, returns: list[int]) -> Loop:
        first, end = loop.lineno, loop.end_lineno or loop.lineno
        calls = [line for line in range(first, end) if f"{name}(" in self.lines[line]]
        after = [each for each in loop.body if each.lineno > calls[-1] + 1]
        tests = [each for each in after if isinstance(each, ast.If)]
        return Loop(
            calls,
            [each.lineno - 1 for each in after if each not in tests],
            [line.lineno - 1 for test in tests for line in (test, test.body[0])],
            any(isinstance(test.body[0], ast.Return) for test in tests),
            next(line for line in returns if line >= end),
        )
