import random
from functools import cache
from itertools import count

import pytest
from hypothesis import given

from tests import oracle
from tests.cases import case_text
from tests.learner_games import Nim
from tests.strategies import trees
from ttt_teach.errors import InputError
from ttt_teach.games.connect_four import ConnectFour
from ttt_teach.games.rabbit import RabbitAndWolves
from ttt_teach.games.tictactoe import TicTacToe
from ttt_teach.games.tree import Tree
from ttt_teach.games.variants import beam, with_evaluation
from ttt_teach.games.wrappers import RightToLeft, Wrapper
from ttt_teach.search import deepening
from ttt_teach.search import deepening as deepening_pass
from ttt_teach.search.alphabeta import alphabeta
from ttt_teach.search.deepening import iterative_deepening


class Maze:
    """A random graph: a state recurs at many depths, turns need not alternate, estimates lie."""

    initial = 0

    def __init__(self, seed, loops=False):
        rng = random.Random(seed)
        reach = range(-2 if loops else 1, 7)
        self.next = [[abs(s + step) for step in rng.sample(reach, 3)] for s in range(18)]
        self.players = rng.choices(["max", "min"], k=18)
        self.scores = rng.choices(range(-4, 5), k=24)

    def to_move(self, state):
        return self.players[state]

    def actions(self, state):
        return self.next[state]

    def result(self, state, action):
        return action

    def is_terminal(self, state):
        return state >= 18

    def utility(self, state):
        return self.scores[state]

    evaluate = utility


def solver(game):
    """Plain minimax with a memory: a state's value, and how long best play lasts."""

    @cache
    def solve(state):
        if game.is_terminal(state):
            return game.utility(state), 0
        sign = 1 if game.to_move(state) == "max" else -1
        ends = [solve(game.result(state, move)) for move in game.actions(state)]
        value, plies = max(ends, key=lambda end: (sign * end[0], -sign * end[0] * end[1]))
        return value, plies + 1

    return solve


def random_state(game, rng, plies):
    state = game.initial
    for _ in range(plies):
        after = game.result(state, rng.choice(game.actions(state)))
        state = state if game.is_terminal(after) else after
    return state


@pytest.mark.parametrize("fast_wins", [False, True])
def test_every_position_gets_its_value_and_the_quickest_win_or_slowest_loss(fast_wins):
    game = TicTacToe(fast_wins=fast_wins)
    states = {oracle.EMPTY: game.initial}
    for board in oracle.positions():
        states |= {
            oracle.play(board, m): game.result(states[board], m) for m in oracle.moves(board)
        }
        found = iterative_deepening(game, state=states[board])
        assert found.exact and found.value == oracle.solve(board, fast_wins)
        assert found.best_move in (oracle.best_moves(board, fast_wins=True) or [None])
    assert len(states) == 5478


def test_a_game_without_hooks_also_wins_soonest_and_loses_latest():
    for board in oracle.positions()[::23]:
        found = iterative_deepening(RightToLeft(TicTacToe(board)))
        assert found.exact and found.value == oracle.solve(board)
        assert found.best_move in (oracle.best_moves(board, fast_wins=True) or [None])


@given(trees)
def test_nested_lists_are_solved(nested):
    found = iterative_deepening(nested)
    assert found.exact and found.value == oracle.tree_value(nested)
    if isinstance(nested, list):
        assert oracle.tree_value(nested[found.best_move], maximising=False) == found.value


@pytest.mark.parametrize("table_size", [4, 1000])
def test_each_depth_equals_alphabeta_and_exact_means_true(table_size, monkeypatch):
    monkeypatch.setattr(deepening_pass, "TABLE_SIZE", table_size)
    for seed in range(120):
        game = Maze(seed, loops=seed % 2)
        found = iterative_deepening(game, depth=7)
        for row in found.rows:
            assert row.value == alphabeta(game, depth=row.depth).value
            assert row.value == alphabeta(game, state=row.best_move, depth=row.depth - 1).value
        for lie in (-99, 99) if found.exact else ():
            liar = with_evaluation(game, lambda state, lie=lie: lie)
            assert alphabeta(liar, depth=found.depth).value == found.value


