"""`ttt-teach check`: marks files and folders of learners' code."""

import json
import os
import signal
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from ttt_teach.checker import marking
from ttt_teach.checker.examination import TASKS
from ttt_teach.checker.report import Report
from ttt_teach.errors import InputError, one_of, whole_number
from ttt_teach.formats.files import is_same_file, require_writable, write_atomically
from ttt_teach.notation import counted


def command(
    targets: Annotated[
        list[str],
        typer.Argument(metavar="FILE[:FUNCTION]...", help="Python files, or folders of them."),
    ],
    task: Annotated[
        str | None, typer.Option(help="minimax, or alphabeta to require pruning.")
    ] = None,
    prune_on_tie: Annotated[
        bool | None,
        typer.Option(
            "--prune-on-tie/--no-prune-on-tie",
            help="Require a cutoff at α = β, or forbid it. By default either passes.",
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
    csv: Annotated[Path | None, typer.Option(help="Also write the results to this file.")] = None,
    seconds: Annotated[int, typer.Option(help="Time limit for each file.")] = 30,
    memory: Annotated[int, typer.Option(help="Memory limit for each file, in MB.")] = 1024,
    jobs: Annotated[int | None, typer.Option(help="Files at a time. Default: up to 4.")] = None,
) -> None:
    """Check learners' minimax or alpha-beta code. This runs it, and is no security sandbox."""
    terms = marking.Terms(
        task=None if task is None else one_of("--task", task, TASKS),
        prune_on_tie=prune_on_tie,
        seconds=whole_number("--seconds", seconds, 1, 3600),
        megabytes=whole_number("--memory", memory, 256, 1_000_000),
    )
    jobs = min(os.cpu_count() or 1, 4) if jobs is None else whole_number("--jobs", jobs, 1, 256)
    files = marking.submissions(targets)
    if csv:
        _require_place_for_marks(csv, files)
    with _unwinding_on_signals():
        reports = _marked(files, terms, jobs)
        rows = list(map(marking.row, files, reports))
        try:
            if csv:
                write_atomically(csv, marking.csv_bytes(rows))
        finally:  # If either output fails, the other still has the marks.
            print(json.dumps(rows, indent=2) if as_json else _as_text(files, reports))
    if not all(report.passed for report in reports):
        raise typer.Exit(1)


def _require_place_for_marks(path: Path, files: list[marking.Submission]) -> None:
    if path.suffix.lower() == ".py" or os.path.isdir(path):  # noqa: PTH112 (It never raises.)
        raise InputError(f"--csv needs the name of a file to write, such as marks.csv, not {path}.")
    if any(is_same_file(file.path, path) for file in files):
        raise InputError(f"--csv would replace {path}, which is being checked. Name another file.")
    require_writable(path)


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """By default these signals end Python at once, which would leave the submissions running."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    fatal = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _marked(files: list[marking.Submission], terms: marking.Terms, jobs: int) -> list[Report]:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(file=sys.stderr)
    with (
        Progress(*columns, console=console, disable=len(files) == 1) as progress,
        closing(marking.mark_all(files, terms, jobs)) as reports,
    ):
        return list(progress.track(reports, total=len(files), description="Checking"))


def _as_text(files: list[marking.Submission], reports: list[Report]) -> str:
    parts = [
        f"{file}\n{textwrap.indent(repr(report), '  ')}"
        for file, report in zip(files, reports, strict=True)
    ]
    if len(files) > 1:
        mistakes = Counter(report.mistake for report in reports)
        lines = [f"{mistakes.pop(None, 0)} of {counted(len(files), 'file')} passed."]
        lines += [f"  {count} {mistake}" for mistake, count in mistakes.most_common()]
        parts.append("\n".join(lines))
    return marking.escaped("\n\n".join(parts))
