"""One problem on one page of paper, blank or with its answers."""

from typing import NamedTuple

from matplotlib.figure import Figure

from ttt_teach.export.painter import PIXELS_PER_INCH, paint
from ttt_teach.notation import listed, number
from ttt_teach.practice.entries import MOVE
from ttt_teach.practice.form import Form, roomiest_form
from ttt_teach.practice.key import Key
from ttt_teach.practice.questions import move_names
from ttt_teach.scenes.frames import heading
from ttt_teach.scenes.scene import Scene, paragraph, stacked, stretched
from ttt_teach.trace.replay import Bound

# Width and height in inches, lying down.
PAPERS = {"A4": (297 / 25.4, 210 / 25.4), "Letter": (11.0, 8.5)}
_MARGIN = 0.5
_TEXT_HEIGHT = 200  # Pixels kept for the words above and below the tree.
# Below the first, a box is too small for handwriting.
_LEAST_SCALE, _MOST_SCALE = 0.85, 1.6


class Page(NamedTuple):
    form: Form
    paper: str
    seed: int
    call: str  # The code that opens the problem in a notebook.

    @classmethod
    def of(cls, key: Key, paper: str, seed: int, call: str) -> "Page":
        return cls(roomiest_form(key, _inside(paper)[0]), paper, seed, call)

    @property
    def scale(self) -> float:
        width, height = _inside(self.paper)
        return min(_MOST_SCALE, width / self.form.width, (height - _TEXT_HEIGHT) / self.form.height)

    @property
    def fits(self) -> bool:
        return self.scale >= _LEAST_SCALE

    def blank(self, title: str) -> Figure:
        rules = self.form.key.rules
        asked = ["Value of the root", "Best move", *(["Leaves read", "Cutoffs"] * rules.prunes)]
        return self._figure(
            f"{title} · Name: {'_' * 50}",
            rules.instructions.replace("Cut the", "Cross out the"),
            self.form.drawn({}, boxes=set(self.form.fields())),
            " ".join(f"{label}: {'_' * 14}" for label in asked),
        )

    def answers(self, title: str) -> Figure:
        key = self.form.key
        entries, trace = key.answer(), key.trace
        best = [name for child, name in move_names(key).items() if key.is_best_move(child)]
        result = (
            f"Value of the root: {number(trace.value)}. "
            f"Best move: {listed([f't{name[1:]}' for name in best], 'or')}. "
            f"{key.effort}"
        )
        boxes = {field for field in entries if field != MOVE}
        scene = self.form.drawn(entries, boxes=boxes)
        return self._figure(title, _accepted(key), scene, f"{result} {_cutoffs(key)}")

    def _figure(self, title: str, instructions: str, tree: Scene, result: str) -> Figure:
        figure, (width, height) = Figure(PAPERS[self.paper]), _inside(self.paper)
        conventions = f"{heading(self.form.key.trace)} · seed {self.seed}"
        lines = (title, "value-start"), (conventions, "value-start"), (instructions, "text-start")
        top = stacked([paragraph(words, width, style) for words, style in lines])
        bottom = stacked([paragraph(result, width), paragraph(self.call, width, "note-start")])
        room = height - top.height - bottom.height
        scale = min(self.scale, room / tree.height)
        tree = stretched(tree, width / scale)

        def put(scene: Scene, x: float, y: float, scale: float = 1) -> None:
            paint(
                figure, scene, _MARGIN + x / PIXELS_PER_INCH, _MARGIN + y / PIXELS_PER_INCH, scale
            )

        put(top, 0, 0)
        spare = width - tree.width * scale, room - tree.height * scale
        put(tree, spare[0] / 2, top.height + spare[1] / 2, scale)
        put(bottom, 0, height - bottom.height)
        return figure


def _inside(paper: str) -> tuple[float, float]:
    """In pixels, without the margins."""
    width, height = ((inches - 2 * _MARGIN) * PIXELS_PER_INCH for inches in PAPERS[paper])
    return width, height


def _accepted(key: Key) -> str:
    if not key.rules.prunes:
        return "The thick line is the best move."
    clamped = any(visit.bound is Bound.UNKNOWN for visit in key.inner)
    brackets = " A value in brackets is only the clamp of a window with α = β." * clamped
    true_value = "" if key.rules.fail_hard else ", or the node's true value in its place"
    return (
        f"Also accept: a bound without its ≤ or ≥{true_value}; an α or β left out where the node "
        f"did not change it, or not updated by the child that makes {key.rules.test} true; "
        f"every leaf under a cut edge crossed out in place of the edge.{brackets}"
    )


def _cutoffs(key: Key) -> str:
    cuts = []
    for visit in key.inner:
        if visit.skipped:
            is_deep = visit.cut_by is not None and visit.depth - visit.cut_by.depth > 1
            cuts.append(key.name(visit.state) + " (deep)" * is_deep)
    return f"Cut short: {listed(cuts)}." if cuts else ""
