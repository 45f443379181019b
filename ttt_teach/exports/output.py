"""A still picture as a notebook shows it."""

from base64 import b64encode
from html import escape
from typing import Any

from ttt_teach.notation import printable
from ttt_teach.scenes.scene import Scene
from ttt_teach.scenes.svg import scene_svg, with_dark_theme

Output = tuple[dict[str, Any], dict[str, Any]]  # Its data and its metadata, by media type.


class Picture:
    """Shows as an image in a notebook, and as its description anywhere else."""

    def __init__(self, image: str | bytes, width: float, description: str) -> None:
        """`image` is the text of an SVG, or the bytes of a PNG."""
        self._image, self._width, self._description = image, round(width), description

    def __repr__(self) -> str:
        return f"<Picture: {self._description}>"

    def _repr_mimebundle_(self, **_options: Any) -> Output:
        if isinstance(self._image, str):
            kind, stored = "image/svg+xml", with_dark_theme(self._image)
            encoded = b64encode(stored.encode()).decode()
        else:
            kind = "image/png"
            stored = encoded = b64encode(self._image).decode()
        # An untrusted notebook hides SVG output, but shows an <img>. Only that gets alt text, too.
        alt = escape(printable(self._description))
        tag = f'<img src="data:{kind};base64,{encoded}" width="{self._width}" alt="{alt}">'
        return {kind: stored, "text/html": tag}, {kind: {"width": self._width}}


def scene_picture(scene: Scene, description: str) -> Picture:
    return Picture(scene_svg(scene, description), scene.width, description)
