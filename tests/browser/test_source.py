"""The stepper's source panel, as it is on screen."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import press
from ttt_teach import TicTacToe, alphabeta

BOOK = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
# Each line that can be seen at all, and whether it is seen whole.
ON_SCREEN = """panel => {
  const top = panel.getBoundingClientRect().top + panel.clientTop, end = top + panel.clientHeight;
  return [...panel.children]
    .map(line => [line, line.getBoundingClientRect()])
    .filter(([, box]) => box.height && box.bottom > top + 1 && box.top < end - 1)
    .map(([line, box]) => [
      line.textContent,
      box.top > top - 1 && box.bottom < end + 1 && line.scrollWidth <= line.clientWidth,
    ]);
}"""
MIN_BRANCH = [
    "else:",
    "best = inf",
    "for move in game.actions(state):",
    "child = game.result(state, move)",
    "value = alphabeta(child, alpha, beta)",
    "best = min(best, value)",
    "beta = min(beta, best)",
    "if alpha >= beta:",
    "break",
]


@pytest.mark.parametrize(("game", "width"), [(BOOK, 1366), (BOOK, 700), (TicTacToe(), 1366)])
def test_the_current_branch_is_whole_and_its_call_and_test_are_marked(run_cells, game, width):
    cutoff = next(s for s in alphabeta(game) if s.kind == "cutoff" and s.visit.player == "min")
    below = cutoff.visit.children[0].first_step
    notebook = run_cells(
        f"from ttt_teach import *\nstepper = Stepper(alphabeta({game!r}), step={below})\nstepper"
    )
    notebook.page.set_viewport_size({"width": width, "height": 768})
    area = notebook.output()
    panel = area.get_by_role("group", name="Source code")
    expect(panel.locator(".ttt-calls")).to_have_text("value = alphabeta(child, alpha, beta)")

    notebook.python(f"stepper.step = {cutoff.index - 1}")
    expect(area.get_by_role("status")).to_contain_text("β falls to")
    press(area, "Next step")
    expect(panel.locator(".ttt-runs")).to_have_text(["if alpha >= beta:", "break"])
    lines, whole = zip(*panel.evaluate(ON_SCREEN), strict=True)
    assert all(whole)
    assert "\n".join(MIN_BRANCH) in "\n".join(lines)

    def colour(selector):
        return panel.locator(selector).first.evaluate("each => getComputedStyle(each).color")

    assert len({colour(each) for each in ("div", ".ttt-keyword", ".ttt-call", ".ttt-value")}) == 4
