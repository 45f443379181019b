"""What a game adds to the six members, so that its positions can be drawn and clicked."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Literal, NamedTuple

from ttt_teach.games.protocol import Action, Game, Player, State

DIRECTIONS = (0, 1), (1, 0), (1, 1), (1, -1)  # Of a line of cells: down, then across.
_SQUARE_NAMES = (
    *("top left", "top middle", "top right"),
    *("middle left", "centre", "middle right"),
    *("bottom left", "bottom middle", "bottom right"),
)


class Board(NamedTuple):
    """A position as it looks. `Boards` says how it is played on."""

    style: Literal["marks", "discs", "checkers"]
    rows: int
    columns: int
    cells: str  # Row by row from the top: X is MAX's piece, O is MIN's, a dot is empty.
    line: tuple[int, ...] = ()  # The cells that won the game.

    def __str__(self) -> str:
        starts = range(0, len(self.cells), self.columns)
        return "\n".join(self.cells[start : start + self.columns] for start in starts)


class Boards(ABC):
    """The boards of one game, built in or a learner's."""

    has_gravity = False  # A move chooses a column, and the piece falls.
    pieces_move = False  # A move takes a piece from one cell to another.

    @property
    @abstractmethod
    def sides(self) -> Mapping[Player, str]:
        """What MAX and MIN are called."""

    @abstractmethod
    def board(self, state: State) -> Board: ...

    @abstractmethod
    def move_cells(self, state: State, action: Action) -> tuple[int, ...]:
        """The cell that a move fills, after the one that it empties if any. A pass has none."""

    @abstractmethod
    def move_words(self, state: State, action: Action) -> str:
        """Words that can follow "X plays"."""


class BoardGame(Game, Boards):
    """A built-in game, which knows its own boards."""

    @abstractmethod
    def move_name(self, action: Action) -> str: ...

    def move_words(self, state: State, action: Action) -> str:
        return self.move_name(action)

    @abstractmethod
    def check_state(self, state: object) -> None:
        """Raise InputError unless `state` is one of this game's."""


def square_name(cell: int, rows: int, columns: int) -> str:
    row, column = divmod(cell, columns)
    return _SQUARE_NAMES[cell] if rows == columns == 3 else f"row {row + 1}, column {column + 1}"
