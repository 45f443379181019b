"""A search small enough to be drawn whole, at any of its steps."""

from ttt_teach.notation import number
from ttt_teach.scenes.layout import Room, Spot, TooManyToDraw, TreeLayout
from ttt_teach.scenes.node_picture import TABLE, compact, estimated
from ttt_teach.scenes.scene import Scene, text_width
from ttt_teach.scenes.tree_at_step import BELOW_CUT, NodeStyle, TreeAtStep
from ttt_teach.trace.replay import Visit, own_label, own_progress
from ttt_teach.trace.trace import Trace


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
        self.visits: dict[Spot, Visit] = {}
        self._pair(self.outline.root, trace.root)

    def _pair(self, spot: Spot, visit: Visit) -> None:
        self.visits[spot] = visit
        for child in visit.children:
            free = (below for below in spot.children if below not in self.visits)
            self._pair(next(below for below in free if below.at.action == child.action), child)

    def look(self, spot: Spot, moment: TreeAtStep) -> NodeStyle:
        if spot in self.visits:
            return moment.look(self.visits[spot])
        assert spot.parent
        if parent := self.visits.get(spot.parent):
            is_skipped = spot.at.action in parent.skipped
            return moment.unvisited_child(parent) if is_skipped else moment.ignored_child(parent)
        return BELOW_CUT if self.look(spot.parent, moment).status == "skipped" else NodeStyle()

    def scene(self, moment: TreeAtStep) -> Scene:
        return self.outline.scene(lambda spot: self.look(spot, moment))


def _room(trace: Trace, windows: bool) -> Room:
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
    return Room(
        max(text_width(compact(label), bold=True) for label in labels),
        max((text_width(compact(bound)) for bound in bounds), default=0),
    )
