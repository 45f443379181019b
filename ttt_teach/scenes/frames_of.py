"""Picks the reel for whatever kind of search a user passes."""

from ttt_teach.errors import InputError
from ttt_teach.scenes.frames import Frames
from ttt_teach.scenes.mcts_reel import MonteCarloFrames
from ttt_teach.scenes.search_frames import FULL_WIDTH, SearchFrames
from ttt_teach.trace.monte_carlo import MonteCarlo
from ttt_teach.trace.trace import Trace


def frames_of(search: object, user: str, width: int = FULL_WIDTH) -> Frames:
    if isinstance(search, MonteCarlo):
        return MonteCarloFrames(search, width)
    if isinstance(search, Trace):
        return SearchFrames(search, width)
    raise InputError(
        f"{user} needs the result of a search, such as alphabeta(tree) or mcts(tree), "
        f"not a {type(search).__name__}."
    )
