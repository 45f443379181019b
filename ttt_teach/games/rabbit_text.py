"""Reads a position of Rabbit and Wolves: its squares by name, or a diagram."""

import re

from ttt_teach.errors import InputError, brief
from ttt_teach.games.board_text import MAX_TEXT, bare
from ttt_teach.notation import counted

SQUARES = tuple(file + rank for rank in "87654321" for file in "abcdefgh")  # By cell.
DARK = tuple(cell for cell in range(64) if (cell // 8 + cell % 8) % 2)
_WOLVES_AT_HOME = list(DARK[:4])
_FORMS = "Name the rabbit's square, then the wolves': 'e1 b8 d8 f8 h8'."


def read_position(position: object) -> tuple[int, list[int]]:
    """The rabbit's cell and the four wolves' cells."""
    if not isinstance(position, str):
        raise InputError(f"A position is text, not {brief(position)}. {_FORMS}")
    if len(position) > MAX_TEXT:
        raise InputError(f"The position's text is longer than {MAX_TEXT:,} characters.")
    text = bare(position).lower()
    words = re.findall(r"""[^\s,;/|\[\]()'"]+""", text) or ["e1"]
    is_diagram = "." in text and not re.search(r"[a-h]\d", text)
    rabbit, *wolves = cells = _from_diagram("".join(words)) if is_diagram else _from_names(words)
    for cell in cells:
        if cell not in DARK:
            raise InputError(f"{SQUARES[cell]} is a light square. Pieces stand on dark ones.")
        if cells.count(cell) > 1:
            raise InputError(f"Two pieces stand on {SQUARES[cell]}.")
    if not wolves and not is_diagram:
        if rabbit not in DARK[-4:]:
            raise InputError(f"The rabbit starts on a1, c1, e1 or g1, not {words[0]}. {_FORMS}")
        return rabbit, _WOLVES_AT_HOME
    if len(wolves) != 4:
        raise InputError(f"The position has {counted(len(wolves), 'wolf', 'wolves')}, not 4.")
    return rabbit, wolves


def _from_names(words: list[str]) -> list[int]:
    for word in words:
        if word not in SQUARES:
            raise InputError(f"{brief(word)} is not a square from a1 to h8. {_FORMS}")
    return [SQUARES.index(word) for word in words]


def _from_diagram(marks: str) -> list[int]:
    if len(marks) != 64:
        raise InputError(f"The diagram has {counted(len(marks), 'square')}, not 64.")
    for cell, mark in enumerate(marks):
        if mark not in "rxwo.":
            raise InputError(
                f"The diagram has {mark!r} on {SQUARES[cell]}. A square holds R or X for the "
                "rabbit, W or O for a wolf, or a dot if it is empty."
            )
    rabbits = [cell for cell, mark in enumerate(marks) if mark in "rx"]
    if len(rabbits) != 1:
        raise InputError(f"The diagram has {counted(len(rabbits), 'rabbit')}, not 1.")
    return rabbits + [cell for cell, mark in enumerate(marks) if mark in "wo"]
