"""What the site's Solve page costs: its download, its first picture and its start, in Chromium.

Exits with 1 if a target is missed. Usage: uv run python -m benchmarks.site_start
"""

import gzip
import sys
import tarfile
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

from tests.browser.file_host import SUB_PATH, hosting
from tests.browser.lab import PATIENCE, chromium
from ttt_teach.site.building import build_site
from ttt_teach.site.runtime import pyodide_archive

ROUNDS = 5
# Pyodide as it is published, in a worker, with nothing to do.
BARE_PAGE = """<script>
new Worker("worker.js", { type: "module" }).onmessage = () => (location.hash = "v=1");
</script>"""
BARE_WORKER = (
    'import { loadPyodide } from "./pyodide.mjs"; loadPyodide().then(() => postMessage(1));'
)


def cpu_until_live(browser: Any, url: str) -> float:
    """In seconds, of all the browser's processes, on a device that has never seen the page."""
    session = browser.new_browser_cdp_session()

    def spent() -> dict[int, float]:
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        return {process["id"]: process["cpuTime"] for process in processes}

    with browser.new_context() as device:
        page = device.new_page()
        before = spent()
        page.goto(url)
        page.wait_for_url("**/*v=1", timeout=PATIENCE * 1000)
        return sum(seconds - before.get(process, 0) for process, seconds in spent().items())


def gzipped(root: Path, paths: list[str]) -> int:
    files = {root / (path + "index.html" if path.endswith("/") else path)[1:] for path in paths}
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files if file.is_file())


def main() -> bool:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser, hosting(folder) as host:
        root, host.wasm_type = Path(folder), "application/wasm"  # Bare Pyodide needs that.
        build_site(site := root / SUB_PATH)
        with tarfile.open(pyodide_archive()) as archive:
            archive.extractall(site, filter="data")
        (site / "package/index.html").write_text(BARE_PAGE)
        (site / "package/worker.js").write_text(BARE_WORKER)

        with browser.new_context() as device:  # The picture must come with no worker at all.
            device.add_init_script("window.Worker = class { postMessage() {} }")
            page = device.new_page()
            page.goto(f"{host.url}solve/")
            page.locator(".ttt-picture svg").wait_for()
        first = gzipped(root, host.asked)
        with browser.new_context() as device:  # With all that is then kept for offline use.
            page = device.new_page()
            page.goto(f"{host.url}solve/")
            page.evaluate("navigator.serviceWorker.ready.then(() => 0)")
        whole = gzipped(root, host.asked)
        pairs = [
            [cpu_until_live(browser, f"{host.url}{name}/") for name in ("solve", "package")]
            for _ in range(ROUNDS)
        ]
    ours, bare = (median(times) for times in zip(*pairs, strict=True))
    print(f"First picture: {first / 1e3:.0f} kB, target 150")
    print(f"Download: {whole / 1e6:.2f} MB, target 6.5")
    print(f"CPU until live: {ours:.1f} / {bare:.1f} s = {ours / bare:.2f}, target 1.5")
    return first <= 150e3 and whole <= 6.5e6 and ours <= 1.5 * bare


if __name__ == "__main__":
    sys.exit(not main())
