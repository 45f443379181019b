import re
from functools import cache
from random import Random

import pytest

from tests import oracle
from ttt_teach import (
    ConnectFour,
    RabbitAndWolves,
    TicTacToe,
    against_random,
    alphabeta,
    beam,
    expectiminimax,
    minimax,
    negamax,
    worked_solution,
)
from ttt_teach.solution import ending
from ttt_teach.solution.ending import pace_notes

SLOW = ".O.OXXXO."  # Cell 2 wins at once, and cell 0 two moves later.
NAMES = [
    f"{row} {column}".replace("middle middle", "centre")
    for row in ("top", "middle", "bottom")
    for column in ("left", "middle", "right")
]


def length(board, cell):
    """Moves until the end of a game that is not drawn, from the score for its empty cells."""
    return board.count(".") + 1 - abs(oracle.solve(oracle.play(board, cell), fast_wins=True))


def test_every_position_agrees_with_an_independent_solver():
    for board in oracle.positions():
        trace = alphabeta(TicTacToe(board))
        best = oracle.best_moves(board, fast_wins=True)
        if not best or trace.best_move in best:
            assert pace_notes(trace) == []
            continue
        (note,) = pace_notes(trace)
        wins = (oracle.solve(board) > 0) == (oracle.turn(board) == "X")
        found = re.match(r"(.*): (.*) (?:wins|loses) in (\d) moves?, and (.*) in (\d)", note)
        assert found.groups() == (
            "Quicker win" if wins else "Slower loss",
            *(NAMES[best[0]], str(length(board, best[0]))),
            *(NAMES[trace.best_move], str(length(board, trace.best_move))),
        )


@pytest.mark.parametrize("search", [alphabeta, minimax, negamax, expectiminimax])
def test_the_answer_says_so(search):
    text = str(worked_solution(search(TicTacToe(SLOW))))
    assert "Quicker win: top right wins in 1 move, and top left in 3" in text
    assert "--fast-wins" in text and "fast_wins=True" in text


def test_it_is_silent_where_it_has_nothing_true_to_say():
    game = TicTacToe(SLOW)
    for trace in (
        alphabeta(TicTacToe(SLOW, fast_wins=True)),
        alphabeta(game, depth=0),
        alphabeta(game, depth=2),
        alphabeta(beam(game, 1)),
        expectiminimax(against_random(game)),
        alphabeta([[[1]], 1]),
    ):
        assert pace_notes(trace) == []


def test_a_search_that_is_cut_short_says_only_what_it_proved(monkeypatch):
    trace = alphabeta(TicTacToe(SLOW))
    monkeypatch.setattr(ending, "MAX_POSITIONS", 3)
    assert "wins in 1 move, and top left cannot force a win so soon" in pace_notes(trace)[0]
    monkeypatch.setattr(ending, "MAX_POSITIONS", 1)
    assert pace_notes(trace) == []


@pytest.mark.parametrize("game", [ConnectFour(), RabbitAndWolves()], ids=repr)
def test_other_games_under_a_depth_limit(game):
    @cache
    def score(state, left):
        """A win scores one more than the plies that it leaves unused."""
        if game.is_terminal(state) or not left:
            return game.utility(state) * (left + 1)
        scores = [score(game.result(state, move), left - 1) for move in game.actions(state)]
        return max(scores) if game.to_move(state) == "max" else min(scores)

    random, noted = Random(0), 0
    for _ in range(25):
        states = [game.initial]
        while not game.is_terminal(state := states[-1]):
            states.append(game.result(state, random.choice(game.actions(state))))
        for state in states[-4:-1]:
            trace = alphabeta(game, state=state, depth=4)
            scores = {move: score(game.result(state, move), 3) for move in game.actions(state)}
            best = next(move for move in scores if scores[move] == score(state, 4))
            if scores[trace.best_move] == scores[best]:
                assert pace_notes(trace) == []
            else:
                (note,) = pace_notes(trace)
                assert re.search(rf": {game.move_name(best)} \w+ in {5 - abs(scores[best])} ", note)
                assert "fast" not in note
                noted += 1
    assert noted
