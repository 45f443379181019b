"""Minimax and alpha-beta, with every visit recorded so that it can be stepped through."""

import re
from importlib import import_module
from pathlib import Path
from typing import Any

# Imported on first use, so that a search never waits for Jupyter or matplotlib.
_LISTED = Path(__file__).with_name("__init__.pyi").read_text(encoding="utf-8")
_HOMES = {name: home for home, name in re.findall(r"(?m)^from (\S+) import (\w+)", _LISTED)}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
