"""The true value of any position, for whatever must know it without recording a search."""

from math import inf

from ttt_teach.errors import InputError
from ttt_teach.games.protocol import CHANCE, MAX, MAX_DEPTH, Game, State, Value
from ttt_teach.games.quoting import no_average
from ttt_teach.games.values import exact, probabilities_of, share


class TooLargeToSolve(InputError):
    pass


class Solver:
    """Plain expectiminimax that solves each position once, up to `most_positions` of them."""

    def __init__(self, game: Game, most_positions: float = inf) -> None:
        self._game, self._most_positions = game, most_positions
        self._values: dict[State, Value] = {}

    def value(self, state: State, depth: int = 0) -> Value:
        game = self._game
        if game.is_terminal(state):
            return game.utility(state)
        if (value := self._values.get(state)) is not None:
            return value
        if len(self._values) >= self._most_positions or depth > MAX_DEPTH:
            self._values.clear()  # A later position may still fit.
            raise TooLargeToSolve(
                f"The game has more than {self._most_positions:,} positions, or lasts more than "
                f"{MAX_DEPTH} moves."
            )
        values = [self.value(game.result(state, move), depth + 1) for move in game.actions(state)]
        if (player := game.to_move(state)) == CHANCE:
            value = sum(map(share, probabilities_of(game, state), map(exact, values)))
            if value != value:
                raise no_average(game, state)
        else:
            value = max(values) if player == MAX else min(values)
        self._values[state] = value
        return value
