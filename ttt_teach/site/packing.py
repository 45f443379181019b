"""Runs inside Pyodide as the site is built, since only its Python can write its bytecode."""

import gzip
import marshal
import sys
from collections.abc import Iterator, Mapping
from importlib.util import MAGIC_NUMBER
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from ttt_teach.site.host import first_news
from ttt_teach.site.pages import PAGES

_PACKAGE = Path(__file__).parents[1]
_NOT_IN_A_WORKER = ("checker", "classroom", "cli", "jupyter", "notebooks", "widgets", "site/static")
# Large parts of the standard library that no page can reach. The rest stays, for lazy imports.
_NEVER_USED = (
    *("_pydatetime", "_pydecimal", "_pyio", "_pyrepl", "argparse", "configparser", "dbm"),
    *("doctest", "email", "encodings", "ftplib", "html/parser", "http", "imaplib"),
    "importlib/metadata",
    *("mailbox", "multiprocessing", "optparse", "pdb", "pickletools", "pydoc", "smtplib"),
    *("sqlite3", "tarfile", "turtle", "unittest", "urllib/request", "wsgiref", "xml", "zoneinfo"),
)
_ENCODINGS = tuple(f"encodings/{name}" for name in ("utf_", "ascii", "latin_1", "cp1252", "cp437"))
_UNCHECKED_HASH = (1).to_bytes(4, "little") + bytes(8)


def pack(standard_library: str, folder: str) -> None:
    """Writes stdlib.pack and package.pack. What a page imports as it starts is compiled already."""
    for page in PAGES:
        first_news(page)
    loaded = {getattr(module, "__file__", None) for module in sys.modules.values()}
    with ZipFile(standard_library) as archive:
        library = {}
        for name in archive.namelist():
            if f"{standard_library}/{name}" in loaded:
                library[f"{name}c"] = _compiled(archive.read(name), name)
            elif name.startswith(_ENCODINGS) or not name.startswith(_NEVER_USED):
                library[name] = archive.read(name)
    _write(Path(folder, "stdlib.pack"), library)
    _write(Path(folder, "package.pack"), dict(_package_files()))


def _package_files() -> Iterator[tuple[str, bytes]]:
    for file in sorted(_PACKAGE.rglob("*.*")):
        place = file.relative_to(_PACKAGE).as_posix()
        name = f"{_PACKAGE.name}/{place}"
        if place.startswith(_NOT_IN_A_WORKER) or "__pycache__" in place:
            continue
        if file.suffix == ".py" and not place.startswith("search/"):  # The stepper shows those.
            yield f"{name}c", _compiled(file.read_bytes(), name)
        else:
            yield name, file.read_bytes()


def _compiled(source: bytes, name: str) -> bytes:
    code = compile(source, name, "exec", dont_inherit=True, optimize=2)
    return MAGIC_NUMBER + _UNCHECKED_HASH + marshal.dumps(code)


def _write(path: Path, files: Mapping[str, bytes]) -> None:
    """A zip that is gzipped whole, which is smaller. A host may tamper with a name ending .gz."""
    with ZipFile(zipped := BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(ZipInfo(name), data)  # Undated, so that builds are repeatable.
    path.write_bytes(gzip.compress(zipped.getvalue(), mtime=0))
