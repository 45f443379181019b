"""Renders DOT with the Graphviz inside pygraphviz, so that no `dot` program is needed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib
import pygraphviz

_STDERR = 2


def render_png(source: str, engine: str) -> bytes:
    with _our_fonts(), _without_stderr():
        return bytes(pygraphviz.AGraph(string=source).draw(format="png", prog=engine))


@contextmanager
def _our_fonts() -> Iterator[None]:
    """A server may have no fonts but matplotlib's. The user's own settings come first."""
    if "FONTCONFIG_FILE" in os.environ:
        yield
        return
    fonts = Path(matplotlib.get_data_path(), "fonts", "ttf")
    with TemporaryDirectory() as folder:
        settings = Path(folder, "fonts.conf")
        places = f"<dir>{escape(str(fonts))}</dir><cachedir>{escape(folder)}</cachedir>"
        settings.write_text(f"<fontconfig>{places}</fontconfig>", encoding="utf-8")
        os.environ["FONTCONFIG_FILE"] = str(settings)
        try:
            yield
        finally:
            del os.environ["FONTCONFIG_FILE"]


@contextmanager
def _without_stderr() -> Iterator[None]:
    """That Graphviz's old Fontconfig warns about the system's newer files, straight from C."""
    saved, nowhere = os.dup(_STDERR), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, _STDERR)
    try:
        yield
    finally:
        os.dup2(saved, _STDERR)
        os.close(saved)
        os.close(nowhere)
