"""How far each node of a search has got at one step."""

from collections.abc import Hashable
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

from ttt_teach.games.tree import Tree
from ttt_teach.games.wrappers import unwrapped
from ttt_teach.notation import number
from ttt_teach.trace.replay import Visit, own_label, own_progress
from ttt_teach.trace.trace import Trace

Status: TypeAlias = Literal["waiting", "open", "done", "skipped"]


class NodeStyle(NamedTuple):
    """What to show of a node."""

    status: Status = "waiting"
    label: str = ""  # Its value, or what is certain of it so far.
    window: tuple[str, ...] = ()  # Such as ("α=3", "β=∞").
    edge: str = "edge-waiting"  # The style of the edge from its parent.
    is_current: bool = False
    is_cut: bool = False  # Whether that edge carries the cut mark.
    target: int | None = None  # The step at which it is entered.
    is_table_hit: bool = False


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
