"""Learners keep their copies of the lessons, so those of version 0.1.0 must go on working.

released.json holds each code cell as released, with the text and the count of pictures that it
showed. Its code is never edited, and its text only where a sentence is reworded on purpose.
"""

import json
from pathlib import Path

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from traitlets.config import Config

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text("utf-8"))


def as_recorded(cell):
    data = [output.get("data") or {"text/plain": output.text} for output in cell.outputs]
    return {
        "code": cell.source,
        "text": "\n".join(each["text/plain"] for each in data if each.get("text/plain")),
        "pictures": sum("<img" in each.get("text/html", "") for each in data),
    }


@pytest.mark.parametrize("lesson", RELEASED)
def test_a_released_lesson_runs_and_shows_what_it_did(lesson, tmp_path, pytestconfig):
    notebook = new_notebook(cells=[new_code_cell(cell["code"]) for cell in RELEASED[lesson]])
    place = {"metadata": {"path": tmp_path}}
    NotebookClient(
        notebook,
        config=Config(KernelManager=Config(pytestconfig.kernel_sockets)),
        resources=place,
        coalesce_streams=True,
        store_widget_state=False,
    ).execute()
    for cell, released in zip(notebook.cells, RELEASED[lesson], strict=True):
        assert as_recorded(cell) == released
