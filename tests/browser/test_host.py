"""The notebook host tells a presenter how wide its view is."""

from playwright.sync_api import expect

from tests.browser.lab import press

BOXED = """import ipywidgets
from ttt_teach import *
stepper = Stepper(minimax(TicTacToe("XOX.O.X.."), depth=2))
widths = []
stepper.observe(lambda change: widths.append(change["new"][""]["width"]), "_states")
box = ipywidgets.HBox([stepper])
box"""


def test_a_box_that_narrows_folds_the_tree_and_keeps_the_step(run_cells):
    notebook = run_cells(BOXED)
    area = notebook.output()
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
