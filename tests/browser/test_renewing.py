"""A copy that the first release made, renewed."""

import nbformat
from playwright.sync_api import expect

from tests.browser.lab import Notebook
from tests.browser.test_play import holds
from tests.browser.test_reopening import own_server
from tests.cli.test_lab import copy
from tests.cli.test_renew import AS_RELEASED, NAME

NOTE = "My own notes on this lesson"


def test_the_renewed_lesson_and_the_kept_one_both_open(browser, tmp_path):
    mine = nbformat.read(AS_RELEASED, 4)
    mine.cells[0].source += f"\n\n{NOTE}"
    (tmp_path / "lessons").mkdir()
    nbformat.write(mine, tmp_path / "lessons" / NAME)
    with own_server(browser, tmp_path, NAME, "--renew") as (server, renewed):
        expect(renewed.page.get_by_role("heading", name="Game trees")).to_be_visible()
        expect(renewed.page.get_by_text(NOTE)).to_have_count(0)
        renewed.page.evaluate(
            "window.jupyterapp.shell.currentWidget.model.cells.get(0).sharedModel.setSource('Hi')"
        )
        renewed.command("docmanager:save")

        kept = Notebook(browser, server, "01_game_trees.old1.ipynb")
        with kept.page:
            expect(kept.page.get_by_role("paragraph").get_by_text(NOTE)).to_be_visible()
            holds(kept.run_all().output(0), 2, 1, "O")
    saved = nbformat.read(server.folder / NAME, 4)
    assert saved.cells[0].source == "Hi" and saved.metadata.ttt_teach.version == 1
    assert "out of date" not in copy(tmp_path, "lessons", check=True).stdout
