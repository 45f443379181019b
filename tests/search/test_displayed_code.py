"""What the stepper shows is the textbook's code, and is what really ran."""

import ast
import inspect
import sys
from importlib import import_module
from itertools import product

import pytest

from tests.search.truth import ENDS, check_steps, check_values, random_tree, watched
from ttt_teach import TicTacToe, Tree, alphabeta, expectiminimax, mcts, minimax, negamax
from ttt_teach.scenes.frames import frames_of
from ttt_teach.trace.listing import edited

BOOK = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
DICE = Tree([[[5, 9], [8, 8]], [[0, 2], [3, 1]]], levels=["max", "chance", "min"])
RULES = [{"prune_on_tie": tie, "fail_hard": hard} for tie, hard in product((True, False), repeat=2)]
ALPHA_BETA = import_module("ttt_teach.search.alphabeta")


@pytest.mark.parametrize("rules", [None, *RULES], ids=str)
def test_minimax_and_alpha_beta_show_what_ran(rules):
    for seed in range(80):
        tree = random_tree(seed, scores=[*range(-3, 4), 0.5, *ENDS])
        options = {"right_to_left": seed % 2 == 0, "depth": [None, None, 2][seed % 3]}
        trace, calls = watched(alphabeta if rules else minimax, tree, **options, **rules or {})
        check_values(trace, tree)
        check_steps(trace, calls)


def changed(monkeypatch, *edits):
    monkeypatch.setattr(ALPHA_BETA, "_fail_soft", edited(ALPHA_BETA._fail_soft, *edits))
    return watched(alphabeta, BOOK)


def test_a_search_that_never_raises_alpha_is_caught(monkeypatch):
    trace, calls = changed(monkeypatch, ("alpha = max(alpha, best)", "pass"))
    with pytest.raises(AssertionError, match="α rises to 3"):
        check_steps(trace, calls)


def test_a_renamed_variable_is_named_here_and_breaks_no_picture(monkeypatch):
    trace, calls = changed(monkeypatch, ("best", "top"))
    with pytest.raises(AssertionError, match="no variable best"):
        check_steps(trace, calls)
    frames = frames_of(trace, "The test", 900)
    assert all(frames.frame(index).marks.lines for index in range(len(trace)))


@pytest.mark.parametrize("table", [False, True])
@pytest.mark.parametrize("rules", RULES, ids=str)
def test_the_cutoff_test_is_literal(rules, table):
    trace = alphabeta(Tree([[3, 12], [2, 4]]), table=table, **rules)
    (cutoff,) = (step for step in trace if step.kind == "cutoff")
    test = trace.replay.source[trace.replay.marks(cutoff).lines[0]].strip()
    assert test == ("if alpha >= beta:" if rules["prune_on_tie"] else "if alpha > beta:")
    assert f"α = 3 {'≥' if rules['prune_on_tie'] else '>'} β = 2" in cutoff.text


@pytest.mark.parametrize(
    ("name", "trace", "given"),
    [
        ("minimax", minimax(BOOK), ""),
        *(("alphabeta", alphabeta(BOOK, **rules), "") for rules in RULES),
        *(("alphabeta", alphabeta(BOOK, table=True, **rules), "table") for rules in RULES),
        ("alphabeta", alphabeta(TicTacToe("XO.XO...."), symmetry=True), "table"),
        ("negamax", negamax(BOOK), ""),
        ("negamax", negamax(Tree(BOOK, levels=["max"]), prune=True), ""),
        ("expectiminimax", expectiminimax(DICE), ""),
        ("star1", expectiminimax(DICE, bounds=(0, 9)), "low high"),
    ],
)
def test_a_student_needs_nothing_out_of_sight(name, trace, given):
    (function,) = ast.parse("\n".join(trace.replay.source)).body
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    own |= {argument.arg for argument in function.args.args}
    known = {name, "game", "inf", "max", "min", "MAX", "CHANCE", *given.split()}
    assert function.name == name
    assert {node.id for node in names} - own <= known


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_the_copied_code_runs_as_it_stands(rules):
    game = TicTacToe("X...O..X.")
    names = {"game": game, "MAX": "max", "inf": float("inf")}
    exec("\n".join(alphabeta(game, **rules).replay.source), names)
    assert names["alphabeta"](game.initial, -1, 1) == 0


def test_monte_carlo_marks_the_line_that_each_phase_ended_on():
    ends = []

    def on_return(frame, event, _):
        code = frame.f_code
        if event == "return" and code.co_name in ("select", "expand", "simulate"):
            lines, first = inspect.getsourcelines(code)
            ends.append(lines[frame.f_lineno - first].strip())

    sys.setprofile(on_return)
    try:
        search = mcts(DICE, 40, seed=1)
    finally:
        sys.setprofile(None)
    steps = [step for step in search if step.phase != "back up"]
    assert [search.source[step.line].strip() for step in steps] == ends


def test_steps_compare_equal_and_print_well():
    trace = alphabeta(BOOK)
    assert trace[13] in trace and trace[13] == trace[13] == alphabeta(BOOK)[13]
    assert (trace.index(trace[13]), len({trace[13], trace[13], trace[14]})) == (13, 2)
    assert minimax(BOOK)[0] not in trace
    assert repr(trace[2]) == "<Step 2: Read the leaf 3.>"
    assert repr(trace.root.child(1)) == "<Visit after the moves [1]: ≤2>"
