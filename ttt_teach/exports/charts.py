"""The lessons' charts, which stay readable in greyscale and describe themselves in words."""

import io
from collections.abc import Mapping
from itertools import cycle
from typing import TYPE_CHECKING, Any, cast

from ttt_teach.errors import InputError, brief, flag, one_of
from ttt_teach.exports.output import Picture
from ttt_teach.games.values import as_score
from ttt_teach.notation import printable
from ttt_teach.scenes.svg import colour

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Series = Mapping[str, Mapping[Any, float]]
_COLOURS = ("max", "min", "best", "muted", "focus")
_FONT_POINTS = 11
_WIDTH = 840
# Every colour is one of ours, so that each has a dark twin.
_INKED = ("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color")
_SETTINGS = {
    **dict.fromkeys(_INKED, colour("ink")),
    "font.size": _FONT_POINTS,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "ttt-teach",  # Or the same chart would get new ids each time.
}


def chart(
    series: Series,
    *,
    title: str,
    x_label: str = "",
    y_label: str = "",
    kind: str = "lines",
    log: bool = False,
) -> Picture:
    """`series` maps each name to its points, {x: y}. `kind` is "lines" or "bars".

    Bars lie flat, a group for each x. `log` puts y on a logarithmic scale.
    """
    from ttt_teach.exports.figures import page_figure, plain_matplotlib

    series = _checked(series, flag("log", log))
    bars = one_of("kind", kind, ("lines", "bars")) == "bars"
    xs = list(dict.fromkeys(x for points in series.values() for x in points))
    height = 110 + len(xs) * (10 + 22 * len(series)) if bars else 380
    saved = io.StringIO()
    with plain_matplotlib(_SETTINGS):
        figure = page_figure(_WIDTH, height)
        figure.set_layout_engine("constrained")
        axes = figure.add_subplot()
        (_bars if bars else _lines)(axes, series, xs, log)
        across, up = (axes.yaxis, axes.xaxis) if bars else (axes.xaxis, axes.yaxis)
        across.set_label_text(x_label)
        up.set_label_text(y_label + (" (logarithmic scale)" if log else ""))
        up.set_major_formatter(lambda y, _: _written(y))
        up.set_minor_formatter("")
        up.grid(color=colour("shade"))
        axes.tick_params(labelsize=_FONT_POINTS)
        axes.set_axisbelow(True)
        axes.spines[["top", "right"]].set_visible(False)
        figure.suptitle(title, fontweight="bold", fontsize=_FONT_POINTS + 1)
        if len(series) > 1:
            axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
        figure.savefig(saved, format="svg", metadata={"Date": None, "Creator": None})
    svg = printable(saved.getvalue())
    words = (
        f"{name}: " + "; ".join(f"{x}: {_written(y)}" for x, y in points.items())
        for name, points in series.items()
    )
    return Picture(svg, _WIDTH, ". ".join([title, *words]))


def _lines(axes: "Axes", series: Series, xs: list[Any], log: bool) -> None:
    looks = zip(cycle(_COLOURS), cycle("osD^v"), cycle(("-", "--", "-.", ":")))
    for (name, points), (shade, marker, dashes) in zip(series.items(), looks, strict=False):
        across, up = list(points), list(points.values())
        axes.plot(across, up, label=name, color=colour(shade), marker=marker, linestyle=dashes)
    axes.set_yscale("log" if log else "linear")
    if len(xs) <= 15 and all(isinstance(x, int) for x in xs) and max(xs) - min(xs) <= 20:
        axes.set_xticks(xs)


def _bars(axes: "Axes", series: Series, xs: list[Any], log: bool) -> None:
    thickness = 0.8 / len(series)
    looks = zip(cycle(_COLOURS), cycle(("", "///", "...", "xx", "\\\\")))
    for place, (name, points) in enumerate(series.items()):
        shade, hatch = next(looks)
        rows = [xs.index(x) - 0.4 + (place + 0.5) * thickness for x in points]
        lengths = list(points.values())
        look: Any = {"color": colour(shade), "hatch": hatch, "edgecolor": colour("paper")}
        drawn = axes.barh(rows, lengths, thickness, label=name, **look)
        axes.bar_label(drawn, [_written(length) for length in lengths], padding=4)
    axes.set_xscale("log" if log else "linear")
    axes.set_yticks(range(len(xs)), [str(x) for x in xs])
    axes.invert_yaxis()
    axes.margins(x=0.16, y=0.03)


def _written(y: float) -> str:
    return (f"{y:,.0f}" if abs(y) >= 1000 else f"{y:.3g}").replace("-", "−")


def _checked(series: object, log: bool) -> Series:
    if not isinstance(series, Mapping) or not series:
        raise InputError(f"A chart needs {{name: {{x: y}}}}, not {brief(series)}.")
    for name, points in series.items():
        if not isinstance(points, Mapping) or not points:
            raise InputError(f"The points of {brief(name)} must be {{x: y}}, not {brief(points)}.")
        for x, y in points.items():
            if as_score(y) is None or (log and y <= 0):
                wanted = "a positive number" if log else "a number"
                raise InputError(f"{brief(name)} at {brief(x)} is {brief(y)}, not {wanted}.")
    given = cast(Series, series)
    return {str(name): {x: float(y) for x, y in points.items()} for name, points in given.items()}
