"""One game being played: its moves so far, and who won."""

from typing import Literal, TypeAlias

from ttt_teach.errors import InputError, brief
from ttt_teach.games.naming import move_name, side_name
from ttt_teach.games.protocol import MAX, MIN, Action, Game, Player, State

Outcome: TypeAlias = Literal["max", "min", "draw"]


def told(game: Game, state: State, move: Action, verb: str = "played") -> str:
    """Who makes a move and which, to open a sentence: "X played centre"."""
    who = side_name(game, game.to_move(state))
    return f"{who[:1].upper()}{who[1:]} {verb} {move_name(game, state, move)}"


class Match:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.moves: list[Action] = []
        self.states: list[State] = [game.initial]  # Before each move, then the current one.

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def to_move(self) -> Player | None:
        """None once the game is over."""
        return None if self.game.is_terminal(self.state) else self.game.to_move(self.state)

    @property
    def outcome(self) -> Outcome | None:
        """None while the game goes on."""
        if not self.game.is_terminal(self.state):
            return None
        score = self.game.utility(self.state)
        return MAX if score > 0 else MIN if score < 0 else "draw"

    def play(self, move: Action) -> None:
        """Makes a move, or raises InputError with the reason and changes nothing."""
        if self.to_move is None:
            raise InputError("The game is over.")
        after = self.game.result(self.state, move)  # First, for the game's own reason.
        if move not in self.game.actions(self.state):
            raise InputError(f"{brief(move)} is not a legal move here.")
        self.moves.append(move)
        self.states.append(after)

    def take_back(self) -> None:
        self.moves.pop()
        self.states.pop()
