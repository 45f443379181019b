import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import oracle
from tests.learner_games import Nim
from tests.strategies import trees
from ttt_teach.errors import InputError
from ttt_teach.games.tictactoe import TicTacToe
from ttt_teach.games.tree import Tree
from ttt_teach.play.review import Reviewer, review
from ttt_teach.trace.recording import SearchTooLarge


def sign(value):
    return (value > 0) - (value < 0)


@pytest.mark.parametrize("fast_wins", [False, True])
def test_random_games_agree_with_the_oracle(fast_wins):
    reviewer, dice = Reviewer(TicTacToe(fast_wins=fast_wins)), random.Random(1)
    for _ in range(300):
        boards, moves = [oracle.EMPTY], []
        while options := oracle.moves(boards[-1]):
            moves.append(dice.choice(options))
            boards.append(oracle.play(boards[-1], moves[-1]))
        values = [oracle.solve(board, fast_wins) for board in boards]
        result = reviewer.review(moves)
        assert [move.move for move in result.moves] == moves
        for i, move in enumerate(result.moves):
            best = oracle.best_moves(boards[i], fast_wins)
            assert (move.number, move.player) == (i + 1, ["max", "min"][i % 2])
            assert (move.before, move.after) == (values[i], values[i + 1])
            assert move.is_mistake == (move.move not in best)
            assert list(move.better) == (best if move.is_mistake else [])
        unsettled = [i for i, value in enumerate(values) if sign(value) != sign(values[-1])]
        expected = unsettled[-1] + 1 if unsettled else None
        assert (result.decisive and result.decisive.number) == expected


@given(trees, st.randoms(use_true_random=False))
def test_any_tree_agrees_with_the_oracle(nested, dice):
    node, moves, values = nested, [], [oracle.tree_value(nested)]
    while isinstance(node, list):
        moves.append(dice.randrange(len(node)))
        node = node[moves[-1]]
        values.append(oracle.tree_value(node, len(moves) % 2 == 0))
    judged = review(nested, moves).moves
    assert [move.before for move in judged] == values[:-1]
    assert [move.after for move in judged] == values[1:]


def test_a_pruned_move_gets_its_exact_value_and_not_its_bound():
    # From the root, alpha-beta leaves the second move at "at most 10", a tie with the first.
    first = review([[10], [10, 0]], [1, 1]).moves[0]
    assert (first.before, first.after, first.better) == (10, 0, (0,))
    assert first.text == (
        "MAX plays C, a mistake that moves the value from 10 to 0; B would be better."
    )


def test_the_sentences_of_a_lost_game():
    result = review(TicTacToe(), [4, 1, 0, 8, 6, 3, 2])
    assert [result.moves[i].text for i in (0, 1, 2, 3, 6)] == [
        "X plays centre, a best move: with best play it is still a draw.",
        "O plays top middle, a mistake that turns a draw into a loss; "
        "top left, top right, bottom left or bottom right would be better.",
        "X plays top left, a best move: with best play it is still a win for X.",
        "O plays bottom right, a best move, though every move here loses against best play.",
        "X plays top right, a best move: the game ends in a win for X.",
    ]
    assert result.summary == (
        "The game ended in a win for X, settled at move 2, when O played top middle."
    )


def test_the_trace_is_of_the_position_before_the_move():
    result = review(TicTacToe(), [4, 1, 0, 8, 6, 3, 2])
    # Published node counts: with X in the centre, and from the empty board.
    assert (result.trace().nodes, result.trace(1).nodes) == (2316, 18297)
    assert result.trace().best_move in result.decisive.better
    with pytest.raises(InputError, match="from 1 to 7"):
        result.trace(8)


def test_a_perfect_game_has_no_decisive_move():
    result = review(TicTacToe(), [4, 0, 1, 7, 3, 5, 2, 6, 8])
    assert result.decisive is None
    assert result.summary == "The game ended in a draw, and nobody made a mistake."
    assert result.moves[-1].text == "X plays bottom right, the only move: the game ends in a draw."
    assert result.trace().nodes == 18297


def test_a_slower_win_is_a_mistake_but_decides_nothing():
    result = review(TicTacToe("XX.OO....", fast_wins=True), [2])
    assert not result.moves[0].is_mistake
    result = review(TicTacToe("XX.O...O.", fast_wins=True), [4])
    assert "is still a win, but moves the value from 5 to 3" in result.moves[0].text
    assert result.decisive is None
    assert result.summary.startswith("With best play from here it is a win for X")


def test_a_learners_own_game():
    decisive = review(Nim(4, most=2), [2, 2]).decisive
    assert (decisive.number, decisive.before, decisive.after, decisive.better) == (1, 1, -1, (1,))


@pytest.mark.parametrize(
    ("game", "moves", "message"),
    [
        (TicTacToe(), [4, 4], "Move 2: .* taken"),
        (TicTacToe(), [9], "Move 1: .* from 0 to 8"),
        (TicTacToe(), [0, 3, 1, 4, 2, 5], "Move 6: The game is over"),
        (TicTacToe(), 4, "moves must be a list"),
        (Tree([[1, 2], [3, 4]], root="chance"), [0], "chance"),
    ],
)
def test_bad_input_names_its_cause(game, moves, message):
    with pytest.raises(InputError, match=message):
        review(game, moves)


def test_a_game_too_large_to_solve_is_refused():
    with pytest.raises(SearchTooLarge):
        review(TicTacToe(rows=5, columns=5, k=4), [12], max_nodes=1000)
