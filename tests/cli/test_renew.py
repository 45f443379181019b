"""`ttt-teach lab` names the copies that are out of date, and `--renew` renews them."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest

from tests.cli.test_lab import LESSONS, copy, posix_only, refusal, unstamped
from tests.lessons.test_released import RELEASED
from ttt_teach.cli import copies

pytestmark = posix_only

NAME = "01_game_trees.ipynb"
AS_RELEASED = Path(__file__).with_name("lesson_01_of_0.1.0.json")  # Less its outputs.
OLD, UNKNOWN = "are out of date, because", "do not show whether"


@pytest.fixture
def folder(tmp_path):
    copy(tmp_path)
    return tmp_path / "ttt-teach-lessons"


@pytest.fixture
def originals(tmp_path, monkeypatch):
    """The lessons of an installation that the test may upgrade."""
    (tmp_path / "installed").mkdir()
    (tmp_path / "installed/ttt_teach").symlink_to(LESSONS.parent / "ttt_teach")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "installed"))
    return shutil.copytree(LESSONS, tmp_path / "installed/notebooks")


def change(path, how):
    notebook = nbformat.read(path, 4)
    how(notebook)
    nbformat.write(notebook, path)


def work_in(notebook):
    notebook.cells[1].source += "\n# My notes"
    notebook.cells[3].outputs = []
    notebook.cells.append(nbformat.v4.new_code_cell("answer = 'α'"))


def correct(notebook):
    notebook.cells[0].source += " Corrected."


def rewrite_all(notebook):
    for cell in notebook.cells:
        cell.source += "\n# Mine"


def named(folder, *options):
    """What a start says of each copy that it names."""
    printed = copy(folder.parent, *options, check=True).stdout
    lists = re.findall(rf"({OLD}|{UNKNOWN}).*\n((?:  .*\n)+)", printed)
    return {name: words for words, names in lists for name in names.split()}


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.ipynb")}


def test_a_copy_is_out_of_date_only_once_its_lesson_changes(originals, folder):
    solutions = "solutions/06_write_it_yourself.ipynb"
    change(folder / NAME, rewrite_all)
    change(folder / "02_minimax.ipynb", work_in)
    change(originals / "02_minimax.ipynb", lambda lesson: lesson.cells[1].outputs.clear())
    assert named(folder) == {} and not list(folder.glob("*.txt"))

    before = files(folder)
    for name in NAME, solutions:
        change(originals / name, correct)
    assert named(folder) == {NAME: OLD, solutions: OLD}
    assert files(folder) == before


def test_renewing_keeps_every_old_file(originals, folder):
    change(folder / "02_minimax.ipynb", work_in)
    expected = files(folder)
    (folder / "01_game_trees.old2.ipynb").symlink_to("unplugged-drive")
    for kept in "01_game_trees.old1.ipynb", "01_game_trees.old3.ipynb":
        change(folder / NAME, work_in)
        expected[folder / kept] = (folder / NAME).read_bytes()
        change(originals / NAME, correct)
        assert f"Your old copy is now {kept}" in copy(folder.parent, "--renew").stdout
        assert unstamped(folder / NAME) == unstamped(originals / NAME)
    assert "No copy is out of date" in copy(folder.parent, "--renew").stdout
    (folder / "01_game_trees.old2.ipynb").unlink()
    assert files(folder) == expected | {folder / NAME: (folder / NAME).read_bytes()}

    (folder / "01_game_trees.old1.ipynb").replace(folder / NAME)
    assert named(folder) == {NAME: OLD}


@pytest.mark.parametrize(
    ("source", "how", "verdict"),
    [
        (AS_RELEASED, id, OLD),
        (AS_RELEASED, work_in, OLD),
        (AS_RELEASED, rewrite_all, UNKNOWN),
        (LESSONS / NAME, id, None),
        (LESSONS / NAME, work_in, None),
    ],
)
def test_a_copy_with_no_stamp_is_judged_by_its_cells(folder, source, how, verdict):
    change(shutil.copy(source, folder / NAME), how)
    assert named(folder).get(NAME) == verdict


def test_a_released_copy_of_a_lesson_that_never_changed_is_not_named(originals, folder):
    for place in originals, folder:
        shutil.copy(AS_RELEASED, place / NAME)
    change(folder / NAME, rewrite_all)
    assert named(folder) == {}


def test_the_code_of_every_released_lesson_is_known():
    known = json.loads(copies._RELEASED.read_bytes())["lessons"]
    for name, cells in RELEASED.items():
        digests = {copies._digest(cell["code"].strip()) for cell in cells}
        assert digests and digests <= set(known[f"{name}.ipynb"].split())


@pytest.mark.parametrize(
    "text",
    [
        "my answers",
        "[]",
        '{"cells": [{"source": 3}], "metadata": {}}',
        '{"cells": [], "metadata": {"ttt_teach": {"version": 2, "edition": "a"}}}',
    ],
)
def test_a_file_that_cannot_be_judged_is_not_called_out_of_date(folder, text):
    (folder / NAME).write_text(text)
    assert named(folder) == {NAME: UNKNOWN}
    assert named(folder, "--renew") == {}
    assert (folder / "01_game_trees.old1.ipynb").read_text() == text


def test_a_learner_who_sees_no_output_finds_a_notice_whose_command_works_anywhere(tmp_path):
    folder = tmp_path / "Ada's lessons"
    folder.mkdir()
    shutil.copy(AS_RELEASED, folder / NAME)
    (folder / "OUT_OF_DATE.txt").touch()  # As a full disk leaves it.
    copy(tmp_path, folder.name)
    *words, command = (folder / "OUT_OF_DATE.txt").read_text("utf-8").splitlines()
    assert f"  {NAME}" in words
    (folder / "random.py").write_text("raise SystemExit('a file of their own')")
    subprocess.run(command, shell=True, check=True, cwd=folder, env=os.environ | {"PATH": ""})
    assert unstamped(folder / NAME) == unstamped(LESSONS / NAME)
    assert not (folder / "OUT_OF_DATE.txt").exists()


def test_a_file_of_the_learners_own_is_never_taken_for_the_notice(folder):
    (folder / "OUT_OF_DATE.txt").write_text("Mine")
    shutil.copy(AS_RELEASED, folder / NAME)
    assert named(folder) == {NAME: OLD} and named(folder, "--renew") == {}
    assert (folder / "OUT_OF_DATE.txt").read_text() == "Mine"


def test_renewing_on_a_full_disk_changes_nothing(folder, monkeypatch):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    shutil.copy(AS_RELEASED, folder / NAME)
    before = files(folder)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    assert "File too large" in refusal(folder.parent, "--renew", preexec_fn=limit)
    assert files(folder) == before and not list(folder.glob(".*"))
