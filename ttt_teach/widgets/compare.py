"""Searches of one position side by side, with what each skipped."""

import anywidget
import traitlets

from ttt_teach.scenes.comparison import Comparison
from ttt_teach.scenes.frames import FULL_WIDTH
from ttt_teach.scenes.scene import Scene, packed
from ttt_teach.trace.trace import Trace
from ttt_teach.web.assets import script, stylesheet
from ttt_teach.widgets.still import HasStill


class Compare(HasStill, anywidget.AnyWidget):
    """Small trees are drawn whole. Large ones are counted move by move, and a move opens."""

    _esm = script("compare_widget.js")
    _css = stylesheet("compare.css")

    _view = traitlets.Dict().tag(sync=True)

    def __init__(self, *traces: Trace) -> None:
        self._comparison = Comparison(traces, FULL_WIDTH)
        super().__init__()
        self.on_msg(self._navigate)
        self._show()

    def _navigate(self, _widget: object, message: dict[str, int | None], _buffers: object) -> None:
        if (move := message["open"]) is None:
            self._comparison.go_up()
        else:
            self._comparison.open(move)
        self._show()

    def _show(self) -> None:
        comparison = self._comparison
        self._view = {
            "pictures": [(packed(scene), words) for scene, words in comparison.pictures()],
            "where": comparison.where(),
            "moves": comparison.openable(),
            "isBelowRoot": bool(comparison.line),
        }

    def _still(self) -> Scene:
        return self._comparison.still()

    def _summary(self) -> str:
        return "; ".join(f"{t.replay.name} {t.nodes:,} nodes" for t in self._comparison.traces)
