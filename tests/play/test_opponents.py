from fractions import Fraction
from random import Random

import pytest

from tests import oracle
from tests.learner_games import Dice, Nim
from ttt_teach import ConnectFour, InputError, TicTacToe, choose_move
from ttt_teach.play.explanations import why
from ttt_teach.play.opponents import decide, medium_rule

OPEN = [board for board in oracle.positions() if oracle.moves(board)]


def test_hard_always_takes_the_quickest_win_or_slowest_loss_and_so_never_loses():
    for seed, board in enumerate(OPEN):
        assert choose_move(TicTacToe(board), "hard", seed) in oracle.best_moves(board, True)


@pytest.mark.parametrize("mark", "XO")
def test_hard_loses_no_line_of_play(mark):
    boards, results = {oracle.EMPTY}, set()
    while boards:
        board = boards.pop()
        if not oracle.moves(board):
            results.add(oracle.winner(board))
        elif oracle.turn(board) == mark:
            cells = {choose_move(TicTacToe(board), "hard", seed) for seed in range(3)}
            boards |= {oracle.play(board, cell) for cell in cells}
        else:
            boards |= {oracle.play(board, cell) for cell in oracle.moves(board)}
    assert results == {mark, None}


def test_hard_varies_among_equal_moves_and_a_seed_repeats():
    moves = [choose_move(TicTacToe("....X...."), "hard", seed) for seed in range(40)]
    assert set(moves) == {0, 2, 6, 8}
    assert moves == [choose_move(TicTacToe("....X...."), "hard", seed) for seed in range(40)]


def test_medium_follows_its_rules_in_every_position():
    for board in OPEN:
        game = TicTacToe(board)
        assert list(medium_rule(game, game.initial)[0]) == oracle.medium_moves(board)
    assert oracle.chance_x_wins(oracle.EMPTY, oracle.medium_moves) == Fraction(5, 6)


def test_easy_reaches_every_legal_move_and_no_other():
    game = TicTacToe("XX.OO....")
    assert {choose_move(game, "Easy", seed) for seed in range(60)} == {2, 5, 6, 7, 8}


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_other_games_win_first_and_block_second(level):
    assert choose_move(ConnectFour("121212"), level, 0) == 1
    assert choose_move(ConnectFour("12121"), level, 0) == 1
    assert choose_move(Nim(3), level, 0) == 3


def test_hard_solves_a_learners_game_and_weighs_chance():
    assert [choose_move(Nim(stones), "hard", 0) for stones in (9, 10, 11)] == [1, 2, 3]
    assert choose_move(Dice(), "hard", 0) == "roll"


def test_refusals():
    with pytest.raises(InputError, match="game is over"):
        choose_move(TicTacToe("XXXOO...."), "easy")
    with pytest.raises(InputError, match="'easy', 'medium' or 'hard'"):
        choose_move(TicTacToe(), "expert")


def test_why_shows_the_very_search_that_chose_the_move():
    game = TicTacToe("X........")
    decision = decide(game, game.initial, "hard", Random(1))
    answer = why(game, decision)
    assert answer.trace is decision.trace
    assert answer.trace.best_move == decision.move == 4
    assert "from X's side" in answer.text


def test_tens_for_o_are_from_os_side_and_say_when_they_pick_another_move():
    differed = set()
    for board, mover in ("XX.OO.X..", "O (MAX)"), ("..XO.XXOO", "X (MIN)"):
        game = TicTacToe(board)
        for seed in range(8):
            decision = decide(game, game.initial, "hard", Random(seed))
            answer = why(game, decision, tens_for_o=True)
            assert answer.trace.value == -10 * oracle.solve(board)
            assert ("instead" in answer.text) == (answer.trace.best_move != decision.move)
            assert f"Now {mover} chooses" in answer.trace[0].text
            differed.add("instead" in answer.text)
    assert differed == {True, False}


def test_why_reruns_a_large_search_within_the_limit_and_says_so():
    game = ConnectFour("44")
    answer = why(game, decide(game, game.initial, "hard", Random(0), depth=3))
    assert answer.trace.setup.depth == 3
    assert "run again" in answer.text and "instead" not in answer.text
