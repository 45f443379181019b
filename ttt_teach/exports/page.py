"""The stepper as one HTML file, which needs no Python and no network."""

import base64
import gc
import gzip
import hashlib
import html
import json
from contextlib import nullcontext

from ttt_teach.errors import InputError
from ttt_teach.exports.progress import progress_bar
from ttt_teach.scenes.frames import Frames, frames_of
from ttt_teach.trace.monte_carlo import MonteCarlo
from ttt_teach.trace.trace import Trace, step_index
from ttt_teach.web.assets import script, stylesheet

MAX_PAGE_NODES = 25_000
MAX_PAGE_SIMULATIONS = 2000
# Longer pages compress better; shorter ones are unpacked sooner.
_PAGE_SIZE = 4096
_WIDEST_TREE = 1070  # A browser window has more room than a notebook.

_TEMPLATE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body class="ttt ttt-page">
<main data-header="{header}" data-step="{step}">
<p>This page needs JavaScript, and a browser from 2023 or later.</p>
</main>
{pages}
<script type="module">{code}</script>
</body>
</html>
"""


def stepper_page(trace: Trace | MonteCarlo, *, step: int = 0) -> str:
    """The HTML of a page that opens at `step`. A negative step counts from the end."""
    frames = frames_of(trace, "The HTML page", _WIDEST_TREE)
    start = step_index(frames, step)
    if isinstance(trace, MonteCarlo) and trace.simulations > MAX_PAGE_SIMULATIONS:
        raise InputError(
            f"An HTML page holds up to {MAX_PAGE_SIMULATIONS:,} simulations, and this search has "
            f"{trace.simulations:,}. Run fewer, or step through it in a notebook."
        )
    if isinstance(trace, Trace) and trace.nodes > MAX_PAGE_NODES:
        raise InputError(
            f"An HTML page holds a search of up to {MAX_PAGE_NODES:,} nodes, and this one has "
            f"{trace.nodes:,}. Start from a later position, prune, or limit the depth."
        )
    pages = _pages(frames)
    code = script("page.js")
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    page = _TEMPLATE.format(
        # The browser itself then forbids any request, and any script but ours.
        policy=f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "img-src data:",
        title=html.escape(frames.heading),
        style=stylesheet("stepper.css", "page.css", follow_system_theme=True),
        header=html.escape(json.dumps(frames.header(_PAGE_SIZE))),
        step=start,
        pages="\n".join(f'<script type="text/plain">{each}</script>' for each in pages),
        code=code,
    )
    return page.encode(errors="replace").decode()  # UTF-8 cannot hold a lone surrogate.


def _pages(frames: Frames) -> list[str]:
    pages, was_collecting = [], gc.isenabled()
    # The collector would spend a fifth of the time on walking tuples that are still in use.
    gc.disable()
    try:
        with progress_bar() if len(frames) > _PAGE_SIZE else nullcontext() as report:
            for number, first in enumerate(range(0, len(frames), _PAGE_SIZE)):
                if report:
                    report(first / len(frames), f"Drawing step {first:,} of {len(frames):,}")
                pages.append(_zipped(frames.page(number, _PAGE_SIZE)))
    finally:
        if not gc.get_freeze_count():  # Counts them all as old, without that walk.
            gc.freeze()
            gc.unfreeze()
        if was_collecting:
            gc.enable()
    return pages


def _zipped(page: object) -> str:
    text = json.dumps(page, check_circular=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 4, mtime=0)).decode()
