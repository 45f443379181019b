"""A board to play on: its picture, and the buttons that lie over it. static/board.js shows it."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import Any, NamedTuple

from ttt_teach.games.board import Board, BoardGame
from ttt_teach.games.protocol import MAX, MIN, State
from ttt_teach.scenes.board_picture import board_scene, cell_centre
from ttt_teach.scenes.packing import packed
from ttt_teach.scenes.scene import Glyph, Layer, Mark, Scene, box, text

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
