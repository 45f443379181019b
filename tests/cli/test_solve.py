import json
import subprocess
import sys

import pytest

from tests.cases import each_case
from tests.formats.test_saved import VERSION_2
from ttt_teach import TreeLab, cli

AIMA = "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]"
CHANCE = "CHANCE\n  p=0.9 2\n  p=0.1 3"
COMMAND = ["-m", "ttt_teach", "solve"]


@pytest.fixture
def solve(monkeypatch, capsys, tmp_path):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["ttt-teach", "solve", *arguments])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return ended.value.code, *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    return run


@each_case("trees.json", "id", lambda case: "evaluated_leaves" in case)
def test_published_trees(solve, case):
    text = json.dumps({key: case[key] for key in ("tree", "root", "levels") if key in case})
    result = json.loads(solve(text, "--json")[1])
    for field in ("value", "best_move", "evaluated_leaves"):
        assert result[field] == case[field]
    strict = json.loads(solve(text, "--json", "--no-prune-on-tie")[1])
    assert strict["evaluated_leaves"] == case["evaluated_leaves_strict"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([AIMA], {"value": 3, "nodes": 11, "leaves": 7, "cutoffs": 1}),
        ([AIMA, "--root", "MIN"], {"value": 6, "best_move": 1}),
        ([AIMA, "--algorithm", "negamax"], {"value": 3, "nodes": 13}),
        (["[1, 1]", "--algorithm", "minimax", "--right-to-left"], {"best_move": 1}),
        (["-3 5 2 9", "--branching", "2"], {"value": 2}),
        (["-3", "5", "-2", "9", "--branching", "2"], {"value": -2}),
        (["-inf -inf", "--branching", "2"], {"value": "-inf"}),
        (["- A\n  - 1\n  - 2"], {"value": 2}),
        ([CHANCE], {"value": 2.1, "best_move": None}),
        (["A\n  B = 5: 1 2\n  C = 3: 8 9", "--depth", "1"], {"value": 5}),
        (["--board", "....X...."], {"nodes": 2316, "evaluated_leaves": None}),
        (["--board", "....X....", "--no-prune-on-tie"], {"nodes": 9455}),
        (["--game", "tic-tac-toe", "--rows", "2", "--columns", "2", "--k", "2"], {"value": 1}),
        (["--game", "connect-four", "--board", "121212", "--depth", "1"], {"best_move": 1}),
        (["--game", "rabbit-and-wolves", "--depth", "1"], {"nodes": 3}),
        (["--board", ".O./OXX/XO.", "--fast-wins"], {"best_move": 2, "value": 3, "notes": []}),
        ([AIMA], {"notes": []}),
        # cmd.exe keeps single quotes, and splits the text between them.
        (["--board", "'....X....'"], {"nodes": 2316}),
        (["--board", "'...", ".X.", "...'"], {"nodes": 2316}),
        (
            ["--game=rabbit-and-wolves", "--board", "'a1", "b8", "d8", "f8", "h8'", "--depth=1"],
            {"nodes": 2},
        ),
    ],
)
def test_options(solve, arguments, expected):
    code, out, _ = solve(*arguments, "--json")
    assert code == 0
    assert expected.items() <= json.loads(out).items()


