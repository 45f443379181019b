"""What the package costs a learner: CPU for a first stepper, and memory for four open lessons.

Needs Linux and Chromium. Exits with 1 if a target is missed.
Usage: uv run python -m benchmarks.footprint
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

import psutil

from tests.browser.lab import Notebook, Server, chromium

ROUNDS = 9
CPU_TARGET = 1  # As a multiple of importing anywidget and IPython.
LESSONS = "0[2-5]_*.ipynb"
MEMORY_TARGET = 450  # MB, which mybinder.org guarantees.
FIRST_STEPPER = """
import json, sys, time
began = time.process_time()
import anywidget, IPython
between = time.process_time()
from ttt_teach import Stepper, alphabeta
data, _ = Stepper(alphabeta([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))._repr_mimebundle_()
assert "<img" in data["text/html"]
print(json.dumps([between - began, time.process_time() - between, "matplotlib" in sys.modules]))
"""


def first_stepper() -> bool:
    # An installed package has its bytecode, which the first of these runs writes.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-c", FIRST_STEPPER]
    _, *runs = [json.loads(subprocess.check_output(command, env=env)) for _ in range(ROUNDS + 1)]
    theirs, ours, loaded = zip(*runs, strict=True)
    ratio = median(mine / other for mine, other in zip(ours, theirs, strict=True))
    print(
        f"A first stepper: {median(ours):.2f} s of CPU, after {median(theirs):.2f} s to import "
        f"anywidget and IPython: {ratio:.2f}x, target {CPU_TARGET}x"
    )
    print(f"It loads matplotlib: {any(loaded)}")
    return ratio <= CPU_TARGET and not any(loaded)


def held(processes: list[psutil.Process]) -> tuple[float, float]:
    """In MB, as a container counts: each process's own pages, then those of files, once each.

    PSS would depend on what else this machine runs, and RSS counts a library once a process.
    """
    own, files = 0, defaultdict[str, int](int)
    for process in processes:
        for mapped in process.memory_maps():
            own += mapped.anonymous + mapped.swap
            files[mapped.path] = max(files[mapped.path], mapped.rss - mapped.anonymous)
    return own / 1e6, sum(files.values()) / 1e6


def open_lessons() -> bool:
    with tempfile.TemporaryDirectory() as home, chromium() as browser:
        server = Server(Path(home))
        try:
            for lesson in sorted(server.folder.glob(LESSONS)):
                Notebook(browser, server, lesson.name).run_all()
            lab = psutil.Process(server.process.pid)
            family = [lab, *lab.children(recursive=True)]
            own, files = held(family)
            each = ", ".join(f"{held([process])[0]:.0f}" for process in family)
        finally:
            server.stop()
    print(
        f"Lessons 02 to 05 and their server: {own + files:.0f} MB, "
        f"{(own + files) / MEMORY_TARGET:.2f} of the target of {MEMORY_TARGET}"
    )
    print(f"  {files:.0f} MB of shared files, and of their own, the server first: {each}")
    return own + files <= MEMORY_TARGET


if __name__ == "__main__":
    sys.exit(not all([first_stepper(), open_lessons()]))
