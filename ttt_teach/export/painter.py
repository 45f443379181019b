"""Copies a scene onto a matplotlib figure, for every picture that does not move."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import BoxStyle, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Transform

from ttt_teach.export.fonts import families
from ttt_teach.notation import printable
from ttt_teach.scenes.scene import Scene, Shape
from ttt_teach.scenes.styles import COLOURS, STYLES, TEXT_SIZE

PIXELS_PER_INCH = 96
_POINTS_PER_PIXEL = 72 / PIXELS_PER_INCH
_ALIGNMENTS: dict[str, Any] = {"start": "left", "middle": "center", "end": "right"}


def colour(name: str | None) -> str:
    return COLOURS[name][0] if name else "none"


@contextmanager
def plain_matplotlib() -> Iterator[None]:
    """Our pictures look the same whatever style the notebook has chosen for its own."""
    settings: Any = {**matplotlib.rcParamsDefault, "svg.fonttype": "none", "pdf.fonttype": 42}
    del settings["backend"]
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def scene_figure(scene: Scene) -> Figure:
    """A figure of the scene's own size. Make and save it inside `plain_matplotlib`."""
    figure = Figure((scene.width / PIXELS_PER_INCH, scene.height / PIXELS_PER_INCH))
    paint(figure, scene, 0, 0)
    return figure


def paint(figure: Figure, scene: Scene, left: float, top: float, scale: float = 1) -> None:
    """Draws with the scene's top left corner so many inches from the figure's."""
    inches = scale / PIXELS_PER_INCH
    place = Affine2D().scale(inches, -inches).translate(left, figure.get_figheight() - top)
    to_page = place + figure.dpi_scale_trans
    artists: list[Artist] = []
    for layer in scene.layers:
        artists += [
            _patch(Path(_pairs(points)), style, to_page, scale) for style, points in layer.edges
        ]
    for layer in scene.layers:
        for x, y, glyph, _ in layer.marks:
            around = Affine2D().translate(x, y) + to_page
            artists += [_artist(shape, around, scale) for shape in glyph]
    for artist in artists:
        artist.set_zorder(1)  # So that they are drawn in the order given.
        figure.add_artist(artist)


def _artist(shape: Shape, around: Transform, scale: float) -> Artist:
    kind, style_name, *rest = shape
    if kind != "text":
        return _patch(_outline(kind, rest), style_name, around, scale)
    style, (x, y, words) = STYLES[style_name], rest
    return Text(
        x,
        y + 0.35 * TEXT_SIZE,
        printable(words),
        transform=around,
        color=colour(style.fill),
        fontfamily=[*families(words), "sans-serif"],
        fontsize=TEXT_SIZE * _POINTS_PER_PIXEL * scale,
        fontweight="bold" if style.bold else "normal",
        fontstyle="italic" if style.italic else "normal",
        horizontalalignment=_ALIGNMENTS[style.align],
        parse_math=False,  # A name with dollar signs is still a name.
    )


def _outline(kind: str, numbers: list[Any]) -> Path:
    if kind == "polygon":
        return Path(_pairs(numbers + numbers[:2]), closed=True)
    if kind == "box":
        x, y, width, height, radius = numbers
        rounded: Any = BoxStyle.Round(pad=0, rounding_size=radius) if radius else BoxStyle.Square(0)
        return Path.make_compound_path(rounded(x, y, width, height, 1))
    if kind == "segments":
        ends = _pairs(numbers)
        return Path.make_compound_path(*(Path(ends[i : i + 2]) for i in range(0, len(ends), 2)))
    return Path.make_compound_path(*(Path.circle(at, numbers[0]) for at in _pairs(numbers[1:])))


def _patch(path: Path, style_name: str, transform: Transform, scale: float) -> Artist:
    style = STYLES[style_name]
    return PathPatch(
        path,
        transform=transform,
        facecolor=colour(style.fill),
        edgecolor=colour(style.stroke),
        linewidth=style.width * _POINTS_PER_PIXEL * scale,
        linestyle=(0, (4 / style.width, 3 / style.width)) if style.dashed else "solid",
        joinstyle="round",
    )


def _pairs(numbers: Any) -> list[tuple[float, float]]:
    return list(zip(numbers[::2], numbers[1::2], strict=True))
