"""A learner's game with board(state) is drawn and clicked as a built-in one is."""

import pickle
import warnings

import pytest

from tests.learner_games import Drop, Heaps, Hexapawn, Noughts
from ttt_teach import (
    InputError,
    TicTacToe,
    against_random,
    alphabeta,
    expectiminimax,
    export,
    position_graph,
    worked_solution,
)
from ttt_teach.games.checked import as_game
from ttt_teach.scenes.boards import Tabletop
from ttt_teach.scenes.frames import SearchFrames


def test_own_tic_tac_toe_has_the_frames_of_the_built_in_one():
    own = SearchFrames(alphabeta(Noughts(), state="X...O...X"), 900)
    built_in = SearchFrames(alphabeta(TicTacToe("X...O...X")), 900)
    assert own.header(1) == built_in.header(1)
    for index in range(len(own)):
        assert own.frame(index) == built_in.frame(index)


def test_solutions_graphs_and_figures_show_the_board(tmp_path):
    trace = alphabeta(Hexapawn())
    solution = worked_solution(trace)
    assert solution.steps[-1].board == "OOO\n...\nXXX"
    assert solution.ending.lines[:2] == ("Best move for X: a1 to a2.", "Value: −1.")
    graph = position_graph(Drop(), depth=1)
    assert str(graph.nodes["........X..."]["board"]) == "....\n....\nX..."
    export(trace, tmp_path / "search.dot")
    assert r"OOO\n...\nXXX" in (tmp_path / "search.dot").read_text(encoding="utf-8")


def test_a_wrapped_game_keeps_its_board_and_can_still_be_pickled():
    game = against_random(Noughts(), "O")
    trace = expectiminimax(pickle.loads(pickle.dumps(game)), state="XOXOX....")
    assert trace[1].text.startswith("O plays middle right")


def table_after(rules, *moves):
    game = as_game(rules)
    table, states = Tabletop(game), [game.initial]
    for move in moves:
        states.append(game.result(states[-1], move))
    table.show(states, moves)
    return table


def test_a_click_fills_a_square():
    table = table_after(Noughts(), 4)
    assert table.click(2) == [2] and table.view()["moves"] == []
    with pytest.raises(InputError, match="That square is taken"):
        table.click(4)


def test_a_click_drops_a_piece_down_a_column():
    table = table_after(Drop(), "p", "p", "p")
    assert table.view()["board"]["buttons"][:2] == [
        "Column 1, Blue, Orange, Blue",
        "Column 2, empty",
    ]
    assert table.click(3) == ["s"]
    with pytest.raises(InputError, match="That column is full"):
        table.click(0)


def test_two_clicks_move_a_piece_and_capture():
    table = table_after(Hexapawn(), (7, 4))
    assert table.click(0) == []
    buttons = table.view()["board"]["buttons"]
    assert [cell for cell, name in enumerate(buttons) if name.endswith("marked")] == [3, 4]
    assert table.click(4) == [(0, 4)]
    with pytest.raises(InputError, match="Choose a piece that can move"):
        table.click(1)


def test_a_move_that_changes_no_square_gets_a_named_button():
    class Resigning(Noughts):
        def actions(self, state):
            return [*super().actions(state), "resign"]

        def result(self, state, move):
            return state + "!" if move == "resign" else super().result(state, move)

        def is_terminal(self, state):
            return "!" in state or super().is_terminal(state)

        def board(self, state):
            return super().board(state[:9])

    table = table_after(Resigning())
    view = table.view()
    assert view["moves"] == ["resign"] and table.click(view["firstMove"]) == ["resign"]


def with_board(rules, member, *arguments):
    return type("Own", (rules,), {"board": member})(*arguments)


def rows(state):
    return [state[:3], state[3:6], state[6:]]


@pytest.mark.parametrize(
    "member",
    [
        ["...", "...", "..."],
        lambda self, state: state,
        lambda self, state: list(state),
        lambda self, state: print(state),
        lambda self, state: {"squares": state},
        lambda self: ["...", "...", "..."],
    ],
)
def test_a_board_with_another_meaning_is_ignored(member, capsys):
    with warnings.catch_warnings(action="error"):
        view = table_after(with_board(Noughts, member)).view()
    assert view["board"] is None and view["moves"] == list("012345678")
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    "game",
    [
        with_board(Noughts, lambda self, state: rows(state.replace("X", "R"))),
        with_board(Noughts, lambda self, state: "\n-+-+-\n".join(map("|".join, rows(state)))),
        with_board(Noughts, lambda self, state: rows(state.translate(str.maketrans("XO", "OX")))),
        with_board(Heaps, lambda self, state: [["O"] * size for size in state[0]], 3, 3),
    ],
)
def test_rows_of_something_else_only_warn(game):
    with pytest.warns(UserWarning, match="it must .* The game is shown without a board"):
        assert table_after(game).view()["board"] is None


@pytest.mark.parametrize(
    ("member", "message"),
    [
        (lambda self, state: [state[:3], state[3:]], "must give rows of equal length"),
        (lambda self, state: None if "X" in state else rows(state), "gave None"),
        (lambda self, state: rows(state)[: 2 + ("X" in state)], "must give 2 rows of 3"),
        (lambda self, state: rows(state)[:: 1 // ("O" not in state)], "raised ZeroDivisionError"),
    ],
)
def test_a_bad_board_is_named(member, message):
    with pytest.raises(InputError, match=rf"board\('.{{9}}'\).*{message}"):
        table_after(with_board(Noughts, member))


@pytest.mark.parametrize("width", [320, 440])
def test_a_folded_tree_fits_the_width_that_it_is_given(width):
    frames = SearchFrames(alphabeta(Noughts(), state="X........"), width)
    for index in range(0, len(frames), 97):
        tree = frames.frame(index).tree
        assert tree.width <= width
        assert all(mark.x <= width - 25 for layer in tree.layers for mark in layer.marks)
