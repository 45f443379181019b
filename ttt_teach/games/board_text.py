"""Reads a tic-tac-toe board in the ways people type or print one."""

import re
import unicodedata
from itertools import pairwise

from ttt_teach.errors import InputError, brief
from ttt_teach.notation import counted

MAX_TEXT = 20_000
_CROSSES = {"x", "×", "✕", "✖", "✗", "❌"}
_NOUGHTS = {"o", "○", "◯", "⭕"}
_SPACED = _CROSSES | _NOUGHTS | {" "}
_BLANKS = {"", ".", "-", "_", "b", "e", "·", "*", "#", "□", "⬜"}
_BLANKS |= {"none", "null", "undefined", "empty", "blank"}
_LOOKALIKES = str.maketrans(
    dict.fromkeys("│┃║", "|")
    | dict.fromkeys("−–—─━═", "-")
    | dict.fromkeys("┼╋╬├┤┬┴┌┐└┘", "+")
    | dict.fromkeys("‘’“”", "'")
    | dict.fromkeys("\ufeff\u200b\ufe0f")
)
_LIST_ITEM = re.compile(r"""'([^']*)'|"([^"]*)"|([^\s,\[\](){}]+)""")
_DOUBLE_BAR = re.compile(r"\|\||(?<= )\| \|(?= )")
_DECLARATION = re.compile(
    r"""\s*(?:(?:\#|//).*\n\s*)*                # Comments above it.
    [^\W\d][\w$.:,<>\[\]|*& ]*=\s*              # Keywords, the type and the name.
    (?:new\s+\w+(?:\s*\[\d*\])+\s*|[\w.]+(?=\())?  # new char[3][3], np.array
    (?=[\[({'"`])""",
    re.VERBOSE,
)
# A string is matched so that it can be kept. A # with no word after it is an empty square.
_STRING_OR_COMMENT = re.compile(
    r"""('{3}.*?'{3}|"{3}.*?"{3}|`[^`]*`|'[^']*'|"[^"]*")"""
    r"|/\*.*?\*/|//[^\n]*|#[^\n,#\])}]{0,40}[a-np-wyz][^\n]*",
    re.DOTALL | re.IGNORECASE,
)
_QUOTED = re.compile(r"""\s*('{3}|"{3}|['"`])(\s*[\[({].*[\])}]\s*|(?:(?!\1).)*)\1\s*""", re.DOTALL)


def bare(text: str) -> str:
    """A position of any game, without the code or the quotes that it was copied with."""
    text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    text = "\n".join(line for line in text.splitlines() if not line.lstrip().startswith("```"))
    if declaration := _DECLARATION.match(text):
        code = text[declaration.end() :]
        text = _STRING_OR_COMMENT.sub(lambda found: found[1] or "", code).rstrip("; \t\n")
    if quoted := _QUOTED.fullmatch(text):  # A string in code, or what cmd.exe leaves of '...'.
        return quoted[2].replace("\\n", "\n")
    return text


def read_board(board: object, rows: int, columns: int) -> str:
    """One character a square, row by row: X, O, or a dot for an empty one."""
    if not isinstance(board, str | list | tuple):
        raise InputError(f"A board is text such as 'XO..X...O', or a list; not {brief(board)}.")
    text = str(board)
    if len(text) > MAX_TEXT:
        raise InputError(f"The board's text is longer than {MAX_TEXT:,} characters.")
    text = bare(text)
    if not text.strip():
        return "." * (rows * columns)
    grid = _split(text, rows, columns)
    if len(grid) == rows:
        for row, squares in enumerate(grid, 1):
            if len(squares) != columns:
                found = counted(len(squares), "square")
                raise InputError(f"Row {row} of the board has {found}, not {columns}.")
    squares = [square.strip() for row_squares in grid for square in row_squares]
    if len(squares) != rows * columns:
        raise InputError(f"The board has {counted(len(squares), 'square')}, not {rows * columns}.")
    if len(grid) not in (1, rows, rows * columns):
        raise InputError(f"The board has {len(grid)} rows, not {rows}.")
    return _marks(squares, columns)


def _split(text: str, rows: int, columns: int) -> list[list[str]]:
    """The squares' texts, in rows as far as the text shows rows."""
    lines = [line for line in text.splitlines() if line]
    is_row_strings = re.fullmatch(rf"""[\s,]*(?:(['"])[^'"\n,|]{{2,}}\1[\s,]*){{{rows}}}""", text)
    if re.search(r"[\[({]", text) or is_row_strings:
        body = text.rstrip("; \n")
        innermost = re.findall(r"[\[({]([^\[\](){}]*)[\])}]", body)
        items = [["".join(item) for item in _LIST_ITEM.findall(row)] for row in innermost]
        everything = ["".join(item) for item in _LIST_ITEM.findall(body)]
        if len(everything) == rows and columns > 1:  # Each item is a whole row.
            return _rows(everything, columns)
        return items if sum(map(len, items)) == len(everything) else [everything]
    if "|" in text:
        lines = [line for line in lines if "|" in line and not re.search(r"---|==|^[-+|]*\+", line)]
        if _has_only_a_frame(lines, columns):
            return _split("\n".join(line.split("|")[1] for line in lines), rows, columns)
        if len(lines) > 1 or rows == 1:
            return _barred_rows(lines, columns)
        # On one line, bars part the squares if that gives a whole board, and else the rows.
        parts = "".join(lines).split("/")
        grid = _barred_rows(parts, columns if len(parts) > 1 else rows * columns)
        if sum(map(len, grid)) == rows * columns and not _has_only_a_frame(parts, columns):
            return grid
        lines = [line.strip().strip("|").replace("|", "/") for line in lines]
    if len(lines) == 1 and (";" in lines[0]) and "," in lines[0]:
        lines = lines[0].split(";")
    lines = [part for line in lines for part in line.split("/")]
    # A line of spaces is an empty row only where the board would otherwise be short of rows.
    filled = [line for line in lines if line.strip(" ")]
    lines = lines if len(lines) == rows else filled
    has_only_spaces = bool({" ", "\n"} & set(text)) and set(text.lower()) <= _SPACED | {"\n"}
    # A few marks among blank lines may be one row, however wide their line is.
    may_be_row = has_only_spaces and "\n" in text and len("".join(text.split())) <= columns
    width = columns if len(lines) > 1 or may_be_row else rows * columns
    grid = _rows(lines, width)
    is_short = sum(map(len, grid)) < rows * columns and all(len(row) <= width for row in grid)
    return _aligned_rows(text, rows, columns) if has_only_spaces and is_short else grid