@pytest.mark.parametrize(
    ("game", "depth", "plies"),
    [
        (ConnectFour(), 4, 30),
        (ConnectFour(rows=4, columns=4), 5, 14),
        (RabbitAndWolves(), 5, 36),
        (TicTacToe(), 6, 6),
        (TicTacToe(rows=4, columns=4, k=4), 4, 14),
        (TicTacToe(rows=3, columns=5, k=3, fast_wins=True), 3, 6),
        (TicTacToe(rows=2, columns=7, k=4), 4, 10),
        (TicTacToe(rows=1, columns=6, k=2), 4, 3),
        (TicTacToe(rows=5, columns=5, k=5), 3, 22),
    ],
    ids=repr,
)
def test_the_hooks_of_built_in_games_change_no_value(game, depth, plies):
    rng = random.Random(1)
    for number in range(plies * 2):
        state = random_state(game, rng, number // 2)
        for row in iterative_deepening(game, depth=depth, state=state).rows:
            assert row.value == alphabeta(game, state=state, depth=row.depth).value
            after = game.result(state, row.best_move)
            assert row.value == alphabeta(game, state=after, depth=row.depth - 1).value


@pytest.mark.parametrize(
    "game",
    [
        TicTacToe("XO..XO.X.O......", 4, 4, 4),
        ConnectFour("2314", 4, 4),
        ConnectFour("33332415", 4, 5),
        RabbitAndWolves("c1 a3 c3 f4 h4"),
    ],
    ids=repr,
)
def test_solved_games_agree_with_plain_minimax_on_value_and_length(game):
    rng, solve = random.Random(1), solver(game)
    for number in range(40):
        state = random_state(game, rng, number % 8)
        found, (value, plies) = iterative_deepening(game, state=state), solve(state)
        after = solve(game.result(state, found.best_move))
        assert found.exact and found.value == value == after[0]
        assert value == 0 or found.depth == plies == after[1] + 1


@pytest.mark.parametrize(
    ("game", "value"),
    [
        (TicTacToe(rows=4, columns=3), 1),
        (TicTacToe(rows=4, columns=4), 1),
        (TicTacToe(rows=4, columns=4, k=4), 0),
        (ConnectFour(rows=4, columns=4), 0),
    ],
    ids=repr,
)
def test_published_results(game, value):
    found = iterative_deepening(game)
    assert (found.value, found.exact) == (value, True)


@pytest.mark.parametrize(("name", "size"), [("endgame", 1000), ("midgame", 100)])
def test_connect_four_positions_of_pascal_pons(name, size):
    lines = case_text(f"connect_four_{name}.txt").splitlines()
    assert len(lines) == size
    for moves, score in map(str.split, lines):
        found, score = iterative_deepening(ConnectFour(moves)), int(score)
        assert found.exact and found.value == ((score > 0) - (score < 0)) * (-1) ** len(moves)
        if score:  # Its size is 22 less the discs that the winner plays.
            assert abs(score) == 22 - (len(moves) + found.depth + 1) // 2


@pytest.mark.parametrize(
    ("moves", "answers"),
    [
        ([112, 0, 113, 2, 114, 4, 115, 111], {116}),  # Takes a win.
        ([112, 111, 113, 0, 114, 1, 115], {116}),  # Blocks a four.
        ([112, 97, 113, 98, 114], {111, 115}),  # Blocks an open three.
        ([112, 97, 128, 98, 160], {144, 96, 176}),  # Blocks a split three.
        ([112, 50, 113, 51, 114, 52], {111, 115}),  # Makes an open four before the other side.
    ],
)
@pytest.mark.parametrize("depth", [1, 2])
def test_gomoku_tactics_need_no_depth(moves, answers, depth):
    game = TicTacToe(rows=15, columns=15, k=5)
    state = game.initial
    for move in moves:
        state = game.result(state, move)
    assert iterative_deepening(game, depth=depth, state=state).best_move in answers


class _OnlyEdges(Wrapper):
    def actions(self, state):
        return [move for move in self.game.actions(state) if move in (1, 7)]


def test_hooks_never_bypass_a_changed_game():
    def greedy(state):
        return 5

    class Greedy(ConnectFour):
        def evaluate(self, state):
            return 5

    patched = ConnectFour("445566")
    patched.evaluate = greedy
    for game in patched, Greedy("445566"), with_evaluation(ConnectFour("445566"), greedy):
        found = iterative_deepening(game, depth=1)
        assert (found.value, found.exact) == (5, False)
    edges = _OnlyEdges(ConnectFour("445566"))
    assert edges.shortlist  # Forwarded, and now held by the wrapper itself.
    assert iterative_deepening(edges, depth=3).best_move == 7


def test_a_beam_is_never_exact():
    found = iterative_deepening(beam(TicTacToe(), 2))
    assert not found.exact and found.depth <= 9


def test_a_learners_game_needs_no_evaluation_unless_a_depth_is_asked_for():
    for limits in {}, {"seconds": 60}, {"depth": 30}:
        found = iterative_deepening(Nim(10), **limits)
        assert (found.value, found.best_move, found.exact) == (1, 2, True)
    for depth in 0, 2:
        with pytest.raises(InputError, match="no evaluate"):
            iterative_deepening(Nim(10), depth=depth)
    with pytest.raises(InputError, match="B, which has no estimate"):
        iterative_deepening([[1, 2], [3, 4]], depth=1)


def test_a_failing_evaluation_is_not_hidden():
    with pytest.raises(InputError, match="ZeroDivisionError"):
        iterative_deepening(with_evaluation([[1, 2], [3, 4]], lambda state: 1 / 0))


def test_a_game_that_never_ends_stops_at_the_deepest_limit():
    class Endless(Nim):
        def actions(self, state):
            return [None]

        def result(self, state, action):
            return state

    found = iterative_deepening(Endless(10))
    assert (found.depth, found.exact) == (200, False)


def test_rows_and_progress():
    seen = []
    found = iterative_deepening([[3, 12, 8], [2, 4, 6], [14, 5, 2]], progress=seen.append)
    assert list(found.rows) == seen
    assert [row[:5] for row in seen] == [(1, 0, 0, False, 4), (2, 3, 0, True, 11)]
    assert repr(found) == "Deepening(value=3, best_move=0, depth=2, exact=True, nodes=15)"


def test_running_out_of_time_keeps_the_last_finished_depth(monkeypatch):
    clock = count().__next__  # A second a look.
    monkeypatch.setattr(deepening, "monotonic", clock)
    monkeypatch.setattr(deepening_pass, "monotonic", clock)
    game = ConnectFour("4444446")
    found = iterative_deepening(game, seconds=200)
    assert 2 < found.depth < 9 and not found.exact and not found.interrupted
    assert found.value == alphabeta(game, depth=found.depth).value
    assert found.nodes > sum(row.nodes for row in found.rows)
    hurried = iterative_deepening(game, seconds=0)
    assert hurried.depth == 0 and hurried.best_move in game.actions(game.initial)


@pytest.mark.parametrize("calls", [0, 3, 300])
def test_an_interrupt_keeps_the_last_finished_depth(calls):
    game, called = ConnectFour(), count()

    def evaluate(state):
        if next(called) == calls:
            raise KeyboardInterrupt
        return game.evaluate(state)

    found = iterative_deepening(with_evaluation(game, evaluate))
    assert found.interrupted and found.best_move in range(1, 8)
    assert found.value == alphabeta(game, depth=found.depth).value
    assert (found.depth > 0) == (calls == 300)


def test_the_table_is_bounded(monkeypatch):
    monkeypatch.setattr(deepening_pass, "TABLE_SIZE", 50)
    game = ConnectFour()
    searcher = deepening_pass.Searcher(game, game.evaluate, float("inf"))
    searcher.run(game.initial, 7)
    assert searcher.nodes > 1000 and len(searcher.table) <= 50


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seconds": -1}, "seconds must be"),
        ({"seconds": "1"}, "seconds must be"),
        ({"seconds": float("nan")}, "seconds must be"),
        ({"depth": 201}, "depth must be"),
        ({"depth": 1.5}, "depth must be"),
        ({"progress": True}, "progress must be"),
        ({"state": "44"}, "not a state"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        iterative_deepening(ConnectFour(), **options)


def test_chance_is_refused():
    with pytest.raises(InputError, match="chance node"):
        iterative_deepening(Tree([[1, 2], [3, 4]], levels=["max", "chance"]))
