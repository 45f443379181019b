"""The part of Play that explains: why the computer moved so, or where the game was decided."""

from collections.abc import Callable
from functools import cache

import ipywidgets as stock

from ttt_teach.games.tictactoe import TicTacToe
from ttt_teach.play.explanations import why
from ttt_teach.play.opponents import NODE_LIMIT
from ttt_teach.play.review import review
from ttt_teach.play.series import Series
from ttt_teach.trace.recording import SearchTooLarge
from ttt_teach.trace.trace import Trace
from ttt_teach.widgets.controls import menu, show_if
from ttt_teach.widgets.play_text import paragraphs, review_lines
from ttt_teach.widgets.stepper import NarrowStepper

_SCORINGS = {"X's side": False, "O's side, ±10": True}
_INVITATION = "After the computer moves, press “Why that move?” to see how it chose."


class PlayPanel:
    def __init__(self, series: Series, on_change: Callable[[], None]) -> None:
        self.topic = ""  # "why", "review" or nothing.
        self._series = series
        self._answered: object = None  # The answer is kept, so that the stepper keeps its place.
        self._scoring = menu("Scores from", _SCORINGS, False, lambda _: on_change())
        self._reviewed_move = menu("Search before", {}, None, lambda _: on_change())
        self._note, self._aside = (stock.HTML().add_class("ttt-note") for _ in range(2))
        self._stepper: NarrowStepper | None = None
        self._stepper_place = stock.VBox()
        self.under_board = [self._scoring, self._reviewed_move, self._note]
        self.beside_board = [self._aside, self._stepper_place]

    def toggle(self, topic: str) -> None:
        self.topic = "" if self.topic == topic else topic

    def refresh(self, values_html: str) -> None:
        series = self._series
        if self.topic == "review" and series.match.to_move:
            self.topic = ""
        lines, trace = self._review() if self.topic == "review" else self._why()
        if trace:
            lines = [*lines, "Step through the search, or press Last for its result."]
        words = paragraphs(lines) + values_html
        # A stepper needs all the room beside the board.
        self._note.value, self._aside.value = (words, "") if trace else ("", words)
        show_if(self._aside, not trace)
        was_recorded = series.decision is not None and series.decision.trace is not None
        can_rescore = was_recorded and isinstance(series.game, TicTacToe)
        show_if(self._scoring, self.topic == "why" and can_rescore)
        show_if(self._reviewed_move, self.topic == "review" and bool(trace))
        if trace and not self._stepper:
            self._stepper = NarrowStepper(trace)
        elif trace and self._stepper and self._stepper.trace is not trace:
            self._stepper.trace = trace
        self._stepper_place.children = [self._stepper] if trace else []

    def _why(self) -> tuple[list[str], Trace | None]:
        decision = self._series.decision
        if not self.topic:
            return [_INVITATION] if len(self._series.humans) < 2 else [], None
        if not decision:
            return ["The computer has not moved in this game."], None
        if self._answered != (decision, self._scoring.value):
            self._answer = why(self._series.game, decision, tens_for_o=self._scoring.value)
            self._answered = decision, self._scoring.value
        return [self._answer.text], self._answer.trace

    def _review(self) -> tuple[list[str], Trace | None]:
        moves, chooser = list(self._series.match.moves), self._reviewed_move
        if self._answered != moves:
            try:
                reviewed = review(self._series.game, moves, max_nodes=NODE_LIMIT)
            except SearchTooLarge:
                return ["A review needs exact values, and this game is too large to solve."], None
            self._answered = moves
            self._lines, self._search_before = review_lines(reviewed), cache(reviewed.trace)
            chooser.options = [(f"move {move.number}", move.number) for move in reviewed.moves]
            chooser.value = reviewed.decisive.number if reviewed.decisive else 1 if moves else None
        return self._lines, self._search_before(chooser.value)