def _aligned_rows(text: str, rows: int, columns: int) -> list[list[str]]:
    """Marks that stand in columns. Only a layout that shows every row and column is read."""
    lines = [line for line in text.splitlines() if line]
    if len(lines) != rows or len(set(map(len, lines))) > 1:  # Blank lines may be no rows at all.
        lines = [line for line in lines if line.strip()]
    if len(lines) < rows:  # Then an empty row can be placed only between two others.
        lines = re.sub(r"\A\s*\n", "", text.rstrip()).splitlines()
    places = sorted({found.start() for line in lines for found in re.finditer(r"\S", line)})
    grid = [[line[place : place + 1].strip() for place in places] for line in lines]
    is_even = len({right - left for left, right in pairwise(places)}) <= 1
    # Rows that are merely short may have left out any of their squares.
    has_gaps = any(right and not left for row in grid for left, right in pairwise(row))
    is_plain = text.isascii()  # Other marks can be two spaces wide.
    if (len(lines), len(places)) == (rows, columns) and is_even and has_gaps and is_plain:
        return grid
    raise InputError(
        "The board's spaces do not show which squares are empty. "
        f"Write a dot for each empty square, so that there are {rows} rows of {columns}."
    )


def _has_only_a_frame(lines: list[str], columns: int) -> bool:
    """Whether the bars stand at the sides alone. One centred mark reads the same either way."""
    is_framed = all(re.fullmatch(rf"\|[^|]{{{columns},}}\|\s*", line) for line in lines)
    return is_framed and not all(re.match(r"\|( *).?\1\|", line) for line in lines)


def _barred_rows(lines: list[str], columns: int) -> list[list[str]]:
    """Two bars hold an empty square, unless that is too many squares and every bar is doubled."""
    grid = [_between_bars(line, columns) for line in lines]
    insides = [_DOUBLE_BAR.sub("", line).strip().strip("|") for line in lines]
    if any(len(row) > columns for row in grid) and "|" not in "".join(insides):
        return [_between_bars(_DOUBLE_BAR.sub("|", line), columns) for line in lines]
    return grid


def _between_bars(line: str, columns: int) -> list[str]:
    squares = line.split("|")
    # Blank ends are a frame if the row has too many squares with them.
    framed = len(squares) > columns and not squares[0].strip() and not squares[-1].strip()
    if len(squares) == columns + 1 and not squares[-1].strip() and squares[0].strip():
        squares.pop()  # A bar after each square.
    return [square.strip().strip("'\"") for square in (squares[1:-1] if framed else squares)]


def _rows(lines: list[str], width: int) -> list[list[str]]:
    # Where one row has spaces between its squares, a space in another is not a square.
    is_tight = all(len(line.rstrip()) <= width for line in lines)
    return [_squares(line, width, is_tight) for line in lines]


def _squares(line: str, width: int, is_tight: bool) -> list[str]:
    for separator in ",;\t":
        if separator in line:
            squares = [square.strip().strip("'\"") for square in line.split(separator)]
            while len(squares) > width and not squares[-1]:
                squares.pop()
            return squares
    words = line.split()
    if len(words) == width:
        return words
    # Spaces are empty squares only where nothing else marks those.
    if is_tight and len(line) == width and set(line.lower()) <= _SPACED:
        return list(line)
    return list("".join(words))


def _marks(squares: list[str], columns: int) -> str:
    numbers = [re.sub(r"^\+(?=\d)|(?<=\d)\.0*$", "", square) for square in squares]  # +1, 1.0
    for nought in "-1", "2":
        if set(numbers) <= {"1", nought, "0"}:
            return "".join({"1": "X", nought: "O", "0": "."}[number] for number in numbers)
    unmarked = {
        cell: square
        for cell, square in enumerate(squares)
        if square.lower() not in _CROSSES | _NOUGHTS
    }
    numbered = any(all(s == str(cell + first) for cell, s in unmarked.items()) for first in (0, 1))
    for cell, square in unmarked.items():
        if not numbered and square.lower() not in _BLANKS:
            row, column = divmod(cell, columns)
            raise InputError(
                f"The board has {brief(square)} in row {row + 1}, column {column + 1}. "
                "A square holds the letter X, the letter O, or a dot if it is empty."
            )
    return "".join(
        "." if cell in unmarked else "X" if square.lower() in _CROSSES else "O"
        for cell, square in enumerate(squares)
    )
