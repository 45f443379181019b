"""The algorithm and the conventions that a problem is set under."""

from dataclasses import dataclass

from ttt_teach.errors import InputError, flag, one_of
from ttt_teach.games.protocol import Value
from ttt_teach.games.tree import Tree
from ttt_teach.search.alphabeta import alphabeta
from ttt_teach.search.minimax import minimax
from ttt_teach.trace.trace import Trace


@dataclass(frozen=True)
class Rules:
    algorithm: str = "alphabeta"
    prune_on_tie: bool = True
    fail_hard: bool = False
    right_to_left: bool = False

    def __post_init__(self) -> None:
        name = one_of("algorithm", self.algorithm, ("alphabeta", "minimax"))
        object.__setattr__(self, "algorithm", name)
        for switch in "prune_on_tie", "fail_hard", "right_to_left":
            object.__setattr__(self, switch, flag(switch, getattr(self, switch)))
        if not self.prunes and (self.fail_hard or not self.prune_on_tie):
            option = "fail_hard" if self.fail_hard else "prune_on_tie"
            raise InputError(f"{option} applies to alphabeta, not to minimax.")

    @property
    def prunes(self) -> bool:
        return self.algorithm == "alphabeta"

    @property
    def test(self) -> str:
        return "α ≥ β" if self.prune_on_tie else "α > β"

    def closed(self, alpha: Value, beta: Value) -> bool:
        return alpha >= beta if self.prune_on_tie else alpha > beta

    def search(self, tree: Tree) -> Trace:
        if not self.prunes:
            return minimax(tree, right_to_left=self.right_to_left)
        return alphabeta(
            tree,
            prune_on_tie=self.prune_on_tie,
            fail_hard=self.fail_hard,
            right_to_left=self.right_to_left,
        )

    @property
    def instructions(self) -> str:
        """What to write, and what may be left out. Marking holds a learner to this and no more."""
        if not self.prunes:
            return "Write each node's value in the box beside it, then pick the best move."
        value = "it returns, clamped into its window" if self.fail_hard else "it returns"
        return (
            f"Beside each node that is entered, write the value {value} (such as 2 or ≤2). "
            "Under it, write α and β as they stand when it finishes; you may leave out one that "
            "the node did not change. Cut the skipped edges, and pick the best move."
        )
