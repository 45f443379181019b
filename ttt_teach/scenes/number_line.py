"""The α-β window of each node on the current path, on one shared scale."""

from functools import cached_property, lru_cache
from itertools import pairwise
from math import inf, isfinite

from ttt_teach.games.kinds import tree_of
from ttt_teach.games.protocol import Player, Value
from ttt_teach.notation import number, shortened
from ttt_teach.scenes.nodes import compact, role_shape
from ttt_teach.scenes.scene import (
    Glyph,
    Layer,
    Mark,
    Scene,
    discs,
    edge,
    segments,
    text,
    text_width,
)
from ttt_teach.trace.replay import Step, Visit, own_progress
from ttt_teach.trace.sentences import node_name
from ttt_teach.trace.trace import Trace

_MOST_ROWS = 5
_ROW_HEIGHT = 19
_TO_INFINITY = 16  # The stretch at each end of the axis that stands for all the rest.
_ALPHA = (segments("bracket", [(4, -6), (0, -6), (0, -6), (0, 6), (0, 6), (4, 6)]),)
_BETA = (segments("bracket", [(-4, -6), (0, -6), (0, -6), (0, 6), (0, 6), (-4, 6)]),)
_BEST = (discs("ink-solid", 3.5, [(0, 0)]),)


class NumberLine:
    def __init__(self, trace: Trace, rows: int | None = None) -> None:
        finite = [value for value in set(trace.setup.recording.values) if isfinite(value)]
        if trace.replay.negates:
            finite = [signed for value in finite for signed in (value, -value)]
        finite += filter(isfinite, trace.replay.root_window)
        self._low, self._high = min(finite, default=0), max(finite, default=0)
        samples = [-inf, self._low, self._high, *finite[:200]]
        label = max(text_width(compact(f"α={number(value)}")) for value in samples)
        # A game's board takes part of the panel.
        is_tree = self._has_names = tree_of(trace.setup.game) is not None
        self._left = (56 if is_tree else 19) + label + 6
        self._axis = max(80, (330 if is_tree else 234) - self._left - 6 - label)
        self._rows = min(rows or _MOST_ROWS, _MOST_ROWS)
        self.width = self._left + self._axis + 6 + label
        self.height = (self._rows + 1) * _ROW_HEIGHT + 2
        self._window = lru_cache(maxsize=4096, typed=True)(self._draw_window)
        self._above = lru_cache(maxsize=64)(self._draw_above)

    def scene(self, step: Step) -> Scene:
        visit, answered = step.visit, step.answered
        if visit.is_leaf:
            if not visit.parent:
                return Scene(self.width, self.height, (self._scale,), 1.3)
            visit, answered = visit.parent, visit.rank
        own = self._row(visit, answered, min(visit.depth + 1, self._rows))
        return Scene(self.width, self.height, (*self._above(visit), own), 1.3)

    def _draw_above(self, last: Visit) -> tuple[Layer, ...]:
        """All that stays while `last` is the last row: who each node is, and the other windows."""
        path, marks = last.path[-self._rows :], []
        for row, visit in enumerate(path, 1):
            who = _who(visit.player, node_name(visit) if self._has_names else None)
            marks.append(Mark(0, 10 + row * _ROW_HEIGHT, who, visit.first_step))
        links = enumerate(pairwise(path), 1)
        windows = [self._row(above, below.rank, row) for row, (above, below) in links]
        return self._scale, Layer((), tuple(marks)), *windows

    def _x(self, value: Value) -> int:
        if not self._low <= value <= self._high:
            return self._left + (0 if value < self._low else self._axis)
        # Halved first, since the span of two huge floats can overflow.
        span = self._high / 2 - self._low / 2
        share = (value / 2 - self._low / 2) / span if span else 0.5
        return self._left + _TO_INFINITY + round(share * (self._axis - 2 * _TO_INFINITY))

    @cached_property
    def _scale(self) -> Layer:
        ends = {self._x(value): compact(number(value)) for value in (self._low, self._high)}
        return Layer(marks=tuple(Mark(x, 9, (text("note", 0, 0, end),)) for x, end in ends.items()))

    def _row(self, visit: Visit, answered: int, row: int) -> Layer:
        now = own_progress(visit, answered)
        best = None if now.best_rank is None else now.best
        return self._window(now.alpha, now.beta, best, visit.replay.is_closed(now), row)

    def _draw_window(
        self, alpha: Value, beta: Value, best: Value | None, is_closed: bool, row: int
    ) -> Layer:
        y = 10 + row * _ROW_HEIGHT
        left, right = self._left, self._left + self._axis
        marks = [
            Mark(left, y, (text("text-end", -6, 0, compact(f"α={number(alpha)}")),)),
            Mark(right, y, (text("text-start", 6, 0, compact(f"β={number(beta)}")),)),
            Mark(self._x(alpha), y, _ALPHA),
            Mark(self._x(beta), y, _BETA),
        ]
        if best is not None:
            marks.append(Mark(self._x(best), y, _BEST))
        style = "window-closed" if is_closed else "window"
        between = edge(style, (self._x(alpha), y), (self._x(beta), y))
        return Layer((between, edge("grid", (left, y), (right, y))), tuple(marks))


@lru_cache(maxsize=256)
def _who(player: Player, name: str | None) -> Glyph:
    shape = role_shape(player, player, 6, 8)
    return (shape, text("text-start", 18, 0, shortened(name, 4))) if name else (shape,)
