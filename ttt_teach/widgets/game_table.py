"""The part of Play that shows the position, and turns clicks into moves."""

from collections.abc import Callable, Sequence

import anywidget
import traitlets

from ttt_teach.games.protocol import MAX, Action, Game
from ttt_teach.play.explanations import Hint
from ttt_teach.play.match import Match
from ttt_teach.scenes.boards import Note, Tabletop
from ttt_teach.scenes.scene import Scene
from ttt_teach.web.assets import script, stylesheet

_PLAIN_WIDTH = 300


class GameTable(anywidget.AnyWidget):
    _esm = script("play_widget.js")
    _css = stylesheet("board.css", "play.css")

    view = traitlets.Dict().tag(sync=True)

    def __init__(self, game: Game, on_pick: Callable[[int], None]) -> None:
        super().__init__()
        self._tabletop = Tabletop(game)
        self.shows_hints = self._tabletop.has_room_for_notes
        self.width = self._tabletop.scene(_PLAIN_WIDTH).width
        self.on_msg(lambda _widget, message, _buffers: on_pick(message["pick"]))

    def show(self, match: Match, status: str, hints: Sequence[Hint], *, busy: bool) -> None:
        best = (max if match.to_move == MAX else min)((hint.value for hint in hints), default=0)
        notes = [(h.move, Note((h.label, h.result, h.tactic), h.value == best)) for h in hints]
        self._tabletop.show(match.states, match.moves)
        self.view = {"status": status, "busy": busy, **self._tabletop.view(notes)}

    def scene(self, match: Match) -> Scene:
        return self._tabletop.scene(_PLAIN_WIDTH)

    def moves_for(self, match: Match, pick: int) -> list[Action]:
        return self._tabletop.click(pick)
