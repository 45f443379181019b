"""A game as one search met it. A trace replays moves, so the answers must never change."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from fractions import Fraction
from math import inf
from typing import Any, TypeVar, cast

from ttt_teach.errors import InputError, brief
from ttt_teach.games.checked import Checked
from ttt_teach.games.protocol import Action, Game, Player, State
from ttt_teach.games.wrappers import Wrapper, layers

Answer = TypeVar("Answer")


def snapshot(game: Game, most_answers: float = inf) -> Game:
    """A copy of `game` for one search. Call `freeze` on it when that search is over."""
    if isinstance(game, Checked):
        return _Remembered(game.game, most_answers)
    if isinstance(game, Wrapper):
        return game.around(snapshot(game.game, most_answers))
    return copy(game)


def freeze(game: Game) -> None:
    for layer in layers(game):
        if isinstance(layer, _Remembered):
            layer.freeze()


class _Remembered(Checked):
    """A learner's game, whose first answer to each question stands, even if `actions` shuffles."""

    def __init__(self, game: Game, most_answers: float) -> None:
        super().__init__(game)
        self._answers: dict[tuple[Any, ...], Any] = {}
        self._most_answers, self._is_frozen = most_answers, False

    def freeze(self) -> None:
        """A picture also asks about skipped positions. A copy answers for those."""
        self._is_frozen = True
        with suppress(Exception):  # Not every object can be copied.
            twin = copy(self.game)
            for name, member in getattr(twin, "__dict__", {}).items():
                if isinstance(member, list | dict | set):
                    vars(twin)[name] = copy(member)
            self.game = twin

    def to_move(self, state: State) -> Player:
        return self._first(("to_move", state), super().to_move, state)

    def actions(self, state: State) -> Sequence[Action]:
        return self._first(("actions", state), super().actions, state)

    def is_terminal(self, state: State) -> bool:
        return self._first(("is_terminal", state), super().is_terminal, state)

    def result(self, state: State, action: Action) -> State:
        # Actions need not be hashable, and a replay passes the very objects that `actions` gave.
        known = self._answers.get(("actions", state), ())
        place = next((place for place, each in enumerate(known) if each is action), None)
        if place is None:
            return super().result(state, action)
        return self._first(("result", state, place), super().result, state, action)

    def _probabilities(self, state: State) -> Sequence[Fraction]:
        return self._first(("probabilities", state), super()._probabilities, state)

    def _first(
        self, question: tuple[Any, ...], ask: Callable[..., Answer], *arguments: object
    ) -> Answer:
        if self._is_frozen and question in self._answers:
            return cast(Answer, self._answers[question])
        answer = ask(*arguments)  # Asked each time, since the game may count its calls.
        if len(self._answers) < self._most_answers:
            self._answers.setdefault(question, answer)
        first = self._answers.get(question, answer)
        if _gist(question[0], first) != _gist(question[0], answer):
            raise InputError(
                f"{question[0]}({brief(question[1])}) gave {brief(first)}, and later "
                f"{brief(answer)}. Its answer may depend on the state alone, so keep everything "
                "that changes in the state."
            )
        return cast(Answer, first)


def _gist(member: str, answer: Any) -> object:
    """What must stay the same. Moves may be shuffled, and states need not compare equal."""
    return answer if member in ("to_move", "is_terminal") else member == "actions" and len(answer)
