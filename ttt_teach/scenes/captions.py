"""Puts scenes together, with words above and below, for pictures that must stand alone."""

import re
from collections.abc import Sequence

from ttt_teach.scenes.scene import Edge, Layer, Mark, Scene, text, text_width

_LINE = 20
_PADDING = 8
_LEAST_WIDTH = 600


def captioned(scene: Scene, title: str = "", *notes: str, width: float = _LEAST_WIDTH) -> Scene:
    """`title` above and `notes` below, at least `width` wide."""
    width = max(width, scene.width)
    above = paragraph(title, width, "value-start") if title else None
    below = [paragraph(note, width) for note in notes if note]
    return stacked([*filter(None, [above]), stretched(scene, width), *below])


def paragraph(words: str, width: float, style: str = "text-start") -> Scene:
    lines: list[str] = []
    # A list such as "7 nodes · 4 leaves" breaks between its items.
    items = re.split(r"(?<= ·) ", " ".join(words.split()))
    fit = all(text_width(item, bold=True) <= width - 2 * _PADDING for item in items)
    for word in filter(None, items) if fit else words.split():
        longer = f"{lines[-1]} {word}" if lines else ""
        if longer and text_width(longer, bold=style == "value-start") <= width - 2 * _PADDING:
            lines[-1] = longer
        else:
            lines.append(word)
    glyph = tuple(text(style, 0, row * _LINE, line) for row, line in enumerate(lines))
    mark = Mark(_PADDING, (_PADDING + _LINE) / 2, glyph)
    return Scene(width, len(lines) * _LINE + _PADDING, (Layer(marks=(mark,)),))


def stretched(scene: Scene, width: float) -> Scene:
    """`scene` as near to `width` as it can stretch."""
    factor = max(1, min(scene.stretch, width / scene.width))
    return Scene(scene.width * factor, scene.height, _moved(scene, 0, 0, factor))


def stacked(scenes: Sequence[Scene]) -> Scene:
    """One under another, centred."""
    width, y = max(scene.width for scene in scenes), 0.0
    layers: list[Layer] = []
    for scene in scenes:
        layers += _moved(scene, (width - scene.width) / 2, y)
        y += scene.height
    return Scene(width, y, tuple(layers))


def side_by_side(scenes: Sequence[Scene], gap: float = 16) -> Scene:
    x, layers = 0.0, list[Layer]()
    for scene in scenes:
        layers += _moved(scene, x, 0)
        x += scene.width + gap
    return Scene(x - gap, max(scene.height for scene in scenes), tuple(layers))


def _moved(scene: Scene, right: float, down: float, factor: float = 1) -> tuple[Layer, ...]:
    def moved_edge(line: Edge) -> Edge:
        points = (v + down if i % 2 else v * factor + right for i, v in enumerate(line.points))
        return Edge(line.style, tuple(points))

    return tuple(
        Layer(
            tuple(map(moved_edge, edges)),
            tuple(mark._replace(x=mark.x * factor + right, y=mark.y + down) for mark in marks),
        )
        for edges, marks in scene.layers
    )
