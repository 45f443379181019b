"""The tree of a recorded search at any of its steps: whole if it is small, or else folded."""

from collections.abc import Hashable
from functools import lru_cache
from itertools import islice

from ttt_teach.games.kinds import tree_of
from ttt_teach.games.wrappers import drops_moves
from ttt_teach.notation import number
from ttt_teach.scenes.fold import BUS_Y, THEN, Fold, Slot, around, bundle, rows_for, short_count
from ttt_teach.scenes.layout import PlacedNode, TextRoom, TooManyToDraw, TreeLayout
from ttt_teach.scenes.nodes import (
    CUT_MARK,
    TABLE,
    Arrival,
    NodeStyle,
    compact,
    estimated,
    node_painter,
    tag,
)
from ttt_teach.scenes.scene import Glyph, Layer, Mark, Scene, text, text_width
from ttt_teach.trace.replay import Visit, own_label, own_progress
from ttt_teach.trace.trace import Trace

_CUT = NodeStyle("skipped", edge="edge-skipped", is_cut=True)
_BELOW_CUT = NodeStyle("skipped", edge="edge-skipped")
_ROW_YS = 26, 86, 175, 264, 353
_VALUE_Y, _COUNT_Y = 32, 47  # From the middle of a node.
_KEY = text("note-start", 2, _VALUE_Y, "value"), text("note-start", 2, _COUNT_Y, "nodes")
_REMEMBERED = 2048


class TreeAtStep:
    """How far each node of a search has got at one step."""

    def __init__(self, trace: Trace, index: int) -> None:
        self.trace, self.step = trace, trace[index]
        self.index, self.path = self.step.index, self.step.visit.path
        self.is_last = self.index == trace.root.last_step
        self._best_rows = {visit.row for visit in trace.best_line} if self.is_last else ()

    @property
    def shown_path(self) -> list[Visit]:
        """The path that a folded tree keeps open."""
        return self.trace.best_line if self.is_last else self.path

    def answered(self, visit: Visit) -> int:
        """How many children of a node on the current path have given it their value."""
        is_current = visit.depth + 1 == len(self.path)
        return self.step.answered if is_current else self.path[visit.depth + 1].rank

    def middle(self, parent: Visit, path: list[Visit]) -> int:
        """The rank of the child that a row is folded around: on `path`, or the last to answer."""
        if parent.depth + 1 < len(path):
            return path[parent.depth + 1].rank
        return max(0, self.step.answered - 1) if parent.row == self.step.visit.row else 0

    def stage(self, visit: Visit) -> Hashable:
        """Quicker to find than the node's style, and equal at two steps only if that is."""
        if (since := self.index - visit.last_step) >= 0:
            return min(since, 2), self.is_last, visit.row in self._best_rows
        if self.index < visit.first_step:
            return None
        return self.answered(visit), visit.row == self.step.visit.row

    def style(self, visit: Visit) -> NodeStyle:
        if self.index < visit.first_step:
            return NodeStyle(target=visit.first_step)
        since = self.index - visit.last_step
        label = visit.label if since >= 0 else visit.replay.so_far(visit, self.answered(visit))
        # A tree's leaves keep the scores that they were given with.
        if visit.replay.negates and not (visit.is_leaf and tree_of(visit.game)):
            label = own_label(visit, label)
        edge = "edge-path" if since <= 0 else "edge-answer" if since == 1 else "edge-done"
        return NodeStyle(
            "done" if since >= 0 else "open",
            label,
            "edge-best" if visit.row in self._best_rows else edge,
            visit.row == self.step.visit.row and not self.is_last,
            visit.is_leaf and visit.is_table_hit,
            visit.first_step,
        )

    def window(self, visit: Visit) -> tuple[str, ...]:
        """Such as ("α=3", "β=∞"), for an inner node that has been entered."""
        if self.index < visit.first_step or visit.is_leaf or not visit.replay.has_window:
            return ()
        is_done = self.index >= visit.last_step
        now = own_progress(visit, len(visit.child_rows) if is_done else self.answered(visit))
        return f"α={number(now.alpha)}", f"β={number(now.beta)}"

    def has_cut(self, parent: Visit) -> bool:
        return self.index >= parent.last_step - 1 and bool(parent.skipped)

    def child(self, parent: Visit, rank: int) -> tuple[Arrival, NodeStyle, Visit | None]:
        """Any child in search order, with its visit unless the search never enters it."""
        if rank >= len(parent.child_rows):
            return Arrival.below(parent, rank), _CUT if self.has_cut(parent) else NodeStyle(), None
        child = parent.child(rank)
        return Arrival.of(child), self.style(child), child


