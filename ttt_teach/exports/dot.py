"""A still as Graphviz source, for those who restyle or lay out their figures themselves."""

import textwrap
from itertools import count
from typing import cast

import graphviz

from ttt_teach.games.board import BoardGame
from ttt_teach.games.naming import move_name
from ttt_teach.games.wrappers import unwrapped
from ttt_teach.notation import counted, number, printable
from ttt_teach.scenes.layout import PlacedNode
from ttt_teach.scenes.nodes import TABLE, Arrival, NodePainter, NodeStyle, estimated
from ttt_teach.scenes.stills import Folded, Still, Whole
from ttt_teach.scenes.styles import COLOURS, STYLES

_SIGNS = {"max": "▲", "min": "▼", "chance": "●"}
_MOST_SIBLINGS = 12  # On each side of a folded tree's path.


def dot_source(still: Still) -> str:
    graph = graphviz.Digraph(
        "search",
        graph_attr={"ordering": "out", "nodesep": "0.2", "fontname": "Helvetica", "pad": "0.1"},
        node_attr={"fontname": "Helvetica", "shape": "box", "width": "0.4", "margin": "0.06"},
        edge_attr={"fontname": "Helvetica", "arrowhead": "none"},
    )
    caption = [line for part in (still.title, *still.notes) for line in textwrap.wrap(part, 80)]
    if caption:
        graph.attr(label=_label(" ", *caption, "▲ MAX   ▼ MIN"))
    view = still.view
    if isinstance(view, Whole):
        _Writer(graph, view.outline.painter).whole(view, view.outline.root)
    else:
        setup = view.moment.trace.setup
        _Writer(graph, NodePainter(setup.game, setup.state)).folded(view)
    return str(graph.source)


class _Writer:
    def __init__(self, graph: graphviz.Digraph, painter: NodePainter) -> None:
        self._graph, self._painter, self._numbers = graph, painter, count()
        self._base = unwrapped(painter.game)

    def whole(self, view: Whole, spot: PlacedNode, parent: str = "") -> None:
        look = view.look(spot)
        node = self._node(spot.at, look)
        if parent:
            self._edge(parent, node, look, spot.caption)
        for child in spot.children:
            self.whole(view, child, node)

    def folded(self, view: Folded) -> None:
        moment = view.moment
        path = moment.trace.best_line if moment.is_last else moment.path
        node = self._node(Arrival.of(path[0]), moment.look(path[0]))
        for parent, onward in zip(path, [*path[1:], None], strict=True):
            middle = onward.rank if onward else moment.answered.get(parent.row, 0)
            first, above = max(0, middle - _MOST_SIBLINGS), node
            stop = min(len(parent.actions), middle + _MOST_SIBLINGS + 1)
            self._bundle(above, first)
            for rank in range(first, stop):
                action, on_path = parent.actions[rank], onward and rank == middle
                if rank < len(parent.child_rows):
                    child = parent.child(rank)
                    at, look = Arrival.of(child), moment.look(child)
                    is_folded = look.status == "done" and not (child.is_leaf or on_path)
                    size = counted(child.nodes, "node") if is_folded else ""
                else:
                    at = Arrival.below(parent, rank)
                    look, size = moment.unvisited_child(parent), ""
                made = self._node(at, look, size)
                chance = number(parent.probabilities[rank]) if parent.probabilities else ""
                move = "" if self._painter.tree else move_name(parent.game, parent.state, action)
                self._edge(above, made, look, f"{move} {chance}".strip())
                node = made if on_path else node
            self._bundle(above, len(parent.actions) - stop)

    def _bundle(self, parent: str, size: int) -> None:
        if size:
            node = f"n{next(self._numbers)}"
            self._graph.node(node, f"{size:,} more", shape="plain")
            self._graph.edge(parent, node, style="dotted")

    def _node(self, at: Arrival, look: NodeStyle, size: str = "") -> str:
        painter, tree = self._painter, self._painter.tree
        player = None if at.is_leaf else painter.game.to_move(at.state)
        reached = look.status in ("open", "done")
        attributes = _attributes((player or "leaf") if reached else look.status)
        value, name = look.label, ""
        if tree:
            name = (tree.node(at.state).name or "") if at.is_leaf else tree.name(at.state)
            if at.is_leaf and not value and (given := tree.node(at.state).value) is not None:
                value = number(given)
        value = estimated(value) if painter.is_estimate(at) else value
        # A triangle that held all this would dwarf the tree, and a label beside it crosses edges.
        lines = [f"{_SIGNS[player]} {name}".strip() if player else name]
        if isinstance(self._base, BoardGame):
            lines += str(self._base.board(at.state)).splitlines()
            attributes["fontname"] = "Courier"
        lines += [value, " ".join(look.window), TABLE if look.is_table_hit else size]
        label = _label(*filter(None, lines))
        if tree and at.is_leaf and look.status == "skipped" and value:
            label = f"<{_markup(name) + '<BR/>' if name else ''}<S>{_markup(value)}</S>>"
        if look.is_current:
            attributes |= _attributes("halo")
        node = f"n{next(self._numbers)}"
        self._graph.node(node, label, **attributes)
        return node

    def _edge(self, parent: str, child: str, look: NodeStyle, caption: str) -> None:
        attributes = _attributes(look.edge)
        if words := f"{'×' if look.is_cut else ''} {caption}".strip():
            attributes["label"] = _label(f" {words}")
        if look.is_cut:
            attributes["fontcolor"] = COLOURS["wrong"][0]
        self._graph.edge(parent, child, **attributes)


def _attributes(style_name: str) -> dict[str, str]:
    style = STYLES[style_name]
    attributes = {"color": COLOURS[style.stroke or "ink"][0], "penwidth": str(style.width)}
    if style.fill:
        attributes["fillcolor"] = COLOURS[style.fill][0]
    kinds = ["filled"] * bool(style.fill) + ["dashed"] * style.dashed
    return {**attributes, "style": ",".join(kinds) or "solid"}


def _label(*lines: str) -> str:
    return cast(str, graphviz.nohtml("\\n".join(map(_plain, lines))))


def _plain(words: str) -> str:
    """Graphviz reads backslashes and entities even in a plain label."""
    return printable(words).replace("\\", "\\\\").replace("&", "&amp;").replace('"', "&quot;")


def _markup(words: str) -> str:
    return _plain(words).replace("<", "&lt;").replace(">", "&gt;")
