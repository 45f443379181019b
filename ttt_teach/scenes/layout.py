"""Lays out a whole tree once, and draws it with any looks. Nothing moves between steps."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import NamedTuple

from ttt_teach.errors import InputError
from ttt_teach.games.checked import own_rules
from ttt_teach.games.protocol import CHANCE, Action, Game, State
from ttt_teach.games.values import probabilities_of
from ttt_teach.notation import number
from ttt_teach.scenes.nodes import (
    CUT_MARK,
    TABLE,
    Arrival,
    NodePainter,
    NodeStyle,
    compact,
    estimated,
)
from ttt_teach.scenes.scene import LINE_HEIGHT, Glyph, Layer, Mark, Scene, edge, text, text_width

COMPACT_WIDTH = 560
_USUAL_HEIGHT = 340
_SIDE_GAP = 7  # Between a body and the text beside it.


class TooManyToDraw(InputError):
    """A tree has more nodes than an outline may hold."""


class TextRoom(NamedTuple):
    """Pixels to keep free for what is written beside each node."""

    value: int = 0  # Right of an inner node, and under a leaf that does not hold its own.
    window: int = 0  # Left of an inner node.


@dataclass(eq=False)
class PlacedNode:
    """A node's place in the picture. Its children are in the game's own order."""

    at: Arrival
    parent: PlacedNode | None
    caption: str  # Above the body: the move's name, its probability, or both.
    children: list[PlacedNode] = field(default_factory=list)
    depth: int = 0
    x: float = 0
    y: float = 0

    def walk(self) -> Iterator[PlacedNode]:
        yield self
        for child in self.children:
            yield from child.walk()


class TreeLayout:
    def __init__(
        self, game: Game, state: State, room: TextRoom, *, depth: int | None = None, max_nodes: int
    ) -> None:
        self.painter, self.room = NodePainter(game, state), room
        self.rows = self._grow(game, state, depth, max_nodes)
        self.root = self.rows[0][0]
        self._row_labels = [self._row_label(row) for row in self.rows]
        margin = max((text_width(glyph[0][-1], bold=True) for glyph in self._row_labels if glyph),
                     default=0)  # fmt: skip
        left, right = self._spread(self.root)
        self.root.x = margin + 10 - min(left)
        for spot in self.root.walk():
            spot.x = round(spot.x + (spot.parent.x if spot.parent else 0), 1)
        self.width = ceil(self.root.x + max(right) + 6)
        self.height = self._stack()

    def scene(self, look_of: Callable[[PlacedNode], NodeStyle]) -> Scene:
        drawn = []
        for row, label in zip(self.rows, self._row_labels, strict=True):
            edges, marks = [], [Mark(0, row[0].y, label)] if label else []
            for spot in row:
                look = look_of(spot)
                if spot.parent:
                    (x0, y0), (x1, y1) = ends = self.edge_ends(spot)
                    edges.append(edge(look.edge, *ends))
                    if look.is_cut:
                        marks.append(
                            Mark(round(0.4 * x0 + 0.6 * x1), round(0.4 * y0 + 0.6 * y1), CUT_MARK)
                        )
                marks.append(Mark(spot.x, spot.y, self._glyph(spot, look), look.target))
            drawn.append(Layer(tuple(edges), tuple(marks)))
        return Scene(self.width, self.height, tuple(drawn), stretch=max(1.5, 620 / self.width))

    def edge_ends(self, spot: PlacedNode) -> tuple[tuple[float, float], tuple[float, float]]:
        """Where the edge from its parent begins and ends."""
        assert spot.parent
        half = self.painter.height / 2
        top = spot.y - half - (LINE_HEIGHT + 4 if spot.caption else 0)
        return (spot.parent.x, spot.parent.y + half), (spot.x, top + (2 if spot.at.is_leaf else 0))

    def _grow(
        self, game: Game, state: State, depth: int | None, limit: int
    ) -> list[list[PlacedNode]]:
        # Without the wrappers, so that a new move order does not rearrange the picture.
        rules = own_rules(game)
        rows = [[PlacedNode(Arrival(state, depth == 0 or game.is_terminal(state)), None, "")]]
        size = 1
        while inner := [spot for spot in rows[-1] if not spot.at.is_leaf]:
            for spot in inner:
                actions = rules.actions(spot.at.state)
                if (size := size + len(actions)) > limit:
                    raise TooManyToDraw(f"The tree has more than {limit:,} nodes to draw.")
                chances = _chances(game, spot.at.state, actions)
                for action, chance in zip(actions, chances, strict=True):
                    after = game.result(spot.at.state, action)
                    is_leaf = len(rows) == depth or game.is_terminal(after)
                    at = Arrival(after, is_leaf, spot.at.state, action)
                    caption = " ".join(filter(None, [self.painter.move_label(at), chance]))
                    spot.children.append(PlacedNode(at, spot, caption, depth=len(rows)))
            rows.append([child for spot in inner for child in spot.children])
        return rows

    def _row_label(self, row: list[PlacedNode]) -> Glyph:
        players = {self.painter.game.to_move(spot.at.state) for spot in row if spot.children}
        return self.painter.row_label(players.pop()) if len(players) == 1 else ()

    def _reach(self, spot: PlacedNode) -> tuple[float, float]:
        """How far a node and its text extend to the left and to the right."""
        painter = self.painter
        half = painter.body_width(spot.at) / 2
        name = text_width(painter.outside_name(spot.at))
        centred = max(half, text_width(spot.caption) / 2)
        if spot.at.is_leaf:
            value = 0 if painter.holds_value(spot.at) else self.room.value
            return (max(centred, name / 2, value / 2),) * 2
        left = half + _SIDE_GAP + self.room.window if self.room.window else 0
        return max(centred, left), max(centred, half + _SIDE_GAP + max(name, self.room.value))

    def _spread(self, spot: PlacedNode) -> tuple[list[float], list[float]]:
        """Places each child relative to `spot`, and gives the subtree's edges row by row."""
        left, right = self._reach(spot)
        if not spot.children:  # Nothing goes under a leaf, so leaves read from left to right.
            rows_below = len(self.rows) - spot.depth
            return [-left] * rows_below, [right] * rows_below
        lefts, rights = self._spread(spot.children[0])
        for child in spot.children[1:]:
            child_lefts, child_rights = self._spread(child)
            overlap = max(a - b for a, b in zip(rights, child_lefts, strict=True))
            child.x = overlap + (7 if child.children else 3)
            rights = [child.x + reach for reach in child_rights]
        middle = spot.children[-1].x / 2
        for child in spot.children:
            child.x -= middle
        return [-left, *(x - middle for x in lefts)], [right, *(x - middle for x in rights)]

    def _stack(self) -> int:
        """Gives each row its y, and returns the height."""
        body = self.painter.height
        above = [LINE_HEIGHT + 4 if any(spot.caption for spot in row) else 0 for row in self.rows]
        captioned = any(self._under(spot, NodeStyle("done", "0")) for spot in self.rows[-1])
        fixed = 12 + body * len(self.rows) + sum(above) + (LINE_HEIGHT + 4 if captioned else 0)
        gap = min(70, max(26, (_USUAL_HEIGHT - fixed) // max(1, len(self.rows) - 1)))
        gap += min(150, max(0, self.width - 900) // 20)  # Or a wide tree's edges lie flat.
        y = 6 + body // 2
        for row, caption in zip(self.rows, above, strict=True):
            for spot in row:
                spot.y = y + caption
            y += caption + body + gap
        return fixed + gap * (len(self.rows) - 1)

    def _under(self, leaf: PlacedNode, look: NodeStyle) -> str:
        if self.painter.holds_value(leaf.at):
            return self.painter.outside_name(leaf.at)
        return compact(estimated(look.label) if self.painter.is_estimate(leaf.at) else look.label)

    def _glyph(self, spot: PlacedNode, look: NodeStyle) -> Glyph:
        painter = self.painter
        shapes = list(painter.body(spot.at, look))
        outside = painter.height / 2 + LINE_HEIGHT / 2 + 4
        if spot.caption:
            shapes.append(text("note", 0, -outside, spot.caption))
        if spot.at.is_leaf:
            if under := self._under(spot, look):
                shapes.append(text("note" if painter.tree else "value", 0, outside, under))
            return tuple(shapes)
        beside, name = painter.width / 2 + _SIDE_GAP, painter.outside_name(spot.at)
        name = TABLE if look.is_table_hit else name
        if name:
            shapes.append(text("text-start", beside, -8, name))
        if look.label:
            style = "value-start" if look.status == "done" else "so-far-start"
            shapes.append(text(style, beside, 8 if name else 0, compact(look.label)))
        if self.room.window:
            style = "text-end" if look.status == "open" else "note-end"
            for y, bound in zip((-8, 8), look.window, strict=False):
                shapes.append(text(style, -beside, y, compact(bound)))
        return tuple(shapes)


def _chances(game: Game, state: State, actions: Sequence[Action]) -> list[str]:
    """The probability to write on each of `actions`. A die may show one number twice."""
    written = [""] * len(actions)
    if game.to_move(state) == CHANCE:
        for move, chance in zip(game.actions(state), probabilities_of(game, state), strict=True):
            place = next(i for i, each in enumerate(actions) if each == move and not written[i])
            written[place] = compact(number(chance))
    return written
