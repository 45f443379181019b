"""Draws one node of any game: a small board where that is legible, else a shape."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from ttt_teach.games.board import BoardGame
from ttt_teach.games.naming import move_name, role_name, side_name
from ttt_teach.games.protocol import CHANCE, MAX, Action, Game, Player, State
from ttt_teach.games.tree import Tree
from ttt_teach.games.wrappers import unwrapped
from ttt_teach.notation import number, shortened
from ttt_teach.scenes.boards import board_glyph
from ttt_teach.scenes.scene import (
    Glyph,
    Shape,
    box,
    cross,
    discs,
    polygon,
    segments,
    text,
    text_width,
)
from ttt_teach.trace.replay import Visit

CUT_MARK: Glyph = (cross("cut", 4),)
NAME_LENGTH = 14
TABLE = "table"  # Written beside a table hit.
_THUMBNAIL = 40
_SMALLEST_CELL = {"marks": 8, "discs": 5, "checkers": 5}
_LONG_NUMBER = re.compile(r"−?\d[\d./e+−]{7,}")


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


class Arrival(NamedTuple):
    """A node and how it was reached."""

    state: State
    is_leaf: bool
    before: State = None  # The parent's state. At the root, it and the action are None.
    action: Action = None

    @classmethod
    def of(cls, visit: Visit) -> "Arrival":
        is_leaf = visit.is_estimate or visit.game.is_terminal(visit.state)
        return cls(visit.state, is_leaf, visit.parent.state if visit.parent else None, visit.action)

    @classmethod
    def below(cls, parent: Visit, rank: int) -> "Arrival":
        """A child of `parent`, whether or not the search entered it."""
        state = parent.game.result(parent.state, parent.actions[rank])
        is_leaf = parent.depth + 1 == parent.setup.depth or parent.game.is_terminal(state)
        return cls(state, is_leaf, parent.state, parent.actions[rank])


@lru_cache(maxsize=4096)
def compact(label: str) -> str:
    """A label with any long number rounded, and marked as rounded."""

    def rounded(long: re.Match[str]) -> str:
        return "≈" + f"{float(Fraction(long[0].replace('−', '-'))):.3g}".replace("-", "−")

    return _LONG_NUMBER.sub(rounded, label).replace("≈≈", "≈")


@lru_cache(maxsize=256)
def role_shape(player: Player, style: str, radius: float, x: float = 0, y: float = 0) -> Shape:
    """MAX points up, MIN points down, and chance is round."""
    if player == CHANCE:
        return discs(style, radius * 0.9, [(x, y)])
    base = radius * 0.88 * (1 if player == MAX else -1)
    return polygon(style, (x - radius, y + base), (x + radius, y + base), (x, y - base))


@lru_cache(maxsize=256)
def tag(style: str, y: int, words: str, room: int | None = None, *, backing: str = "tag") -> Glyph:
    """Text that hides any line behind it, shortened to fit `room`."""
    while room and len(words) > 2 and text_width(words) > room - 2:
        words = shortened(words, len(words) - 1)
    width = text_width(words, bold=style == "value") + 2
    return box(backing, (0, y), width, 15, 3), text(style, 0, y, words)


class NodePainter:
    def __init__(self, game: Game, state: State) -> None:
        self.game = game
        base = unwrapped(game)
        self.tree = base if isinstance(base, Tree) else None
        self._boards = base if isinstance(base, BoardGame) else None
        self._board = lru_cache(maxsize=4096)(self._boards.board) if self._boards else None
        self._cell = 0  # Stays 0 where nodes are shapes.
        self.width, self.height = 34, 30
        if self._boards:
            board = self._boards.board(state)
            cell = min(12, _THUMBNAIL // board.rows, (_THUMBNAIL + 4) // board.columns)
            if cell >= _SMALLEST_CELL[board.style]:
                self._cell = cell
                self.width, self.height = board.columns * cell + 2, board.rows * cell + 2

    @property
    def draws_boards(self) -> bool:
        return self._cell > 0

    def body(self, at: Arrival, look: NodeStyle) -> Glyph:
        width = self.body_width(at)
        halo: Glyph = (
            (box("halo", (0, 0), width + 8, self.height + 8, 6),) if look.is_current else ()
        )
        if look.is_table_hit:
            halo += (box("hit", (0, 0), width + 6, self.height + 6, 5),)
        reached = look.status in ("open", "done")
        if self._boards and self._board and self._cell:
            latest = () if at.before is None else self._boards.move_cells(at.before, at.action)
            frame = "board" if reached else look.status
            return halo + board_glyph(self._board(at.state), self._cell, latest, frame)
        if at.is_leaf:
            return halo + self._leaf(at, look, width)
        player = self.game.to_move(at.state)
        shapes = [role_shape(player, player if reached else look.status, self.width / 2)]
        if self.tree and not self.outside_name(at):
            towards_base = 0 if player == CHANCE else 5 if player == MAX else -5
            name = self.tree.name(at.state)
            shapes.append(text("text" if reached else "note", 0, towards_base, name))
        return (*halo, *shapes)

    def named_body(self, at: Arrival, look: NodeStyle, room: int) -> Glyph:
        """The body with its name or move under it, both within the body's usual height."""
        name = self.outside_name(at) or self.move_label(at)
        if not name:
            return self.body(at, look)
        if self.holds_value(at):
            return self.body(at, look) + tag("text", 18, name, room)
        width = max(self.width, min(room - 6, text_width(name)))
        frames = {"halo": (look.is_current, 8), "hit": (look.is_table_hit, 5)}
        shapes = [
            box(style, (0, 2), width + margin, self.height + 6 + margin, 6)
            for style, (applies, margin) in frames.items()
            if applies
        ]
        style: str = look.status
        reached = look.status in ("open", "done")
        if at.is_leaf:
            rounding = 6 if self.is_estimate(at) else 2
            shapes.append(box("leaf" if reached else style, (0, -6), 18, 18, rounding))
        else:
            player = self.game.to_move(at.state)
            shapes.append(role_shape(player, player if reached else style, 11, 0, -5))
        # Inside a frame no line runs behind the name.
        words = tag("text" if reached else "note", 14, name, room)
        return (*shapes, *words[look.is_current or look.is_table_hit :])

    def body_width(self, at: Arrival) -> int:
        if self._cell or not at.is_leaf:
            return self.width
        return max(24, text_width(self._printed_score(at), bold=True) + 6)

    def holds_value(self, at: Arrival) -> bool:
        """Whether the value is written inside the body."""
        return at.is_leaf and self.tree is not None

    def outside_name(self, at: Arrival) -> str:
        """A name that does not fit in the body."""
        if not self.tree or (at.is_leaf and self.tree.is_terminal(at.state)):
            name = (self.tree.node(at.state).name or "") if self.tree else ""
        else:
            name = self.tree.name(at.state)
            name = "" if len(name) == 1 and not at.is_leaf else name
        return shortened(name, NAME_LENGTH)

    def move_label(self, at: Arrival) -> str:
        """The move that led here, where the body does not show it."""
        if (at.before is None and at.action is None) or self._cell:
            return ""
        if self.tree:
            return shortened(self.tree.node(at.state).move or "", NAME_LENGTH)
        if self._boards:
            cell = self._boards.move_cells(at.before, at.action)[-1]
            row, column = divmod(cell, self._boards.board(at.state).columns)
            return f"{row + 1},{column + 1}"
        return shortened(move_name(self.game, at.before, at.action), NAME_LENGTH)

    def row_label(self, player: Player) -> Glyph:
        """Who chooses in a row, drawn from the left margin."""
        role, side = role_name(player), side_name(self.game, player)
        if side == role or not self._cell:
            return (text("value-start", 2, 0, role),)
        marker = role_shape(player, player, 6, 9, 9)
        second_line = text("text-start", 19, 9, side) if len(side) < 3 else None
        return text("value-start", 2, -8, role), marker, *filter(None, [second_line])

    def is_estimate(self, at: Arrival) -> bool:
        return at.is_leaf and not self.game.is_terminal(at.state)

    def _printed_score(self, at: Arrival) -> str:
        """A tree's leaves are there to be read from the start, as on an exam sheet."""
        value = self.tree.node(at.state).value if self.tree else None
        score = "" if value is None else compact(number(value))
        return estimated(score) if self.is_estimate(at) else score

    def _leaf(self, at: Arrival, look: NodeStyle, width: int) -> Glyph:
        read = look.status == "done"
        rounding = 13 if self.is_estimate(at) else 2
        shapes = [box("leaf" if read else look.status, (0, 0), width, 26, rounding)]
        if look.status == "skipped":
            shapes.append(segments("strike", [(-width / 2, 13), (width / 2, -13)]))
        if self.tree:
            # A wrapper may score the leaf differently from the tree.
            label = estimated(look.label) if self.is_estimate(at) else look.label
            score = compact(label) if read else self._printed_score(at)
            shapes.append(text("value" if read else "note", 0, 0, score))
        return tuple(shapes)


def estimated(label: str) -> str:
    """Marks a heuristic value, so that it is not taken for the score of a finished game."""
    return f"≈{label}" if label else ""
