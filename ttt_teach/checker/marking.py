"""Marks files of submissions. Each is checked in a process of its own, which runs this module."""

import csv
import io
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import tokenize
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from threading import Event
from types import ModuleType
from typing import NamedTuple

from ttt_teach.checker.examination import check
from ttt_teach.checker.guard import error_line, raised
from ttt_teach.checker.report import Report
from ttt_teach.errors import InputError
from ttt_teach.notation import counted, shortened

COLUMNS = ("file", "passed", "mistake", "message", "advice")


class Submission(NamedTuple):
    path: Path
    function: str | None

    def __str__(self) -> str:
        return f"{self.path}:{self.function}" if self.function else str(self.path)


@dataclass(frozen=True, kw_only=True)
class Terms:
    task: str | None
    prune_on_tie: bool | None
    seconds: int
    megabytes: int


def submissions(targets: Iterable[str]) -> list[Submission]:
    """The files meant by FILE, FOLDER, FILE:FUNCTION and FOLDER:FUNCTION, each once."""
    found = []
    for target in targets:
        name, _, function = target.rpartition(":")
        if os.path.exists(target) or not (name and function.isidentifier()):  # noqa: PTH110
            name, function = target, ""
        found += [Submission(path, function or None) for path in _files(name)]
    return list(dict.fromkeys(found))


def _files(name: str) -> list[Path]:
    path = Path(name)
    if not os.path.exists(name):  # noqa: PTH110  (Path.exists raises on a name that is too long.)
        raise InputError(f"There is no file or folder {name!r}.")
    if not path.is_dir():
        if path.suffix.lower() in (".ipynb", ".zip") or not path.is_file():
            raise InputError(f"{name!r} is not a Python file. Give a .py file or a folder of them.")
        return [path]
    files = []
    for folder, folders, names in os.walk(path):
        folders[:] = [f for f in folders if f[0] != "." and f not in ("__pycache__", "__MACOSX")]
        if "pyvenv.cfg" in names:
            folders.clear()
        files += [Path(folder, n) for n in names if n.lower().endswith(".py") and n[0] != "."]
    if not files:
        raise InputError(f"The folder {name!r} holds no .py file.")
    return sorted(files)


def mark_all(files: Sequence[Submission], terms: Terms, jobs: int) -> Generator[Report, None, None]:
    """A report for each file, in order, with `jobs` of them checked at a time."""
    given_up = Event()
    with ThreadPoolExecutor(jobs) as pool:
        try:
            yield from pool.map(lambda file: _mark(file, terms, given_up), files)
        finally:
            given_up.set()


def _mark(file: Submission, terms: Terms, given_up: Event) -> Report:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        answer, workplace = Path(folder, "report.json"), Path(folder, "work")
        workplace.mkdir()
        job = {"path": str(file.path.absolute()), "function": file.function, "answer": str(answer)}
        process = subprocess.Popen(
            [sys.executable, "-B", "-m", __name__, json.dumps(job | asdict(terms))],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=workplace,
            # The same order for sets on every run; and NumPy's threads would use up the memory.
            env=os.environ
            | {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "PYTHONUTF8": "1"},
            start_new_session=True,
        )
        deadline = time.monotonic() + terms.seconds
        while process.poll() is None and time.monotonic() < deadline and not given_up.wait(0.02):
            pass
        status = process.poll()
        _end(process)
        with suppress(OSError, ValueError, TypeError):
            mistake, message, advice = json.loads(answer.read_text(encoding="utf-8"))
            return Report(mistake=mistake, message=message, advice=advice)
    if status is None:
        message = f"It did not finish in {counted(terms.seconds, 'second')}, and was stopped."
        return Report(mistake="no-answer", message=message)
    return Report(
        mistake="crash",
        message=f"Its process ended without a result (exit status {status}). It may have quit "
        f"by itself, or passed the memory limit of {terms.megabytes:,} MB.",
    )


def _end(process: "subprocess.Popen[bytes]") -> None:
    """Ends the process, and whatever it started."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def row(file: Submission, report: Report) -> dict[str, object]:
    return {"file": str(file)} | {column: getattr(report, column) for column in COLUMNS[1:]}


def csv_bytes(rows: Iterable[dict[str, object]]) -> bytes:
    stream = io.StringIO()
    writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
    writer.writerow(COLUMNS)
    writer.writerows([_cell(each[column]) for column in COLUMNS] for each in rows)
    return stream.getvalue().encode("utf-8-sig")  # Without the mark, Excel misreads α and β.


def _cell(value: object) -> str:
    text = "" if value is None else escaped(str(value))
    # A spreadsheet would run a cell that starts like a formula, and a student names the file.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def escaped(text: str) -> str:
    """Spells out the control characters by which a submission could drive a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def _check_file(
    path: Path, function: str | None, task: str | None, prune_on_tie: bool | None
) -> Report:
    module = sys.modules["submission"] = ModuleType("submission")
    module.__file__ = str(path)
    sys.path.append(str(path.parent))  # Last, so that a classmate's random.py is not imported.
    sys.argv = [str(path)]
    stopped: BaseException | None = None
    try:
        exec(compile(_source(path), str(path), "exec"), vars(module))
    except SyntaxError as error:
        line = f"\n    at line {error.lineno}: {shortened(error.text or '', 100)}"
        message = f"The file is not valid Python: {error.msg}{line if error.lineno else ''}"
        return Report(mistake="crash", message=message)
    except (EOFError, SystemExit) as error:  # A game to play, with no `if __name__` around it.
        stopped = error
    except BaseException as error:
        return _not_loaded(error)
    if function and not callable(getattr(module, function, None)):
        report = Report(mistake="no-answer", message=f"The file has no function named {function}.")
    else:
        report = check(getattr(module, function) if function else module, task, prune_on_tie)
    if stopped is None:
        return report
    if report.case is None:  # It stopped before it had defined a search.
        return _not_loaded(stopped)
    remark = (
        f"Loading the file stopped at {error_line(stopped)}. "
        'Such code belongs under if __name__ == "__main__".'
    )
    return replace(report, advice=f"{report.advice}\n{remark}".strip())


def _source(path: Path) -> str:
    data = path.read_bytes()
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):  # PowerShell's > and Notepad's "Unicode".
        return data.decode("utf-16", errors="replace")
    try:
        with tokenize.open(path) as file:
            return file.read()
    except (SyntaxError, UnicodeDecodeError):  # An accent in a comment should not cost the mark.
        return data.decode("cp1252", errors="replace")


def _not_loaded(error: BaseException) -> Report:
    return Report(mistake="crash", message=f"The file stops as it loads: {raised(error)}")


def _limit(megabytes: int, seconds: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # Windows has no such limits.
        import resource

        # The processor limit ends this process even if the one that started it has been killed.
        resource.setrlimit(resource.RLIMIT_CPU, (seconds + 2,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for kind in (resource.RLIMIT_FSIZE, resource.RLIMIT_DATA):
            resource.setrlimit(kind, (megabytes << 20,) * 2)


def main() -> None:
    """The process that checks one file. Its argument is the job, as JSON."""
    job = json.loads(sys.argv[1])
    _limit(job["megabytes"], job["seconds"])
    with Path(job["answer"]).open("w", encoding="utf-8") as answer:
        report = _check_file(Path(job["path"]), job["function"], job["task"], job["prune_on_tie"])
        json.dump([report.mistake, report.message, report.advice], answer)
    os._exit(0)  # Without waiting for any thread that the submission left running.


if __name__ == "__main__":
    main()
