"""A slip in a learner's code is shown by their own line, the error and the position."""

import re
from math import inf

import pytest

from tests.learner_games import Nim
from tests.widgets.messages import act
from ttt_teach import (
    ConnectFour,
    InputError,
    Play,
    RabbitAndWolves,
    TicTacToe,
    Tree,
    against_random,
    alphabeta,
    expectiminimax,
    iterative_deepening,
    mcts,
    move_values,
    ordered,
    review,
    tournament,
    with_evaluation,
)

FOUR = ConnectFour("44", rows=4)
AFTER_CENTRE = "Here board(state) is:\n    .......\n    ...X...\n    ...O...\n    ...X..."


def mine(state, *_):
    middle = FOUR.board(state).cells[3::7]
    return 1 / (2 - middle.count("X"))


def failure(call):
    with pytest.raises(InputError) as caught:
        call()
    return caught.value


SLIP = (
    "raised ZeroDivisionError: division by zero\n"
    f"    at line {mine.__code__.co_firstlineno + 2} of test_slips.py, in mine: "
    'return 1 / (2 - middle.count("X"))\n'
)


@pytest.mark.parametrize(
    ("call", "opening"),
    [
        (lambda game: alphabeta(game, depth=1), ""),
        (lambda game: iterative_deepening(game, depth=3), ""),
        (lambda game: move_values(game, depth=1), ""),
        (lambda game: alphabeta(ordered(game, "heuristic"), depth=1), ""),
        (
            lambda _: tournament(FOUR, {"a": mine, "b": FOUR.evaluate}, depth=1, opening=0),
            "'a' could not move: ",
        ),
    ],
)
def test_an_evaluation(call, opening):
    error = failure(lambda: call(with_evaluation(FOUR, mine)))
    assert str(error) == f"{opening}mine(state) {SLIP}{AFTER_CENTRE}"
    assert isinstance(error.__cause__, ZeroDivisionError)
    in_notebook = "\n".join(error._render_traceback_())
    assert in_notebook.endswith(f"InputError: {error}")
    assert set(re.findall(r"\w+\.py", in_notebook)) == {"test_slips.py"}


def test_an_order_and_a_player():
    game = ConnectFour("444", rows=4)
    error = failure(lambda: alphabeta(ordered(game, mine), depth=1))
    assert str(error) == f"key(state, 1) {SLIP}{AFTER_CENTRE}"
    error = failure(lambda: tournament(game, players={"a": mine, "b": mine}, opening=0))
    assert str(error).endswith(SLIP + AFTER_CENTRE)


def test_a_slip_that_the_package_itself_refuses():
    def peek(state):
        return FOUR.evaluate(FOUR.result(state, 0))

    game = ordered(with_evaluation(FOUR, peek), [4])
    lines = str(failure(lambda: alphabeta(game, depth=1))).splitlines()
    assert lines[0] == "A move is a column from 1 to 7, not 0."
    assert lines[1].endswith("in peek: return FOUR.evaluate(FOUR.result(state, 0))")
    assert "\n".join(lines[2:]) == AFTER_CENTRE


class Unscored(Nim):
    def utility(self, state):
        return state[2]


def test_a_member_of_their_own_game_is_given_their_own_state():
    said = r"utility\(\(0, 'min'\)\) raised IndexError: .*\n.* in utility: return state\[2\]$"
    for call in alphabeta, mcts, iterative_deepening, lambda game: review(game, [1]):
        assert re.search(said, str(failure(lambda call=call: call(Unscored(1)))))


def test_their_own_board_is_shown_if_it_can_be():
    game = Unscored(1)
    game.board = lambda state: ["X.", ".O"]
    assert str(failure(lambda: alphabeta(game))).endswith("Its board is:\n    X.\n    .O")
    game.board = lambda state: 1 / 0
    assert str(failure(lambda: alphabeta(game))).endswith("return state[2]")


def test_play_says_it_too():
    play = Play(with_evaluation(ConnectFour("44", rows=4), mine), seed=1)
    said = [words for words in act(play, "pick", 3).values() if isinstance(words, str)]
    assert any(words.startswith(f"mine(state) {SLIP}Here board(state) is:\n") for words in said)


class Endless(TicTacToe):
    def utility(self, state):
        return inf * (super().utility(state) or 1)


ENDLESS = Endless("XOX/OXO/...", first="O")


@pytest.mark.parametrize(
    "call",
    [
        lambda: alphabeta(with_evaluation(RabbitAndWolves(), print), depth=1),
        lambda: alphabeta(ordered(FOUR, lambda state, move: None), depth=1),
        lambda: alphabeta(with_evaluation(TicTacToe(), hash), depth=1, symmetry=True),
        lambda: mcts(ENDLESS),
        lambda: expectiminimax(against_random(Endless("XX./OO./X.."), "O")),
        lambda: expectiminimax(ordered(against_random(Endless("XX./OO./..."), "O"), "best")),
    ],
)
def test_no_message_shows_a_packed_position(call):
    words, board = str(failure(call)).split("\nHere board(state) is:\n")
    assert not re.search(r"\(\d|(state|but) \d", words)
    assert re.fullmatch(r"( {4}[XO.]+\n?){3,}", board)


def test_a_node_of_a_tree_is_named_by_its_place():
    game = with_evaluation(Tree([3, [[1], 2]]), lambda state: None)
    assert str(failure(lambda: alphabeta(game, depth=2))) == (
        "evaluate(state) gave None; it must give a number.\nHere state is the node tree[1][0]."
    )
