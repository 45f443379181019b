"""The tree in plain text, as it stands when a node has just finished."""

from bisect import bisect_right

from ttt_teach.games.naming import move_name, role_name
from ttt_teach.games.tree import Tree
from ttt_teach.games.wrappers import unwrapped
from ttt_teach.notation import number, shortened
from ttt_teach.trace.replay import Bound, Visit
from ttt_teach.trace.sentences import node_name

_MAX_WHOLE_NODES = 64
_MAX_SIBLINGS = 9
_NOW = "  ←"


def child_name(visit: Visit) -> str:
    """A node's name and its move's, or in a game the move that leads to it."""
    assert visit.parent
    name, move = node_name(visit), move_name(visit.game, visit.parent.state, visit.action)
    if name in (None, move) or (visit.is_leaf and name == number(visit.value)):
        return move
    return f"{name} (by {move})"


def tree_so_far(now: Visit) -> str:
    """A small tree whole; otherwise the path to the node, with what has finished beside it."""
    tree = unwrapped(now.game)
    if isinstance(tree, Tree) and len(tree) <= _MAX_WHOLE_NODES:
        return "\n".join(_Whole(tree, now).lines(now.path[0].state))
    return "\n".join(_path_line(visit, now) for visit in now.path)


def _known(visit: Visit) -> str:
    return f"= {visit.label}" if visit.bound is Bound.EXACT else visit.label


class _Whole:
    def __init__(self, tree: Tree, now: Visit) -> None:
        self.tree, self.now = tree, now
        self.finished = {v.state: v for v in now.path[0].walk() if v.row <= now.row}
        self.skipped = {
            tree.result(visit.state, move)
            for visit in self.finished.values()
            for move in visit.skipped
        }

    def lines(self, state: int) -> list[str]:
        tree, visit = self.tree, self.finished.get(state)
        if tree.is_terminal(state):
            return [self._leaf(state)]
        line = f"{shortened(tree.name(state), 24)} ({role_name(self.now.game.to_move(state))})"
        if state in self.skipped:
            return [f"{line} skipped"]
        line += f" {_known(visit)}" if visit else " = ?"
        mark = _NOW if state == self.now.state else ""
        if visit and visit.is_leaf:
            return [f"{line}, estimated" if visit.is_estimate else line]
        children = tree.children(state)
        if all(map(tree.is_terminal, children)):
            return [f"{line}   [{', '.join(map(self._leaf, children))}]{mark}"]
        lines = [line + mark]
        for child in children:
            first, *rest = self.lines(child)
            branch, trunk = ("└─ ", "   ") if child == children[-1] else ("├─ ", "│  ")
            lines += [branch + first, *(trunk + below for below in rest)]
        return lines

    def _leaf(self, state: int) -> str:
        name, visit = self.tree.node(state).name, self.finished.get(state)
        score = number(visit.value if visit else self.tree.utility(state))
        text = f"{shortened(name, 24)}={score}" if name else score
        return f"{text} skipped" if state in self.skipped else text


def _path_line(visit: Visit, now: Visit) -> str:
    name = child_name(visit) if visit.parent else node_name(visit) or "Root"
    answered = bisect_right(visit.child_rows, now.row) - (visit is now.parent)
    first = max(0, answered - _MAX_SIBLINGS)
    results = ["…"] * (first > 0)
    for child in map(visit.child, range(first, answered)):
        is_score = node_name(child) == child_name(child) == child.label
        results.append(child.label if is_score else f"{child_name(child)} {_known(child)}")
    if visit is now and now.skipped:
        results.append(f"{len(now.skipped):,} skipped")
    indent = "   " * (visit.depth - 1) + "└─ " if visit.parent else ""
    line = f"{indent}{name} ({role_name(visit.player)}) {_known(now) if visit is now else '= ?'}"
    return line + (f"   [{', '.join(results)}]" if results else "") + _NOW * (visit is now)
