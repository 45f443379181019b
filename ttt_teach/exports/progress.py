"""A progress bar that leaves nothing behind, in a notebook or a terminal."""

import html
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from time import monotonic
from typing import Any, TypeAlias

from ttt_teach.notation import printable

# It takes the share done, from 0 to 1, and words for it.
OnProgress: TypeAlias = Callable[[float, str], None]

_REDRAW_SECONDS = 0.1
_BAR = '<progress value="{:.3f}" style="width: 20em; vertical-align: middle"></progress> {}'


def progress_bar() -> AbstractContextManager[OnProgress]:
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        return _in_notebook()
    if sys.stderr and sys.stderr.isatty():
        return _in_terminal()
    return nullcontext(lambda share, words: None)


@contextmanager
def _in_notebook() -> Iterator[OnProgress]:
    # Plain HTML, updated in place: a widget would go stale in a saved notebook.
    from IPython import display

    handle: Any = display.DisplayHandle()  # type: ignore[no-untyped-call]
    handle.display({"text/html": ""}, raw=True)
    drawn = monotonic()

    def report(share: float, words: str) -> None:
        nonlocal drawn
        if share and monotonic() - drawn < _REDRAW_SECONDS:
            return
        drawn = monotonic()
        bar = _BAR.format(share, html.escape(printable(words)))
        handle.update({"text/html": f"<label>{bar}</label>"}, raw=True)

    try:
        yield report
    finally:
        handle.update({"text/html": ""}, raw=True)


@contextmanager
def _in_terminal() -> Iterator[OnProgress]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = BarColumn(), TextColumn("{task.description}", markup=False)
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=1)
        yield lambda share, words: bar.update(task, completed=share, description=printable(words))
