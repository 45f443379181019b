"""A search written out as a student would hand it in, as text and as Markdown."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ttt_teach.errors import whole_number
from ttt_teach.games.naming import role_name, tree_in_words
from ttt_teach.games.protocol import Action, Value
from ttt_teach.notation import counted, number, printable
from ttt_teach.solution.ending import Ending, ending
from ttt_teach.solution.steps import SolutionStep, solution_step
from ttt_teach.trace.replay import Visit
from ttt_teach.trace.trace import Trace, require_trace

MAX_STEPS = 50
_MARKUP = re.compile(
    r"[\\$<&`*_\[\]#|~@]|:(?=\S)|(?<=www)\.|^[-+>=]|(?<=\d)[.)](?= )", re.IGNORECASE
)
# MathJax reads the page after Markdown has undone any escape, but never across an element.
_REPLACEMENTS = {"$": "<span>&#36;</span>", "\\": "<span>&#92;</span>", "<": "&lt;", "&": "&amp;"}


class _Section(NamedTuple):
    heading: str
    lines: Sequence[str]
    pictures: Sequence[tuple[str, str | None]] = ()  # Each with its caption.


@dataclass(frozen=True, repr=False)
class WorkedSolution:
    """`str()` gives plain text, and a notebook shows `markdown`."""

    conventions: tuple[str, ...]
    tree: str  # Who moves at each level, and how many leaves. Empty for a game.
    summary: str | None  # Says what is left out of a long search.
    steps: tuple[SolutionStep, ...]
    value: Value
    best_move: Action
    ending: Ending

    @property
    def markdown(self) -> str:
        return _as_markdown(self._sections())

    def _repr_markdown_(self) -> str:
        return self.markdown

    def __str__(self) -> str:
        return _as_text(self._sections())

    def __repr__(self) -> str:
        return (
            f"<Worked solution: {self.conventions[0]}, {counted(len(self.steps), 'step')}"
            f"{' (summarised)' if self.summary else ''}, value {number(self.value)}, "
            f"best move {self.best_move!r}>"
        )

    def _sections(self) -> Iterator[_Section]:
        yield _Section(" · ".join(self.conventions), [*filter(None, [self.tree, self.summary])])
        for count, step in enumerate(self.steps, 1):
            heading = f"Step {count}: {step.name} (level {step.level}, {role_name(step.player)})"
            lines = [step.opening, *step.lines, step.cutoff, step.result]
            pictures = [("Position", step.board), ("Tree so far", step.tree)]
            yield _Section(heading, [line for line in lines if line], pictures)
        yield _Section("Answer", self.ending.lines)


def worked_solution(trace: Trace, *, max_steps: int = MAX_STEPS) -> WorkedSolution:
    """A step for each inner node, in the order that they finish, and then the answer.

    A search with more than `max_steps` inner nodes is summarised by its top levels.
    """
    trace = require_trace(trace, "worked_solution")
    levels = _levels_that_fit(trace.root, whole_number("max_steps", max_steps, 1))
    steps = tuple(solution_step(trace, visit) for visit in _finishing(trace.root, levels))
    inner, summary = trace.nodes - trace.leaves - trace.table_hits, None
    if len(steps) < inner:
        shown = "the root is" if levels == 1 else f"levels 0 to {levels - 1} are"
        summary = (
            f"This is a summary: the full solution has {inner:,} steps, so only {shown} worked "
            "through. Deeper nodes are searched in the same way, and appear by their results."
        )
    opening = tuple(trace.conventions), tree_in_words(trace.setup.game), summary
    return WorkedSolution(*opening, steps, trace.value, trace.best_move, ending(trace))


def _levels_that_fit(root: Visit, max_steps: int) -> int:
    recording, levels, steps = root.recording, 0, 0
    rows = [] if root.is_leaf else [root.row]
    while rows and (steps := steps + len(rows)) <= max_steps:
        below = (child for row in rows for child in recording.child_rows(row))
        rows, levels = [row for row in below if recording.first_row(row) != row], levels + 1
    return levels


def _finishing(visit: Visit, levels: int) -> Iterator[Visit]:
    if visit.is_leaf or visit.depth >= levels:
        return
    for rank in range(len(visit.child_rows) if visit.depth + 1 < levels else 0):
        yield from _finishing(visit.child(rank), levels)
    yield visit


def _as_text(sections: Iterable[_Section]) -> str:
    blocks = []
    for heading, lines, pictures in sections:
        body = list(lines)
        for caption, picture in pictures:
            body += [f"{caption}:", textwrap.indent(picture, "  ")] if picture else []
        blocks.append("\n".join([heading, *(textwrap.indent(line, "  ") for line in body)]))
    return printable("\n\n".join(blocks))


def _as_markdown(sections: Iterable[_Section]) -> str:
    blocks: list[str] = []
    for heading, lines, pictures in sections:
        is_opening = not blocks
        blocks.append(f"{'###' if is_opening else '####'} {_escaped(heading)}")
        if is_opening:
            blocks += map(_escaped, lines)
        elif lines:
            blocks.append("\n".join(f"- {_escaped(line)}" for line in lines))
        for caption, picture in pictures:
            if picture:
                fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", picture))])
                blocks.append(f"{caption}:\n\n{fence}text\n{picture}\n{fence}")
    return printable("\n\n".join(blocks)) + "\n"


def _escaped(text: str) -> str:
    def escape(found: re.Match[str]) -> str:
        if found[0] in ".)" and not re.fullmatch(r"\d+|(?i:.*www)", text[: found.start()]):
            return found[0]  # Only at the start does "1. " begin a list.
        return _REPLACEMENTS.get(found[0], f"\\{found[0]}")

    return _MARKUP.sub(escape, text)
