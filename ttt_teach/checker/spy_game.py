"""The game that is handed to `f(game, state)`. It answers truthfully and takes notes."""

from functools import total_ordering
from string import ascii_lowercase
from typing import Any, Self

from ttt_teach.checker.case import RULES, Case, TreeCase
from ttt_teach.checker.log import Log, Spot
from ttt_teach.errors import InputError, brief
from ttt_teach.games.protocol import MAX, MIN, Player, Value


class Move(str):
    """Never a number, so that a returned move cannot be taken for a value."""


def move_label(case: Case, ply: int, action: int) -> str:
    if isinstance(case, TreeCase):
        return f"{ascii_lowercase[ply]}{action + 1}"
    return RULES.move_name(action)


class Uncopied:
    """Stands for something immutable, so a copy can be the thing itself, and stay watched."""

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


@total_ordering
class State(Uncopied):
    """Equal to the same position by another route, but never to one from another call."""

    def __init__(self, spot: Spot, log: Log) -> None:
        self._spot = spot
        self._text = f"<{spot.case.position(spot.state, spot.ply)}>"
        # Two leaves are not one position just because they score the same.
        is_tree_leaf = isinstance(spot.case, TreeCase) and spot.case.game.is_terminal(spot.state)
        self._key = self._text, log, spot.state if is_tree_leaf else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self._key == other._key

    def __lt__(self, other: "State") -> bool:
        return self._text < other._text if isinstance(other, State) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return self._text


def spot_of_state(thing: object) -> Spot | None:
    return thing._spot if type(thing) is State else None


class Game(Uncopied):
    def __init__(self, log: Log, *, peeks: bool) -> None:
        """If the search `peeks` at estimates to sort its moves, those do not count as visits."""
        self._log, self._case, self._peeks = log, log.root.case, peeks
        self.initial = State(log.root, log)

    def to_move(self, state: State) -> Player:
        return MAX if self._find(state).maximising else MIN

    def actions(self, state: State) -> list[Move]:
        spot = self._find(state)
        self._log.open(spot)
        return list(map(Move, self._moves(spot)))

    def result(self, state: State, action: Move) -> State:
        spot = self._find(state)
        if isinstance(action, str) and (index := self._moves(spot).get(action)) is not None:
            self._log.make(spot.child(index))
            return State(spot.child(index), self._log)
        if spot.parent and isinstance(action, str) and action in self._moves(spot.parent):
            self._log.stale_move = True
        raise InputError(f"{brief(action)} is not one of the moves of {state}.")

    def is_terminal(self, state: State) -> bool:
        return self._case.game.is_terminal(self._find(state).state)

    terminal_test = is_terminal

    def utility(self, state: State, player: Any = MAX) -> Value:
        spot = self._find(state)
        if player not in (MAX, MIN):
            raise InputError(f"A player is 'max' or 'min', as to_move gives, not {brief(player)}.")
        if spot.is_leaf or not self._peeks:
            self._log.score(spot)
        score = self._case.score(spot.state)
        return score if player == MAX else -score

    evaluate = utility

    def _moves(self, spot: Spot) -> dict[str, int]:
        actions = self._case.game.actions(spot.state)
        return {move_label(self._case, spot.ply, action): action for action in actions}

    def _find(self, state: object) -> Spot:
        if spot := spot_of_state(state):
            return spot
        raise InputError(f"{brief(state)} is not a state; game.result(state, move) gives those.")

    def __repr__(self) -> str:
        return "<the checker's game>"
