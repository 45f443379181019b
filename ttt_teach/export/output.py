"""A still picture as a notebook shows it."""

import base64
import html
import io
from typing import Any

from matplotlib.figure import Figure
from PIL import Image

from ttt_teach.export.painter import PIXELS_PER_INCH, plain_matplotlib, scene_figure
from ttt_teach.scenes.scene import Scene

Output = tuple[dict[str, Any], dict[str, Any]]
_SHARPNESS = 1.5


def png_output(picture: Scene | Figure, description: str) -> Output:
    """An output's data and metadata. PNG, since an untrusted notebook hides SVG."""
    drawn, saved = io.BytesIO(), io.BytesIO()
    with plain_matplotlib():
        figure = picture if isinstance(picture, Figure) else scene_figure(picture)
        figure.savefig(drawn, format="png", dpi=_SHARPNESS * PIXELS_PER_INCH)
    # A palette makes the file a third of the size, and notebooks hold many.
    Image.open(drawn).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(saved, "png")
    encoded = base64.b64encode(saved.getvalue()).decode()
    width = round(figure.get_figwidth() * PIXELS_PER_INCH)
    # JupyterLab gives alt text only to an image inside HTML.
    alt = html.escape(description)
    tag = f'<img src="data:image/png;base64,{encoded}" width="{width}" alt="{alt}">'
    return {"image/png": encoded, "text/html": tag}, {"image/png": {"width": width}}


class Picture:
    """Shows as an image in a notebook, and as its description anywhere else."""

    def __init__(self, picture: Scene | Figure, description: str) -> None:
        self._picture, self._description = picture, description

    def __repr__(self) -> str:
        return f"<Picture: {self._description}>"

    def _repr_mimebundle_(self, **_options: Any) -> Output:
        return png_output(self._picture, self._description)
