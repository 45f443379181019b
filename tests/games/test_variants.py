from fractions import Fraction

import pytest

from ttt_teach import InputError, TicTacToe, alphabeta, minimax
from ttt_teach.games.variants import against_random, with_evaluation
from ttt_teach.search.expectiminimax import expectiminimax


def test_x_beats_a_random_player_191_times_in_192():
    game = against_random(TicTacToe(), "O", wins_only=True)
    trace = expectiminimax(game, bounds=(0, 1))
    assert (trace.value, trace.best_move) == (Fraction(191, 192), 0)
    assert expectiminimax(game, state=game.result(game.initial, 0)).value == Fraction(191, 192)


def test_random_against_random_has_the_published_odds():
    game = against_random(against_random(TicTacToe(), "X", wins_only=True), "min")
    corner, edge, centre = (expectiminimax(game, state=game.result(0, c)).value for c in (0, 1, 4))
    assert (4 * corner + 4 * edge + centre) / 9 == -Fraction(121, 420)


def test_nested_lists():
    assert expectiminimax(against_random([[10, 10], [9, 100]])).value == Fraction(109, 2)
    assert expectiminimax(against_random([[1, 2], [4, 8]], "max")).value == Fraction(5, 2)


def test_a_loss_that_scores_0_is_not_called_a_draw():
    trace = expectiminimax(against_random(TicTacToe("XX.OO...X"), wins_only=True))
    assert "O plays middle right. O has won, which scores 0." in [step.text for step in trace]


def test_other_searches_refuse_the_chance_nodes():
    for game in (TicTacToe(), [[1, 2]]):
        with pytest.raises(InputError, match="Use expectiminimax"):
            alphabeta(against_random(game))
    with pytest.raises(InputError, match="'X' or 'O', not 'Z'"):
        against_random(TicTacToe(), "Z")


def test_wins_only_drops_estimates_on_the_old_scale():
    game = against_random(TicTacToe(), wins_only=True)
    with pytest.raises(InputError, match="no evaluate"):
        expectiminimax(game, depth=1)
    assert expectiminimax(with_evaluation(game, lambda state: 0.5), depth=2).value == 0.5


def test_an_evaluation_scores_only_unfinished_positions():
    trace = minimax(with_evaluation([[1, 2], 3], lambda state: 7), depth=1)
    assert [(v.value, v.is_estimate) for v in trace.root.children] == [(7, True), (3, False)]


def test_an_evaluation_is_checked():
    def mobility(state):
        return state / 0

    with pytest.raises(InputError, match=r"mobility\(state\) raised ZeroDivisionError"):
        minimax(with_evaluation([[1]], mobility), depth=1)
    for answer in (None, "3", float("nan")):
        with pytest.raises(InputError, match="must give a number"):
            minimax(with_evaluation([[1]], lambda state, answer=answer: answer), depth=1)
    with pytest.raises(InputError, match="must be a function"):
        with_evaluation([1], 3)
