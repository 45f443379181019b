import random

import pytest

from tests import oracle
from tests.search.truth import Web, check_values, random_tree, solver
from ttt_teach import InputError, TicTacToe, Tree, alphabeta, minimax
from ttt_teach.games import variants as ordering
from ttt_teach.games.variants import beam, ordered, with_evaluation


def uniform_tree(branching, depth, score):
    return (
        [uniform_tree(branching, depth - 1, score) for _ in range(branching)] if depth else score()
    )


def first_moves(game):
    return list(game.actions(game.initial))


@pytest.mark.parametrize(("b", "d"), [(2, 1), (2, 7), (3, 4), (3, 5), (4, 4), (7, 3)])
@pytest.mark.parametrize("scores", [3, 10**6])
def test_best_order_meets_the_knuth_moore_count(b, d, scores):
    dice = random.Random(b * d)
    for root in ("max", "min"):
        tree = Tree(uniform_tree(b, d, lambda: dice.randrange(scores)), root)
        assert alphabeta(ordered(tree, "best")).leaves == b ** ((d + 1) // 2) + b ** (d // 2) - 1


def test_worst_first_is_for_whoever_moves():
    assert alphabeta(ordered([[3, 4], [1, 2]], "worst")).evaluated_leaves == [3, 2, 1, 0]


def test_best_order_averages_chance():
    for seed in range(30):
        tree = random_tree(seed, ("max", "min", "chance"))
        values = [solver(tree)(tree.result(0, move)) for move in first_moves(ordered(tree, "best"))]
        if tree.to_move(0) != "chance":
            assert values == sorted(values, reverse=tree.to_move(0) == "max")


def test_a_given_order_has_the_published_count():
    game = ordered(TicTacToe(), [4, 0, 2, 6, 8])
    assert first_moves(game) == [4, 0, 2, 6, 8, 1, 3, 5, 7]
    assert alphabeta(game).nodes == 7275


def test_a_random_order_depends_on_the_seed_alone():
    used, fresh, other = (ordered(TicTacToe("X........"), "random", seed) for seed in (1, 1, 2))
    alphabeta(used, state=used.result(used.initial, 4))
    assert alphabeta(used).nodes == alphabeta(fresh).nodes != alphabeta(other).nodes
    assert "random order (seed 1)" in alphabeta(used).conventions


def test_heuristic_and_key():
    game = with_evaluation([[1], [2], 5], lambda state: {1: 3, 2: 9}[state])
    assert first_moves(ordered(game, "heuristic")) == [1, 2, 0]
    assert first_moves(ordered([7, 8, 9], lambda state, move: -move)) == [2, 1, 0]


def test_a_key_that_rolls_dice_still_replays():
    dice, game = random.Random(0), Web(3)
    check_values(alphabeta(ordered(game, lambda state, move: dice.random())), game)


def test_a_beam_can_lose_a_drawn_game():
    board = ".O...X.X."
    trace = alphabeta(beam(TicTacToe(board), 2))
    assert trace.value != oracle.solve(board)
    assert trace.best_move not in oracle.best_moves(board)
    assert "if only the moves in the beam are played" in trace[-1].text
    assert alphabeta(beam(TicTacToe(board), 7)).value == oracle.solve(board)


def test_a_beam_keeps_the_best_estimates_or_else_the_first_moves():
    tree = [[1, 2, 0], [4, 3, 5], [9, 9, 9]]
    assert minimax(beam(tree, 2)).evaluated_leaves == [0, 1, 3, 4]
    assert minimax(beam(with_evaluation(tree, lambda state: state), 1)).evaluated_leaves == [6]
    assert first_moves(beam(ordered(TicTacToe(), [7, 1]), 2)) == [7, 1]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ordered([1], "bets"), "order must be"),
        (lambda: ordered([1], {0}), "order must be"),
        (lambda: ordered([1], "best", 3), "only for the order 'random'"),
        (lambda: ordered([[1], [2]], "heuristic"), "with_evaluation"),
        (lambda: ordered([1, 2], lambda move: move), r"key\(state, 0\) raised TypeError"),
        (lambda: ordered([1, 2], lambda state, move: None), "cannot be sorted"),
        (lambda: beam([1], 0), "width must be"),
    ],
)
def test_refusals(make, message):
    with pytest.raises(InputError, match=message):
        alphabeta(make())


def test_a_game_too_large_to_solve_is_refused(monkeypatch):
    monkeypatch.setattr(ordering, "MAX_SOLVED", 100)
    with pytest.raises(InputError, match="must solve the game first"):
        alphabeta(ordered(TicTacToe(), "best"), depth=1)
