"""Steps through a search: tree, board, windows, source and sentence together."""

from typing import Any

import anywidget
import traitlets

from ttt_teach.scenes.frames import BESIDE_PANEL, FULL_WIDTH, Frames, frames_of
from ttt_teach.scenes.scene import Scene, captioned
from ttt_teach.trace.monte_carlo import MonteCarlo
from ttt_teach.trace.trace import Trace, step_index
from ttt_teach.web.assets import script, stylesheet
from ttt_teach.widgets.still import HasStill

PAGE_SIZE = 32


class Stepper(HasStill, anywidget.AnyWidget):
    """Shows `trace[step]`. Setting `step` moves the picture, and the buttons set `step`.

    A negative step counts from the end.
    """

    _esm = script("stepper_widget.js")
    _css = stylesheet("stepper.css")

    _width = FULL_WIDTH + 150  # An exam's tree is better scrolled a little than folded.

    step = traitlets.Any(0).tag(sync=True)
    _cover = traitlets.Dict().tag(sync=True)
    # The current page is state, so it reaches the browser even while a cell is running.
    _page = traitlets.Dict().tag(sync=True)

    def __init__(self, trace: Trace | MonteCarlo, *, step: int = 0) -> None:
        reel = frames_of(trace, "Stepper", self._width)
        step = step_index(reel, step)
        super().__init__()
        self.on_msg(self._send_page)
        self._load(reel, step, trace)

    @property
    def trace(self) -> Trace | MonteCarlo:
        return self._trace

    @trace.setter
    def trace(self, trace: Trace | MonteCarlo) -> None:
        self._load(frames_of(trace, "Stepper", self._width), 0, trace)

    def _load(self, reel: Frames, step: int, trace: Trace | MonteCarlo) -> None:
        self._reel, self._trace = reel, trace
        with self.hold_sync():
            self._cover = {**reel.header(PAGE_SIZE), "edition": self._cover.get("edition", 0) + 1}
            self._page = {}
            self.step = step
            self._turn_page()

    @traitlets.validate("step")
    def _validate_step(self, proposal: Any) -> int:
        return step_index(self._reel, proposal["value"])

    @traitlets.observe("step")
    def _turn_page(self, _change: object = None) -> None:
        if self._page.get("number") != self.step // PAGE_SIZE:
            self._page = self._numbered_page(self.step // PAGE_SIZE)

    def _numbered_page(self, number: int) -> dict[str, Any]:
        return {**self._reel.page(number, PAGE_SIZE), "edition": self._cover["edition"]}

    def _send_page(self, _widget: object, request: dict[str, int], _buffers: object) -> None:
        if request["edition"] == self._cover["edition"]:
            self.send(self._numbered_page(request["page"]))

    def _still(self) -> Scene:
        frame = self._reel.frame(self.step)
        return captioned(frame.tree, self._reel.heading, frame.sentence)

    def _summary(self) -> str:
        return f"{self._reel.heading}; step {self.step:,} of {len(self._reel) - 1:,}"


class NarrowStepper(Stepper):
    """For the space beside a board."""

    _width = BESIDE_PANEL
