"""Draws a board at any size, from a tree node's thumbnail to the one that is played on."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from string import ascii_lowercase
from typing import Any, NamedTuple

from ttt_teach.games.board import Board, BoardGame
from ttt_teach.games.protocol import MAX, MIN, State
from ttt_teach.scenes.scene import (
    Glyph,
    Layer,
    Mark,
    Point,
    Scene,
    Shape,
    box,
    cross,
    discs,
    packed,
    segments,
    text,
)

_LARGE_CELL = 34  # From here up, lines are drawn thick.


def cell_centre(board: Board, cell: int, size: float) -> Point:
    """Measured from the middle of the board."""
    row, column = divmod(cell, board.columns)
    return (column + 0.5 - board.columns / 2) * size, (row + 0.5 - board.rows / 2) * size


@lru_cache(maxsize=2048)
def board_glyph(
    board: Board, size: float, latest: tuple[int, ...] = (), frame: str = "board"
) -> Glyph:
    """`size` is a cell's side, and `latest` the cells that the last move touched."""

    def centres(cells: Iterable[int]) -> list[Point]:
        return [cell_centre(board, cell, size) for cell in cells]

    def holding(piece: str) -> list[Point]:
        return centres(cell for cell, held in enumerate(board.cells) if held == piece)

    large = "-large" if size >= _LARGE_CELL else ""
    faded = frame in ("waiting", "skipped")
    shapes = [box(frame, (0, 0), board.columns * size + 2, board.rows * size + 2, 2)]
    if board.style == "checkers":
        shapes += [box("square", at, size, size) for at in centres(_dark_squares(board))]
    shapes += [box("latest", at, size, size) for at in centres(latest)]
    if not faded:
        shapes += [box("won", at, size, size) for at in centres(board.line)]
    if board.style == "marks" or (board.style == "discs" and size > 10):
        shapes.append(_grid(board, size, "grid" + (large if board.style == "marks" else "")))
    # MAX's and MIN's pieces differ in shape as well as colour: a cross or a disc, and a ring.
    max_mark, min_mark = ("faint-mark",) * 2 if faded else ("max-mark" + large, "min-mark" + large)
    if board.style == "marks":
        shapes.append(cross(max_mark, size * 0.25, holding("X")))
    else:
        shapes.append(discs("faint-solid" if faded else "max-solid", size * 0.4, holding("X")))
    shapes.append(discs(min_mark, size * 0.29, holding("O")))
    if board.line and not faded:
        shapes.append(segments("won-line" + large, centres(_line_ends(board))))
    return tuple(shapes)


@lru_cache(maxsize=256)
def board_scene(board: Board, size: float, latest: tuple[int, ...] = ()) -> Scene:
    width, height = board.columns * size + 4, board.rows * size + 4
    mark = Mark(width / 2, height / 2, board_glyph(board, size, latest))
    return Scene(width, height, (Layer(marks=(mark,)),))


def _dark_squares(board: Board) -> list[int]:
    """Those of the colour that the pieces stand on."""
    shades = [sum(divmod(cell, board.columns)) % 2 for cell in range(len(board.cells))]
    dark = next((shades[cell] for cell, held in enumerate(board.cells) if held != "."), 1)
    return [cell for cell, shade in enumerate(shades) if shade == dark]


def _grid(board: Board, size: float, style: str) -> Shape:
    right, bottom = board.columns * size / 2, board.rows * size / 2
    xs = [column * size - right for column in range(1, board.columns)]
    ys = [row * size - bottom for row in range(1, board.rows)]
    ends = [(x, y) for x in xs for y in (-bottom, bottom)]
    return segments(style, ends + [(x, y) for y in ys for x in (-right, right)])


