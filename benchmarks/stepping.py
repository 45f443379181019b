"""From a click to the new frame, in real JupyterLab: the stepper against a matplotlib redraw.

Exits with 1 if the target is missed. Usage: uv run python -m benchmarks.stepping
"""

import sys
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

from tests.browser.lab import Notebook, Server, chromium

TARGET = 5
CLICKS = 70  # Enough to cross from one page of frames into the next, twice.
TRACES = {
    "27 leaves": ("minimax([[[1, 5, 3]] * 3] * 3)", 0),
    "549,946 nodes": ("minimax(TicTacToe())", 700_000),
}
# The usual way to step in a notebook: a button, and the same picture drawn again in Python.
REDRAW = """
import io, ipywidgets
from ttt_teach.scenes.frames import SearchFrames
from ttt_teach.exports.figures import scene_figure

def redrawn(trace, step):
    stepper, steps = SearchFrames(trace, 900), iter(range(step, len(trace)))
    button, image = ipywidgets.Button(description="Next step"), ipywidgets.Image()
    def draw(_):
        png = io.BytesIO()
        scene_figure(stepper.frame(next(steps)).tree).savefig(png, format="png", dpi=96)
        image.value = png.getvalue()
    button.on_click(draw)
    draw(None)
    return ipywidgets.VBox([button, image])
"""
# Until the picture has changed, and the browser has painted after that.
TIME_A_CLICK = """async (button) => {
    const picture = button.closest(".jp-OutputArea").querySelector(".ttt-picture, img");
    const changed = new Promise((done) => new MutationObserver((_, observer) => {
        observer.disconnect();
        done();
    }).observe(picture, { attributeFilter: ["src", "aria-label"], subtree: true }));
    const began = performance.now();
    button.click();
    await changed;
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - began;
}"""


def click_ms(notebook: Notebook, cell: int) -> float:
    button: Any = notebook.output(cell).get_by_role("button", name="Next step")
    return float(button.evaluate(TIME_A_CLICK))


def main() -> bool:
    met = True
    with tempfile.TemporaryDirectory() as home, chromium() as browser:
        server = Server(Path(home))
        try:
            for name, (trace, step) in TRACES.items():
                ours = f"from ttt_teach import *\ntrace = {trace}\nStepper(trace, step={step})"
                cells = ours, f"{REDRAW}\nredrawn(trace, {step})"
                notebook = Notebook(browser, server, server.write(*cells)).run_all()
                pairs = [(click_ms(notebook, 0), click_ms(notebook, 1)) for _ in range(CLICKS)]
                stepper, redraw = (mean(times) for times in zip(*pairs, strict=True))
                ratio = redraw / stepper
                print(f"{name}: {redraw:.0f} / {stepper:.0f} ms = {ratio:.1f}x, target {TARGET}x")
                met &= ratio >= TARGET
        finally:
            server.stop()
    return met


if __name__ == "__main__":
    sys.exit(not main())
