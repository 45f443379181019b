"""Draws a board at any size, from a tree node's thumbnail to the one that is played on."""

from collections.abc import Iterable
from functools import lru_cache

from ttt_teach.games.board import Board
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
    segments,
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