class WholeTree:
    """Raises TooManyToDraw past `max_nodes`. `windows` writes α and β beside each node."""

    def __init__(self, trace: Trace, *, windows: bool, max_nodes: int) -> None:
        if trace.nodes > max_nodes:
            raise TooManyToDraw(f"The tree has more than {max_nodes:,} nodes to draw.")
        setup = trace.setup
        self.omits_windows = trace.replay.has_window and not windows
        room = _text_room(trace, windows and trace.replay.has_window)
        self.layout = TreeLayout(
            setup.game, setup.state, room, depth=setup.depth, max_nodes=max_nodes
        )
        self.width, self.height = self.layout.width, self.layout.height
        self.visits: dict[PlacedNode, Visit] = {}
        self._pair(self.layout.root, trace.root)

    def _pair(self, node: PlacedNode, visit: Visit) -> None:
        self.visits[node] = visit
        for child in visit.children:
            free = (below for below in node.children if below not in self.visits)
            self._pair(next(below for below in free if below.arrival.action == child.action), child)

    def style(self, node: PlacedNode, now: TreeAtStep) -> NodeStyle:
        if visit := self.visits.get(node):
            return now.style(visit)._replace(window=now.window(visit))
        assert node.parent
        if not (parent := self.visits.get(node.parent)):
            return _BELOW_CUT if self.style(node.parent, now).status == "skipped" else NodeStyle()
        if node.arrival.action in parent.skipped:
            return _CUT if now.has_cut(parent) else NodeStyle()
        # A table hit or a beam rules it out, and neither is a cutoff.
        return _BELOW_CUT if now.index >= parent.first_step else NodeStyle()

    def scene(self, now: TreeAtStep) -> Scene:
        return self.layout.scene(lambda node: self.style(node, now))


def _text_room(trace: Trace, windows: bool) -> TextRoom:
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


