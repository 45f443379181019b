"""A picture with everything already placed, which a painter only has to copy.

Lengths are CSS pixels, and y runs down. A painter with room to spare may stretch the x of edges
and marks. It never stretches a mark's glyph, so text and nodes keep their size and cannot collide.
"""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

from ttt_teach.scenes.styles import TEXT_SIZE

Point: TypeAlias = tuple[float, float]
Shape: TypeAlias = tuple[Any, ...]  # Its kind, its style, then what the functions below list.
Glyph: TypeAlias = tuple[Shape, ...]

LINE_HEIGHT = 16


class Mark(NamedTuple):
    x: float
    y: float
    glyph: Glyph  # Drawn around (x, y).
    target: int | None = None  # The step that a click goes to.


class Edge(NamedTuple):
    style: str
    points: tuple[float, ...]  # x, y, x, y, ...


class Layer(NamedTuple):
    """A part that often stays the same from step to step, and is then sent only once."""

    edges: tuple[Edge, ...] = ()
    marks: tuple[Mark, ...] = ()


class Scene(NamedTuple):
    """All edges are drawn first, then all marks."""

    width: float
    height: float
    layers: tuple[Layer, ...]
    stretch: float = 1  # The most that still looks good.


def edge(style: str, *points: Point) -> Edge:
    return Edge(style, _flat(points))


def polygon(style: str, *points: Point) -> Shape:
    return ("polygon", style, *_flat(points))


def segments(style: str, ends: Iterable[Point]) -> Shape:
    """Separate straight lines, each given by two consecutive points."""
    return ("segments", style, *_flat(ends))


def box(style: str, centre: Point, width: float, height: float, radius: float = 0) -> Shape:
    corner = centre[0] - width / 2, centre[1] - height / 2
    return ("box", style, *_flat([corner, (width, height)]), radius)


def discs(style: str, radius: float, centres: Iterable[Point]) -> Shape:
    return ("discs", style, _tidy(radius), *_flat(centres))


@lru_cache(maxsize=4096)
def text(style: str, x: float, y: float, words: str) -> Shape:
    """One line, with `y` through its middle."""
    return ("text", style, _tidy(x), _tidy(y), words)


def cross(style: str, radius: float, centres: Iterable[Point] = ((0, 0),)) -> Shape:
    corners = (-radius, -radius), (radius, radius), (-radius, radius), (radius, -radius)
    return segments(style, ((x + dx, y + dy) for x, y in centres for dx, dy in corners))


def text_width(words: str, *, bold: bool = False) -> int:
    """Enough room in DejaVu Sans, the widest font that a painter is likely to use."""
    ems = sum(map(_character_width, words))
    return round(ems * TEXT_SIZE * (1.1 if bold else 1))


def _character_width(character: str) -> float:
    if character in " .,:;'|!/()[]-ijlftrI":
        return 0.38
    if character in "mwMW@%…" or unicodedata.east_asian_width(character) in "WF":
        return 1
    if character in "−≤≥≈∞=+<>&#":
        return 0.84
    return 0.75 if character.isupper() else 0.64


def _flat(points: Iterable[Point]) -> tuple[float, ...]:
    return tuple(map(_tidy, chain.from_iterable(points)))


@lru_cache(maxsize=4096)
def _tidy(length: float) -> float:
    """Short to write in JSON."""
    return int(length) if length == int(length) else round(length, 1)
