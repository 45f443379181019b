from statistics import mean

from tests import oracle
from tests.lessons.prose import check_claims, code
from tests.oracle import tree_value

BOXES = [[100, 2], [5, 6]]
TREE = [[[4, 8, 2], [6, -3]], [[5, 9], [0, 7, 3]]]


def test_numbers():
    assert str(BOXES) in code("02") and str(TREE) in code("02")
    (box_b, box_c), ((c, d), (e, f)) = BOXES, [list(map(max, side)) for side in TREE]
    a, b, root = min(c, d), min(e, f), tree_value(TREE)
    all_lowest = max(min(map(min, side)) for side in TREE)
    needed = next(leaf for leaf in range(99) if min(c, max(6, leaf)) > b)
    check_claims(
        "02",
        [
            f"[B, for {max(box_b)}]",
            f"[B, for {mean(box_b)} on average]",
            f"[C, for {tree_value(BOXES)}]✓ B would pay you {min(box_b)}, and C pays {min(box_c)}",
            f"[C, for {max(box_c)}]",
            f"[{all_lowest}] That comes from taking the lowest",
            f"[{a}] That is what A is worth",
            f"[{root}]✓ MIN can hold A to {a} and B to {b}",
            f"[{e}] That leaf is under E",
            f"It shows ≤{c}: MIN can already hold MAX to {c}",
            f"C = {c}, D = {d}, A = {a}, E = {e}, F = {f}, B = {b}. So MAX picks B, for {root}",
            f"The biggest leaf, {max(c, d, e, f)},",
            f"B is move {[a, b].index(root)}",
            f"all {oracle.tree_size(oracle.EMPTY)[0]:,} nodes",
            f"Every opening comes back as {oracle.solve(oracle.EMPTY)}",
            "A win scores 1",
            f"so it is worth {oracle.solve('X.XO.XXOO')} too",
            "a win scores 1 plus",
            f"Change the leaf −{-TREE[0][1][1]}",
            f"A has to beat {b}",
            f"It is {needed}. Then D = {needed}, so A = {min(c, needed)}",
        ],
    )


def test_the_board_positions_are_as_described():
    assert oracle.best_moves(".OXX.O.XO") == [6]
    assert oracle.completing(".OXX.OXXO", "X") == [0, 4]
    assert oracle.completing("XOXX.O.XO", "X") == oracle.completing(".OXXXO.XO", "X") == [6]
    assert oracle.best_moves("..XO.XXOO") == [0, 1, 4]
    assert oracle.completing("..XO.XXOO", "X") == [4]
    assert oracle.best_moves("..XO.XXOO", fast_wins=True) == [4]
