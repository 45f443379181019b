"""The part of Play that shows the position, and turns clicks into moves."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import anywidget
import traitlets

from ttt_teach.errors import InputError
from ttt_teach.games.board import BoardGame
from ttt_teach.games.naming import move_name
from ttt_teach.games.protocol import MAX, Action, Game
from ttt_teach.games.wrappers import unwrapped
from ttt_teach.play.explanations import Hint
from ttt_teach.play.match import Match
from ttt_teach.scenes.boards import Note, board_view, has_room_for_notes, playing_scene
from ttt_teach.scenes.frames import state_text
from ttt_teach.scenes.scene import Scene, paragraph
from ttt_teach.web.assets import script, stylesheet

_PLAIN_WIDTH = 300


class GameTable(anywidget.AnyWidget):
    _esm = script("play_widget.js")
    _css = stylesheet("board.css", "play.css")

    view = traitlets.Dict().tag(sync=True)

    def __init__(self, game: Game, on_pick: Callable[[int], None]) -> None:
        super().__init__()
        self._game, base = game, unwrapped(game)
        self._boards = base if isinstance(base, BoardGame) else None
        self._lifted: int | None = None  # The cell of a piece that is about to move.
        self._shown = game.initial
        board = self._boards.board(game.initial) if self._boards else None
        self.shows_hints = board is not None and has_room_for_notes(board)
        self.width = playing_scene(board, (), {}).width if board else _PLAIN_WIDTH
        self.on_msg(lambda _widget, message, _buffers: on_pick(message["pick"]))

    def show(self, match: Match, status: str, hints: Sequence[Hint], *, busy: bool) -> None:
        view: dict[str, Any] = {"status": status, "busy": busy, "board": None, "state": ""}
        view["moves"] = []
        if match.state != self._shown:
            self._shown, self._lifted = match.state, None
        if self._boards:
            notes = self._notes(match, hints)
            view["board"] = board_view(self._boards, match.state, self._latest(match), notes)
        else:
            view["state"] = state_text(self._game, match.state)
            moves = self._game.actions(match.state) if match.to_move else ()
            view["moves"] = [move_name(self._game, match.state, move) for move in moves]
        self.view = view

    def scene(self, match: Match) -> Scene:
        if not self._boards:
            return paragraph(state_text(self._game, match.state), _PLAIN_WIDTH)
        return playing_scene(self._boards.board(match.state), self._latest(match), {})

    def moves_for(self, match: Match, pick: int) -> list[Action]:
        """The move that a click makes, or none if it only lifts a piece."""
        moves = self._game.actions(match.state)
        if not self._boards:
            return list(moves[pick : pick + 1])
        board = self._boards.board(match.state)
        paths = [(move, self._boards.move_cells(match.state, move)) for move in moves]
        if board.style == "discs":
            fitting = [move for move, cells in paths if cells[-1] % board.columns == pick]
        elif any(cells[:-1] == (pick,) for _, cells in paths):
            self._lifted = pick
            return []
        else:
            landing = [(move, cells) for move, cells in paths if cells[-1] == pick]
            fitting = [move for move, cells in landing if self._lifted in (None, cells[0])]
        if len(fitting) != 1:
            raise InputError(_REFUSALS[board.style])
        return fitting

    def _latest(self, match: Match) -> tuple[int, ...]:
        if self._lifted is not None:
            return (self._lifted,)
        if not self._boards or not match.moves:
            return ()
        return self._boards.move_cells(match.states[-2], match.moves[-1])

    def _notes(self, match: Match, hints: Sequence[Hint]) -> Mapping[int, Note]:
        assert self._boards
        cells_of, state = self._boards.move_cells, match.state
        if self._lifted is not None:
            paths = (cells_of(state, move) for move in self._game.actions(state))
            return {cells[-1]: Note(is_marked=True) for cells in paths if cells[0] == self._lifted}
        best = (max if match.to_move == MAX else min)((hint.value for hint in hints), default=0)
        return {
            cells_of(state, hint.move)[-1]: Note(
                (hint.label, hint.result, hint.tactic) if self.shows_hints else (),
                is_marked=hint.value == best,
            )
            for hint in hints
            if self.shows_hints or hint.value == best
        }


_REFUSALS = {
    "marks": "That square is taken.",
    "discs": "That column is full.",
    "checkers": "Click a piece that can move, then a marked square.",
}
