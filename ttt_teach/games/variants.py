"""A game with another evaluation, or with one side playing at random."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from ttt_teach.errors import InputError, brief, flag, one_of
from ttt_teach.games.checked import as_game, ask_score
from ttt_teach.games.naming import side_name, side_names
from ttt_teach.games.protocol import CHANCE, MAX, MIN, Game, Player, State, Value, opponent
from ttt_teach.games.tree import Tree
from ttt_teach.games.values import probabilities_of, uniform
from ttt_teach.games.wrappers import Wrapper
from ttt_teach.notation import shortened


def with_evaluation(game: object, function: Callable[[State], Value]) -> Game:
    """`game`, estimated at a depth limit by `function(state)`: a number, from MAX's side."""
    inner = as_game(game)
    if not callable(function):
        raise InputError(f"The evaluation must be a function of a state, not {brief(function)}.")
    return _Evaluated(inner, function)


def can_estimate(game: Game) -> bool:
    """Whether every position below the start has an estimate. A tree may lack some."""
    if tree := _estimating_tree(game):
        return all(tree.node(state).value is not None for state in range(1, len(tree)))
    return getattr(game, "evaluate", None) is not None


def own_estimate(game: Game, state: State) -> Value | None:
    """The game's estimate of an unfinished position, if it has one."""
    if tree := _estimating_tree(game):
        return tree.node(state).value
    evaluate: Callable[[State], Value] | None = getattr(game, "evaluate", None)
    return None if evaluate is None else evaluate(state)


def _estimating_tree(game: Game) -> Tree | None:
    owner = getattr(getattr(game, "evaluate", None), "__self__", None)
    return owner if isinstance(owner, Tree) else None


def against_random(game: object, player: str = MIN, *, wins_only: bool = False) -> Game:
    """`game`, with `player` ("max", "min", or a side such as "O") choosing uniformly at random.

    With `wins_only`, a win for the other side scores 1 (−1 if that side is MIN) and every other
    ending 0, so that the size of the value is its chance of winning.
    """
    inner = as_game(game)
    players: dict[str, Player] = {MAX: MAX, MIN: MIN}
    for role in (MAX, MIN):
        if (name := side_name(inner, role)).lower() != role:
            players[name] = role
    side = players[one_of("player", player, players)]
    variant = _RandomSide(inner, side)
    return _WinsOnly(variant, opponent(side)) if flag("wins_only", wins_only) else variant


class _Evaluated(Wrapper):
    def __init__(self, game: Game, function: Callable[[State], Value]) -> None:
        super().__init__(game)
        self._function = function
        name = shortened(str(getattr(function, "__name__", "")), 24)
        self._name = name if name.isidentifier() else "evaluate"
        self.note = f"evaluated by {name}" if name.isidentifier() else "own evaluation"

    def evaluate(self, state: State) -> Value:
        return ask_score(self._name, self._function, state)


class _RandomSide(Wrapper):
    adds_chance = True

    def __init__(self, game: Game, player: Player) -> None:
        super().__init__(game)
        self._player = player
        self.note = f"{side_name(game, player)} plays at random"
        if sides := side_names(game):
            # With two random sides, a chance node could be either.
            self.sides = {**sides, CHANCE: CHANCE if CHANCE in sides else sides[player]}

    def to_move(self, state: State) -> Player:
        player = self.game.to_move(state)
        return CHANCE if player == self._player else player

    def probabilities(self, state: State) -> Sequence[Fraction]:
        if self.game.to_move(state) == self._player:
            return uniform(len(self.game.actions(state)))
        return probabilities_of(self.game, state)


class _WinsOnly(Wrapper):
    def __init__(self, game: Game, winner: Player) -> None:
        super().__init__(game)
        self._sign = 1 if winner == MAX else -1
        self.note = f"only a win for {side_name(game, winner)} scores"

    def utility(self, state: State) -> Value:
        return self._sign if self._sign * self.game.utility(state) > 0 else 0

    @property
    def evaluate(self) -> None:
        """The game's own estimates are on another scale."""
        return None
