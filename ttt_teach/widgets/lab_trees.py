"""Trees to start from in TreeLab: named examples, and random ones."""

from random import Random
from typing import Any

from ttt_teach.errors import InputError, as_seed, whole_number
from ttt_teach.games.tree import Tree

MAX_LAB_NODES = 50_000  # Every edit searches the tree again.

EXAMPLES = {
    "Two plies": "[[6, 9, 7], [4, 11, 2], [8, 5, 10]]",
    "A tie": "[[5, 8], [5, 2, 9], [7, 5, 6]]",
    "Ragged": "[[7, [3, 9, 1]], 5, [[2, [8, 4]], 6, [10, 0]]]",
    "A deep cutoff": "[7, [[[5, 12], [9, 8]], 10]]",
    "Best order": "[[[7, 3], [9, 5]], [[4, 2], [8, 6]]]",
    "Worst order": "[[[6, 8], [2, 4]], [[5, 9], [3, 7]]]",
    "Named moves": """Market (MAX)
  undercut -> Rival (MIN)
    match -> 2
    ignore -> 9
  hold -> Calm (MIN)
    undercut -> 3
    hold -> 6""",
    "A gamble": """Choose (MAX)
  stick -> 4
  roll -> Die (CHANCE)
    p=1/3 MIN: 12 15
    p=2/3 MIN: 3 1""",
}


def full_tree(depth: object, branching: object, seed: object) -> Tree:
    """Random leaves from −9 to 20, with none of a practice tree's constraints on size or ties."""
    plies, width = whole_number("Depth", depth, 1, 20), whole_number("Branching", branching, 2, 100)
    if sum(width**ply for ply in range(plies + 1)) > MAX_LAB_NODES:
        raise InputError(
            f"Depth {plies} and branching {width} make more than {MAX_LAB_NODES:,} nodes."
        )
    random = Random(as_seed(seed)).random

    def grow(left: int) -> Any:
        return [grow(left - 1) for _ in range(width)] if left else int(random() * 30) - 9

    return Tree(grow(plies))
