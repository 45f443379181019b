"""Gives a widget a picture for wherever it cannot run: an unrun notebook, or a web preview."""

from typing import Any

from ttt_teach.exports.output import Output, scene_picture
from ttt_teach.scenes.scene import Scene


class HasStill:
    """Comes before the widget class among the bases."""

    def _still(self) -> Scene:
        raise NotImplementedError

    def _summary(self) -> str:
        """The picture in words. It holds no address, so a notebook's output can be checked."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._summary()}>"

    def _repr_mimebundle_(self, **options: Any) -> Output:
        live = super()._repr_mimebundle_(**options)  # type: ignore[misc]
        data = live[0] if isinstance(live, tuple) else live
        picture, metadata = scene_picture(self._still(), self._summary())._repr_mimebundle_()
        return {**data, **picture, "text/plain": repr(self)}, metadata
