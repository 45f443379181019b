"""The process that checks one file: `python -m` this, with a job as JSON."""

import json
import os
import sys
import tokenize
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from ttt_teach.checker import wording
from ttt_teach.checker.checking import check
from ttt_teach.checker.code_lines import error_place
from ttt_teach.checker.report import Report
from ttt_teach.notation import shortened


def check_file(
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
        f"Loading the file stopped at {error_place(stopped)}. "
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
    return Report(mistake="crash", message=f"The file stops as it loads: {wording.raised(error)}")


def _limit(megabytes: int, seconds: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # Windows has no such limits.
        import resource

        # The processor limit ends this process even if the one that started it has been killed.
        resource.setrlimit(resource.RLIMIT_CPU, (seconds + 2,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for kind in (resource.RLIMIT_FSIZE, resource.RLIMIT_DATA):
            resource.setrlimit(kind, (megabytes << 20,) * 2)


def main() -> None:
    job = json.loads(sys.argv[1])
    _limit(job["megabytes"], job["seconds"])
    with Path(job["answer"]).open("w", encoding="utf-8") as answer:
        report = check_file(Path(job["path"]), job["function"], job["task"], job["prune_on_tie"])
        json.dump([report.mistake, report.message, report.advice], answer)
    os._exit(0)  # Without waiting for any thread that the submission left running.


if __name__ == "__main__":
    main()
