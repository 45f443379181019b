import os
import subprocess
import sys
from pathlib import Path

import pytest

from ttt_teach import InputError, write_worksheets
from ttt_teach.exports.worksheets import Page


def run(folder, options):
    command = [sys.executable, "-m", "ttt_teach", "worksheet", "-o", folder, *options.split()]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_every_option_reaches_the_sheets(tmp_path):
    done = run(
        tmp_path,
        "--seed 3 --count 1 --paper letter --depth 4 --branching 2 --ragged --root min --ties "
        "--cutoffs 1-3 --deep-cutoff --several-best-moves --no-prune-on-tie --fail-hard "
        "--right-to-left",
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert str(tmp_path / "key-3.pdf") in done.stdout
    flags = dict.fromkeys(["ragged", "ties", "deep_cutoff", "fail_hard", "right_to_left"], True)
    flags |= dict.fromkeys(["single_best_move", "prune_on_tie"], False)
    shape = {"depth": 4, "branching": 2, "root": "min", "cutoffs": (1, 3)}
    expected = write_worksheets(tmp_path / "python", seed=3, paper="Letter", **flags, **shape)
    assert (tmp_path / "sheets-3.pdf").read_bytes() == expected.sheets.read_bytes()


@pytest.mark.parametrize(
    ("options", "cause"), [("--deep-cutoff", "at least 4"), ("--cutoffs many", "such as 2-3")]
)
def test_bad_input_exits_with_2_and_the_cause(tmp_path, options, cause):
    done = run(tmp_path, options)
    assert done.returncode == 2
    assert cause in done.stderr and "Traceback" not in done.stderr


def test_an_unwritable_place_is_found_before_drawing(tmp_path, monkeypatch):
    (tmp_path / "sheets-1.pdf").mkdir()
    monkeypatch.setattr(Page, "blank", lambda *_: pytest.fail("It began to draw."))
    with pytest.raises(InputError, match=r"sheets-1\.pdf: it is a folder"):
        write_worksheets(tmp_path, seed=1)


@pytest.mark.parametrize("old", [{}, {"key-1.pdf": "old key", "sheets-1.pdf": "old sheets"}])
@pytest.mark.parametrize(
    ("owner", "name", "failing_call"),
    [(os, "fsync", 2), (Path, "replace", 2), (Path, "replace", 1)],
)
def test_both_files_are_written_or_neither(tmp_path, monkeypatch, old, owner, name, failing_call):
    for file, text in old.items():
        (tmp_path / file).write_text(text)
    real, calls = getattr(owner, name), []

    def fail_once(*arguments):
        calls.append(arguments)
        if len(calls) == failing_call:
            raise OSError(28, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(owner, name, fail_once)
    with pytest.raises(InputError, match="no space left"):
        write_worksheets(tmp_path, seed=1, depth=2)
    assert {path.name: path.read_text("latin-1") for path in tmp_path.iterdir()} == old
