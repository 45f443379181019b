"""An exercise, done as a learner does it."""

import shutil

import nbformat
from playwright.sync_api import expect

from tests import oracle
from tests.browser.test_reopening import scrolled_to


def test_lesson_01_still_runs_to_its_end_once_its_first_exercise_is_done(server, open_notebook):
    path = server.folder / server.write()
    shutil.copy(server.folder / "01_game_trees.ipynb", path)
    before = nbformat.read(path, 4).cells
    own = next(at for at, cell in enumerate(before) if "**Exercise 1.**" in cell.source) + 1
    notebook = open_notebook(path.name).run_all()
    scrolled_to(notebook, before[own].id)
    notebook.page.locator(".jp-mod-active .cm-line", has_text="# draw").click(delay=100)
    for key in "Home", "Delete", "Delete", "Shift+Enter":
        notebook.page.keyboard.press(key, delay=100)
    leaves = oracle.tree_size("X.O.X..XO")[1]
    tree = scrolled_to(notebook, before[own].id).get_by_role("img", name=f"{leaves} leaves")
    expect(tree).to_be_visible()

    notebook.restart_kernel()
    notebook.run_all().command("docmanager:save")
    after = nbformat.read(path, 4).cells
    assert [at for at, cell in enumerate(after) if texts(cell) != texts(before[at])] == [own]
    counts = [cell.execution_count for cell in after if cell.cell_type == "code"]
    assert counts == [*range(1, len(counts) + 1)]


def texts(cell):
    outputs = cell.get("outputs", [])
    return "".join(each.get("text") or each.data["text/plain"] for each in outputs)
