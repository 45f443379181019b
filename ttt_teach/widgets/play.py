"""Play a game against the computer, then ask why it moved as it did."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

import ipywidgets as stock

from ttt_teach.errors import InputError, as_seed, one_of
from ttt_teach.games.checked import as_game
from ttt_teach.games.naming import side_name
from ttt_teach.games.protocol import MAX, MIN, Player
from ttt_teach.games.tictactoe import TicTacToe
from ttt_teach.play.explanations import hints
from ttt_teach.play.opponents import LEVELS, is_solved_at_once
from ttt_teach.play.series import HUMAN, Series
from ttt_teach.scenes.frames import BESIDE_PANEL
from ttt_teach.scenes.scene import Scene, captioned
from ttt_teach.widgets import play_text
from ttt_teach.widgets.controls import menu, row, show_if
from ttt_teach.widgets.game_table import GameTable
from ttt_teach.widgets.play_panel import PlayPanel
from ttt_teach.widgets.still import HasStill

_PLAYERS = (HUMAN, *LEVELS)
_STRENGTHS = {"a second": None, "1 ply": 1, "2 plies": 2, "4 plies": 4, "6 plies": 6}


class Play(HasStill, stock.HBox):  # type: ignore[misc]
    """`game` is tic-tac-toe by default, and `level` is "easy", "medium", "hard" or "human".

    You are MAX (X), and `level` plays the other side; `you` gives your side to a level too.
    Both can be changed on screen. `seed` fixes the computer's random choices.
    """

    def __init__(
        self, game: object = None, level: str = "hard", *, you: str = HUMAN, seed: int | None = None
    ) -> None:
        rules = TicTacToe() if game is None else as_game(game)
        players: dict[Player, str] = {
            MAX: one_of("you", you, _PLAYERS),
            MIN: one_of("level", level, _PLAYERS),
        }
        self._series = Series(rules, players, as_seed(seed))
        self._is_small = is_solved_at_once(rules, rules.initial)
        self._panel = PlayPanel(self._series, lambda: self._act(lambda: None))
        self._shows_values = False
        self._table = GameTable(rules, lambda pick: self._act(partial(self._pick, pick)))
        super().__init__(self._columns())
        for name in "ttt", "ttt-card", "ttt-play":
            self.add_class(name)
        self._reply()
        self._refresh()

    def _columns(self) -> list[Any]:
        series = self._series
        actions: dict[str, Callable[[], object]] = {
            "New game": series.new_game,
            "Undo": series.undo,
            "Next move": series.computer_moves,
            "Show values": self._toggle_values,
            "Why that move?": partial(self._panel.toggle, "why"),
            "Review game": partial(self._panel.toggle, "review"),
            "Reset score": series.reset_score,
        }
        self._buttons = {name: stock.Button(description=name) for name in actions}
        for name, action in actions.items():
            self._buttons[name].on_click(lambda _, action=action: self._act(action))
        levels = {level.capitalize(): level for level in _PLAYERS}
        settings = [
            menu(side_name(series.game, side), levels, level, partial(self._seat, side))
            for side, level in series.players.items()
        ]
        if not self._is_small:
            settings.append(menu("Hard looks", _STRENGTHS, None, partial(setattr, series, "depth")))
        self._score = stock.HTML().add_class("ttt-score")
        *by_the_board, reset = self._buttons.values()
        left = [self._table, row(by_the_board), *self._panel.under_board]
        right = [row([*settings, self._score, reset]), *self._panel.beside_board]
        return [
            stock.VBox(left, layout={"width": f"{max(256, self._table.width)}px"}),
            stock.VBox(right).add_class("ttt-play-right"),
        ]

    def _act(self, action: Callable[[], object]) -> None:
        """Runs whatever a control asks for, and then lets the computer answer."""
        try:
            action()
            self._reply()
            self._refresh()
        except InputError as error:
            self._table.show(self._series.match, str(error), (), busy=False)

    def _pick(self, pick: int) -> None:
        series = self._series
        if series.match.to_move is None:
            raise InputError("The game is over. Press New game.")
        if series.computer_is_due:
            raise InputError("The computer plays this side. Press Next move.")
        for move in self._table.moves_for(series.match, pick):
            series.play(move)

    def _seat(self, side: Player, level: str) -> None:
        self._series.players[side] = level
        self._act(self._series.new_game)

    def _toggle_values(self) -> None:
        self._shows_values = not self._shows_values

    def _reply(self) -> None:
        series = self._series
        while series.computer_is_due and series.humans:
            if not self._is_small:
                self._table.show(series.match, play_text.status(series), (), busy=True)
            series.computer_moves()

    def _refresh(self) -> None:
        series, match, buttons = self._series, self._series.match, self._buttons
        shown = hints(series.game, match.state) if self._shows_values and match.to_move else []
        self._table.show(match, play_text.status(series), shown, busy=False)
        self._score.value = escape(series.score)
        on_board = self._table.shows_hints
        self._panel.refresh(play_text.hints_html(series, shown, on_board=on_board) if shown else "")
        for name, when_on, is_on in (
            ("Show values", "Hide values", self._shows_values),
            ("Why that move?", "Hide why", self._panel.topic == "why"),
            ("Review game", "Hide review", self._panel.topic == "review"),
        ):
            buttons[name].description = when_on if is_on else name
        buttons["Undo"].disabled = not series.can_undo
        buttons["Next move"].disabled = not series.computer_is_due
        show_if(buttons["Next move"], not series.humans)
        show_if(buttons["Review game"], match.to_move is None)

    def _still(self) -> Scene:
        scene = self._table.scene(self._series.match)
        return captioned(scene, self._summary(), "Run this cell to play.", width=BESIDE_PANEL)

    def _summary(self) -> str:
        game, players = self._series.game, self._series.players
        return " against ".join(f"{side_name(game, s)} ({level})" for s, level in players.items())