def test_a_file_gives_the_worked_solution(solve, tmp_path):
    (tmp_path / "my tree [1]").write_text(AIMA, encoding="utf-16")
    code, out, _ = solve("my tree [1]", "--fail-hard")
    assert code == 0
    assert "fail-hard" in out
    assert "Leaf 3: min(∞, 3) = 3" in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give a tree"),
        (["tree.txt"], "no such file"),
        (["hw(1)"], "no such file"),
        (["3/4"], "no such file"),
        (["homework [1, 2].txt"], "no such file"),
        (["."], "Cannot read"),
        ([AIMA, "other.txt"], "Give one INPUT"),
        ([AIMA, "--fail-hrad"], "Did you mean --fail-hard?"),
        (["--jsno"], "Did you mean --json?"),
        ([AIMA, "--algorithm", "minimax", "--fail-hard"], "--fail-hard applies to alphabeta"),
        ([CHANCE, "--no-prune-on-tie"], "--no-prune-on-tie applies to alphabeta"),
        ([CHANCE, "--algorithm", "alphabeta"], "needs --algorithm expectiminimax"),
        ([AIMA, "--algorithm", "best"], "--algorithm must be"),
        ([AIMA, "--rows", "3"], "--rows does not apply to a tree"),
        ([AIMA, "--board", "X........"], "not both"),
        (["--board", "X........", "--root", "min"], "--root does not apply"),
        ([AIMA, "--fast-wins"], "--fast-wins does not apply to a tree"),
        (["--game", "connect-four", "--fast-wins"], "--fast-wins does not apply to connect-four"),
        (["--board", "...", ".X.", "..."], "in double quotes"),
        (["--game", "connect-four", "--k", "3"], "--k does not apply"),
        (["--game", "connect-four", "--max-nodes", "99"], "--depth"),
        (["[[3, 5], [2, 9o]]"], "Line 1, column 14"),
    ],
)
def test_bad_input(solve, arguments, message):
    code, out, err = solve(*arguments)
    assert (code, out) == (2, "")
    assert message in err


def test_reads_standard_input_and_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", *COMMAND, "-"]
    run = subprocess.run(command, input=AIMA.encode("utf-16"), capture_output=True, check=True)
    assert "Value: 3." in run.stdout.decode()
    loaded = {
        line.split("|")[-1].strip().split(".")[0] for line in run.stderr.decode().splitlines()
    }
    assert "typer" in loaded
    heavy = ("IPython", "ipywidgets", "anywidget", "jupyter", "matplotlib", "numpy", "networkx")
    assert not [name for name in loaded if name.startswith((*heavy, "graphviz", "pygraphviz"))]


def test_a_quicker_win_is_in_the_answer_and_in_the_json(solve):
    (note,) = json.loads(solve("--board", ".O./OXX/XO.", "--json")[1])["notes"]
    assert "top right wins in 1 move" in note and "--fast-wins" in note
    assert note in solve("--board", ".O./OXX/XO.")[1].partition("\nAnswer\n")[2]


def test_what_was_understood_comes_first_and_the_notes_last(solve):
    text = f"Opponent moves first\n{AIMA}"
    lines = solve(text)[1].splitlines()
    assert lines[1].strip() == "The tree has MAX at the root, then MIN, and 9 leaves."
    assert lines[-2].strip().startswith("Note: Line 1: “Opponent moves first” may say who moves")
    assert lines[-1].strip() == "Ignored: “Opponent moves first”."
    assert json.loads(solve(text, "--json")[1])["notes"][-1] == lines[-1].strip()
    assert json.loads(solve(AIMA, "--json")[1])["notes"] == []


def test_export_tells_the_notes_and_writes_them_beside_the_answer(tmp_path):
    for name in ("a.md", "a.svg", "a.html"):
        command = [sys.executable, *COMMAND[:2], "export", "[1, 2, 3, 4]", "-o", tmp_path / name]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        assert "read as one level" in done.stderr
        assert "read as one level" in (tmp_path / name).read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "leaves", "followed"),
    [  # The tree is [[9, 1, 4], [6, 4]].
        ([], [4, 3, 2, 1], "--no-prune-on-tie --fail-hard --right-to-left."),
        (["--prune-on-tie"], [4, 3, 2], ": --fail-hard --right-to-left."),
        (["--left-to-right", "--fail-soft"], [0, 1, 2, 3, 4], ": --no-prune-on-tie."),
        (["--algorithm", "minimax"], [4, 3, 2, 1, 0], ": --right-to-left."),
    ],
)
def test_saved_conventions_hold_unless_an_option_says_otherwise(solve, options, leaves, followed):
    result = json.loads(solve(str(VERSION_2), "--json", *options)[1])
    (note,) = result["notes"]
    assert result["evaluated_leaves"] == leaves and followed in note


def test_an_option_that_the_saved_algorithm_lacks_is_explained(solve):
    TreeLab(algorithm="minimax").save("tree.json")
    assert "--algorithm minimax." in solve("tree.json")[1]
    assert "add --algorithm alphabeta" in solve("tree.json", "--fail-hard")[2]