def _line_ends(board: Board) -> list[int]:
    """Both ends of each winning run. One move can complete several."""
    won = {divmod(cell, board.columns) for cell in board.line}
    runs = []
    for row, column in sorted(won):
        for down, across in (0, 1), (1, 0), (1, 1), (1, -1):
            length = 0
            while (row + length * down, column + length * across) in won:
                length += 1
            if (row - down, column - across) not in won:
                start, stride = row * board.columns + column, down * board.columns + across
                runs.append((length, start, start + (length - 1) * stride))
    # Where runs cross, their cells also line up by accident, but in shorter runs.
    ends, covered = [], set[int]()
    for length, start, end in sorted(runs, reverse=True):
        cells = set(range(start, end + 1, (end - start) // (length - 1) if length > 1 else 1))
        if not cells <= covered:
            ends += [start, end]
            covered |= cells
    return ends


_WIDEST, _LARGEST_CELL = 320, 84
_ROOMY_CELL = 64  # Holds three lines of text.
_MARGIN = 20  # For coordinates, right of and under a large board.


class Note(NamedTuple):
    """Something to say about an empty cell."""

    lines: Sequence[str] = ()
    is_marked: bool = False


def cell_size(board: Board) -> int:
    return min(_LARGEST_CELL, _WIDEST // max(board.rows, board.columns))


def has_room_for_notes(board: Board) -> bool:
    return cell_size(board) >= _ROOMY_CELL and board.style == "marks"


def playing_scene(board: Board, latest: tuple[int, ...], notes: Mapping[int, Note]) -> Scene:
    size = cell_size(board)
    scene, marks = board_scene(board, size, latest), []
    for cell, (lines, is_marked) in notes.items():
        x, y = cell_centre(board, cell, size)
        shapes = [box("marked", (0, 0), size * 0.88, size * 0.88, 1)] if is_marked else []
        for row, line in enumerate(lines):
            shapes.append(text("text" if row else "value", 0, 18 * (row - 1), line))
        marks.append(Mark(x + scene.width / 2, y + scene.height / 2, tuple(shapes)))
    if margin := _margin(board):
        marks.append(Mark(2, 2, _coordinates(board, size)))
    layers = (*scene.layers, Layer(marks=tuple(marks)))
    return Scene(scene.width + margin, scene.height + margin, layers)


def _margin(board: Board) -> int:
    """Tic-tac-toe's squares have names, and need no coordinates."""
    return 0 if (board.style, board.rows, board.columns) == ("marks", 3, 3) else _MARGIN


def _coordinates(board: Board, size: int) -> Glyph:
    """As the game's moves are written: a chessboard's letters and ranks, or numbers from 1."""
    is_chessboard = board.style == "checkers"
    right, bottom = (count * size + 2 + _MARGIN / 2 for count in (board.columns, board.rows))
    every = 1 if size >= _MARGIN else 2
    shapes = []
    for column in range(0, board.columns, every):
        name = ascii_lowercase[column] if is_chessboard else str(column + 1)
        shapes.append(text("note", (column + 0.5) * size, bottom, name))
    for row in range(0, 0 if board.style == "discs" else board.rows, every):
        name = str(board.rows - row if is_chessboard else row + 1)
        shapes.append(text("note", right, (row + 0.5) * size, name))
    return tuple(shapes)


def board_view(
    game: BoardGame, state: State, latest: tuple[int, ...] = (), notes: Mapping[int, Note] = {}
) -> dict[str, Any]:
    """There is a button for each cell, row by row; or where discs drop, for each column."""
    board = game.board(state)
    pieces = {"X": game.sides[MAX], "O": game.sides[MIN], ".": "empty"}
    if board.style == "discs":
        stacks = (board.cells[column :: board.columns][::-1] for column in range(board.columns))
        names = [
            f"Column {column}, {', '.join(pieces[piece] for piece in stack.strip('.') or '.')}"
            for column, stack in enumerate(stacks, 1)
        ]
    else:
        names = []
        for cell, piece in enumerate(board.cells):
            row, column = divmod(cell, board.columns)
            words = [f"Row {row + 1}", f"column {column + 1}", pieces[piece]]
            words += ["winning line"] if cell in board.line else []
            if note := notes.get(cell):
                words += [*filter(None, note.lines), *(["marked"] if note.is_marked else [])]
            names.append(", ".join(words))
    picture = packed(playing_scene(board, latest, notes))
    return {
        "picture": picture,
        "columns": board.columns,
        "margin": _margin(board),
        "buttons": names,
    }
