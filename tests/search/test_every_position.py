"""Every exact search, on all 5,478 positions of tic-tac-toe."""

from functools import cache, partial

import pytest

from tests import oracle
from ttt_teach import TicTacToe, alphabeta
from ttt_teach.games.variants import ordered
from ttt_teach.search.expectiminimax import expectiminimax
from ttt_teach.search.move_values import move_values
from ttt_teach.search.negamax import negamax

GAME = TicTacToe()
SEARCHES = {
    "negamax": negamax,
    "pruned negamax": partial(negamax, prune=True),
    "expectiminimax": expectiminimax,
    "star1": partial(expectiminimax, bounds=(-1, 1)),
    "table": partial(alphabeta, table=True),
    "strict table": partial(alphabeta, table=True, prune_on_tie=False),
    "fail-hard symmetry": partial(alphabeta, symmetry=True, fail_hard=True),
}


@cache
def states():
    found = {oracle.EMPTY: GAME.initial}
    for board in oracle.positions():
        for cell in oracle.moves(board):
            found[oracle.play(board, cell)] = GAME.result(found[board], cell)
    assert len(found) == 5478
    return found.items()


@pytest.mark.parametrize("name", SEARCHES)
def test_value_and_first_best_move(name):
    for board, state in states():
        trace = SEARCHES[name](GAME, state=state)
        first = next(iter(oracle.best_moves(board)), None)
        assert (trace.value, trace.best_move) == (oracle.solve(board), first), board


@pytest.mark.parametrize("order", ["best", "worst", "random", "heuristic", [4, 0, 2, 6, 8]])
def test_no_order_changes_the_answer(order):
    game = ordered(GAME, order, seed=1 if order == "random" else None)
    for board, state in states():
        trace = alphabeta(game, state=state)
        assert trace.value == oracle.solve(board), board
        assert trace.best_move in (oracle.best_moves(board) or [None]), board


def test_the_value_of_every_move():
    for board, state in states():
        expected = {cell: oracle.solve(oracle.play(board, cell)) for cell in oracle.moves(board)}
        assert dict(move_values(GAME, state=state)) == expected, board
