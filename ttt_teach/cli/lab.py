"""`ttt-teach lab`: copies the lessons to a folder of the learner's own, and opens them."""

import os
import shlex
import sys
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import typer

from ttt_teach.cli.copies import Age, Copy, copies_in
from ttt_teach.errors import InputError
from ttt_teach.notation import counted

DEFAULT_FOLDER = "ttt-teach-lessons"
FIRST_LESSON = "00_start_here.ipynb"
_NOTICE = "OUT_OF_DATE.txt"
_NOTICE_TITLE = "ttt-teach rewrites or removes this file each time that it starts."
_HEADINGS = {
    Age.OUT_OF_DATE: "These copies are out of date, because their lessons have changed:",
    Age.UNKNOWN: "These copies do not show whether they are out of date:",
}
_JUPYTER = Path(__file__).parents[1] / "jupyter"


def command(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[DIR] [JUPYTER OPTIONS]",
            help=f"The folder for your copy (default: {DEFAULT_FOLDER}), then JupyterLab options.",
            show_default=False,
        ),
    ] = None,
    copy_only: Annotated[
        bool, typer.Option("--copy-only", help="Copy the lessons, and do not start JupyterLab.")
    ] = False,
    *,
    renew: Annotated[
        bool,
        typer.Option(
            "--renew", help="Renew the copies that are out of date. Each old file is kept."
        ),
    ] = False,
) -> None:
    """Open the lessons in JupyterLab. A lesson already in DIR is never overwritten."""
    folder, options = _split(arguments or [])
    _update(folder, renew)
    if not copy_only:
        _launch(folder, options)


def _split(arguments: list[str]) -> tuple[Path, list[str]]:
    """The folder, wherever it stands, and JupyterLab's options."""
    names: list[str] = []
    options: list[str] = []
    for before, word in pairwise(["", *arguments]):
        (options if word.startswith("-") or _takes_value(before) else names).append(word)
    if len(names) > 1:
        raise InputError(
            f"Name one folder, not {names[0]!r} and {names[1]!r}. Put quotes around a name "
            "that has spaces."
        )
    if names == [""]:
        raise InputError("The folder's name is empty.")
    # Unlike Path.expanduser, this leaves "~notes" alone when there is no such user.
    name = os.path.expanduser(names[0]) if names else DEFAULT_FOLDER  # noqa: PTH111
    return Path(os.path.realpath(name)), options


def _takes_value(word: str) -> bool:
    if not word.startswith("-") or "=" in word:
        return False
    from jupyterlab.labapp import LabApp

    return word.lstrip("-") not in LabApp.flags


def _update(folder: Path, renew: bool) -> None:
    """Adds the lessons that `folder` lacks, and names or renews those that are out of date."""
    ages = {copy: copy.age() for copy in copies_in(folder)}
    missing = [copy for copy, age in ages.items() if age is Age.MISSING]
    for copy in missing:
        copy.write()
    added, there = counted(len(missing), "file"), len(ages) - len(missing)
    print(f"The lessons are in {folder}: {added} added, {there} already there.")

    old = [copy for copy, age in ages.items() if age in _HEADINGS]
    if renew:
        for copy in old:
            if kept := copy.write():
                print(f"Renewed {copy.name}. Your old copy is now {kept.name}, beside it.")
        if not old:
            print("No copy is out of date.")
    notice = "" if renew or not old else _notice(folder, ages)
    print(notice, end="", flush=True)
    _leave_notice(folder / _NOTICE, notice)


def _notice(folder: Path, ages: dict[Copy, Age]) -> str:
    lines = []
    for age, heading in _HEADINGS.items():
        if names := [f"  {copy.name}" for copy in ages if ages[copy] is age]:
            lines += [heading, *names]
    # In full: a hub's terminal does not have this Python on its PATH, and may start anywhere.
    words = [sys.executable, "-Pm", "ttt_teach", "lab", "--renew", "--copy-only", str(folder)]
    return "\n".join(
        [
            *lines,
            "To renew them, close their tabs and run this in a terminal (File ▸ New ▸ Terminal).",
            "Each old file is kept beside the new one, with your work in it.",
            f"  {_as_typed(words)}\n",
        ]
    )


def _as_typed(words: list[str]) -> str:
    if os.name != "nt":
        return shlex.join(words)
    # JupyterLab's terminal on Windows is PowerShell.
    return "& " + " ".join("'" + word.replace("'", "''") + "'" for word in words)


def _leave_notice(path: Path, notice: str) -> None:
    """A hub's learners never see what the command prints, but they see their files."""
    with suppress(OSError):  # A full disk must not keep the lessons closed.
        start = path.read_bytes()[: len(_NOTICE_TITLE)] if os.path.lexists(path) else b""
        if not _NOTICE_TITLE.encode().startswith(start):
            return  # It is the learner's own, and not a notice that a full disk cut short.
        if notice:
            path.write_text(_NOTICE_TITLE + "\n\n" + notice, encoding="utf-8")
        else:
            path.unlink(missing_ok=True)


def jupyter_environment() -> dict[str, str]:
    """What a server for the lessons needs. It lasts for that server, and changes no user's file."""
    # The kernel must be this Python, which has ttt_teach, not another that the user registered.
    variables = {"JUPYTER_PREFER_ENV_PATH": os.environ.get("JUPYTER_PREFER_ENV_PATH", "1")}
    # jupyter/ holds the extension that shows stills, and the setting that stops the news prompt.
    for name in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH"):
        folders = [str(_JUPYTER), os.environ.get(name)]
        variables[name] = os.pathsep.join(filter(None, folders))
    return variables


def _launch(folder: Path, options: list[str]) -> None:
    os.environ.update(jupyter_environment())
    from jupyterlab.labapp import LabApp

    # Jupyter refuses a setting given twice, so each default gives way to the user's own.
    given = {o.partition("=")[0].rpartition(".")[2].lstrip("-").replace("-", "_") for o in options}
    defaults = []
    if not given & {"root_dir", "notebook_dir"}:
        defaults.append(f"--ServerApp.root_dir={folder}")
        if "default_url" not in given:
            defaults.append(f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}")
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "allow_root" not in given:
        defaults.append("--allow-root")
    LabApp.launch_instance([*defaults, *options])  # type: ignore[no-untyped-call]
