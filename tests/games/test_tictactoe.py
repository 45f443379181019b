import csv
from collections import Counter
from itertools import product

import pytest

from tests import oracle
from tests.cases import case_text
from ttt_teach import InputError, TicTacToe


def cells(game, state=None):
    return game.board(game.initial if state is None else state).cells


def test_rules_agree_with_the_oracle_on_every_position():
    assert len(oracle.positions()) == 5478
    for board in oracle.positions():
        game = TicTacToe(board)
        state = game.initial
        assert list(game.actions(state)) == oracle.moves(board)
        assert game.is_terminal(state) == (not oracle.moves(board))
        if game.is_terminal(state):
            assert game.utility(state) == oracle.solve(board)
            assert TicTacToe(board, fast_wins=True).utility(state) == oracle.solve(board, True)
        else:
            assert game.to_move(state) == {"X": "max", "O": "min"}[oracle.turn(board)]
        for cell in oracle.moves(board):
            assert cells(game, game.result(state, cell)) == oracle.play(board, cell)


def test_exactly_the_reachable_boards_are_accepted():
    accepted = set()
    for board in map("".join, product("XO.", repeat=9)):
        try:
            accepted.add(cells(TicTacToe(board, first="X")))
        except InputError as error:
            assert str(error).startswith("Impossible board")
    assert accepted == set(oracle.positions())


def test_finished_boards_match_the_uci_data_set():
    rows = [
        row for row in csv.reader(case_text("uci_endgames.csv").splitlines()) if len(row[0]) == 1
    ]
    seen = set()
    for *squares, label in rows:
        game = TicTacToe(",".join(squares))
        assert game.is_terminal(game.initial)
        assert (game.utility(game.initial) == 1) == (label == "positive")
        seen.add(cells(game))
    assert len(seen) == 958
    assert seen == {board for board in oracle.positions() if not oracle.moves(board)}


def test_published_counts_of_games_and_of_positions_up_to_symmetry():
    game, results, classes = TicTacToe(), Counter(), {}
    level = Counter([game.initial])
    while level:
        below = Counter()
        for state, ways in level.items():
            classes[game.canonical(state)] = game.is_terminal(state)
            if game.is_terminal(state):
                results[game.utility(state)] += ways
            for cell in game.actions(state):
                below[game.result(state, cell)] += ways
        level = below
    assert results == {1: 131_184, -1: 77_904, 0: 46_080}
    assert (len(classes), sum(classes.values())) == (765, 138)


@pytest.mark.parametrize(
    ("board", "first", "player"),
    [("", None, "max"), ("", "O", "min"), ("O........", None, "max"), ("XO.......", "o", "min")],
)
def test_who_began_decides_who_moves(board, first, player):
    game = TicTacToe(board, first=first)
    assert game.to_move(game.initial) == player


@pytest.mark.parametrize(
    ("board", "move", "reason"),
    [
        ("X........", 0, "taken"),
        ("XXXOO....", 8, "over"),
        ("", 9, "0 to 8"),
        ("", -1, "0 to 8"),
        ("", "4", "0 to 8"),
        ("", [4], "0 to 8"),
    ],
)
def test_an_illegal_move_is_refused_with_its_reason(board, move, reason):
    game = TicTacToe(board)
    for _ in range(2):  # Before and after the position's moves are remembered.
        with pytest.raises(InputError, match=reason):
            game.result(game.initial, move)
        game.actions(game.initial)


@pytest.mark.parametrize("options", [{"rows": 0}, {"columns": 20}, {"k": 4}, {"first": "Y"}])
def test_bad_options_are_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        TicTacToe(**options)


def test_the_winning_line_includes_both_of_a_double_win():
    game = TicTacToe("XXXXOOXOO")
    assert game.board(game.initial).line == (0, 1, 2, 3, 6)


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (4, "Square 4 (centre) cannot be played: it is taken."),
        (9, "A move is a square from 0 to 8, not 9."),
    ],
)
def test_a_refusal_speaks_of_squares(move, message):
    game = TicTacToe("....X....")
    with pytest.raises(InputError) as refusal:
        game.result(game.initial, move)
    assert str(refusal.value) == message
