import subprocess
import sys

import pytest

from tests.search.truth import random_tree, solver
from ttt_teach import InputError, TicTacToe
from ttt_teach.games.connect_four import ConnectFour
from ttt_teach.games.rabbit import RabbitAndWolves
from ttt_teach.games.variants import beam, ordered, with_evaluation
from ttt_teach.search.move_values import move_values

# As in a notebook, the class lives in a __main__ that has no file.
CELL = """
import multiprocessing, sys
from ttt_teach import InputError
from ttt_teach.search.move_values import move_values
multiprocessing.set_start_method(sys.argv[1])
class Nim:
    initial = (5, "max")
    def to_move(self, s): return s[1]
    def actions(self, s): return [n for n in (1, 2) if n <= s[0]]
    def result(self, s, n): return s[0] - n, "min" if s[1] == "max" else "max"
    def is_terminal(self, s): return s[0] == 0
    def utility(self, s): return 1 if s[1] == "min" else -1
    def evaluate(self, s): return 0
print(dict(move_values([[1, 2], [3, 4]], processes=2)))
try:
    print(dict(move_values(Nim(), processes=2)))
except InputError as error:
    print(error)
"""


def test_a_pruned_move_gets_its_value_and_the_cost_shows():
    result = move_values([[10], [10, 0]])
    assert dict(result) == {0: 10, 1: 0}
    assert (result.value, result.best_moves) == (10, [0])
    assert repr(result) == "<Move values {0: 10, 1: 0}: 6 nodes, against 5 for one alpha-beta>"


def test_published_counts():
    result = move_values(TicTacToe())
    assert [result.moves[cell].nodes for cell in (0, 1, 4)] == [2338, 2869, 2316]
    assert result.alphabeta_nodes == 18_297


def test_depth_counts_the_move_itself():
    for seed in range(40):
        tree, depth = random_tree(seed), 1 + seed % 4
        expected = [solver(tree)(child, depth - 1) for child in tree.children(0)]
        assert list(move_values(tree, depth=depth).values()) == expected


@pytest.mark.parametrize(
    "game",
    [ordered(ConnectFour("44"), "random", 1), beam(TicTacToe(), 3), RabbitAndWolves(), 5],
    ids=["connect four", "beam", "rabbit", "finished"],
)
def test_processes_change_nothing(game):
    assert move_values(game, depth=3, processes=2).moves == move_values(game, depth=3).moves


@pytest.mark.parametrize("processes", [1, 2])
def test_max_nodes_covers_all_moves_together(processes):
    assert move_values([[10], [10, 0]], max_nodes=6, processes=processes).nodes == 6
    with pytest.raises(InputError, match="max_nodes=5"):
        move_values([[10], [10, 0]], max_nodes=5, processes=processes)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.parametrize(
    ("method", "outcome"), [("fork", "{1: -1, 2: 1}"), ("spawn", "Another process cannot load")]
)
def test_from_a_notebook(method, outcome):
    run = subprocess.run([sys.executable, "-c", CELL, method], capture_output=True, text=True)
    lists, nim = run.stdout.splitlines()
    assert lists == "{0: 1, 1: 3}"
    assert nim.startswith(outcome)


def test_refusals():
    with pytest.raises(InputError, match=r"cannot be pickled.*processes=1"):
        move_values(with_evaluation(TicTacToe(), lambda state: 0), depth=1, processes=2)
    with pytest.raises(InputError, match="depth must be"):
        move_values([1], depth=0)
    with pytest.raises(InputError, match="processes must be"):
        move_values([1], processes=0)
