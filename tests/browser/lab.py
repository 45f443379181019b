"""Drives real JupyterLab, started by `ttt-teach lab`, in Chromium."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from itertools import count

import nbformat
from playwright.sync_api import expect, sync_playwright

BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
PATIENCE = 120  # Seconds. Only a failing test waits this long.

expect.set_options(timeout=30_000)


def find_chromium(playwright):
    found = filter(None, map(shutil.which, BROWSER_NAMES))
    path = os.environ.get("TTT_TEACH_CHROMIUM") or next(found, playwright.chromium.executable_path)
    return shutil.which(path)


@contextmanager
def chromium():
    """The browser, or None if there is none."""
    with sync_playwright() as playwright:
        path = find_chromium(playwright)
        yield path and playwright.chromium.launch(executable_path=path)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """JupyterLab on a fresh copy of the lessons, with settings of its own under `home`."""

    def __init__(self, home, python=sys.executable, options=()):
        self.folder, self.token = home / "lessons", secrets.token_hex()
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        places = {
            "JUPYTER_CONFIG_DIR": home / "config",
            "JUPYTER_DATA_DIR": home / "data",
            "JUPYTERLAB_SETTINGS_DIR": home / "settings",
            "JUPYTERLAB_WORKSPACES_DIR": home / "workspaces",
            "IPYTHONDIR": home / "ipython",
        }
        options = [
            *options,
            *("--no-browser", "--ip=127.0.0.1", "--port", str(port)),
            f"--IdentityProvider.token=t{self.token}",
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.extension_manager=readonly",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]
        self.log = home / "lab.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [python, "-m", "ttt_teach", "lab", str(self.folder), *options],
                env=os.environ | {name: str(place) for name, place in places.items()},
                stdout=log,
                stderr=log,
            )
        self._numbers = count()
        self._wait()

    def _wait(self):
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                return self.api("GET", "status")
            except OSError:
                time.sleep(0.2)
        self.stop()
        raise RuntimeError(f"JupyterLab did not start:\n{self.log.read_text()}")

    def api(self, method, path, of=""):
        headers = {"Authorization": f"token t{self.token}"}
        address = f"{self.url}/{of}api/{path}"
        request = urllib.request.Request(address, headers=headers, method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return json.loads(reply.read() or "null")

    def write(self, *cells):
        """A new notebook of these code cells. Gives its name."""
        name = f"scratch{next(self._numbers)}.ipynb"
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        made = [nbformat.v4.new_code_cell(cell) for cell in cells]
        nbformat.write(nbformat.v4.new_notebook(cells=made, metadata=kernel), self.folder / name)
        return name

    def end_kernels(self):
        for session in self.api("GET", "sessions"):
            self.api("DELETE", f"sessions/{session['id']}")

    def stop(self):
        self.process.terminate()
        self.process.wait(PATIENCE)


class Notebook:
    """One notebook, open in a window of its own."""

    _PANEL = "window.jupyterapp?.shell.currentWidget"

    def __init__(self, browser, server, name, size=(1366, 768)):
        self.page = browser.new_page(viewport={"width": size[0], "height": size[1]})
        self.page.set_default_timeout(PATIENCE * 1000)
        self.errors, self.folder = [], server.folder
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        workspace = secrets.token_hex(4)
        self.page.goto(f"{server.url}/lab/workspaces/{workspace}/tree/{name}?token=t{server.token}")
        self.wait_until_idle()
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def wait_until_idle(self):
        self.page.wait_for_function(
            f"{self._PANEL}?.sessionContext?.session?.kernel?.status=='idle'"
        )

    def command(self, name, **arguments):
        run = "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(run, [name, arguments])

    def restart_kernel(self):
        self.page.evaluate(f"{self._PANEL}.sessionContext.restartKernel()")
        self.wait_until_idle()

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.wait_until_idle()
        failures = self.page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
        assert not failures.count(), failures.all_text_contents()
        return self

    def python(self, code):
        """Runs `code` in the kernel, and gives what it prints."""
        run = f"""async (code) => {{
            let printed = "";
            const future = {self._PANEL}.sessionContext.session.kernel.requestExecute({{ code }});
            future.onIOPub = ({{ content }}) => (printed += content.text ?? content.evalue ?? "");
            await future.done;
            return printed.trim();
        }}"""
        return self.page.evaluate(run, code)

    @contextmanager
    def busy(self):
        """The kernel runs other code until the block ends, and then answers what has waited."""
        flag = self.folder / f"busy-{secrets.token_hex(4)}"
        flag.touch()
        code = f"import os, time\nwhile os.path.exists({str(flag)!r}): time.sleep(0.05)"
        kernel = f"({self._PANEL}).sessionContext.session.kernel"
        self.page.evaluate(f"(code) => {{ {kernel}.requestExecute({{ code }}) }}", code)
        try:
            yield
        finally:
            flag.unlink()
        self.python("pass")

    def output(self, number=0):
        """The output area of the code cell with this number, scrolled into view."""
        area = self.page.locator(".jp-CodeCell .jp-Cell-outputArea").nth(number)
        area.locator(".jp-OutputArea-output").first.wait_for(state="attached")
        area.evaluate("area => area.scrollIntoView({ block: 'center' })")
        return area

    def use_theme(self, theme):
        """`theme` is "Light" or "Dark"."""
        self.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        self.page.locator(f"[data-jp-theme-name='JupyterLab {theme}']").wait_for(state="attached")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")


def hold(control):
    """A click that takes as long as a person's."""
    control.click(delay=100)


def press(area, name):
    hold(area.get_by_role("button", name=name, exact=True))


def double_click(control):
    """With time between its halves for Python to answer the first."""
    control.hover()
    for clicks in 1, 2:
        control.page.mouse.down(click_count=clicks)
        control.page.wait_for_timeout(100)
        control.page.mouse.up(click_count=clicks)
        control.page.wait_for_timeout(150)
