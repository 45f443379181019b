"""Negamax: one loop serves both sides, because one side's gain is the other's loss."""

from collections.abc import Callable
from contextlib import suppress
from math import inf

from ttt_teach.errors import flag
from ttt_teach.games.protocol import MIN, Action, Game, State, Value
from ttt_teach.trace.listing import edited
from ttt_teach.trace.negamax import NegamaxReplay, PrunedNegamaxReplay
from ttt_teach.trace.recording import MAX_NODES, Recording, SearchSetup
from ttt_teach.trace.trace import Trace


def _negamax(game: Game, recording: Recording) -> Callable[..., Value]:
    @recording.visits_by_side
    def negamax(state: State, side: int) -> Value:
        # side is 1 for MAX and -1 for MIN.
        if game.is_terminal(state):
            return side * game.utility(state)
        best = -inf
        for move in game.actions(state):
            child = game.result(state, move)
            value = -negamax(child, -side)
            best = max(best, value)
        return best

    return negamax


def _pruned(game: Game, recording: Recording) -> Callable[..., Value]:
    @recording.visits_by_side
    def negamax(state: State, side: int, alpha: Value, beta: Value) -> Value:
        # side is 1 for MAX and -1 for MIN.
        if game.is_terminal(state):
            return side * game.utility(state)
        best = -inf
        for move in game.actions(state):
            child = game.result(state, move)
            value = -negamax(child, -side, -beta, -alpha)
            best = max(best, value)
            alpha = max(alpha, best)
            if alpha >= beta:
                break
        return best

    return negamax


# The textbook takes it that the sides take turns. Where they do not, the sign must not flip.
_A_SIDE_MAY_MOVE_AGAIN = """goes_on = not game.is_terminal(child)
            if goes_on and game.to_move(child) == game.to_move(state):
                value = negamax(child, side{window})
            else:
                value = -negamax("""


def negamax(
    game: object,
    *,
    state: State = None,
    prune: bool = False,
    right_to_left: bool = False,
    depth: int | None = None,
    max_nodes: int = MAX_NODES,
) -> Trace:
    """Search the nodes that `minimax` does, or with `prune=True` those that `alphabeta` does.

    Each call scores a position for the side to move. The trace's values are from MAX's side.
    """
    prune = flag("prune", prune)
    arguments = game, state, depth, max_nodes
    with suppress(_MovedTwice):
        return _run(SearchSetup(*arguments, right_to_left=right_to_left), prune, in_turns=True)
    return _run(SearchSetup(*arguments, right_to_left=right_to_left), prune, in_turns=False)


def _run(setup: SearchSetup, prune: bool, *, in_turns: bool) -> Trace:
    game, start = setup.as_searched()
    make, watched = _pruned if prune else _negamax, setup.recording.watching(game)
    if in_turns:
        watched.result = _refusing_a_second_move(game)
    else:
        window = ", alpha, beta" if prune else ""
        make = edited(make, ("value = -negamax(", _A_SIDE_MAY_MOVE_AGAIN.format(window=window)))
    search = make(watched, setup.recording)
    # A finished game need not say whose turn it is.
    side = -1 if not game.is_terminal(start) and game.to_move(start) == MIN else 1
    search(start, side, *((-inf, inf) if prune else ()))
    return Trace(setup, PrunedNegamaxReplay(search) if prune else NegamaxReplay(search))


class _MovedTwice(Exception):
    pass


def _refusing_a_second_move(game: Game) -> Callable[[State, Action], State]:
    def result(state: State, move: Action) -> State:
        child = game.result(state, move)
        if not game.is_terminal(child) and game.to_move(child) == game.to_move(state):
            raise _MovedTwice
        return child

    return result
