"""Starts a server as a learner would, then runs the lesson that it opens on.

Usage: python first_lesson.py COMMAND...   with the Python of the installation under test
"""

import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from pathlib import Path

import nbformat
from nbclient import NotebookClient

import ttt_teach

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
NEWS_SETTINGS = "lab/api/settings/@jupyterlab/apputils-extension:notification"
PATIENCE = 300  # Seconds.


def opening_lesson(command: list[str], runtime: Path) -> Path:
    token = secrets.token_hex()
    env = os.environ | {"JUPYTER_RUNTIME_DIR": str(runtime), "JUPYTER_TOKEN": token}
    options = ["--no-browser", "--ip=127.0.0.1", "--port=0"]
    with subprocess.Popen([*command, *options], env=env) as server:
        try:
            deadline = time.monotonic() + PATIENCE
            while not any(runtime.glob("jpserver-*-open.html")):
                assert server.poll() is None and time.monotonic() < deadline, "It did not start."
                time.sleep(0.2)
            about = json.loads(next(runtime.glob("jpserver-*.json")).read_text())
            browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            browser.addheaders = [("Authorization", f"token {token}")]
            with browser.open(about["url"], timeout=PATIENCE) as page:
                opened, html = urllib.parse.urlsplit(page.url).path, page.read().decode()
            with browser.open(about["url"] + NEWS_SETTINGS, timeout=PATIENCE) as settings:
                news = json.load(settings)["schema"]["properties"]["fetchNews"]["default"]
        finally:
            server.terminate()
    assert opened.endswith("/00_start_here.ipynb"), f"It opens on {opened}."
    assert news == "false", "Jupyter's news prompt would cover the lesson."
    for extension in ("anywidget", "@jupyter-widgets/jupyterlab-manager", "ttt-teach"):
        assert f'"name": "{extension}"' in html, f"JupyterLab does not load {extension}."
    return Path(about["root_dir"], opened.removeprefix("/lab/tree/"))


def run(lesson: Path) -> None:
    notebook = nbformat.read(lesson, as_version=4)
    resources = {"metadata": {"path": lesson.parent}}
    NotebookClient(notebook, startup_timeout=PATIENCE, resources=resources).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    warnings = [output.text for output in outputs if output.get("name") == "stderr"]
    assert not warnings, warnings
    widgets = [output.data for output in outputs if WIDGET_VIEW in output.get("data", {})]
    assert widgets and "image/svg+xml" in widgets[0], "It shows no widget with a still picture."


if __name__ == "__main__":
    assert os.geteuid() != 0, "This must not run as root."
    assert Path(ttt_teach.__file__).is_relative_to(Path.home()), f"Found {ttt_teach.__file__}."
    with tempfile.TemporaryDirectory() as folder:
        run(opening_lesson(sys.argv[1:], Path(folder)))
