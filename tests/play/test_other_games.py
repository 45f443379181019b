"""Opponents, hints and reasons on trees and on wrapped boards."""

from random import Random

import pytest

from ttt_teach import (
    ConnectFour,
    TicTacToe,
    Tree,
    against_random,
    choose_move,
    ordered,
    with_evaluation,
)
from ttt_teach.play.explanations import hints, why
from ttt_teach.play.opponents import decide

NESTED = [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]


@pytest.mark.parametrize("levels", [["max", "min"], ["max", "chance", "min"]])
def test_a_tree_needs_no_estimates_to_be_played(levels):
    tree = Tree(NESTED, levels=levels)
    assert [(hint.value, hint.is_exact) for hint in hints(tree, 0)] == [(2, True), (6, True)]
    decision = decide(tree, 0, "hard", Random(0))
    assert (decision.move, why(tree, decision).trace.value) == (1, 6)
    weakened = why(tree, decide(tree, 0, "hard", Random(0), depth=1)).trace
    assert weakened.value == 0 and "0 where there is no estimate" in weakened.conventions


@pytest.mark.parametrize(("game", "centre"), [(TicTacToe(), 4), (ConnectFour(), 4)])
def test_medium_takes_the_centre_of_a_wrapped_board(game, centre):
    wrapped = with_evaluation(game, lambda state: 0)
    assert {choose_move(wrapped, "medium", seed=seed) for seed in range(8)} == {centre}


def test_a_wrapped_board_keeps_its_results_and_tactics():
    game = TicTacToe("XO..X...O")
    assert hints(ordered(game, [2]), game.initial) == hints(game, game.initial)


def test_an_average_is_not_called_a_win():
    game = against_random(TicTacToe("XO..X...O"))
    found = hints(game, game.initial)
    assert any(0 < hint.value < 1 for hint in found)
    assert {hint.result for hint in found} == {""}
