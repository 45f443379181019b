"""How far each node of a search has got at one step."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache
from itertools import islice, pairwise
from typing import Any, NamedTuple, TypeVar, cast

from ttt_teach.games.protocol import Player
from ttt_teach.games.tree import Tree
from ttt_teach.games.wrappers import drops_moves, unwrapped
from ttt_teach.notation import number
from ttt_teach.scenes.fold import BUS_Y, bundle, elbow, painted_in_order, short_count, slots_under
from ttt_teach.scenes.layout import PlacedNode, TextRoom, TooManyToDraw, TreeLayout
from ttt_teach.scenes.nodes import (
    CUT_MARK,
    TABLE,
    Arrival,
    NodePainter,
    NodeStyle,
    compact,
    estimated,
    tag,
)
from ttt_teach.scenes.scene import Edge, Glyph, Layer, Mark, Scene, edge, text, text_width
from ttt_teach.trace.replay import Visit, own_label, own_progress
from ttt_teach.trace.trace import Trace

CUT = NodeStyle("skipped", edge="edge-skipped", is_cut=True)
BELOW_CUT = NodeStyle("skipped", edge="edge-skipped")


class TreeAtStep:
    def __init__(self, trace: Trace, index: int) -> None:
        self.trace, self.step = trace, trace[index]
        self.index = self.step.index
        self.path = self.step.visit.path
        self.is_last = self.index == len(trace) - 1
        # For each node on the path, by row: how many of its children have answered.
        self.answered = {above.row: below.rank for above, below in pairwise(self.path)}
        self.answered[self.step.visit.row] = self.step.answered
        self._best_rows = {visit.row for visit in trace.best_line} if self.is_last else set()

    def stage(self, visit: Visit) -> Hashable:
        """Quicker to find than the node's look, and equal at two steps only if that is."""
        since = self.index - visit.last_step
        if since < 0:
            return self.answered.get(visit.row), visit.row == self.step.visit.row
        return min(since, 2), self.is_last, visit.row in self._best_rows

    def look(self, visit: Visit) -> NodeStyle:
        if self.index < visit.first_step:
            return NodeStyle(target=visit.first_step)
        done = self.index >= visit.last_step
        answered = len(visit.child_rows) if done else self.answered[visit.row]
        window: tuple[str, ...] = ()
        if visit.replay.has_window and not visit.is_leaf:
            now = own_progress(visit, answered)
            window = f"α={number(now.alpha)}", f"β={number(now.beta)}"
        label = visit.label if done else visit.replay.so_far(visit, answered)
        # A tree's leaves keep the scores that they were given with.
        is_given = visit.is_leaf and isinstance(unwrapped(visit.game), Tree)
        return NodeStyle(
            "done" if done else "open",
            label if is_given else own_label(visit, label),
            window,
            self._edge(visit),
            is_current=visit.row == self.step.visit.row and not self.is_last,
            target=visit.first_step,
            is_table_hit=visit.is_table_hit,
        )

    def unvisited_child(self, parent: Visit) -> NodeStyle:
        """The look of a child that the search never enters."""
        cutoff_steps = 1 if parent.skipped else 0
        return CUT if self.index >= parent.last_step - cutoff_steps else NodeStyle()

    def ignored_child(self, parent: Visit) -> NodeStyle:
        """The look of a child that a table hit or a beam rules out. Neither is a cutoff."""
        return BELOW_CUT if self.index >= parent.first_step else NodeStyle()

    def _edge(self, visit: Visit) -> str:
        if visit.row in self._best_rows:
            return "edge-best"
        if visit.row in self.answered:
            return "edge-path"
        return "edge-answer" if self.index == visit.last_step + 1 else "edge-done"


