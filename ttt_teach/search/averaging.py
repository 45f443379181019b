"""What the searches with chance nodes share: exact scores, and the reading of an average."""

from collections.abc import Iterator
from fractions import Fraction
from typing import cast

from ttt_teach.errors import brief
from ttt_teach.games.protocol import CHANCE, Action, Game, State, Value
from ttt_teach.games.tree import Tree
from ttt_teach.games.values import exact, probabilities_of, share
from ttt_teach.games.wrappers import Wrapper, unwrapped
from ttt_teach.trace.recording import SearchSetup
from ttt_teach.trace.replay import Replay, Step, Variables, Visit

ZERO = cast(Value, Fraction())


class ExactGame(Wrapper):
    """A setup's game with fractions for floats, so that a leaf can tie with an average."""

    def __init__(self, setup: SearchSetup) -> None:
        game, self.start = setup.as_searched(chance=True)
        super().__init__(game)
        self._setup = setup
        self._floats: dict[Value, Value] = {}
        self._met_chance = False

    def utility(self, state: State) -> Value:
        score = self.game.utility(state)
        if isinstance(score, float):
            self._floats[exact(score)] = score
        return exact(score)

    def outcomes(self, state: State) -> Iterator[tuple[Action, Fraction]]:
        self._met_chance = True
        return zip(self.game.actions(state), probabilities_of(self.game, state), strict=True)

    def place(self, state: State) -> str:
        """A node's name, for a message."""
        base: Game = unwrapped(self._setup.game)
        state = state if self._setup.depth is None else state[0]
        return base.place(state) if isinstance(base, Tree) else f"state {brief(state)}"

    def restore_floats(self) -> None:
        """If nothing was averaged, the recording gets the game's own numbers, as in minimax."""
        values = self._setup.recording.values
        if self._floats and not self._met_chance:
            values[:] = [self._floats.get(v, v) if isinstance(v, Fraction) else v for v in values]


class Averaging(Replay):
    """Reads chance nodes. A subclass gives their lines and their sentences."""

    def progress(self, visit: Visit) -> list[Variables]:
        if not visit.probabilities:
            return super().progress(visit)
        history = [Variables(ZERO, None, *visit.window)]
        for probability, row in zip(visit.probabilities, visit.child_rows, strict=False):
            total = history[-1].best + share(probability, visit.recording.values[row])
            history.append(Variables(total, None, *visit.window))
        return history


def at_chance(step: Step) -> bool:
    return step.kind != "leaf" and step.visit.player == CHANCE
