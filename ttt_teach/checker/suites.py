"""The cases that a check runs: traps, seeded trees and boards, and smaller forms of a failure."""

from collections.abc import Callable, Iterator
from functools import cache
from random import Random
from typing import Any

from ttt_teach.checker.case import RULES, BoardCase, TreeCase, all_boards
from ttt_teach.games.protocol import MAX, MIN, opponent
from ttt_teach.games.tictactoe import TicTacToe

EXAMPLE = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]  # Russell and Norvig's two-ply tree.
EXAMPLE_BOARD = "XOX.O..X."
_TRAPS: list[list[Any]] = [
    [1, 2],
    [[3, 5], [2, 9]],
    [-3, -2],  # A best value that starts at 0.
    [-900, -800],  # A stand-in for infinity that is too small.
    [[-700, 800], [-600, 900]],
    [-1, 0],  # A leaf that is false.
    [0, -1],
    [[0, 4], [-2, 5]],
    [4, [6, [5, 7]], [[1, 2], 9]],  # Leaves at odd and even depths.
    [[10], [10, 0]],  # A bound that ties with the best move.
    [[4, 6], [4, 7, 4], [4, 2]],
    [[[4, 4], [4, 4]], [[4, 4], [4, 4]]],
    [5, [[[3, 8], 7], 9]],  # A deep cutoff.
    [[[[5, 6]]], [[[3, 8], [7, 9]], [[2, 1]]]],
    [[3, [4, 9]], [6], [[4, 9]]],  # The same position twice: first cut, then needed.
    [[[8, [7, 1]]], [[[7, 1]], 9], [5, 9]],
    [[5, 6], [[7, 1], [[7, 1]]]],
    [[[3, 5], [6, 9]], [[1, 2], [0, -1]]],
    EXAMPLE,
]
_TRAP_BOARDS = ("X...O...X", "X.......O", "XO..X....", "....X....", "")


def mapped(nested: Any, change: Callable[[int], int]) -> Any:
    """The same shape with other leaves."""
    return (
        [mapped(child, change) for child in nested] if isinstance(nested, list) else change(nested)
    )


def _mirrored(nested: Any) -> Any:
    return [_mirrored(child) for child in nested[::-1]] if isinstance(nested, list) else nested


def _grown(random: Random, height: int, spread: int, ragged: bool) -> Any:
    # Only random() is promised to give the same numbers in every version of Python.
    if height == 0:
        return int(random.random() * (2 * spread + 1)) - spread
    widths = (1, 2, 2, 3) if ragged else (2, 2, 3) if height < 4 else (2,)
    return [
        _grown(random, 0 if ragged and random.random() < 0.25 else height - 1, spread, ragged)
        for _ in range(widths[int(random.random() * len(widths))])
    ]


@cache
def trees(*, outcomes_only: bool = False) -> list[TreeCase]:
    """With `outcomes_only`, every leaf is a win, a draw or a loss."""
    shapes = [shape for trap in _TRAPS for shape in (trap, _mirrored(trap))]
    starts = [(shape, MAX) for shape in shapes]
    starts += [(mapped(shape, lambda leaf: -leaf), MIN) for shape in shapes]
    random = Random(1928)
    for i in range(180):
        grown = _grown(random, 1 + i % 5, (3, 9, 50)[i % 3], ragged=i % 4 > 1)
        starts.append((grown, MIN if i % 2 else MAX))
    if outcomes_only:
        starts = [(mapped(shape, lambda leaf: (leaf + 1) % 3 - 1), root) for shape, root in starts]
    return [TreeCase(shape, MAX if root == MAX else MIN) for shape, root in starts]


@cache
def limited_trees(kind: type[TreeCase]) -> list[TreeCase]:
    deep = [case for case in trees() if case.height > 1][::3]
    return [kind(c.nested, c.root, 1 + i % (c.height - 1)) for i, c in enumerate(deep)]


def board(text: str) -> BoardCase:
    return BoardCase(TicTacToe(text).initial)


def open_boards(*empty_cells: int) -> list[BoardCase]:
    """Every unfinished position with one of these numbers of empty cells."""
    return [c for c in all_boards() if c.height in empty_cells and not RULES.is_terminal(c.start)]


@cache
def some_boards(empty_cells: int, count: int) -> list[BoardCase]:
    random = Random(empty_cells)
    return sorted(open_boards(empty_cells), key=lambda _: random.random())[:count]


def early_boards() -> list[BoardCase]:
    """Positions of up to three marks, cheapest first."""
    seeded = [*some_boards(6, 24), *some_boards(7, 4), *some_boards(8, 1)]
    return sorted([*map(board, _TRAP_BOARDS), *seeded], key=lambda case: case.height)


def simpler(case: TreeCase, *, either_root: bool) -> Iterator[TreeCase]:
    """Cases that are one step simpler, the boldest steps first."""
    kind = type(case)
    if either_root:
        limit = case.limit and max(case.limit - 1, 1)
        subtrees = (child for child in case.nested if isinstance(child, list))
        yield from (kind(child, opponent(case.root), limit) for child in subtrees)
    yield from (kind(nested, case.root, case.limit) for nested in _trimmed(case.nested))
    if case.limit and case.limit > 1:
        yield kind(case.nested, case.root, case.limit - 1)


def _trimmed(nested: list[Any]) -> Iterator[list[Any]]:
    for i, child in enumerate(nested):
        before, after = nested[:i], nested[i + 1 :]
        if before or after:
            yield before + after
        if isinstance(child, list):
            for part in child:
                yield [*before, part, *after]
                if isinstance(part, list):  # Two levels up, it keeps its player.
                    yield from ([*before, inner, *after] for inner in part)
    for i, child in enumerate(nested):
        if isinstance(child, list):
            yield from ([*nested[:i], less, *nested[i + 1 :]] for less in _trimmed(child))


def renumbered(case: TreeCase) -> TreeCase:
    """The same order among the leaves, in the smallest positive numbers."""
    ranks = sorted(set(case.leaves))
    nested = mapped(case.nested, lambda leaf: ranks.index(leaf) + 1)
    return type(case)(nested, case.root, case.limit)
