"""What the notebook host gives every view: late clicks, a busy kernel, and a measured width."""

from playwright.sync_api import expect

from tests.browser.lab import press

BUSY = "import os, time\nwhile not os.path.exists('free'): time.sleep(0.05)"
START = """(code) => { window.jupyterapp.shell.currentWidget.sessionContext.session.kernel
    .requestExecute({ code }) }"""
BOXED = """import ipywidgets
stepper = Stepper(minimax(TicTacToe("XO.XO...."), depth=2))
widths = []
stepper.observe(lambda change: widths.append(change["new"][""]["width"]), "_states")
box = ipywidgets.HBox([stepper])
box"""


def test_late_clicks_a_busy_kernel_and_a_narrowing_box(run_cells, server):
    notebook = run_cells("from ttt_teach import *\nPlay(ConnectFour(), 'human')", BOXED)
    area = notebook.output(0)
    notebook.page.evaluate(START, BUSY)
    try:
        for column in 1, 2, 3:
            area.get_by_role("button", name=f"Column {column}").click(delay=100)
        expect(area.get_by_text("Waiting for Python")).to_be_visible()
        expect(area.get_by_role("status")).to_contain_text("until Python answers")
    finally:
        (server.folder / "free").touch()
    notebook.python("pass")  # The kernel has answered the clicks.
    expect(area.get_by_role("status")).to_have_text("Blue played column 1. Orange to move.")
    expect(area.get_by_text("Waiting for Python")).to_be_hidden()

    area = notebook.output(1)
    tree = area.get_by_role("img", name="The search tree")
    press(area, "Next step")
    expect(tree).not_to_contain_text("nodes")  # The key of a folded tree.
    notebook.python("box.layout.width = '400px'")
    expect(tree).to_contain_text("nodes")
    expect(area.get_by_role("slider", name="Step")).to_have_value("1")
    expect(area.get_by_role("button", name="Next step")).to_be_focused()
    press(area, "Last step")
    expect(area.get_by_role("status")).to_contain_text("Done")
    assert notebook.python("print(len({width for width in widths if width < 600}))") == "1"
