"""`ttt-teach lab`: copies the lessons to a folder of the learner's own, and opens them."""

import os
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import typer

from ttt_teach.errors import InputError
from ttt_teach.notation import counted

DEFAULT_FOLDER = "ttt-teach-lessons"
FIRST_LESSON = "00_start_here.ipynb"
_PACKAGE = Path(__file__).parents[1]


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
) -> None:
    """Open the lessons in JupyterLab. A lesson already in DIR is never overwritten."""
    folder, options = _split(arguments or [])
    added, kept = _copy_lessons(folder)
    print(
        f"The lessons are in {folder}: {counted(added, 'file')} added, {kept} already there.",
        flush=True,
    )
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


def _copy_lessons(folder: Path) -> tuple[int, int]:
    """Adds the files that `folder` lacks. Gives how many were added, and how many were there."""
    # A wheel has the lessons inside the package, and a checkout has them beside it.
    originals = next(
        p for p in (_PACKAGE / "notebooks", _PACKAGE.parent / "notebooks") if p.is_dir()
    )
    added = kept = 0
    for original in sorted(originals.rglob("*")):
        name = original.relative_to(originals)
        if original.is_dir() or any(part.startswith((".", "__")) for part in name.parts):
            continue
        if os.path.lexists(folder / name):
            kept += 1
        else:
            _copy(original, folder / name)
            added += 1
    return added, kept


def _copy(original: Path, copy: Path) -> None:
    # By way of another name: half a lesson, once in place, would be kept for ever.
    partial = copy.with_name(f".{copy.name}.{os.getpid()}")
    try:
        copy.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(original.read_bytes())
        partial.rename(copy)
    except OSError as error:
        cause = (
            "that name is not a folder" if isinstance(error, FileExistsError) else error.strerror
        )
        raise InputError(
            f"Cannot copy the lessons to {copy.parent}: {cause}. Name another folder."
        ) from error
    finally:
        with suppress(OSError):
            partial.unlink()


def jupyter_environment() -> dict[str, str]:
    """What a server for the lessons needs. It lasts for that server, and changes no user's file."""
    # The kernel must be this Python, which has ttt_teach, not another that the user registered.
    variables = {"JUPYTER_PREFER_ENV_PATH": os.environ.get("JUPYTER_PREFER_ENV_PATH", "1")}
    # jupyter/ holds the extension that shows stills, and the setting that stops the news prompt.
    for name in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH"):
        folders = [str(_PACKAGE / "jupyter"), os.environ.get(name)]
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
