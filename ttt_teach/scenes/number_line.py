"""The α-β window of each node on the current path, on one shared scale."""

from functools import cached_property, lru_cache
from math import inf, isfinite

from ttt_teach.games.protocol import Value
from ttt_teach.notation import number, shortened
from ttt_teach.scenes.nodes import compact, role_shape
from ttt_teach.scenes.scene import Layer, Mark, Scene, discs, edge, segments, text, text_width
from ttt_teach.scenes.search_tree import TreeAtStep
from ttt_teach.trace.replay import Visit, own_progress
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
        is_tree = node_name(trace.root) is not None  # A game's board takes part of the panel.
        self._left = (56 if is_tree else 19) + label + 6
        self._axis = max(80, (330 if is_tree else 234) - self._left - 6 - label)
        self._rows = min(rows or _MOST_ROWS, _MOST_ROWS)
        self.width = self._left + self._axis + 6 + label
        self.height = (self._rows + 1) * _ROW_HEIGHT + 2
        self._drawn: dict[tuple[int, int, int], Layer] = {}  # The next step shares most rows.
        self._window = lru_cache(maxsize=1024, typed=True)(self._draw_window)

    def scene(self, moment: TreeAtStep) -> Scene:
        path = [visit for visit in moment.path if not visit.is_leaf][-self._rows :]
        rows = {}
        for row, visit in enumerate(path, 1):
            key = visit.row, moment.answered[visit.row], row
            rows[key] = self._drawn.get(key) or self._row(visit, moment, 10 + row * _ROW_HEIGHT)
        self._drawn = rows
        return Scene(self.width, self.height, (self._scale, *rows.values()), stretch=1.3)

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

    def _row(self, visit: Visit, moment: TreeAtStep, y: int) -> Layer:
        now = own_progress(visit, moment.answered[visit.row])
        who = [role_shape(visit.player, visit.player, 6, 8)]
        if name := node_name(visit):
            who.append(text("text-start", 18, 0, shortened(name, 4)))
        best = None if now.best_rank is None else now.best
        edges, marks = self._window(now.alpha, now.beta, best, visit.replay.is_closed(now), y)
        return Layer(edges, (Mark(0, y, tuple(who), visit.first_step), *marks))

    def _draw_window(
        self, alpha: Value, beta: Value, best: Value | None, is_closed: bool, y: int
    ) -> Layer:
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
