"""Minimax: look at everything, and assume that both sides choose their best."""

from math import inf

from ttt_teach.errors import flag
from ttt_teach.games.protocol import MAX, State, Value
from ttt_teach.trace.recording import MAX_NODES, SearchSetup
from ttt_teach.trace.replay import Replay
from ttt_teach.trace.trace import Trace


def minimax(
    game: object,
    *,
    state: State = None,
    right_to_left: bool = False,
    depth: int | None = None,
    max_nodes: int = MAX_NODES,
) -> Trace:
    """Search a game, or nested lists, from `state` (by default the initial one).

    `depth` limits the search to so many plies; past `max_nodes` it stops with an InputError.
    `right_to_left=True` tries the last move first.
    """
    backwards = flag("right_to_left", right_to_left)
    return _run(SearchSetup(game, state, depth, max_nodes, right_to_left=backwards))


def _run(setup: SearchSetup) -> Trace:
    game, start = setup.as_searched()

    @setup.recording.visits
    def search(state: State) -> Value:
        if game.is_terminal(state):
            return game.utility(state)
        if game.to_move(state) == MAX:
            best = -inf
            for move in game.actions(state):
                child = game.result(state, move)
                value = search(child)
                if value > best:
                    best = value
        else:
            best = inf
            for move in game.actions(state):
                child = game.result(state, move)
                value = search(child)
                if value < best:
                    best = value
        return best

    search(start)
    return Trace(setup, Replay(search))
