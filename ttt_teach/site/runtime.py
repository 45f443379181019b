"""The Python that the pages run: Pyodide, fetched by npm and cached, with this package packed."""

import shutil
import subprocess
import tarfile
from base64 import b64encode
from hashlib import sha512
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from ttt_teach.errors import InputError
from ttt_teach.formats.files import make_folder, write_atomically

PYODIDE = "314.0.8"
_SHA512 = "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
# Not every host knows that .mjs is JavaScript.
_PUBLISHED = {
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "pyodide-lock.json": "pyodide-lock.json",
}
_PATIENCE = 600  # Seconds.
_PACK = """
import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide({ env: { PYTHONDONTWRITEBYTECODE: "1", PYTHONHASHSEED: "0" } });
pyodide.mountNodeFS("/source/ttt_teach", process.argv[2]);
pyodide.mountNodeFS("/packed", process.cwd());
pyodide.runPython(`
import ast, os, sys
sys.path.insert(0, "/source")
from ttt_teach.site.packing import pack
pack(os.path.dirname(ast.__file__), "/packed")
`);
"""


def runtime_files() -> dict[str, bytes]:
    """All that a worker loads, by name."""
    node, archive = _program("node"), pyodide_archive()
    with TemporaryDirectory() as scratch, tarfile.open(archive) as tar:
        folder = Path(scratch)
        for name in (*_PUBLISHED, "python_stdlib.zip"):
            member = tar.extractfile(f"package/{name}")
            assert member
            (folder / name).write_bytes(member.read())
        (folder / "pack.mjs").write_text(_PACK, "utf-8")
        _run("pack the site's Python", [node, "pack.mjs", str(Path(__file__).parents[1])], folder)
        names = _PUBLISHED | {name: name for name in ("stdlib.pack", "package.pack")}
        return {new: (folder / old).read_bytes() for old, new in names.items()}


def pyodide_archive() -> Path:
    """npm knows the user's registry, proxy and certificates."""
    cached = user_cache_path("ttt-teach") / f"pyodide-{PYODIDE}.tgz"
    if cached.is_file() and _is_pinned(cached.read_bytes()):
        return cached
    with TemporaryDirectory() as scratch:
        command = [_program("npm"), "pack", "--loglevel=error", f"pyodide@{PYODIDE}"]
        _run(f"fetch pyodide {PYODIDE} with npm", command, Path(scratch))
        data = Path(scratch, cached.name).read_bytes()
    if not _is_pinned(data):
        raise InputError(f"npm gave a pyodide {PYODIDE} whose checksum is not the expected one.")
    make_folder(cached.parent)
    write_atomically(cached, data)
    return cached


def _is_pinned(data: bytes) -> bool:
    return b64encode(sha512(data).digest()).decode() == _SHA512


def _program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise InputError(
            f"Building the site needs {name}, which is not on the PATH. Install Node.js and npm."
        )
    return path


def _run(purpose: str, command: list[str], folder: Path) -> None:
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, timeout=_PATIENCE)
    except subprocess.TimeoutExpired:
        raise InputError(f"Cannot {purpose}: it took more than {_PATIENCE} seconds.") from None
    if done.returncode:
        last_lines = done.stderr.decode(errors="replace").strip().splitlines()[-12:]
        raise InputError("\n".join([f"Cannot {purpose}:", *(line[:200] for line in last_lines)]))
