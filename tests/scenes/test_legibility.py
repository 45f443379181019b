"""No two texts of a scene overlap and none is clipped, measured in the font of the stills."""

from functools import cache
from itertools import combinations
from random import Random

import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from tests.scenes.variants import SEARCHES
from ttt_teach import Trace
from ttt_teach.scenes.comparison import Comparison
from ttt_teach.scenes.frames import frames_of
from ttt_teach.scenes.scene import Layer, Mark, Scene, text
from ttt_teach.scenes.styles import STYLES, TEXT_SIZE

HALF_HEIGHT = 6.5


@cache
def measured(words, bold):
    font = FontProperties(family="DejaVu Sans", size=TEXT_SIZE, weight="bold" if bold else "normal")
    return text_to_path.get_text_width_height_descent(words, font, ismath=False)[0]


def text_boxes(scene):
    for mark in (mark for layer in scene.layers for mark in layer.marks):
        for _, name, x, y, words in (shape for shape in mark.glyph if shape[0] == "text"):
            width = measured(words, STYLES[name].bold)
            left = mark.x + x - width * {"start": 0, "middle": 0.5, "end": 1}[STYLES[name].align]
            if words:
                yield words, left, left + width, mark.y + y


def faults(scene):
    boxes = list(text_boxes(scene))
    clipped = [
        words
        for words, left, right, y in boxes
        if left < 0 or right > scene.width or not HALF_HEIGHT <= y <= scene.height - HALF_HEIGHT
    ]
    return clipped + [
        (a[0], b[0])
        for a, b in combinations(boxes, 2)
        if abs(a[3] - b[3]) < 2 * HALF_HEIGHT and a[1] < b[2] and b[1] < a[2]
    ]


def test_the_check_sees_both_faults():
    marks = [
        Mark(x, 10, (text("text", 0, 0, words),))
        for x, words in [(2, "edge"), (60, "one"), (70, "two")]
    ]
    assert faults(Scene(100, 20, (Layer(marks=tuple(marks)),))) == ["edge", ("one", "two")]


@pytest.mark.parametrize("name", SEARCHES)
def test_every_variant_is_legible(name):
    search = SEARCHES[name]()
    stepper = frames_of(search, "The test", 900)
    steps = Random(name).sample(range(len(stepper)), min(len(stepper), 24))
    for index in [0, *steps, len(stepper) - 1]:
        frame = stepper.frame(index)
        assert frame.tree.width <= 900 and frame.tree.height <= 440
        for scene in filter(None, [frame.tree, frame.windows]):
            assert faults(scene) == [], f"at step {index}"
    if isinstance(search, Trace):
        for count in 1, 2, 4:
            for scene, _ in Comparison([search] * count, 900).pictures():
                assert faults(scene) == [], f"in a comparison of {count}"
