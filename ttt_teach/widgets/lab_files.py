"""Saves from a TreeLab, and never over somebody else's file without being told to."""

import os
from pathlib import Path

from ttt_teach.errors import InputError
from ttt_teach.formats.files import FileName, as_path
from ttt_teach.formats.saved import save_tree
from ttt_teach.games.tree import Tree
from ttt_teach.trace.trace import Trace


class FileInTheWay(InputError):
    """Saving would replace a file that this lab did not write."""


class Saver:
    def __init__(self) -> None:
        self._written: dict[Path, tuple[int, ...]] = {}

    def save(self, tree: Tree, trace: Trace, path: FileName, overwrite: bool) -> None:
        """The tree itself to a .json file, and its search to any kind that `export` writes."""
        from ttt_teach.exports.exporting import KINDS, export, kind_of  # It loads matplotlib.

        file = as_path(path)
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
            save_tree(tree, path)
        else:
            export(trace, path)
        self._written[real] = _stamp(real)


def _stamp(file: Path) -> tuple[int, ...]:
    """Changes whenever the file does. Empty if there is no file."""
    try:
        found = file.stat()
    except OSError:
        return ()
    return found.st_ino, found.st_size, found.st_mtime_ns
