"""The Monte Carlo view and the progress bar, in JupyterLab."""

from playwright.sync_api import expect

from tests.browser.lab import press
from ttt_teach import TicTacToe, mcts

WAITING = """
import pathlib, time
def measure(x):
    while not pathlib.Path("go").exists():
        time.sleep(0.05)
    return x
sweep({"<b>slow</b>": measure}, [1, 2], title="Waited")
"""


def test_monte_carlo_steps_and_a_sweep_ends_in_a_chart(server, open_notebook):
    search = mcts(TicTacToe(), 500, seed=1)
    stepper = "from ttt_teach import *\nStepper(mcts(TicTacToe(), 500, seed=1), step=1001)"
    notebook = open_notebook(server.write(stepper, WAITING))
    notebook.page.evaluate("() => { window.jupyterapp.commands.execute('notebook:run-all-cells') }")
    try:
        swept = notebook.output(1)
        expect(swept.get_by_role("progressbar", name="<b>slow</b>: x = 1")).to_be_visible()
    finally:
        (server.folder / "go").touch()
    expect(swept.get_by_role("img", name="Waited")).to_be_visible()
    expect(swept.get_by_role("progressbar")).to_have_count(0)

    area = notebook.output(0)
    sentence, line = area.get_by_role("status"), area.locator("[aria-current]")
    press(area, "Next step")
    expect(sentence).to_have_text(search[1002].text)
    expect(line).to_have_text("return game.utility(state)")
    notebook.page.keyboard.press("ArrowDown")
    expect(sentence).to_have_text(search[1004].text)
    expect(area.get_by_role("img", name="The UCB score of each move")).to_be_visible()
    press(area, "Last step")
    expect(sentence).to_contain_text("the answer is the most visited move")
    assert area.bounding_box()["height"] <= 640