class FoldedTree:
    """A search of any size in five rows. Neighbouring steps share nearly all their layers."""

    def __init__(self, trace: Trace, width: int) -> None:
        self._painter = node_painter(trace.setup.game, trace.setup.state)
        values = set(trace.setup.recording.values)
        if trace.replay.negates:
            values |= {-value for value in values}
        widest = max(text_width(compact("≥" + number(value))) for value in islice(values, 2000))
        pitch = max(64 if drops_moves(trace.setup.game) else 55, widest + 4)
        self._value_style = "value" if widest <= 45 else "text"  # Bold would cost a slot.
        self._fold = Fold(self._painter, width, 52, pitch, _ROW_YS)
        self.width, self.height = self._fold.width, _ROW_YS[-1] + _COUNT_Y + 9
        self._rows: dict[Hashable, tuple[tuple[Layer, ...], int]] = {}
        self._slots: dict[Hashable, Slot] = {}
        self._glyph = lru_cache(maxsize=32 * _REMEMBERED)(self._draw_node)

    def scene(self, now: TreeAtStep) -> Scene:
        if len(self._rows) > _REMEMBERED:
            self._rows.clear()
            self._slots.clear()
        path, drawn = now.shown_path, self._rows
        parents = path[:-1] if path[-1].is_leaf else path
        key: Hashable = now.stage(path[0])
        layers, x = drawn.get(key) or drawn.setdefault(key, self._top(now))
        for row, place in rows_for(len(parents), len(_ROW_YS) - 1):
            if isinstance(place, slice):
                key = "trail", parents[-1].row, now.is_last
                more, x = drawn.get(key) or drawn.setdefault(
                    key, self._trail(now, parents[place], x, row)
                )
            else:
                more, x = self._fan(now, parents[place], path, x, row)
            layers += more
        return Scene(self.width, self.height, layers, 1.6)

    def _top(self, now: TreeAtStep) -> tuple[tuple[Layer, ...], int]:
        root, painter, x = now.trace.root, self._painter, self._fold.root_x
        style, arrival = now.style(root), Arrival.of(root)
        shapes, beside = [*painter.body(arrival, style)], painter.body_width(arrival) / 2 + 8
        if name := painter.outside_name(arrival):
            shapes.append(text("text-end", -beside, 0, name))
        if style.label and not painter.holds_value(arrival):
            kind = "value-start" if style.status == "done" else "so-far-start"
            shapes.append(text(kind, beside, 0, compact(style.label)))
        label = self._fold.label(frozenset([] if root.is_leaf else [root.player]), 0, ())
        return (Layer(marks=(Mark(x, _ROW_YS[0], tuple(shapes), 0),)), label), x

    def _fan(
        self, now: TreeAtStep, parent: Visit, path: list[Visit], parent_x: int, row: int
    ) -> tuple[tuple[Layer, ...], int]:
        """The children of `parent`, and the x of the middle one. Only that one changes often."""
        middle, drawn = now.middle(parent, path), self._rows
        child, is_folded = parent.child(middle), parent.depth + 1 == len(path)
        place = parent.row, middle, parent_x, row, now.has_cut(parent), now.is_last
        key = place, now.stage(child), is_folded
        if fan := drawn.get(key):
            return fan
        others, x = drawn.get(place) or drawn.setdefault(
            place, self._siblings(now, parent, middle, parent_x, row)
        )
        slot = self._slot(now, parent, middle, is_folded)
        fan = drawn[key] = others + self._fold.fan((slot,), (x,), parent_x, row), x
        return fan

    def _siblings(
        self, now: TreeAtStep, parent: Visit, middle: int, parent_x: int, row: int
    ) -> tuple[tuple[Layer, ...], int]:
        """The row without its middle child, and the x of the gap."""
        fold, dropped, slots = self._fold, parent.dropped, []
        groups = around(len(parent.actions), middle, fold.slots - bool(dropped))
        gap = groups.index(range(middle, middle + 1))
        for group in (*groups[:gap], *groups[gap + 1 :]):
            # A bundle stands for its member nearest to the children on show.
            slot = self._slot(now, parent, group[-1] if group[0] == 0 else group[0], True)
            if len(group) > 1:
                cut = slot.on_edge if slot.edge == _CUT.edge else None
                slot = Slot(_bundle(len(group), slot), slot.edge, slot.target, on_edge=cut)
            slots.append(slot)
        if dropped:
            slots.append(Slot(bundle(dropped, "skipped", "dropped"), "edge-skipped"))
        xs, own = fold.xs(len(slots) + 1, parent_x), parent.child(middle)
        players = [slot.player for slot in slots] + [
            None if Arrival.of(own).is_leaf else own.player
        ]
        label = fold.label(frozenset(players), row, _KEY if row == 1 else ())
        return (*fold.fan(slots, xs[:gap] + xs[gap + 1 :], parent_x, row), label), xs[gap]

    def _trail(
        self, now: TreeAtStep, trail: list[Visit], from_x: int, row: int
    ) -> tuple[tuple[Layer, ...], int]:
        shown = trail[-self._fold.slots :]
        slots = [
            self._slot(now, visit.parent, visit.rank, False) for visit in shown if visit.parent
        ]
        if hidden := len(trail) - len(shown):
            slots[0] = slots[0]._replace(glyph=_bundle(hidden + 1, slots[0]))
        return self._fold.trail(slots, from_x, row, THEN)

    def _slot(self, now: TreeAtStep, parent: Visit, rank: int, is_folded: bool) -> Slot:
        """A child of `parent`. A folded one stands for its subtree, and says how large that is."""
        is_entered = rank < len(parent.child_rows)
        stage = now.stage(parent.child(rank)) if is_entered else now.has_cut(parent)
        if slot := self._slots.get(key := (parent.row, rank, stage, is_folded)):
            return slot
        arrival, style, visit = now.child(parent, rank)
        nodes = visit.nodes if visit and is_folded and style.status == "done" else 0
        glyph = self._glyph(arrival, style._replace(edge="", target=None), nodes)
        on_edge = None
        if style.is_cut:
            on_edge = BUS_Y, CUT_MARK
        elif parent.probabilities:
            chance = compact(number(parent.probabilities[rank]))
            on_edge = 0, tag("note", BUS_Y + 2, chance, self._fold.pitch)
        player = None if arrival.is_leaf else parent.game.to_move(arrival.state)
        slot = self._slots[key] = Slot(glyph, style.edge, style.target, player, on_edge)
        return slot

    def _draw_node(self, arrival: Arrival, style: NodeStyle, nodes: int) -> Glyph:
        painter = self._painter
        glyph, is_estimate = (
            painter.named_body(arrival, style, self._fold.pitch),
            painter.is_estimate(arrival),
        )
        if style.label and not painter.holds_value(arrival):
            label = estimated(style.label) if is_estimate else style.label
            kind = self._value_style if style.status == "done" else "so-far"
            glyph += tag(kind, _VALUE_Y, compact(label))
        if style.is_table_hit:
            return *glyph, text("value", 0, _COUNT_Y, TABLE)
        if nodes and not arrival.is_leaf:
            return *glyph, text("note", 0, _COUNT_Y, short_count(nodes))
        if style.status == "done" and is_estimate:
            return *glyph, text("note", 0, _COUNT_Y, "guess")
        return glyph


def _bundle(count: int, nearest: Slot) -> Glyph:
    unreached = {"edge-waiting": "waiting", "edge-skipped": "skipped"}
    return bundle(count, unreached.get(nearest.edge, "leaf"))
