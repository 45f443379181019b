"""The one list of searches, and the choices in which courses differ."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from ttt_teach.errors import flag, one_of
from ttt_teach.games.checked import ChanceMet, as_game
from ttt_teach.games.protocol import Value
from ttt_teach.search.alphabeta import alphabeta
from ttt_teach.search.expectiminimax import expectiminimax
from ttt_teach.search.minimax import minimax
from ttt_teach.search.negamax import negamax
from ttt_teach.trace.trace import Trace

# Each search, by the name that users give, with the name that they see.
SEARCHES: dict[str, tuple[Callable[..., Trace], str]] = {
    "alphabeta": (alphabeta, "Alpha-beta"),
    "minimax": (minimax, "Minimax"),
    "negamax": (negamax, "Negamax"),
    "expectiminimax": (expectiminimax, "Expectiminimax"),
}
FOR_CHANCE = "expectiminimax"


@dataclass(frozen=True)
class Conventions:
    """Which search to run, and how. The tie rule and fail-hard matter only where it `prunes`."""

    algorithm: str = "alphabeta"
    prune_on_tie: bool = True
    fail_hard: bool = False
    right_to_left: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "algorithm", one_of("algorithm", self.algorithm, SEARCHES))
        for switch in "prune_on_tie", "fail_hard", "right_to_left":
            object.__setattr__(self, switch, flag(switch, getattr(self, switch)))

    @property
    def prunes(self) -> bool:
        return self.algorithm == "alphabeta"

    @property
    def cutoff_test(self) -> str:
        return "α ≥ β" if self.prune_on_tie else "α > β"

    def cuts_off(self, alpha: Value, beta: Value) -> bool:
        return alpha >= beta if self.prune_on_tie else alpha > beta

    def suited_to(self, game: object) -> Self:
        """With the search for chance, if `game` is known to have chance nodes."""
        return replace(self, algorithm=FOR_CHANCE) if getattr(game, "has_chance", False) else self

    def search(self, game: object, **limits: Any) -> Trace:
        """`limits` are `state`, `depth` and `max_nodes`."""
        if self.prunes:
            limits |= {"prune_on_tie": self.prune_on_tie, "fail_hard": self.fail_hard}
        return SEARCHES[self.algorithm][0](game, right_to_left=self.right_to_left, **limits)


def usual_search(game: object, **limits: Any) -> Trace:
    """Alpha-beta, or expectiminimax where there is chance."""
    with suppress(ChanceMet):  # For most games, only a search shows whether they have chance.
        return Conventions().suited_to(as_game(game)).search(game, **limits)
    return expectiminimax(game, **limits)
