"""Reading and writing files, with failures in plain words."""

import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from ttt_teach.errors import InputError, brief

FileName: TypeAlias = str | os.PathLike[str]


def read_bytes(path: FileName, limit: int) -> bytes:
    """The file's first `limit` + 1 bytes: enough to tell that it is too large."""
    source = as_path(path)
    try:
        with source.open("rb") as file:
            return file.read(limit + 1)
    except FileNotFoundError:
        raise InputError(f"Cannot read {source}: there is no such file.") from None
    except OSError as error:
        raise InputError(f"Cannot read {source}: {cause(error)}.") from None


def write_atomically(path: FileName, data: bytes) -> None:
    """Replace the file with `data`. If that fails, the old file is left as it was."""
    write_together({path: data})


def write_together(files: Mapping[FileName, bytes]) -> None:
    """Replace all of the files, or none: each is written in full before any takes its place."""
    with ExitStack() as tidy, ExitStack() as undo:
        drafts = []
        for path, data in files.items():
            with _writing(path):
                target = _target(path)
                draft = tidy.enter_context(_spare_name(target))
                _write_draft(draft, target, data)
                drafts.append((path, draft, target))
        for count, (path, draft, target) in enumerate(drafts, 1):
            with _writing(path):
                if not target.exists():
                    undo.callback(target.unlink, missing_ok=True)
                elif count < len(drafts):  # A later file may still fail, so keep the old one.
                    old = target.rename(tidy.enter_context(_spare_name(target)))
                    undo.callback(old.replace, target)
                draft.replace(target)
        undo.pop_all()


def require_writable(path: FileName) -> None:
    """Refuse a place that cannot be written, before long work rather than after it."""
    with _writing(path), _spare_name(_target(path)) as trial:
        trial.touch(exist_ok=False)


def is_same_file(one: FileName | int, other: FileName) -> bool:
    """Whether both lead to one file that exists. `one` may be an open file's descriptor."""
    try:
        found = os.fstat(one) if isinstance(one, int) else as_path(one).stat()
        return os.path.samestat(found, as_path(other).stat())
    except OSError:
        return False


def make_folder(path: FileName) -> Path:
    """The folder, made with its parents if it is not there."""
    folder = as_path(path)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        problem = "it is a file" if isinstance(error, FileExistsError) else cause(error)
        raise InputError(f"Cannot make the folder {folder}: {problem}.") from None
    return folder


@contextmanager
def _writing(path: FileName) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {as_path(path)}: {cause(error)}.") from None


def _target(path: FileName) -> Path:
    given = as_path(path)
    target = Path(os.path.realpath(given))  # A link stays a link.
    if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
        raise OSError("it is a folder; add a file name")
    if not target.parent.is_dir():
        raise OSError(f"there is no folder {given.parent}")
    if target.exists() and not target.is_file():
        raise OSError("it is not an ordinary file")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError("it is read-only")
    return target


@contextmanager
def _spare_name(target: Path) -> Iterator[Path]:
    # Not tempfile, whose files only their owner can read.
    spare = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        yield spare
    finally:
        with suppress(OSError):
            spare.unlink()


def _write_draft(draft: Path, target: Path, data: bytes) -> None:
    with draft.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    with suppress(OSError):
        shutil.copymode(target, draft)


def as_path(path: FileName) -> Path:
    name = os.fspath(path) if isinstance(path, str | os.PathLike) else None
    if not isinstance(name, str) or not name or "\0" in name:
        raise InputError(f"{brief(path)} is not a file name.")
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's own fails on "~draft.txt".)


def cause(error: OSError) -> str:
    return error.strerror.lower() if error.strerror else str(error)
