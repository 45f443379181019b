from fractions import Fraction
from itertools import product
from math import inf

import pytest
from hypothesis import given

from tests import oracle
from tests.cases import each_case
from tests.strategies import trees
from ttt_teach import InputError, TicTacToe, Tree, alphabeta, minimax
from ttt_teach.trace.replay import Bound

OPTIONS = ("prune_on_tie", "fail_hard", "right_to_left")
CONVENTIONS = [dict(zip(OPTIONS, on, strict=True)) for on in product((True, False), repeat=3)]


@pytest.mark.parametrize(
    ("board", "with_ties", "strict"),
    [
        ("", 18_297, 146_120),
        ("X........", 2_338, 15_993),
        (".X.......", 2_869, 14_760),
        ("....X....", 2_316, 9_455),
    ],
)
def test_published_node_counts(board, with_ties, strict):
    game = TicTacToe(board)
    assert alphabeta(game).nodes == alphabeta(game, fail_hard=True).nodes == with_ties
    assert alphabeta(game, prune_on_tie=False).nodes == strict


def test_published_counts_from_the_empty_board():
    assert alphabeta(TicTacToe()).leaves == 7_330
    assert alphabeta(TicTacToe(fast_wins=True)).nodes == 20_866
    assert alphabeta(TicTacToe(), prune_on_tie=False, fail_hard=True).nodes == 304_155


@each_case("trees.json", "id", lambda case: "evaluated_leaves" in case)
def test_published_trees(case):
    tree = Tree(case["tree"], case.get("root", "max"), case.get("levels"))
    for trace in minimax(tree), alphabeta(tree):
        assert (trace.value, trace.best_move) == (case["value"], case["best_move"])
    assert alphabeta(tree).evaluated_leaves == case["evaluated_leaves"]
    strict = case.get("evaluated_leaves_strict", case["evaluated_leaves"])
    assert alphabeta(tree, prune_on_tie=False).evaluated_leaves == strict


def subtree(nested, visit):
    for below in visit.path[1:]:
        nested = nested[below.action]
    return nested


@given(trees)
def test_every_convention_gives_the_true_value_move_and_bounds(nested):
    for root, options in product(("max", "min"), CONVENTIONS):
        trace = alphabeta(Tree(nested, root), **options)
        assert trace.value == oracle.tree_value(nested, root == "max")
        if isinstance(nested, list):
            values = [oracle.tree_value(child, root != "max") for child in nested]
            best = [move for move, value in enumerate(values) if value == trace.value]
            assert trace.best_move == best[-1 if options["right_to_left"] else 0]
        for visit in trace.root.walk():
            true = oracle.tree_value(subtree(nested, visit), visit.player == "max")
            low = visit.value if visit.bound in (Bound.EXACT, Bound.AT_LEAST) else -inf
            high = visit.value if visit.bound in (Bound.EXACT, Bound.AT_MOST) else inf
            assert low <= true <= high
        for visit in trace.best_line:
            assert oracle.tree_value(subtree(nested, visit), visit.player == "max") == trace.value


def test_crossing_the_window_at_the_last_child_is_no_cutoff():
    assert alphabeta([[3], [5, 2]]).cutoffs == 0
    assert alphabeta([[3], [2, 5]]).cutoffs == 1


def test_fail_hard_clamps_inner_nodes_but_not_leaves():
    second = alphabeta([[3], [1, 5]], fail_hard=True).root.child(1)
    assert (second.value, second.child(0).value) == (3, 1)


def test_text_is_not_taken_for_a_flag():
    with pytest.raises(InputError, match="prune_on_tie must be True or False"):
        alphabeta([1], prune_on_tie="False")


@pytest.mark.parametrize("prune_on_tie", [True, False])
def test_a_tie_closes_the_window_only_under_that_rule(prune_on_tie):
    trace = alphabeta([3, [5, 3]], prune_on_tie=prune_on_tie)
    assert any("window has closed" in step.text for step in trace) == prune_on_tie


def test_a_fraction_is_a_tree_of_one_leaf():
    assert alphabeta(Fraction(1, 3)).value == Fraction(1, 3)
