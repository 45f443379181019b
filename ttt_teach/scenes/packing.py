"""Packs scenes for the browser, writing each repeated part once."""

from typing import Any

from ttt_teach.scenes.scene import Glyph, Layer, Scene, Shape


class Parts:
    """Tables of shapes, glyphs and layers. Each refers to the one before by number."""

    def __init__(self) -> None:
        self._shapes: dict[Shape, int] = {}
        self._glyphs: dict[Glyph, int] = {}
        self._layers: dict[tuple[Any, ...], int] = {}
        # Hashing a part walks all of it, and most are the very object that the last frame had.
        # Each is kept here, so that its id stays its own.
        self._by_id: dict[int, tuple[Layer | Glyph, int]] = {}
        self.tables: dict[str, list[Any]] = {"shapes": [], "glyphs": [], "layers": []}

    def add(self, scene: Scene) -> list[float]:
        """The scene as its width, height and stretch, then the numbers of its layers."""
        return [scene.width, scene.height, round(scene.stretch, 2), *map(self._layer, scene.layers)]

    def _layer(self, layer: Layer) -> int:
        if known := self._by_id.get(id(layer)):
            return known[1]
        marks = tuple([(x, y, self._glyph(glyph), target) for x, y, glyph, target in layer.marks])
        number = self._layers.setdefault((layer.edges, marks), len(self._layers))
        if number == len(self.tables["layers"]):
            edges = [[line.style, *line.points] for line in layer.edges]
            self.tables["layers"].append([edges, list(map(list, marks))])
        self._by_id[id(layer)] = layer, number
        return number

    def _glyph(self, glyph: Glyph) -> int:
        if known := self._by_id.get(id(glyph)):
            return known[1]
        number = self._glyphs.setdefault(glyph, len(self._glyphs))
        if number == len(self.tables["glyphs"]):
            self.tables["glyphs"].append(list(map(self._shape, glyph)))
        self._by_id[id(glyph)] = glyph, number
        return number

    def _shape(self, shape: Shape) -> int:
        number = self._shapes.setdefault(shape, len(self._shapes))
        if number == len(self.tables["shapes"]):
            self.tables["shapes"].append(list(shape))
        return number


def packed(scene: Scene) -> dict[str, Any]:
    """One scene with its own tables, as the browser's `paintPacked` takes it."""
    parts = Parts()
    return {"scene": parts.add(scene), **parts.tables}
