"""The first start, and the next morning: a saved notebook whose kernel has gone."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.lab import Notebook, Server
from tests.browser.test_play import holds, square

HOW_TO_WAKE = "This is a still picture. To wake it, choose Run ▸ Run All Cells."
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
EVERY_WIDGET = [
    "from ttt_teach import *\nPlay()",
    "Stepper(alphabeta([1, 2]))",
    "Compare(minimax([1, 2]), alphabeta([1, 2]))",
    "Predict('00/medium')",
    "Practice([1, 2])",
    "TreeLab()",
    "check(lambda tree, maximizing: 0)",
    "class Mine(Play): pass\nMine()",
]
# Someone else's widget, which also saves a picture.
FOREIGN = """
import ipywidgets
view = ipywidgets.IntSlider()._repr_mimebundle_()
picture = draw([1, 2])._repr_mimebundle_()[0]
display({**view, **picture}, raw=True)
"""


def shows_still(area):
    expect(area.get_by_text(HOW_TO_WAKE)).to_be_visible()
    picture = area.get_by_role("img")
    expect(picture).to_be_visible()
    assert picture.evaluate("image => image.naturalWidth") > 0 and picture.get_attribute("alt")
    assert area.locator(".jp-OutputArea-output").inner_text().strip() == HOW_TO_WAKE


def is_trusted(server, name):
    cells = server.api("GET", f"contents/{name}")["content"]["cells"]
    return all(cell["metadata"]["trusted"] for cell in cells if cell["cell_type"] == "code")


@contextmanager
def own_server(browser, home, name, *options):
    server = Server(home, options=options)
    try:
        notebook = Notebook(browser, server, name)
        with notebook.page:
            yield server, notebook
    finally:
        server.stop()


def test_a_lesson_saved_yesterday_shows_its_stills_and_wakes(browser, tmp_path):
    name = "02_minimax.ipynb"
    with own_server(browser, tmp_path, name) as (server, notebook):
        notebook.run_all().command("docmanager:save")
    cells = [c for c in nbformat.read(server.folder / name, 4).cells if c.cell_type == "code"]
    widgets = [n for n, cell in enumerate(cells) if WIDGET_VIEW in str(cell.outputs)]
    assert len(widgets) > 5
    # Without the widgets, as the lessons are shipped, the saved pictures must say it themselves.
    assert all(HOW_TO_WAKE in cells[n].outputs[-1].data["text/html"] for n in widgets)

    with own_server(browser, tmp_path, name) as (server, notebook):
        assert is_trusted(server, name)
        expect(notebook.output(0).get_by_text(HOW_TO_WAKE)).to_be_visible()
        for number in widgets:
            # Cells far below are not on the page until it scrolls to them.
            area = scrolled_to(notebook, cells[number].id)
            expect(area.get_by_text(HOW_TO_WAKE).last).to_be_visible()
            expect(area).not_to_contain_text("widget")
        notebook.run_all()
        area = scrolled_to(notebook, cells[widgets[-1]].id)
        square(area, 1, 3).click(delay=100)
        holds(area, 1, 3, "X")
        expect(notebook.page.get_by_text(HOW_TO_WAKE)).to_have_count(0)


def scrolled_to(notebook, cell_id):
    notebook.page.evaluate(
        """async (id) => {
            const notebook = window.jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = notebook.widgets.findIndex((cell) => cell.model.id === id);
            await notebook.scrollToItem(notebook.activeCellIndex, "start");
        }""",
        cell_id,
    )
    return notebook.page.locator(".jp-Cell.jp-mod-active .jp-Cell-outputArea")


def test_after_a_restart_each_of_our_widgets_shows_its_still_and_no_other_does(run_cells):
    notebook = run_cells(*EVERY_WIDGET, FOREIGN, size=(1366, 4000))
    expect(notebook.output(len(EVERY_WIDGET)).get_by_role("slider")).to_be_visible()
    notebook.restart_kernel()
    notebook.command("docmanager:save")
    notebook.page.reload()
    notebook.wait_until_idle()
    # By the time that the widget manager has given up on this one, it has on those above.
    expect(notebook.output(len(EVERY_WIDGET))).to_contain_text("model not found")
    for number in range(len(EVERY_WIDGET)):
        shows_still(notebook.output(number))


def test_with_no_kernel_at_all_the_still_shows(server, run_cells):
    notebook = run_cells(EVERY_WIDGET[0])
    holds(notebook.output(), 1, 1, "empty")
    notebook.command("docmanager:save")
    name = notebook.page.evaluate("window.jupyterapp.shell.currentWidget.context.path")
    notebook.command("application:close-all")
    server.end_kernels()
    notebook.command("docmanager:open", path=name, kernelPreference={"shouldStart": False})
    shows_still(notebook.output())
    assert server.api("GET", "kernels") == []


def test_a_reload_while_the_kernel_is_busy_keeps_the_game_as_it_was(server, run_cells):
    notebook = run_cells(EVERY_WIDGET[0])
    square(notebook.output(), 1, 1).click(delay=100)
    holds(notebook.output(), 2, 2, "O")
    notebook.command("docmanager:save")
    busy = "import os, time\nwhile not os.path.exists('enough'): time.sleep(0.1)"
    kernel = "window.jupyterapp.shell.currentWidget.sessionContext.session.kernel"
    notebook.page.evaluate(f"(code) => void {kernel}.requestExecute({{ code }})", busy)
    notebook.page.wait_for_function(f"{kernel}.status == 'busy'")
    notebook.page.reload()
    # JupyterLab may reach the widget by a second channel while the cell still runs.
    expect(notebook.output().locator("img, .ttt").first).to_be_visible()
    (server.folder / "enough").touch()
    holds(notebook.output(), 2, 2, "O")
    expect(notebook.page.get_by_text(HOW_TO_WAKE)).to_have_count(0)


@pytest.mark.parametrize("trusted", [True, False])
def test_a_notebook_saved_by_the_first_release_shows_its_stills(server, open_notebook, trusted):
    name = server.write()
    shutil.copy(Path(__file__).with_name("saved_by_0.1.0.json"), server.folder / name)
    saved = nbformat.read(server.folder / name, 4)
    saved.metadata.title = name  # Trust goes by content.
    nbformat.write(saved, server.folder / name)
    if trusted:
        server.api("POST", f"contents/{name}/trust")
    assert is_trusted(server, name) == trusted
    notebook = open_notebook(name)
    for number in range(len(saved.cells)):
        shows_still(notebook.output(number))


def test_no_news_prompt_covers_the_first_start_and_the_users_settings_are_untouched(
    server, open_notebook
):
    notebook = open_notebook("00_start_here.ipynb")
    # Jupyter has decided whether to ask before a cell has had time to run.
    assert notebook.python("print(1)") == "1"
    expect(notebook.page.get_by_text("official Jupyter news")).to_have_count(0)
    news = server.api("GET", "settings/@jupyterlab/apputils-extension:notification", of="lab/")
    assert news["schema"]["properties"]["fetchNews"]["default"] == "false"
    assert news["settings"] == {}
    assert not list(server.folder.parent.glob("config/labconfig/*"))
