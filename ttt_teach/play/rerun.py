"""Recorded searches of positions too large to search to the end."""

from collections.abc import Callable

from ttt_teach.games.protocol import MAX_DEPTH, Game, State, Value
from ttt_teach.games.variants import can_estimate, own_estimate
from ttt_teach.games.wrappers import Wrapper
from ttt_teach.trace.recording import SearchTooLarge
from ttt_teach.trace.trace import Trace

NODE_LIMIT = 30_000  # About what can be recorded while a learner waits.


def estimating(game: Game) -> Game:
    """`game`, calling an unfinished position even wherever it has no estimate of its own."""
    return game if can_estimate(game) else _EvenIfUnknown(game)


class _EvenIfUnknown(Wrapper):
    note = "0 where there is no estimate"

    def evaluate(self, state: State) -> Value:
        estimate = own_estimate(self.game, state)
        return 0 if estimate is None else estimate


def deepest_recorded(
    search: Callable[..., Trace], game: Game, state: State, most: int | None = None
) -> Trace:
    """The deepest search within the node limit, and of at most `most` plies."""
    game = estimating(game)
    trace = search(game, state=state, depth=1)
    for depth in range(2, (most or MAX_DEPTH) + 1):
        if not has_estimates(trace):
            break
        try:
            trace = search(game, state=state, depth=depth, max_nodes=NODE_LIMIT)
        except SearchTooLarge:
            break
    return trace


def has_estimates(trace: Trace) -> bool:
    return any(visit.is_estimate for visit in trace.root.walk())
