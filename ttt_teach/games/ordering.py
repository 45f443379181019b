"""Which moves a search tries first, and which it does not try at all."""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from random import Random
from typing import Any, TypeAlias

from ttt_teach.errors import InputError, as_seed, brief, one_of, whole_number
from ttt_teach.games.checked import as_game, ask
from ttt_teach.games.protocol import CHANCE, MAX, MAX_DEPTH, Action, Game, State, Value
from ttt_teach.games.solver import Solver, TooLargeToSolve
from ttt_teach.games.tree import Tree
from ttt_teach.games.values import exact
from ttt_teach.games.variants import can_estimate
from ttt_teach.games.wrappers import Reordered, layers, score_at_limit, unwrapped
from ttt_teach.notation import counted

MAX_SOLVED = 100_000

Order: TypeAlias = Callable[[State, Sequence[Action]], Sequence[Action]]
Key: TypeAlias = Callable[[State, Action], Any]


def ordered(game: object, order: str | Sequence[Action] | Key, seed: int | None = None) -> Game:
    """`game` with its moves in another order. Moves that tie keep the order that they had.

    `order` is a list of actions to try first; "random", fixed by `seed`; "best" or "worst" first,
    by exact value; "heuristic", by the game's evaluation; or `key(state, action)`, lowest first.
    """
    inner = as_game(game)
    name = isinstance(order, str) and one_of(
        "order", order, ("random", "best", "worst", "heuristic")
    )
    if seed is not None and name != "random":
        raise InputError("seed= is only for the order 'random'.")
    if name == "random":
        seed = as_seed(seed)
        return Reordered(inner, _Kept(partial(_shuffled, seed)), f"random order (seed {seed})")
    if name == "heuristic":
        return Reordered(inner, _Kept(_by_estimate(inner)), "moves ordered by evaluation")
    if name:
        solver = Solver(inner, inf if isinstance(unwrapped(inner), Tree) else MAX_SOLVED)
        rank = partial(_ranked, inner, partial(_exact_value, solver), name == "best")
        return Reordered(inner, _Kept(rank), f"{name} moves first")
    if callable(order):
        return Reordered(inner, _Kept(partial(_by_key, order)), "moves ordered by a key")
    if not isinstance(order, list | tuple | range) or not order:
        raise InputError(
            "order must be a list of actions, 'random', 'best', 'worst', 'heuristic' or a "
            f"function key(state, action), not {brief(order)}."
        )
    return Reordered(inner, partial(_as_listed, tuple(order)), "moves in a given order")


def beam(game: object, width: int) -> Game:
    """`game` with only the `width` likeliest moves at each turn. A search of it can be wrong.

    The likeliest are those that evaluate best. If the game is already `ordered`, or has no
    evaluation, they are its first moves. Chance nodes keep every outcome.
    """
    inner, width = as_game(game), whole_number("width", width, 1)
    if can_estimate(inner) and not any(isinstance(layer, Reordered) for layer in layers(inner)):
        inner = ordered(inner, "heuristic")
    narrow = Reordered(inner, partial(_first, inner, width), f"beam of {counted(width, 'move')}")
    narrow.is_beam = True
    return narrow


class _Kept:
    """Works out each order once. A trace replays it, even if a learner's function rolls dice."""

    def __init__(self, order: Order) -> None:
        self._order = order
        self._known: dict[State, Sequence[Action]] = {}

    def __call__(self, state: State, actions: Sequence[Action]) -> Sequence[Action]:
        if (known := self._known.get(state)) is None:
            known = self._known[state] = tuple(self._order(state, actions))
        return known


def _as_listed(first: Sequence[Action], _: State, actions: Sequence[Action]) -> Sequence[Action]:
    return sorted(actions, key=lambda move: first.index(move) if move in first else len(first))


def _shuffled(seed: int, state: State, actions: Sequence[Action]) -> Sequence[Action]:
    # Seeded by the state, so that the order does not depend on which search asks, or when.
    draw = Random(f"{seed} {state!r}").random
    return sorted(actions, key=lambda _: draw())


def _by_key(key: Key, state: State, actions: Sequence[Action]) -> Sequence[Action]:
    keys = [ask("key", key, state, action) for action in actions]
    try:
        return [actions[i] for i in sorted(range(len(keys)), key=keys.__getitem__)]
    except TypeError:
        raise InputError(
            f"key({brief(state)}, action) gave {brief(keys)}, which cannot be sorted."
        ) from None


def _first(game: Game, width: int, state: State, actions: Sequence[Action]) -> Sequence[Action]:
    return actions if len(actions) <= width or game.to_move(state) == CHANCE else actions[:width]


def _ranked(
    game: Game,
    score: Callable[[State], Value],
    best_first: bool,
    state: State,
    actions: Sequence[Action],
) -> Sequence[Action]:
    if len(actions) < 2 or (player := game.to_move(state)) == CHANCE:
        return actions
    highest_first = best_first == (player == MAX)
    return sorted(actions, key=lambda move: score(game.result(state, move)), reverse=highest_first)


def _by_estimate(game: Game) -> Order:
    if not can_estimate(game):
        raise InputError(
            "The order 'heuristic' needs an estimate of every unfinished position. Give the game "
            "an evaluate(state), or use with_evaluation(game, function)."
        )
    return partial(_ranked, game, partial(score_at_limit, game), True)


def _exact_value(solver: Solver, state: State) -> Value:
    try:
        return exact(solver.value(state))
    except TooLargeToSolve:
        raise InputError(
            "The orders 'best' and 'worst' must solve the game first, and this one has more "
            f"than {MAX_SOLVED:,} positions or lasts more than {MAX_DEPTH} moves. Start from "
            "a later position, or use 'heuristic'."
        ) from None
