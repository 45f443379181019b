"""The arguments that every recorded search shares, checked once."""

from ttt_teach.errors import whole_number
from ttt_teach.games.checked import as_game, start_state, without_chance
from ttt_teach.games.protocol import MAX_DEPTH, Game, State
from ttt_teach.games.snapshot import snapshot
from ttt_teach.games.wrappers import DepthLimited, RightToLeft
from ttt_teach.search.recording import Recording

MAX_NODES = 2_000_000


class Problem:
    """A position to search, within limits, and the recording that the search fills."""

    def __init__(
        self,
        game: object,
        state: State,
        depth: int | None,
        max_nodes: int,
        *,
        right_to_left: bool = False,
    ) -> None:
        rules = snapshot(as_game(game))
        self.game: Game = RightToLeft(rules) if right_to_left else rules
        self.state = start_state(self.game, state)
        self.depth = None if depth is None else whole_number("depth", depth, 0, MAX_DEPTH)
        self.right_to_left = right_to_left
        self.recording = Recording(whole_number("max_nodes", max_nodes, 1))

    def as_searched(self, *, chance: bool = False) -> tuple[Game, State]:
        """The game and the state to hand to a search, which may or may not know `chance`."""
        game = self.game if chance else without_chance(self.game)
        if self.depth is None:
            return game, self.state
        limited = DepthLimited(game, self.state, self.depth)
        return limited, limited.initial
