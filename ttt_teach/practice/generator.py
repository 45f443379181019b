"""Seeded trees that meet constraints.

A seed is printed on worksheets, so any change to the draws made here changes people's problems.
"""

from collections import Counter
from collections.abc import Callable
from math import inf
from random import Random
from typing import Any

from ttt_teach.errors import InputError, as_seed
from ttt_teach.games.protocol import MAX
from ttt_teach.games.tree import Tree
from ttt_teach.notation import listed
from ttt_teach.practice.recipe import Recipe, Span
from ttt_teach.practice.rules import Rules

# Effort is counted in leaves, not in seconds, so that every machine gives the same answer.
_EFFORT = 600_000
_CHANGES_PER_LEAF = 25
_WIDEST_ROW = 8  # Inner nodes that fit side by side on a laptop.

Draw = Callable[[int], int]


def random_tree(
    seed: int | None = None,
    *,
    depth: int = 3,
    branching: int | Span | None = None,
    ragged: bool = False,
    root: str = MAX,
    cutoffs: int | Span | None = None,
    deep_cutoff: bool | None = None,
    ties: bool | None = False,
    single_best_move: bool | None = True,
    prune_on_tie: bool = True,
    fail_hard: bool = False,
    right_to_left: bool = False,
) -> Tree:
    """A tree to practise on. The same seed and options give the same tree everywhere.

    `branching` and `cutoffs` take a number or a pair (fewest, most); by default the tree fits a
    screen and has a cutoff. `ragged` ends some branches early. `deep_cutoff`, `ties` and
    `single_best_move` are True to require, False to forbid and None to allow. With `ties=True` the
    tie rule matters; with False no two leaves are equal. Cutoffs follow the last three options.
    """
    rules = Rules("alphabeta", prune_on_tie, fail_hard, right_to_left)
    wishes = cutoffs, deep_cutoff, ties, single_best_move
    return generate(Recipe(rules, depth, branching, ragged, root, *wishes), as_seed(seed))


def generate(recipe: Recipe, seed: int) -> Tree:
    """Draws a shape and leaves, then keeps each change of a leaf that does no harm."""
    random = Random(seed).random

    def draw(choices: int) -> int:
        return int(random() * choices)

    effort, nearest = 0, Counter[str]()
    while effort < _EFFORT:
        shape, count = _shape(recipe, draw)
        scores = _scores(recipe, count, draw)
        faults = _faults(recipe, shape, scores)
        for _ in range(_CHANGES_PER_LEAF * count):
            if not faults or effort >= _EFFORT:
                break
            effort += count + 30
            changed = _changed(recipe, scores, count, draw)
            if (after := _faults(recipe, shape, changed)).total() <= faults.total():
                scores, faults = changed, after
        if not faults:
            return Tree(_filled(shape, scores), recipe.root)
        if not nearest or faults.total() < nearest.total():
            nearest = faults
    unmet = listed([f"{name}={getattr(recipe, name)}" for name in nearest])
    raise InputError(
        f"No tree was found that meets all the constraints: the nearest fails {unmet}. "
        "Relax that, or change depth or branching."
    )


def _shape(recipe: Recipe, draw: Draw) -> tuple[list[Any], int]:
    """Nested lists of leaf numbers, and how many leaves there are."""
    fewest, most = recipe.children
    leaf_depths: list[int] = []
    rows = Counter[int]()

    def grow(depth: int) -> Any:
        if depth == recipe.depth or (recipe.ragged and depth and draw(4) == 0):
            leaf_depths.append(depth)
            return len(leaf_depths) - 1
        rows[depth] += 1
        return [grow(depth + 1) for _ in range(fewest + draw(most - fewest + 1))]

    while True:
        leaf_depths.clear()
        rows.clear()
        shape = grow(0)
        too_wide = recipe.branching is None and most > 2 and max(rows.values()) > _WIDEST_ROW
        is_ragged = min(leaf_depths) < recipe.depth
        if max(leaf_depths) == recipe.depth and is_ragged == recipe.ragged and not too_wide:
            return shape, len(leaf_depths)


def _scores(recipe: Recipe, count: int, draw: Draw) -> list[int]:
    """The first `count` are the leaves. The rest are spares to swap in."""
    if recipe.ties is not False:
        return [draw(max(10, count // 2)) for _ in range(count)]
    pool = list(range(-9, max(21, count)))
    return [pool.pop(draw(len(pool))) for _ in range(len(pool))]


def _changed(recipe: Recipe, scores: list[int], count: int, draw: Draw) -> list[int]:
    changed, leaf, other = scores[:], draw(count), draw(len(scores))
    if recipe.ties is not False and draw(2):
        changed[leaf] = draw(max(10, count // 2))
    else:
        changed[leaf], changed[other] = scores[other], scores[leaf]
    return changed


def _filled(shape: Any, scores: list[int]) -> Any:
    return scores[shape] if isinstance(shape, int) else [_filled(part, scores) for part in shape]


def _faults(recipe: Recipe, shape: list[Any], scores: list[int]) -> Counter[str]:
    """How far the tree is from each constraint that it fails."""
    signed = scores if recipe.root == MAX else [-score for score in scores]
    seen = _survey(recipe.rules, shape, signed)
    fewest, most = recipe.cutoff_span
    faults = Counter(cutoffs=max(fewest - seen["cutoffs"], seen["cutoffs"] - most))
    if recipe.deep_cutoff is not None:
        faults["deep_cutoff"] = not seen["only deep"] if recipe.deep_cutoff else seen["deep"]
    if recipe.ties:
        faults["ties"] = not seen["ties"]
    if recipe.single_best_move is not None and recipe.ties is not False:
        values = [_true_value(child, signed, False) for child in shape]
        faults["single_best_move"] = (values.count(max(values)) == 1) != recipe.single_best_move
    return +faults


def _true_value(node: Any, scores: list[int], maximising: bool) -> int:
    if isinstance(node, int):
        return scores[node]
    return (max if maximising else min)(_true_value(c, scores, not maximising) for c in node)


def _survey(rules: Rules, shape: list[Any], scores: list[int]) -> Counter[str]:
    """Counts cutoffs and ties. A recorded search is too slow for thousands of candidates."""
    seen = Counter[str]()

    # Negamax. `rival` is the parent's best so far, and `is_deep` says that β is from higher up.
    def search(
        node: Any, sign: int, alpha: float, beta: float, rival: float, is_deep: bool
    ) -> float:
        if isinstance(node, int):
            return sign * scores[node]
        best, floor = -inf, alpha
        for rank, child in enumerate(node[::-1] if rules.right_to_left else node, 1):
            best = max(best, -search(child, -sign, -beta, -alpha, -best, alpha == floor))
            alpha = max(alpha, best)
            if rank < len(node):
                seen["ties"] += alpha == beta
                if rules.closed(alpha, beta):
                    seen["cutoffs"] += 1
                    seen["deep"] += is_deep
                    seen["only deep"] += best < rival
                    break
        return min(max(best, floor), beta) if rules.fail_hard else best

    search(shape, 1, -inf, inf, inf, False)
    return seen
