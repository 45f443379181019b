"""The files that TreeLab opens and saves in a notebook: those of the kernel's folder."""

import os
from pathlib import Path

from ttt_teach.errors import InputError
from ttt_teach.exports.exporting import KINDS, export, kind_of
from ttt_teach.formats.files import FileName, as_path, cause, read_bytes
from ttt_teach.formats.saved import MAX_SAVED_BYTES, save_tree
from ttt_teach.games.tree import Tree
from ttt_teach.presenters.tree_lab import FileInTheWay
from ttt_teach.trace.trace import Trace


class KernelFiles:
    place = "the notebook's folder"
    exports = (".png", ".svg", ".pdf", ".md", ".html")

    def __init__(self) -> None:
        self._written: dict[Path, tuple[int, ...]] = {}  # Each file that it saved, with its stamp.

    def names(self) -> list[str]:
        try:
            return [file.name for file in Path().iterdir() if _stamp(file) and file.is_file()]
        except OSError as error:
            raise InputError(f"Cannot list {self.place}: {cause(error)}.") from None

    def read(self, name: str) -> bytes:
        return read_bytes(name, MAX_SAVED_BYTES)

    def write(self, name: FileName, tree: Tree, trace: Trace, overwrite: bool) -> None:
        file = as_path(name)
        is_tree = file.suffix.lower() == ".json"
        if not is_tree and not kind_of(file):
            raise InputError(
                f"End the name in .json to save the tree, or in one of {', '.join(KINDS)} to "
                "export its solution."
            )
        real = Path(os.path.realpath(file))
        if (found := _stamp(real)) and found != self._written.get(real) and not overwrite:
            raise FileInTheWay(f"{file} already exists.")
        if is_tree:
            save_tree(tree, name)
        else:
            export(trace, name)
        self._written[real] = _stamp(real)


def _stamp(file: Path) -> tuple[int, ...]:
    """Changes whenever the file does. Empty if there is no file."""
    try:
        found = file.stat()
    except OSError:
        return ()
    return found.st_ino, found.st_size, found.st_mtime_ns
