"""Searches of one position side by side, with what each skipped."""

from collections.abc import Sequence

from ttt_teach.presenters.presenter import Actions, Json, Presenter
from ttt_teach.scenes.comparison import Comparison
from ttt_teach.scenes.scene import Scene, packed
from ttt_teach.trace.trace import Trace


class ComparePresenter(Presenter):
    perishable = ("open", "up")

    def __init__(self, traces: Sequence[Trace]) -> None:
        super().__init__()
        self._comparison = Comparison(traces, self.width)
        self.refresh()

    def _lay_out(self) -> None:
        old = self._comparison
        self._comparison = Comparison(old.traces, self.width)
        self._comparison.line = old.line

    def _actions(self) -> Actions:
        return {"open": self._open, "up": self._go_up}

    def _open(self, place: int) -> None:
        self._comparison.open(place)
        self.version += 1

    def _go_up(self) -> None:
        self._comparison.go_up()
        self.version += 1

    def _describe(self) -> Json:
        comparison = self._comparison
        return {
            "pictures": [(packed(scene), words) for scene, words in comparison.pictures()],
            "where": comparison.where(),
            "moves": comparison.openable(),
            "isBelowRoot": bool(comparison.line),
        }

    def still(self) -> Scene:
        return self._comparison.still()

    def summary(self) -> str:
        return "; ".join(f"{t.replay.name} {t.nodes:,} nodes" for t in self._comparison.traces)
