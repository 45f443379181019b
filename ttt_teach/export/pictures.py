"""Scenes as the bytes of SVG, PNG and PDF files."""

import io
import warnings
from collections.abc import Sequence
from math import sqrt

import matplotlib
from matplotlib.backends.backend_pdf import PdfPages

from ttt_teach.export.fonts import USUAL, families, without_a_font
from ttt_teach.export.painter import PIXELS_PER_INCH, plain_matplotlib, scene_figure
from ttt_teach.notation import printable
from ttt_teach.scenes.scene import Scene

_PNG_SCALE = 3  # Sharp across a whole slide.
_MOST_PIXELS = 25_000_000


def svg_bytes(scene: Scene, description: str) -> bytes:
    """Its text stays text, drawn in the fonts of whoever opens it."""
    saved = io.BytesIO()
    with plain_matplotlib(), matplotlib.rc_context({"svg.hashsalt": "ttt-teach"}):
        metadata = {"Title": printable(description), "Date": None}
        scene_figure(scene).savefig(saved, format="svg", metadata=metadata)
    return saved.getvalue()


def png_bytes(scene: Scene, description: str) -> bytes:
    warn_of_boxes([scene])
    scale = min(_PNG_SCALE, sqrt(_MOST_PIXELS / (scene.width * scene.height)))
    saved = io.BytesIO()
    with plain_matplotlib():
        metadata = {"Description": printable(description)}
        figure = scene_figure(scene)
        figure.savefig(saved, format="png", dpi=scale * PIXELS_PER_INCH, metadata=metadata)
    return saved.getvalue()


def pdf_bytes(scenes: Sequence[Scene], description: str) -> bytes:
    """A page for each scene, all of one size."""
    warn_of_boxes(scenes)
    height = max(scene.height for scene in scenes)
    # Type 42 is for TrueType outlines, and an installed font may have another kind.
    font_type = 42 if set(families(_characters(scenes))) <= {USUAL} else 3
    saved, metadata = io.BytesIO(), {"Title": printable(description), "CreationDate": None}
    with (
        plain_matplotlib(),
        matplotlib.rc_context({"pdf.fonttype": font_type}),
        PdfPages(saved, metadata=metadata) as pages,
    ):
        for scene in scenes:
            pages.savefig(scene_figure(scene._replace(height=height)))
    return saved.getvalue()


def warn_of_boxes(scenes: Sequence[Scene]) -> None:
    if missing := without_a_font(_characters(scenes)):
        shown = ", ".join(f"{character} (U+{ord(character):04X})" for character in missing[:5])
        warnings.warn(
            f"No installed font has {shown}{' and others' if missing[5:] else ''}, so the picture "
            "shows boxes there. Install a font for that script, or export SVG or HTML.",
            stacklevel=2,
        )


def _characters(scenes: Sequence[Scene]) -> str:
    marks = (mark for scene in scenes for layer in scene.layers for mark in layer.marks)
    texts = {shape[-1] for mark in marks for shape in mark.glyph if shape[0] == "text"}
    return printable("".join(sorted(texts)))
