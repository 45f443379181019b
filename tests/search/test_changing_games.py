"""A trace replays moves, which must not depend on what a learner's game does afterwards."""

import random

import pytest

from tests.learner_games import Nim
from ttt_teach import (
    InputError,
    TicTacToe,
    alphabeta,
    draw,
    expectiminimax,
    mcts,
    minimax,
    move_values,
    negamax,
    ordered,
    worked_solution,
)
from ttt_teach.scenes.frames import frames_of

SEARCHES = {
    "minimax": minimax,
    "alpha-beta": alphabeta,
    "right to left": lambda game: alphabeta(game, right_to_left=True),
    "table": lambda game: alphabeta(game, table=True),
    "negamax": lambda game: negamax(game, prune=True),
    "expectiminimax": expectiminimax,
    "ordered": lambda game: alphabeta(ordered(game, [3])),
}


class ShufflingNim(Nim):
    def __init__(self, stones, seed):
        super().__init__(stones)
        self.rng = random.Random(seed)

    def actions(self, state):
        moves = super().actions(state)
        self.rng.shuffle(moves)
        return moves


@pytest.mark.parametrize("search", SEARCHES.values(), ids=SEARCHES)
def test_shuffled_moves_give_the_right_move(search):
    for seed in range(20):
        trace = search(ShufflingNim(6, seed))
        assert (trace.value, trace.best_move) == (1, 2)  # It leaves a multiple of four.
        assert sum(trace.principal_variation) == 6 or trace.table_hits
        for visit in trace.root.walk():
            if visit.is_leaf and not visit.is_table_hit:
                assert visit.state == (0, "min" if visit.value == 1 else "max")


def test_shuffled_moves_keep_their_values_and_playouts():
    assert dict(move_values(ShufflingNim(6, 0))) == {1: -1, 2: 1, 3: -1}
    for step in mcts(ShufflingNim(9, 0), 40, seed=1)[2::4]:
        end = step.playout[-1][1] if step.playout else step.path[-1].state
        assert end == (0, "min" if step.score == 1 else "max")


def test_a_built_in_game_that_is_told_to_shuffle():
    for seed in range(10):
        game, rng = TicTacToe("XX.OO...."), random.Random(seed)
        game.actions = lambda state, rng=rng: sorted(
            TicTacToe().actions(state), key=lambda _: rng.random()
        )
        assert alphabeta(game).best_move == 2


def frames(search):
    stepper = frames_of(search, "The test", 900)
    return [stepper.frame(index) for index in range(len(stepper))]


@pytest.mark.parametrize("search", [*SEARCHES.values(), lambda game: mcts(game, 12, seed=0)])
def test_changing_a_game_leaves_its_trace_alone(search):
    expected = frames(search(Nim(5)))
    game = Nim(5)
    trace = search(game)
    game.most, game.initial = 1, (2, "min")
    assert frames(trace) == expected
    assert repr(draw(trace))
    assert alphabeta(game).nodes == 3  # A new search meets the new game.


def test_a_rule_kept_outside_the_game_may_change_too():
    takes = [1, 2, 3]
    game = Nim(5)
    game.actions = lambda state: [take for take in takes if take <= state[0]]
    trace = alphabeta(game)
    takes.reverse()
    assert trace.best_move == 1
    assert str(worked_solution(trace)) == str(worked_solution(alphabeta(Nim(5))))


def test_a_game_still_sees_every_call():
    class Counting(Nim):
        calls = 0

        def result(self, state, take):
            self.calls += 1
            return super().result(state, take)

    game = Counting(7)
    assert minimax(game).nodes - 1 == game.calls


def test_a_turn_kept_outside_the_state_is_refused():
    class Forgetful(Nim):
        turn = "max"

        def to_move(self, state):
            self.turn = "min" if self.turn == "max" else "max"
            return self.turn

    with pytest.raises(InputError, match=r"to_move\(.*\) gave 'm..', and later 'm..'"):
        minimax(Forgetful(6))