class WholeTree:
    """Raises TooManyToDraw past `max_nodes`. `windows` writes α and β beside each node."""

    def __init__(self, trace: Trace, *, windows: bool, max_nodes: int) -> None:
        if trace.nodes > max_nodes:
            raise TooManyToDraw(f"The tree has more than {max_nodes:,} nodes to draw.")
        setup = trace.setup
        self.omits_windows = trace.replay.has_window and not windows
        room = _room(trace, windows and trace.replay.has_window)
        self.outline = TreeLayout(
            setup.game, setup.state, room, depth=setup.depth, max_nodes=max_nodes
        )
        self.width, self.height = self.outline.width, self.outline.height
        self.visits: dict[PlacedNode, Visit] = {}
        self._pair(self.outline.root, trace.root)

    def _pair(self, spot: PlacedNode, visit: Visit) -> None:
        self.visits[spot] = visit
        for child in visit.children:
            free = (below for below in spot.children if below not in self.visits)
            self._pair(next(below for below in free if below.at.action == child.action), child)

    def look(self, spot: PlacedNode, moment: TreeAtStep) -> NodeStyle:
        if spot in self.visits:
            return moment.look(self.visits[spot])
        assert spot.parent
        if parent := self.visits.get(spot.parent):
            is_skipped = spot.at.action in parent.skipped
            return moment.unvisited_child(parent) if is_skipped else moment.ignored_child(parent)
        return BELOW_CUT if self.look(spot.parent, moment).status == "skipped" else NodeStyle()

    def scene(self, moment: TreeAtStep) -> Scene:
        return self.outline.scene(lambda spot: self.look(spot, moment))


def _room(trace: Trace, windows: bool) -> TextRoom:
    """Enough for the widest label that any step shows."""
    labels, bounds = set(), set()
    for visit in trace.root.walk():
        stages = range(len(visit.child_rows) + 1)
        label = own_label(visit, visit.label)
        labels.add(estimated(label) if visit.is_estimate else label)
        labels |= {own_label(visit, visit.replay.so_far(visit, done)) for done in stages}
        labels |= {TABLE} if visit.is_table_hit else set()
        if windows:
            history = (own_progress(visit, done) for done in stages)
            bounds |= {f"α={number(x)}" for now in history for x in (now.alpha, now.beta)}
    return TextRoom(
        max(text_width(compact(label), bold=True) for label in labels),
        max((text_width(compact(bound)) for bound in bounds), default=0),
    )


_ROWS = 5
_TRAIL_ROW = 2  # On a long path, this row lines up the ancestors whose siblings are left out.
_MARGIN = 52
_SPAN = 495
_ROW_HEIGHT = 89
_VALUE_Y, _COUNT_Y = 32, 47  # From the middle of a node.
_REMEMBERED = 2048

T = TypeVar("T")


class _Node(NamedTuple):
    look: NodeStyle
    glyph: Glyph
    player: Player | None  # None at a leaf.


