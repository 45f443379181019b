"""Writes alpha-beta's search of the empty board as HTML, here and in an earlier revision.

Exits with 1 if this takes more than a quarter of the earlier CPU time, or gives a larger file.
Usage: uv run benchmarks/page_size.py [REVISION]
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

RELEASE = "f75a0e9"
TARGET = 0.25
CHECKOUT = Path(__file__).parents[1]
WRITE = """
import pathlib, sys, time
from ttt_teach import TicTacToe, alphabeta, export
trace, path, began = alphabeta(TicTacToe()), pathlib.Path(sys.argv[1]), time.process_time()
export(trace, path)
print(time.process_time() - began, path.stat().st_size)
"""


def writing(package_home: Path, file: Path) -> "subprocess.Popen[str]":
    environment = {**os.environ, "PYTHONPATH": str(package_home)}
    command = [sys.executable, "-c", WRITE, str(file)]
    return subprocess.Popen(
        command, cwd=package_home, env=environment, stdout=subprocess.PIPE, text=True
    )


def seconds_and_bytes(process: "subprocess.Popen[str]") -> tuple[float, int]:
    seconds, size = process.communicate()[0].split()
    return float(seconds), int(size)


with TemporaryDirectory() as name:
    folder, revision = Path(name), sys.argv[1] if sys.argv[1:] else RELEASE
    archive = ["git", "archive", "-o", str(folder / "old.zip"), revision, "ttt_teach"]
    subprocess.run(archive, cwd=CHECKOUT, check=True)
    shutil.unpack_archive(folder / "old.zip", folder)
    # Both run over the same stretch of time, so that a busy machine slows them alike.
    earlier, runs = writing(folder, folder / "old.html"), list[tuple[float, int]]()
    while not runs or earlier.poll() is None:
        runs.append(seconds_and_bytes(writing(CHECKOUT, folder / "new.html")))
    old_seconds, old_size = seconds_and_bytes(earlier)
seconds, size = mean(seconds for seconds, _ in runs), runs[0][1]
print(f"CPU: {seconds:.1f} / {old_seconds:.1f} s = {seconds / old_seconds:.2f}, target {TARGET}")
print(f"File: {size / 1e6:.2f} / {old_size / 1e6:.2f} MB = {size / old_size:.2f}, target 1")
sys.exit(seconds > TARGET * old_seconds or size > old_size)
