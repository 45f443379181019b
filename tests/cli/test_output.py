"""Every subcommand, when its output cannot be written."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

each_command = pytest.mark.parametrize(
    "words",
    [
        "--help",
        "solve [1,2]",
        "solve --board X...O.... --algorithm minimax",
        "export [1,2] -o tree.md",
        "worksheet -o sheets --depth 2",
        "check empty.py",
        "lab --copy-only",
        "serve --port 0",
    ],
)


def run(words, folder, stdout):
    (folder / "empty.py").touch()
    return subprocess.run(
        [sys.executable, "-m", "ttt_teach", *words.split()],
        cwd=folder,
        env=os.environ | {"PYTHONUNBUFFERED": ""},
        stdout=stdout,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        timeout=120,
    )


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@each_command
def test_a_full_disk_gives_a_message(tmp_path, words):
    with Path("/dev/full").open("w") as full:
        done = run(words, tmp_path, full)
    assert done.stderr == "ttt-teach: Cannot write the output: no space left on device.\n"
    assert done.returncode == 2


@each_command
def test_a_closed_pipe_is_quiet(tmp_path, words):
    read_end, write_end = os.pipe()
    os.close(read_end)
    done = run(words, tmp_path, write_end)
    os.close(write_end)
    assert (done.returncode, done.stderr) == (1, "")
