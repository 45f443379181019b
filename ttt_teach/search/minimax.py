"""Minimax: look at everything, and assume that both sides choose their best."""

from math import inf

from ttt_teach.games.protocol import MAX, Game, State, Value
from ttt_teach.games.values import larger as max
from ttt_teach.games.values import smaller as min
from ttt_teach.trace.recording import MAX_NODES, PlainSearch, Recording, SearchSetup
from ttt_teach.trace.sentences import MinimaxReplay
from ttt_teach.trace.trace import Trace


def _minimax(game: Game, recording: Recording) -> PlainSearch:
    @recording.visits
    def minimax(state: State) -> Value:
        if game.is_terminal(state):
            return game.utility(state)
        if game.to_move(state) == MAX:
            best = -inf
            for move in game.actions(state):
                child = game.result(state, move)
                value = minimax(child)
                best = max(best, value)
        else:
            best = inf
            for move in game.actions(state):
                child = game.result(state, move)
                value = minimax(child)
                best = min(best, value)
        return best

    return minimax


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
    setup = SearchSetup(game, state, depth, max_nodes, right_to_left=right_to_left)
    rules, start = setup.as_searched()
    search = _minimax(setup.recording.watching(rules), setup.recording)
    search(start)
    return Trace(setup, MinimaxReplay(search))
