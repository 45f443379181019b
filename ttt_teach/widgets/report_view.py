"""A check's verdict, above the learner's own search and a correct one, side by side."""

import anywidget
import ipywidgets as stock
import traitlets

from ttt_teach.checker.replay import parting_steps
from ttt_teach.checker.report import Card, Report, card_of
from ttt_teach.games.tree import Tree
from ttt_teach.games.wrappers import unwrapped
from ttt_teach.scenes.frames import Frames, tree_view
from ttt_teach.scenes.scene import Scene, packed
from ttt_teach.scenes.search_tree import WholeTree
from ttt_teach.trace.monte_carlo import MonteCarlo
from ttt_teach.trace.trace import Trace
from ttt_teach.web.assets import script, stylesheet
from ttt_teach.widgets.controls import show_if
from ttt_teach.widgets.stepper import Stepper
from ttt_teach.widgets.still import HasStill

_HALF_WIDTH = 430


class _HalfStepper(Stepper):
    _width = _HALF_WIDTH


class _ReferenceStepper(_HalfStepper):
    def _load(self, reel: Frames, step: int, trace: Trace | MonteCarlo) -> None:
        reel.heading = f"A correct search · {reel.heading}"
        reel.source = []  # It would be the solution to the exercise.
        super()._load(reel, step, trace)


class _Verdict(anywidget.AnyWidget):
    _esm = script("report_widget.js")
    _css = stylesheet("report.css")

    card = traitlets.Dict().tag(sync=True)
    is_open = traitlets.Bool(None, allow_none=True).tag(sync=True)  # None: there is no search.
    is_drawn_below = traitlets.Bool(False).tag(sync=True)  # The open searches show the whole case.

    def __init__(self, card: Card) -> None:
        picture = packed(card.picture) if card.picture else None
        super().__init__(card=card._asdict() | {"picture": picture})


class ReportView(HasStill, stock.VBox):  # type: ignore[misc]
    def __init__(self, report: Report) -> None:
        self._card = card_of(report)
        self._verdict = _Verdict(self._card)
        super().__init__([self._verdict])
        self.add_class("ttt").add_class("ttt-report")
        if report.trace and report.reference and report.trace.nodes > 1:
            self._add_searches(report.trace, report.reference, passed=report.passed)

    def _add_searches(self, trace: Trace, reference: Trace, *, passed: bool) -> None:
        steps = (0, 0) if passed else parting_steps(trace, reference)
        steppers = _HalfStepper(trace, step=steps[0]), _ReferenceStepper(reference, step=steps[1])
        pair = stock.HBox(steppers).add_class("ttt-searches")

        def rewind(*_message: object) -> None:
            for stepper, step in zip(steppers, steps, strict=True):
                stepper.step = step

        is_whole = isinstance(tree_view(trace, _HALF_WIDTH), WholeTree)
        self._verdict.is_drawn_below = is_whole and isinstance(unwrapped(trace.setup.game), Tree)
        self._verdict.on_msg(rewind)
        self._verdict.observe(lambda change: show_if(pair, change["new"]), "is_open")
        self._verdict.is_open = not passed
        self.children = [self._verdict, pair]

    def _still(self) -> Scene:
        return self._card.still()

    def _summary(self) -> str:
        return self._card.description()