class FoldedTree:
    width = _MARGIN + _SPAN

    def __init__(self, trace: Trace) -> None:
        self._painter = NodePainter(trace.setup.game, trace.setup.state)
        values = set(trace.setup.recording.values)
        if trace.replay.negates:
            values |= {-value for value in values}
        labels = (compact("≥" + number(value)) for value in islice(values, 2000))
        widest = max(map(text_width, labels))
        self._pitch = max(64 if drops_moves(trace.setup.game) else 55, widest + 4)
        self._value_style = "value" if widest <= 45 else "text"  # Bold would cost a slot.
        self._slots = _SPAN // self._pitch
        self.height = self._y(_ROWS - 1) + _COUNT_Y + 9
        self._row_label, self._elbow = cache(self._painter.row_label), cache(self._new_elbow)
        self._drawn: dict[tuple[Any, ...], Any] = {}

    def scene(self, moment: TreeAtStep) -> Scene:
        path = moment.trace.best_line if moment.is_last else moment.path
        opened = [visit for visit in path if not visit.is_leaf]
        onward = {above.row: below for above, below in zip(opened, path[1:], strict=False)}
        x = _MARGIN + _SPAN // 2
        drawn = [self._once(("top", moment.stage(moment.trace.root)), self._top, moment, x)]
        trail = opened[2:-1] if len(opened) >= _ROWS else []
        fanned = [opened[0], *opened[-2:]] if trail else opened
        for row, parent in enumerate(fanned, 1):
            if trail and row >= _TRAIL_ROW:
                if row == _TRAIL_ROW:
                    # It changes only when the node that it leads to does.
                    key = "trail", opened[-1].row, moment.is_last
                    layer, x = self._once(key, self._trail, moment, trail, x)
                    drawn.append(layer)
                row += 1
            below = onward.get(parent.row)
            layer, x = self._fan(moment, parent, below, x, row)
            drawn.append(layer)
        return Scene(self.width, self.height, tuple(drawn), stretch=1.6)

    def _once(self, key: tuple[Any, ...], draw: Callable[..., T], *arguments: object) -> T:
        """Neighbouring steps share nearly all their parts. `key` tells one part from another."""
        if (part := self._drawn.get(key)) is None:
            if len(self._drawn) >= _REMEMBERED:
                self._drawn.clear()
            part = self._drawn[key] = draw(*arguments)
        return cast(T, part)

    def _y(self, row: int) -> int:
        return 26 if row == 0 else 86 + (row - 1) * _ROW_HEIGHT

    def _xs(self, count: int, near: int) -> list[int]:
        return slots_under(near, count, self._pitch, _MARGIN, _SPAN)

    def _top(self, moment: TreeAtStep, x: int) -> Layer:
        root, painter = moment.trace.root, self._painter
        look, at = moment.look(root), Arrival.of(root)
        shapes, beside = [*painter.body(at, look)], painter.body_width(at) / 2 + 8
        if name := painter.outside_name(at):
            shapes.append(text("text-end", -beside, 0, name))
        if look.label and not painter.holds_value(at):
            style = "value-start" if look.status == "done" else "so-far-start"
            shapes.append(text(style, beside, 0, compact(look.label)))
        marks = [Mark(x, self._y(0), tuple(shapes), 0)]
        if not root.is_leaf:
            marks.append(Mark(0, self._y(0), painter.row_label(root.player)))
        return Layer(marks=tuple(marks))

    def _fan(
        self, moment: TreeAtStep, parent: Visit, onward: Visit | None, x: int, row: int
    ) -> tuple[Layer, int]:
        """The children of `parent`, which stands at `x`; and the x of the child on the path."""
        rank = onward.rank if onward else max(0, moment.answered.get(parent.row, 0) - 1)
        # Above the current node, a row changes only when the child on the path does.
        key = "fan", parent.row, x, row, rank, moment.stage(onward) if onward else moment.index
        return self._once(key, self._draw_fan, moment, parent, onward, rank, x, row)

    def _draw_fan(
        self,
        moment: TreeAtStep,
        parent: Visit,
        onward: Visit | None,
        middle: int,
        parent_x: int,
        row: int,
    ) -> tuple[Layer, int]:
        dropped = parent.dropped
        groups = _shown(len(parent.actions), middle, self._slots - bool(dropped))
        xs = self._xs(len(groups) + bool(dropped), parent_x)
        y, edges, marks, players = self._y(row), [], [], set()
        for group, x in zip(groups, xs, strict=False):
            # A bundle stands for its member nearest to the children on show.
            rank = group[-1] if group[0] == 0 else group[0]
            look, glyph, player = self._child(moment, parent, rank, onward)
            if len(group) > 1:
                glyph = _bundle(len(group), look)
            elif player:
                players.add(player)
            edges.append(self._elbow(look.edge, parent_x, x, row))
            marks.append(Mark(x, y, glyph, look.target))
            if look.is_cut:
                marks.append(Mark(x, y + BUS_Y, CUT_MARK))
            elif parent.probabilities and len(group) == 1:
                chance = compact(number(parent.probabilities[rank]))
                marks.append(Mark(x, y, tag("note", BUS_Y + 2, chance, self._pitch)))
        if dropped:
            edges.append(self._elbow("edge-skipped", parent_x, xs[-1], row))
            marks.append(Mark(xs[-1], y, bundle(dropped, "skipped", "dropped")))
        label = self._row_label(players.pop()) if len(players) == 1 else ()
        marks.append(Mark(0, y, label + (_KEY if row == 1 else ())))
        return painted_in_order(edges, marks), xs[groups.index(range(middle, middle + 1))]

    def _child(self, moment: TreeAtStep, parent: Visit, rank: int, onward: Visit | None) -> _Node:
        if rank >= len(parent.child_rows):
            look = moment.unvisited_child(parent)
            key = "skipped", parent.row, rank, look
            return self._once(key, self._skipped, parent, rank, look)
        if onward and onward.rank == rank:
            return self._node(moment, onward, False)
        child = self._once(("visit", parent.row, rank), parent.child, rank)
        return self._node(moment, child, True)

    def _node(self, moment: TreeAtStep, visit: Visit, is_folded: bool) -> _Node:
        def draw() -> _Node:
            return self._drawing(Arrival.of(visit), moment.look(visit), visit.nodes * is_folded)

        return self._once(("node", visit.row, moment.stage(visit), is_folded), draw)

    def _skipped(self, parent: Visit, rank: int, look: NodeStyle) -> _Node:
        return self._drawing(Arrival.below(parent, rank), look, 0)

    def _trail(self, moment: TreeAtStep, trail: Sequence[Visit], from_x: int) -> tuple[Layer, int]:
        """Ancestors in a line, each the parent of the next; and the x of the last."""
        hidden = max(0, len(trail) - self._slots)
        xs = self._xs(len(trail) - hidden, from_x)
        y, style = self._y(_TRAIL_ROW), moment.look(trail[0]).edge
        edges = (
            self._elbow(style, from_x, xs[0], _TRAIL_ROW),
            edge(style, (xs[0], y), (xs[-1], y)),
        )
        marks = [Mark(0, y, (text("note-start", 2, 0, "then"),))]
        for x, visit in zip(xs, trail[hidden:], strict=True):
            look, glyph, _ = self._node(moment, visit, False)
            if hidden and x == xs[0]:
                glyph = _bundle(hidden + 1, look)
            marks.append(Mark(x, y, glyph, look.target))
        return Layer(edges, tuple(marks)), xs[-1]

    def _new_elbow(self, style: str, parent_x: int, x: int, row: int) -> Edge:
        y, half = self._y(row), self._painter.height // 2
        return elbow(style, (parent_x, self._y(row - 1) + half), (x, y - half), y)

    def _drawing(self, at: Arrival, look: NodeStyle, folded_nodes: int) -> _Node:
        painter = self._painter
        shapes = list(painter.named_body(at, look, self._pitch))
        if look.label and not painter.holds_value(at):
            label = estimated(look.label) if painter.is_estimate(at) else look.label
            style = self._value_style if look.status == "done" else "so-far"
            shapes += tag(style, _VALUE_Y, compact(label))
        if look.is_table_hit:
            shapes.append(text("value", 0, _COUNT_Y, TABLE))
        elif folded_nodes and look.status == "done" and not at.is_leaf:
            shapes.append(text("note", 0, _COUNT_Y, short_count(folded_nodes)))
        elif look.status == "done" and painter.is_estimate(at):
            shapes.append(text("note", 0, _COUNT_Y, "guess"))
        return _Node(look, tuple(shapes), None if at.is_leaf else painter.game.to_move(at.state))


_KEY = text("note-start", 2, _VALUE_Y, "value"), text("note-start", 2, _COUNT_Y, "nodes")


@lru_cache(maxsize=1024)
def _shown(count: int, rank: int, slots: int) -> list[range]:
    """The children in each slot: one, or at either end all that do not fit."""
    first = max(0, min(rank - slots // 2, count - slots))
    cuts = [0, *range(first + 1, min(count, first + slots)), count]
    return [range(start, stop) for start, stop in pairwise(cuts)]


def _bundle(count: int, look: NodeStyle) -> Glyph:
    return bundle(count, "leaf" if look.status in ("open", "done") else look.status)
